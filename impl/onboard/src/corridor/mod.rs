//! How far the vehicle can follow an arc before its body meets a return of a scan.
//!
//! The body is the footprint with a margin on each flank, and the distance is that of the rear
//! axle. It is exact for each return, so it sees a post on the inside of a turn and the swing of
//! the nose in reverse. It takes any doubles, and gives NaN where it cannot be sure.

mod line;
mod swept;

use std::f64::consts::{PI, TAU};
use std::ops::Range;

use fieldproof_checked::number::{max, min};
use fieldproof_checked::{WellFormed, shield};
use fieldproof_map::Point;
use multiversion::multiversion;

pub use self::line::{Piece, obstacle_distance_along};
use self::swept::{SweptBox, Turn};
use crate::sensors::Scan;
use crate::vehicle::Params;

/// Below this curvature the flanks sweep no new ground, so the beams beside them need not be sound.
const STRAIGHT: f64 = 1e-4;
/// The beams that are looked at together.
const BLOCK: usize = 8;
type Block = [f64; BLOCK];

/// The body that is swept, and the terms on which a scan is trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corridor {
    /// A scan that is older than this is unusable.
    pub stale_after_s: f64,
    /// Whether the sensor writes 0 for no return.
    pub zero_is_no_return: bool,
    half_width_m: f64,
    forwards: Outline,
    backwards: Outline,
}

/// The body as it is seen in one direction of travel, from the rear axle.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Outline {
    /// The distance to the end that goes first.
    lead_m: f64,
    /// The distance to the end that trails.
    trail_m: f64,
    /// The distance to the scanner, in the direction of travel.
    origin_m: f64,
    /// The margin and the stop from the top speed.
    needed_m: f64,
    /// The angle from the direction of travel to a leading corner, at the scanner.
    lead_corner_rad: f64,
    /// The angle from the direction of travel to a trailing corner, at the scanner.
    trail_corner_rad: f64,
}

impl Outline {
    /// How far beyond the leading end a scan reaches, and whether that is too short to stop in.
    #[inline]
    fn sight(&self, scan: &Scan) -> (f64, bool) {
        let sight_m = scan.reach_m - (self.lead_m - self.origin_m);
        (sight_m, sight_m < self.needed_m)
    }
}

impl Corridor {
    /// The corridor of a vehicle under a shield, whose fence margin pads the flanks.
    pub fn new(vehicle: &Params, shield: &WellFormed<shield::Params>) -> Self {
        let (body, origin_m) = (&vehicle.body, vehicle.scan.origin_m);
        let half_width_m = max(0.5 * body.width_m, shield.vehicle_margin) + shield.fence_margin;
        let outline = |lead_m: f64, trail_m: f64, origin_m: f64, top_speed: f64| Outline {
            lead_m,
            trail_m,
            origin_m,
            needed_m: shield.obstacle_margin + shield::stop_distance(shield, top_speed),
            lead_corner_rad: libm::atan2(half_width_m, lead_m - origin_m),
            trail_corner_rad: libm::atan2(half_width_m, -trail_m - origin_m),
        };
        Self {
            stale_after_s: 0.3,
            zero_is_no_return: false,
            half_width_m,
            forwards: outline(body.front_m, body.rear_m, origin_m, shield.max_speed),
            backwards: outline(body.rear_m, body.front_m, -origin_m, -shield.min_speed),
        }
    }

    #[inline]
    fn outline(&self, backwards: bool) -> &Outline {
        if backwards { &self.backwards } else { &self.forwards }
    }

    #[inline]
    fn swept_box(&self, outline: &Outline, curvature: f64) -> SweptBox {
        SweptBox::new(outline.lead_m, outline.trail_m, self.half_width_m, curvature.abs())
    }
}

/// The free distance along an arc: `+inf` for a clear road, and NaN if the scan is unusable.
///
/// A scan is unusable when it is empty or stale, has no reach, or has a NaN, negative or zero
/// range on a beam that covers the corridor. So is an arc whose centre is within the body.
pub fn obstacle_distance(scan: &Scan, curvature: f64, backwards: bool, corridor: &Corridor) -> f64 {
    let is_fresh = (0.0..=corridor.stale_after_s).contains(&scan.age_s);
    let can_turn = curvature.abs() * corridor.half_width_m < 1.0;
    if scan.ranges_m.is_empty() || !(is_fresh && can_turn && scan.reach_m > 0.0) {
        return f64::NAN;
    }
    let outline = corridor.outline(backwards);
    let (sight_m, is_short) = outline.sight(scan);
    if scan.is_clear() && !is_short {
        return f64::INFINITY;
    }
    let is_straight = curvature.abs() < STRAIGHT;
    let search = Search {
        scan,
        swept: corridor.swept_box(outline, curvature),
        origin_m: outline.origin_m,
        mirror: Point::new(if backwards { -1.0 } else { 1.0 }, 1.0_f64.copysign(curvature)),
        cover_rad: if is_straight { outline.lead_corner_rad } else { outline.trail_corner_rad },
        no_return_m: if is_short { scan.reach_m } else { f64::INFINITY },
        zero_is_no_return: corridor.zero_is_no_return,
    };
    let Some(distance_m) = first_return_m(&search) else { return f64::NAN };
    if is_short {
        min(distance_m, max(0.0, sight_m))
    } else if distance_m <= scan.reach_m {
        distance_m
    } else {
        f64::INFINITY
    }
}

/// The search of one scan along one arc.
struct Search<'a> {
    scan: &'a Scan,
    swept: SweptBox,
    origin_m: f64,
    /// Turns a beam into the frame in which the vehicle goes forwards and turns left.
    mirror: Point,
    /// The beams this near the direction of travel cover the corridor.
    cover_rad: f64,
    /// The range that stands in for no return.
    no_return_m: f64,
    zero_is_no_return: bool,
}

/// The distance to the first return that the body meets, unless a beam is unusable.
#[multiversion(targets("x86_64+avx2"))]
fn first_return_m(search: &Search) -> Option<f64> {
    let Scan { ranges_m, ahead, left, .. } = search.scan;
    let (blocks, _) = ranges_m.as_chunks();
    let directions = ahead.as_chunks().0.iter().zip(left.as_chunks().0);
    let mut first = Turn::NEVER;
    for (block, (ranges_m, (ahead, left))) in blocks.iter().zip(directions).enumerate() {
        if !search.is_harmless(ranges_m, ahead, left) {
            first = first.sooner(search.first_of(block * BLOCK..(block + 1) * BLOCK)?);
        }
    }
    first = first.sooner(search.first_of(blocks.len() * BLOCK..ranges_m.len())?);
    Some(search.swept.distance_m(first))
}

impl Search<'_> {
    /// Clears most blocks with no branch for each beam, so that it runs on vector instructions.
    #[inline(always)]
    fn is_harmless(&self, ranges_m: &Block, ahead: &Block, left: &Block) -> bool {
        let all = |holds: &dyn Fn(usize) -> bool| (0..BLOCK).fold(true, |all, i| all & holds(i));
        let is_beside = |i: usize| {
            let point = self.point(ahead[i], left[i], ranges_m[i]);
            (ranges_m[i] > 0.0) & !self.swept.may_meet(point)
        };
        self.no_return_m == f64::INFINITY
            && (all(&|i| ranges_m[i] == f64::INFINITY) || all(&is_beside))
    }

    fn first_of(&self, beams: Range<usize>) -> Option<Turn> {
        let (scan, mut first) = (self.scan, Turn::NEVER);
        for beam in beams {
            let mut range_m = scan.ranges_m[beam];
            if range_m > scan.reach_m || (range_m == 0.0 && self.zero_is_no_return) {
                range_m = self.no_return_m;
            }
            if range_m > 0.0 {
                let point = self.point(scan.ahead[beam], scan.left[beam], range_m);
                if self.swept.may_meet(point) {
                    first = first.sooner(self.swept.meets(point));
                }
            } else if self.covers_the_corridor(beam) {
                return None;
            }
        }
        Some(first)
    }

    #[inline]
    fn point(&self, ahead: f64, left: f64, range_m: f64) -> Point {
        let seen = Point::new(ahead, left) * self.mirror * range_m;
        Point::new(self.origin_m + seen.x, seen.y)
    }

    /// A beam stands for the sector round it, so even the coarsest scan covers the corridor.
    fn covers_the_corridor(&self, beam: usize) -> bool {
        let beams = self.scan.ranges_m.len();
        let spacing_rad = TAU / beams as f64;
        let from_nose_rad = beam.min(beams - beam) as f64 * spacing_rad;
        let from_lead_rad = if self.mirror.x < 0.0 { PI - from_nose_rad } else { from_nose_rad };
        from_lead_rad <= self.cover_rad + 0.5 * spacing_rad
    }
}
