//! How far the vehicle can follow an arc before its body meets a return of a scan.
//!
//! The body is the plan box with a margin on each flank, and the distance is that of the rear
//! axle. It is exact for each return, so it sees a post on the inside of a turn and the swing of
//! the nose in reverse. It takes any doubles, and gives NaN where it cannot be sure.

use std::f64::consts::{PI, TAU};

use fieldproof_checked::number::{max, min};
use fieldproof_checked::{WellFormed, shield};
use fieldproof_map::Point;

use crate::sweep::{Sweep, Turn};
use crate::{Params, Scan};

/// Below this curvature the flanks sweep no new ground, so the beams beside them need not be sound.
const STRAIGHT: f64 = 1e-4;

/// The body that is swept, and the terms on which a scan is trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corridor {
    /// An older scan is unusable.
    pub stale_after_s: f64,
    /// Whether the sensor writes 0 for no return.
    pub zero_is_no_return: bool,
    half_width_m: f64,
    forwards: Way,
    backwards: Way,
}

/// The body as it is seen in one direction of travel, from the rear axle.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Way {
    /// To the end that goes first.
    lead_m: f64,
    /// To the other end.
    trail_m: f64,
    /// To the scanner, in the direction of travel.
    origin_m: f64,
    /// The margin and the stop from the top speed.
    needed_m: f64,
    /// The angle from the direction of travel to a leading corner, at the scanner.
    lead_corner_rad: f64,
    /// The same to a trailing corner.
    trail_corner_rad: f64,
}

impl Corridor {
    /// The corridor of a vehicle under a shield, whose fence margin pads the flanks.
    pub fn new(vehicle: &Params, shield: &WellFormed<shield::Params>) -> Self {
        let (body, origin_m) = (&vehicle.body, vehicle.scan.origin_m);
        let half_width_m = max(0.5 * body.width_m, shield.vehicle_margin) + shield.fence_margin;
        let way = |lead_m: f64, trail_m: f64, origin_m: f64, top_speed: f64| Way {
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
            forwards: way(body.front_m, body.rear_m, origin_m, shield.max_speed),
            backwards: way(body.rear_m, body.front_m, -origin_m, -shield.min_speed),
        }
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
    let way = if backwards { &corridor.backwards } else { &corridor.forwards };
    let sight_m = scan.reach_m - (way.lead_m - way.origin_m);
    let is_short = sight_m < way.needed_m;
    if scan.is_clear && !is_short {
        return f64::INFINITY;
    }
    let sweep = Sweep::new(way.lead_m, way.trail_m, corridor.half_width_m, curvature.abs());
    let cover_rad =
        if curvature.abs() < STRAIGHT { way.lead_corner_rad } else { way.trail_corner_rad };
    // Mirrored, so that the vehicle always goes forwards and turns left.
    let mirror = Point::new(if backwards { -1.0 } else { 1.0 }, 1.0_f64.copysign(curvature));
    let no_return_m = if is_short { scan.reach_m } else { f64::INFINITY };

    let mut nearest = Turn::NEVER;
    for (beam, &range_m) in scan.ranges_m.iter().enumerate() {
        let range_m = if range_m > scan.reach_m || (range_m == 0.0 && corridor.zero_is_no_return) {
            no_return_m
        } else {
            range_m
        };
        if range_m == f64::INFINITY {
            continue;
        } else if range_m > 0.0 {
            let direction = Point::new(scan.ahead[beam], scan.left[beam]) * mirror;
            let point = Point::X * way.origin_m + direction * range_m;
            if (sweep.band_m[0]..=sweep.band_m[1]).contains(&sweep.offset_m(point)) {
                nearest = nearest.sooner(sweep.meets(point));
            }
        } else if is_within(cover_rad, beam, scan.ranges_m.len(), backwards) {
            return f64::NAN;
        }
    }
    let distance_m = sweep.distance_m(nearest);
    if is_short {
        min(distance_m, max(0.0, sight_m))
    } else if distance_m <= scan.reach_m {
        distance_m
    } else {
        f64::INFINITY
    }
}

/// Whether a part of a beam's sector is within an angle of the direction of travel.
fn is_within(angle_rad: f64, beam: usize, beams: usize, backwards: bool) -> bool {
    let spacing_rad = TAU / beams as f64;
    let from_nose_rad = beam.min(beams - beam) as f64 * spacing_rad;
    (if backwards { PI - from_nose_rad } else { from_nose_rad }) <= angle_rad + 0.5 * spacing_rad
}
