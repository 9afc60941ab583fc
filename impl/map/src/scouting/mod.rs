//! The loop round a field, and the checkpoints that it has to cover.

mod bends;
mod guide;
mod outline;
mod shared;

use std::f64::consts::TAU;

use fieldproof_geometry::curves::{Curve, Segment};
use fieldproof_geometry::line::{Station, metre_points, resampled, stations};
use fieldproof_geometry::{Point, Pose, indexed};
use geo::Polygon;
use rstar::RTree;

use crate::land::{Land, Purpose};
use bends::Lap;
use guide::Midway;
use outline::SURE_COVER_M;
pub use outline::{CHECKPOINT_SPACING_M, COVER_RADIUS_M, max_checkpoints_at_once};
pub(crate) use shared::Boundaries;

/// A field is scouted when this share of its checkpoints is covered.
pub const MIN_COVERAGE: f64 = 0.95;
/// The tightest radius of a loop as a share of the usual one.
const TIGHTEST_SHARE: f64 = 0.905;

/// How a field is scouted.
#[derive(Clone, Debug, PartialEq)]
pub struct Scouting {
    /// The closed, anticlockwise boundary, without holes, narrow notches and what stands on it.
    pub outline: Vec<Point>,
    /// Points of the outline, 10 m apart.
    pub checkpoints: Vec<Point>,
    /// The loop, anticlockwise, with stations a metre apart. The last repeats the first.
    pub ring: Vec<Station>,
    /// The share of the checkpoints that the loop covers with a margin.
    pub coverage: f64,
}

/// Why a field has no loop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum NoLoop {
    /// No line gets past this place.
    Blocked(Point),
    /// The field lies outside the boundary.
    Outside,
    /// The best loop covers only this share.
    Uncovered(f64),
}

impl NoLoop {
    /// Of two failures, the one that came nearer to a loop.
    fn or_nearer(self, earlier: Self) -> Self {
        match (self, earlier) {
            (Self::Uncovered(one), Self::Uncovered(other)) => Self::Uncovered(one.max(other)),
            (Self::Uncovered(_), _) => self,
            _ => earlier,
        }
    }
}

/// The loop of a field, on land that has no edge bands yet.
pub(crate) fn scout(land: &Land, boundary: &Polygon, midway: &Midway) -> Result<Scouting, NoLoop> {
    let shape = outline::outline(&outline::cropped_part(boundary, &land.obstacles));
    let outline = outline::ring(&shape);
    let checkpoints = outline::checkpoints(&outline);
    let mut failure = None;
    for part in outline::free_parts(&shape, land) {
        match best_ring(land, &part, &checkpoints, midway) {
            Ok((ring, coverage)) => return Ok(Scouting { outline, checkpoints, ring, coverage }),
            Err(next) => failure = Some(failure.map_or(next, |first| next.or_nearer(first))),
        }
    }
    Err(failure.unwrap_or(NoLoop::Blocked(outline[0])))
}

/// The first ring round a shape that covers enough, with its coverage.
fn best_ring(
    land: &Land,
    shape: &Polygon,
    checkpoints: &[Point],
    midway: &Midway,
) -> Result<(Vec<Station>, f64), NoLoop> {
    let radius_m = land.turning.loop_radius_m;
    let mut points = metre_points(&outline::ring(shape));
    points.pop();
    let (guide, beside) = (guide::guide(land, &points, midway), beside(&points, checkpoints));
    let judged = |lap: Vec<Station>| {
        let mut ring = resampled(&lap);
        let last = ring.len() - 1;
        ring[last] = ring[0];
        match coverage(checkpoints, &ring) {
            coverage if coverage < MIN_COVERAGE => Err(NoLoop::Uncovered(coverage)),
            coverage => Ok((ring, coverage)),
        }
    };
    let centre = points.iter().sum::<Point>() / points.len() as f64;
    let circle = || circle(land, centre, radius_m).and_then(|ring| judged(ring).ok());
    let is_small = points.iter().all(|at| at.distance(centre) < radius_m);
    if let Some(ring) = is_small.then(circle).flatten() {
        return Ok(ring);
    }
    // Each of a few checkpoints matters more than each of many.
    let miss_penalty_m = 1500.0 / checkpoints.len() as f64;
    let (guide, count) = (&guide[..], guide.len());
    let plain =
        Lap { land, radius_m, guide, checkpoints: &beside, miss_penalty_m, cuts_short: false };
    let drive = |lap: &Lap, start_among| judged(lap.drive(start_among).map_err(NoLoop::Blocked)?);
    // If that lap fails, no detour is too long for a checkpoint, and the turns are as tight as a
    // loop's may be. A start in a finger of the field would trap the lap, so each third gets one.
    let radius_m = TIGHTEST_SHARE * radius_m;
    let tight = Lap { radius_m, miss_penalty_m: 2000.0, cuts_short: true, ..plain };
    let thirds = (0..3).map(|third| third * count / 3..(third + 1) * count / 3);
    let mut best = drive(&plain, 0..count);
    for third in thirds {
        let Err(first) = best else { break };
        let next = drive(&tight, third);
        let went_round = matches!(next, Err(NoLoop::Uncovered(share)) if share > 0.6);
        best = next.map_err(|next| next.or_nearer(first));
        if went_round {
            break;
        }
    }
    best.or_else(|failure| circle().ok_or(failure))
}

/// For each point, the checkpoints to which it is the nearest.
fn beside(points: &[Point], checkpoints: &[Point]) -> Vec<Vec<Point>> {
    let index = indexed(points.iter().copied());
    let mut beside = vec![Vec::new(); points.len()];
    for &checkpoint in checkpoints {
        if let Some(nearest) = index.nearest_neighbor(&checkpoint.into()) {
            beside[nearest.data].push(checkpoint);
        }
    }
    beside
}

/// The loop of a field that is about as small as one turn of the vehicle.
fn circle(land: &Land, centre: Point, radius_m: f64) -> Option<Vec<Station>> {
    let turn = Segment { curvature: 1.0 / radius_m, length_m: TAU * radius_m };
    let curve = Curve::new(Pose::new(centre - Point::Y * radius_m, 0.0), &[turn]);
    land.curve_cost(&curve, Purpose::Loop).map(|_| stations(&curve).collect())
}

fn coverage(checkpoints: &[Point], ring: &[Station]) -> f64 {
    let index = RTree::bulk_load(ring.iter().map(|station| station.at.to_array()).collect());
    let is_covered = |at: &&Point| {
        index.locate_within_distance(at.to_array(), SURE_COVER_M * SURE_COVER_M).next().is_some()
    };
    checkpoints.iter().filter(is_covered).count() as f64 / checkpoints.len() as f64
}
