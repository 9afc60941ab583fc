//! Reduces one turn of the lidar to the planar scan. It reads the returns and the vehicle's own
//! motion, and nothing of the map.

use std::ops::RangeInclusive;

use fieldproof_checked::number::{max, min};
use fieldproof_map::{Point, Pose};
use glam::DVec3;

use super::sweep::nearest_of;
use super::{COLUMNS, MOUNT_M, RINGS, Sweep};
use crate::noise::MIN_RANGE_M;
use crate::params::{Body, Scanner};
use crate::{Params, Scan};

/// The heights above the local ground at which a return is an obstacle.
const BAND_M: RangeInclusive<f64> = Scanner::BAND_FLOOR_M..=2.5;
/// Ground may be this much higher than its last return predicts.
const ROUGHNESS_M: f64 = 0.08;
/// The ground's roughness grows by this times the square of the gap between two returns.
const BEND_PER_M: f64 = 0.012;
/// The growth of the ground's roughness is limited to this change of slope.
const KINK: f64 = 0.08;
/// The slope of the ground is averaged over about this distance.
const SLOPE_BASE_M: f64 = 2.0;
/// Returns this near each other in plan are from one thing.
const CLUSTER_M: f64 = 0.25;
/// Noise and slope put a return at most this far above the top of its thing.
const TOP_ERROR_M: f64 = 0.06;
/// A ray clears a mark only if it ends this far behind it.
const THROUGH_M: f64 = 0.15;
/// A ray clears a mark only if it passes no higher than this above it.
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
/// body. So the filter keeps the nearest obstacle in each direction until rays pass through it.
#[derive(Clone, Debug)]
pub struct Filter {
    body: Body,
    origin_m: f64,
    marks: Vec<Mark>,
    /// The marks from before this turn.
    committed: Vec<Mark>,
    /// What each column of this turn has seen.
    fresh: Vec<Option<Mark>>,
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
            committed: Vec::with_capacity(2 * COLUMNS),
            fresh: vec![None; COLUMNS],
            nearest: vec![(f64::INFINITY, Mark::ZERO); COLUMNS],
        }
    }

    pub(super) fn clear(&mut self) {
        self.marks.clear();
        self.committed.clear();
    }

    /// Keeps what the last turn has shown.
    pub(super) fn commit(&mut self) {
        self.committed.clone_from(&self.marks);
    }

    /// Forgets the marks since the last commit, so that a turn can be cast again.
    pub(super) fn roll_back(&mut self) {
        self.marks.clone_from(&self.committed);
    }

    /// Drops the marks that a turn shows to be gone, and adds its own.
    fn remember(&mut self, sweep: &Sweep) {
        for (column, fresh) in self.fresh.iter_mut().enumerate() {
            *fresh = nearest_obstacle(sweep, column);
        }
        let (fresh, mut column) = (&self.fresh, 0);
        self.marks.retain_mut(|mark| {
            column = facing(sweep, *mark, column);
            *mark = raised(*mark, column, fresh);
            // One column may pass just beside a post that is still there.
            let is_gone = |offset| is_seen_through(sweep, beside(column, offset), *mark);
            ![0, -1, 1].into_iter().all(is_gone)
        });
        let mark = |column: usize| Some(raised(fresh[column]?, column, fresh));
        self.marks.extend((0..COLUMNS).filter_map(mark));
    }

    /// Writes each beam of a scan, as from the pose at the end of the turn: the nearest obstacle
    /// in the sector round it. A scanner that is inside something gives NaN.
    pub fn apply(&mut self, sweep: &Sweep, pose: Pose, scan: &mut Scan) {
        self.remember(sweep);
        scan.clear();
        scan.age_s = 0.0;
        let (heading, half_m) = (pose.heading(), self.body.half_size_m());
        let (origin, back) =
            (pose.at() + heading * self.origin_m, Point::new(heading.x, -heading.y));
        let centre = Point::X * (self.body.centre_m() - self.origin_m);
        for mark in self.marks.drain(..) {
            let seen = back.rotate(mark.truncate() - origin);
            let range_m = max(seen.length(), MIN_RANGE_M);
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
        before = ground;
        if height_m <= ROUGHNESS_M + gap_m * min(BEND_PER_M * gap_m, KINK) {
            let slope = ground.slope + height_m * (gap_m + SLOPE_BASE_M).recip();
            ground = GroundLine { last: at, slope };
        } else if BAND_M.contains(&height_m) {
            if at.x < nearest_m {
                (nearest_m, nearest) = (at.x, ring);
            }
            if at.x < nearest_m + CLUSTER_M {
                highest = ring;
            }
        }
    }
    if nearest_m == f64::INFINITY {
        return None;
    }
    Some(sweep.point(column, nearest)?.with_z(sweep.point(column, highest)?.z))
}

fn beside(column: usize, offset: isize) -> usize {
    (column + COLUMNS).wrapping_add_signed(offset) % COLUMNS
}

/// A mark with the height that the columns round its own give its thing. A column that leans sees
/// only the foot of a tall thing's edge, and so few rays pass that low that the mark would stay.
fn raised(mark: Mark, column: usize, fresh: &[Option<Mark>]) -> Mark {
    let around = [-16, -4, -1, 0, 1, 4, 16].into_iter().filter_map(|by| fresh[beside(column, by)]);
    let near =
        around.filter(|other| (*other - mark).truncate().length_squared() < CLUSTER_M * CLUSTER_M);
    mark.with_z(near.fold(mark.z, |z, other| max(z, other.z - TOP_ERROR_M)))
}

/// The column that faced a mark. The scanner moves as it turns, so it is found from a guess.
fn facing(sweep: &Sweep, mark: Mark, mut column: usize) -> usize {
    for _ in 0..3 {
        let guess = column;
        column = Sweep::column_towards(sweep.poses[guess].local(mark).truncate());
        if column.abs_diff(guess) <= 4 {
            break;
        }
    }
    column
}

/// Whether a ray of a column passed where a mark stands.
fn is_seen_through(sweep: &Sweep, column: usize, mark: Mark) -> bool {
    let seen = sweep.poses[column].local(mark);
    let out_m = seen.truncate().length();
    let rays = sweep.ranges_m[column].iter().zip(sweep.cosines.iter().zip(&sweep.sines));
    rays.fold(false, |any, (range_m, (cosine, sine))| {
        any | ((sine * out_m <= cosine * (seen.z + GRAZE_M))
            & (range_m * cosine > out_m + THROUGH_M))
    })
}
