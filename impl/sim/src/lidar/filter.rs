//! Makes the shield's beams of a turn. It knows the returns and the vehicle's own motion, and
//! nothing of the map.

use std::ops::RangeInclusive;

use fieldproof_checked::number::{max, min};
use fieldproof_map::{Point, Pose};
use glam::DVec3;

use super::sweep::nearest_of;
use super::{COLUMNS, MOUNT_M, RINGS, Sweep};
use crate::noise::LEAST_RANGE_M;
use crate::params::Body;
use crate::{Params, Scan};

/// The heights above the local ground at which a return is an obstacle.
const BAND_M: RangeInclusive<f64> = 0.3..=2.5;
/// Ground may be this much higher than the last return from it foretells,
const ROUGHNESS_M: f64 = 0.08;
/// and more by this times the square of the gap between the two,
const BEND_PER_M: f64 = 0.012;
/// up to this change of slope.
const KINK: f64 = 0.08;
/// The slope of the ground is averaged over about this distance.
const SLOPE_BASE_M: f64 = 2.0;
/// Returns of one column this near each other in plan are from one thing.
const ONE_THING_M: f64 = 0.25;
/// A ray shows that a place is empty if it ends this far behind it,
const THROUGH_M: f64 = 0.15;
/// and passes no higher than this above what was seen there.
const GRAZE_M: f64 = 0.002;

/// The ground along one column, in the frame of the scanner.
#[derive(Clone, Copy)]
struct GroundLine {
    /// The last point of it: outwards and up.
    last: Point,
    slope: f64,
}

/// Where an obstacle was seen on the map, with the height of its highest return.
type Mark = DVec3;

/// The vehicle's scan filter: the body mask, the local ground and the height band.
///
/// A low thing drops out of sight between two rings, and under the lowest one that clears the
/// body. So the filter keeps the nearest obstacle in each direction until a ray passes through it.
#[derive(Clone, Debug)]
pub struct Filter {
    body: Body,
    origin_m: f64,
    marks: Vec<Mark>,
    /// Those from before this turn.
    settled: Vec<Mark>,
    /// For each of [`COLUMNS`] directions, the nearest mark and its range.
    nearest: Vec<(f64, Mark)>,
}

impl Filter {
    /// A filter that has seen nothing.
    pub fn new(params: &Params) -> Self {
        Self {
            body: params.body,
            origin_m: params.scan.origin_m,
            marks: Vec::with_capacity(2 * COLUMNS),
            settled: Vec::with_capacity(2 * COLUMNS),
            nearest: vec![(f64::INFINITY, Mark::ZERO); COLUMNS],
        }
    }

    pub(super) fn forget(&mut self) {
        self.marks.clear();
        self.settled.clear();
    }

    /// Keeps what the last turn has shown.
    pub(super) fn settle(&mut self) {
        self.settled.clone_from(&self.marks);
    }

    /// Forgets what it has seen since, so that a turn can be cast again.
    pub(super) fn rewind(&mut self) {
        self.marks.clone_from(&self.settled);
    }

    /// Writes each beam of a scan, as from the pose at the end of the turn: the nearest obstacle
    /// in the sector round it. A scanner that is inside something gives NaN.
    pub fn apply(&mut self, sweep: &Sweep, pose: Pose, scan: &mut Scan) {
        let mut column = 0;
        self.marks.retain(|&mark| {
            column = facing(sweep, mark, column);
            !is_seen_through(sweep, column, mark)
        });
        self.marks.extend((0..COLUMNS).filter_map(|column| nearest_obstacle(sweep, column)));
        scan.clear();
        scan.age_s = 0.0;
        let (heading, half_m) = (pose.heading(), self.body.half_size_m());
        let (origin, back) =
            (pose.at() + heading * self.origin_m, Point::new(heading.x, -heading.y));
        let centre = Point::X * (self.body.centre_m() - self.origin_m);
        for mark in self.marks.drain(..) {
            let seen = back.rotate(mark.truncate() - origin);
            let range_m = max(seen.length(), LEAST_RANGE_M);
            if range_m > scan.reach_m {
                continue;
            }
            let ranges_m = scan.ranges_m_mut();
            let beam = nearest_of(ranges_m.len(), seen);
            ranges_m[beam] = min(ranges_m[beam], range_m);
            // No ray could ever clear a mark under the body.
            let is_under_body = (seen - centre).abs().cmplt(half_m).all();
            let nearest = &mut self.nearest[nearest_of(COLUMNS, seen)];
            if range_m < nearest.0 && !is_under_body {
                *nearest = (range_m, mark);
            }
        }
        for (range_m, mark) in self.nearest.iter_mut().filter(|kept| kept.0 < f64::INFINITY) {
            self.marks.push(*mark);
            *range_m = f64::INFINITY;
        }
        if sweep.ranges_m.iter().any(|column| column[RINGS - 1] == 0.0) {
            scan.ranges_m_mut().fill(f64::NAN);
        }
    }
}

/// Follows the ground outwards from under the body's edge, to the nearest return in the band.
fn nearest_obstacle(sweep: &Sweep, column: usize) -> Option<Mark> {
    let mut ground = GroundLine { last: Point::new(sweep.edges_m[column], -MOUNT_M), slope: 0.0 };
    let mut before = ground;
    let (mut nearest_m, mut nearest, mut highest) = (f64::INFINITY, 0, 0);
    for ring in sweep.on_body[column]..RINGS {
        let range_m = sweep.ranges_m[column][ring];
        if range_m == f64::INFINITY {
            continue;
        }
        let at = Point::new(sweep.cosines[ring], sweep.sines[ring]) * range_m;
        // A return that has another right above it was the foot of a wall, and no ground.
        if at.y - ground.last.y > (at.x - ground.last.x).abs() {
            ground = before;
        }
        let gap_m = max(at.x - ground.last.x, 0.0);
        let height_m = at.y - ground.last.y - ground.slope * gap_m;
        if height_m <= ROUGHNESS_M + gap_m * min(BEND_PER_M * gap_m, KINK) {
            before = ground;
            ground = GroundLine {
                last: at,
                slope: ground.slope + height_m * (gap_m + SLOPE_BASE_M).recip(),
            };
            continue;
        }
        before = ground;
        if BAND_M.contains(&height_m) {
            if at.x < nearest_m {
                (nearest_m, nearest) = (at.x, ring);
            }
            if at.x < nearest_m + ONE_THING_M {
                highest = ring;
            }
        }
    }
    if nearest_m == f64::INFINITY {
        return None;
    }
    Some(sweep.point(column, nearest)?.with_z(sweep.point(column, highest)?.z))
}

/// The column that faced a mark. The scanner moves as it turns, so it is found from a guess.
fn facing(sweep: &Sweep, mark: Mark, mut column: usize) -> usize {
    for _ in 0..3 {
        let guess = column;
        column = Sweep::column_towards(sweep.stances[guess].sees(mark).truncate());
        if column.abs_diff(guess) <= 4 {
            break;
        }
    }
    column
}

/// Whether a ray of a column passed where a mark stands.
fn is_seen_through(sweep: &Sweep, column: usize, mark: Mark) -> bool {
    let seen = sweep.stances[column].sees(mark);
    let out_m = seen.truncate().length();
    let rays = sweep.ranges_m[column].iter().zip(sweep.cosines.iter().zip(&sweep.sines));
    rays.fold(false, |any, (range_m, (cosine, sine))| {
        any | ((sine * out_m <= cosine * (seen.z + GRAZE_M))
            & (range_m * cosine > out_m + THROUGH_M))
    })
}
