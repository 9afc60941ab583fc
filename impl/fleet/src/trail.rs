//! Where a vehicle drove and where the shield or the guard stepped in, for a picture.

use std::collections::BTreeMap;

use fieldproof_map::Point;
use serde::{Deserialize, Serialize};

use crate::score::RULES;
use crate::{DriveObserver, Ending, Step};

/// The points of a trail are at least this far apart.
const LINE_SPACING_M: f64 = 0.5;
/// The points of one rule's interventions are at least this far apart.
const INTERVENTION_SPACING_M: f64 = 3.0;

/// The trajectory of one mission. Its objects are not serialised.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// The true positions.
    pub line: Vec<Point>,
    /// The positions at which the proposal broke each of [`RULES`].
    pub interventions: [Vec<Point>; RULES.len()],
    /// The positions at which the guard changed the command.
    #[serde(default)]
    pub guarded: Vec<Point>,
    /// Where the mission ended, if it is not complete.
    pub failure: Option<Point>,
    /// By the index of each object, its first outline and the trajectory of its centre.
    #[serde(skip)]
    pub objects: BTreeMap<usize, ([Point; 4], Vec<Point>)>,
}

fn add_spaced(points: &mut Vec<Point>, at: Point, spacing_m: f64) {
    if points.last().is_none_or(|last| last.distance(at) >= spacing_m) {
        points.push(at);
    }
}

impl DriveObserver for Trail {
    fn step(&mut self, step: &Step) {
        let at = step.report.pose.at();
        add_spaced(&mut self.line, at, LINE_SPACING_M);
        for (bit, points) in self.interventions.iter_mut().enumerate() {
            if step.decision.safe.violated >> bit & 1 == 1 {
                add_spaced(points, at, INTERVENTION_SPACING_M);
            }
        }
        if step.decision.guarded.is_some() {
            add_spaced(&mut self.guarded, at, INTERVENTION_SPACING_M);
        }
        for (label, object) in step.traffic.labels().zip(step.traffic.objects()) {
            let known = self.objects.entry(label.index);
            let (_, line) = known.or_insert_with(|| (object.corners(), Vec::new()));
            add_spaced(line, object.at(), LINE_SPACING_M);
        }
        if step.progress.ending.is_some_and(|ending| ending != Ending::Complete) {
            self.failure.get_or_insert(at);
        }
    }
}
