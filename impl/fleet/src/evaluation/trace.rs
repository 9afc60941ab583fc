//! Keeps enough of a drive to draw it.

use fieldproof_map::Point;

use crate::{Score, Step, Watch};

/// The points of a trace are at least this far apart.
const SPACING_M: f64 = 1.0;

/// Where a vehicle went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The path that it had to follow.
    pub planned: Vec<Point>,
    /// Its true positions.
    pub driven: Vec<Point>,
    /// Those at which the shield changed the command.
    pub interventions: Vec<Point>,
}

/// A drive that is worth a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Shown {
    /// Why it was picked.
    pub label: &'static str,
    /// The index of its field in the map.
    pub field: usize,
    /// How it went.
    pub score: Score,
    /// Where it went.
    pub trace: Trace,
}

impl Watch for Trace {
    fn step(&mut self, step: &Step) {
        let at = step.report.pose.at();
        let add = |points: &mut Vec<Point>| {
            let is_far = points.last().is_none_or(|last| last.distance(at) >= SPACING_M);
            if is_far || step.progress.ending.is_some() {
                points.push(at);
            }
        };
        add(&mut self.driven);
        if step.decision.safe.intervened {
            add(&mut self.interventions);
        }
    }
}
