//! Where a vehicle drove and where the shield stepped in, for a picture.

use fieldproof_fleet::score::RULES;
use fieldproof_fleet::{Ending, Step, Watch};
use fieldproof_map::Point;
use fieldproof_map::picture::{Mark, Pen, Picture};
use fieldproof_route::Path;

use crate::farm::plan_report::picture_of;

/// The points of a track are at least this far apart.
const TRACK_SPACING_M: f64 = 0.5;
/// So are the dots of one rule.
const DOT_SPACING_M: f64 = 3.0;
/// The label and the colour of each of [`RULES`].
const DOTS: [(&str, &str); RULES.len()] = [
    ("Shield: not finite", "#7048e8"),
    ("Shield: fence, steering", "#f59f00"),
    ("Shield: fence, speed", "#a9713a"),
    ("Shield: corner", "#0ca6a6"),
    ("Shield: obstacle", "#e6199b"),
    ("Shield: actuator", "#5c940d"),
    ("Shield: unusable input", "#868e96"),
];

/// The way of one mission.
#[derive(Clone, Debug, Default)]
pub struct Track {
    line: Vec<Point>,
    interventions: [Vec<Point>; RULES.len()],
    failure: Option<Point>,
}

fn add_spaced(points: &mut Vec<Point>, at: Point, spacing_m: f64) {
    if points.last().is_none_or(|last| last.distance(at) >= spacing_m) {
        points.push(at);
    }
}

impl Watch for Track {
    fn step(&mut self, step: &Step) {
        let at = step.report.pose.at();
        add_spaced(&mut self.line, at, TRACK_SPACING_M);
        for (bit, dots) in self.interventions.iter_mut().enumerate() {
            if step.decision.safe.violated >> bit & 1 == 1 {
                add_spaced(dots, at, DOT_SPACING_M);
            }
        }
        self.failure =
            step.progress.ending.filter(|&ending| ending != Ending::Complete).map(|_| at);
    }
}

impl Track {
    /// Adds the path and this track to a picture, which may hold other missions.
    pub fn draw(self, path: &Path, picture: &mut Picture) {
        let mark = |label: &str, colour, pen, points: Vec<Point>| Mark {
            label: label.into(),
            colour,
            pen,
            arrows: false,
            lines: vec![points],
        };
        let mut own = picture_of(path);
        own.marks.push(mark("Driven track", "#111", Pen::Line(0.7), self.line));
        let dots = DOTS.into_iter().zip(self.interventions);
        own.marks.extend(dots.map(|((label, colour), at)| mark(label, colour, Pen::Dots(5.0), at)));
        own.marks.push(mark("Failure", "#c62828", Pen::Dots(12.0), Vec::from_iter(self.failure)));

        // Numbers tell the order within a mission, so they suit a picture of one.
        picture.stops = if picture.marks.is_empty() { own.stops } else { Vec::new() };
        picture.chosen.extend(own.chosen);
        for new in
            own.marks.into_iter().filter(|mark| mark.lines.iter().any(|line| !line.is_empty()))
        {
            match picture.marks.iter_mut().find(|known| known.label == new.label) {
                Some(known) => known.lines.extend(new.lines),
                None => picture.marks.push(new),
            }
        }
    }
}
