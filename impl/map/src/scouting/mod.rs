//! The loop round a field, and the checkpoints that it has to cover.

mod bends;
mod guide;
mod outline;

use std::f64::consts::TAU;

use geo::Polygon;
pub use outline::{CHECKPOINT_SPACING_M, COVER_RADIUS_M, most_checkpoints_at_once};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::curves::{Curve, Segment};
use crate::land::{Land, Purpose, line_cost};
use crate::line::{Station, evened, metre_points, stations};
use crate::{Point, Pose};

/// A field is scouted when this share of its checkpoints is covered.
pub const LEAST_COVERAGE: f64 = 0.95;
/// A loop counts on a checkpoint only this near, since no driver keeps exactly to the line.
const SURE_COVER_M: f64 = COVER_RADIUS_M - 0.4;
/// The tightest radius of a loop as a share of the usual one. It keeps the curvature below 0.15.
const TIGHTEST_SHARE: f64 = 0.905;

/// How a field is scouted.
#[derive(Clone, Debug, PartialEq)]
pub struct Scouting {
    /// The boundary without holes and narrow notches. It is closed and anticlockwise.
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
    /// The best loop covers only this share.
    Uncovered(f64),
}

/// The loop of a field, on land that has no edge bands yet.
pub(crate) fn scout(land: &Land, boundary: &Polygon, radius_m: f64) -> Result<Scouting, NoLoop> {
    let shape = outline::outline(boundary);
    let outline = outline::ring(&shape);
    let checkpoints = outline::checkpoints(&outline);
    let free = outline::free_part(&shape, &land.obstacles).unwrap_or(shape);
    let mut points = metre_points(&outline::ring(&free));
    points.pop();
    let (guide, beside) = (guide::guide(land, &points), beside(&points, &checkpoints));

    let judged = |lap: Vec<Station>| {
        let ring = closed(evened(&lap));
        let coverage = coverage(&checkpoints, &ring);
        if coverage < LEAST_COVERAGE {
            Err(NoLoop::Uncovered(coverage))
        } else {
            Ok((ring, coverage))
        }
    };
    let lap = |radius_m, checkpoint_worth_m| {
        let lap =
            bends::Lap { land, radius_m, guide: &guide, checkpoints: &beside, checkpoint_worth_m };
        judged(lap.drive().map_err(NoLoop::Blocked)?)
    };
    // Each of a few checkpoints matters more than each of many. If that lap fails, no detour is too
    // long for one, and the turns are as tight as a loop's may be.
    let (ring, coverage) = circle(land, &points, radius_m)
        .and_then(|ring| judged(ring).ok())
        .or_else(|| lap(radius_m, 1500.0 / checkpoints.len() as f64).ok())
        .map_or_else(|| lap(TIGHTEST_SHARE * radius_m, 2000.0), Ok)?;
    Ok(Scouting { outline, checkpoints, ring, coverage })
}

/// For each point, the checkpoints to which it is the nearest.
fn beside(points: &[Point], checkpoints: &[Point]) -> Vec<Vec<Point>> {
    let indexed =
        points.iter().enumerate().map(|(index, at)| GeomWithData::new(at.to_array(), index));
    let index = RTree::bulk_load(indexed.collect());
    let mut beside = vec![Vec::new(); points.len()];
    for &checkpoint in checkpoints {
        if let Some(nearest) = index.nearest_neighbor(&checkpoint.into()) {
            beside[nearest.data].push(checkpoint);
        }
    }
    beside
}

/// The loop of a field that fits inside one turn of the vehicle.
fn circle(land: &Land, outline: &[Point], radius_m: f64) -> Option<Vec<Station>> {
    let centre = outline.iter().sum::<Point>() / outline.len() as f64;
    let turn = Segment { curvature: 1.0 / radius_m, length_m: TAU * radius_m };
    let curve = Curve::new(Pose::new(centre - Point::Y * radius_m, 0.0), &[turn]);
    let is_small = outline.iter().all(|at| at.distance(centre) < radius_m);
    let price = |station: &Station| land.price(station, Purpose::Loop);
    (is_small && line_cost(stations(&curve), price).is_some()).then(|| stations(&curve).collect())
}

fn closed(mut ring: Vec<Station>) -> Vec<Station> {
    let last = ring.len() - 1;
    ring[last] = ring[0];
    ring
}

fn coverage(checkpoints: &[Point], ring: &[Station]) -> f64 {
    let index = RTree::bulk_load(ring.iter().map(|station| station.at.to_array()).collect());
    let is_covered = |at: &&Point| {
        index.locate_within_distance(at.to_array(), SURE_COVER_M * SURE_COVER_M).next().is_some()
    };
    checkpoints.iter().filter(is_covered).count() as f64 / checkpoints.len() as f64
}
