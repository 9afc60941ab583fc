//! Draws a path, the track that was driven on it, and where the shield or the guard stepped in.

use fieldproof_fleet::score::RULES;
use fieldproof_fleet::{Course, DriveObserver, Observer, Step, Trail};
use fieldproof_map::Point;
use fieldproof_picture::{Mark, Pen, Picture};
use fieldproof_route::{Path, PathLeg};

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

const OBJECT: &str = "#00796b";

pub(crate) fn leg_line(path: &Path, leg: &PathLeg) -> Vec<Point> {
    path.points[leg.points.clone()].iter().map(|point| point.at).collect()
}

/// Lines or dots of one kind, without arrowheads.
pub(crate) fn mark(label: &str, colour: &'static str, pen: Pen, lines: Vec<Vec<Point>>) -> Mark {
    Mark { label: label.into(), colour, pen, arrows: false, lines }
}

/// A picture of the legs of a path, with its fields and their order.
pub(crate) fn picture_of(path: &Path) -> Picture {
    let (loops, transits): (Vec<&PathLeg>, Vec<&PathLeg>) =
        path.legs.iter().partition(|leg| leg.goal.scouted().is_some());
    let arrowed = |label, colour, width, legs: &[&PathLeg]| {
        let lines = legs.iter().map(|leg| leg_line(path, leg)).collect();
        Mark { arrows: true, ..mark(label, colour, Pen::Line(width), lines) }
    };
    Picture {
        caption: String::new(),
        chosen: path.legs.iter().filter_map(|leg| leg.goal.scouted()).collect(),
        marks: vec![
            arrowed("Loop round a field", "#1f66b3", 2.8, &loops),
            arrowed("Drive between fields", "#d9480f", 1.6, &transits),
        ],
        stops: loops.iter().map(|leg| path.points[*leg.points.start()].at).collect(),
    }
}

/// Adds a drive to a picture, which may hold other missions.
pub fn draw(path: &Path, trail: Trail, picture: &mut Picture) {
    let mut own = picture_of(path);
    let mut add = |label, colour, pen, lines| own.marks.push(mark(label, colour, pen, lines));
    add("Driven track", "#111", Pen::Line(0.7), vec![trail.line]);
    add("Guard", "#1c5fd4", Pen::Dots(7.0), vec![trail.guarded]);
    for ((label, colour), places) in DOTS.into_iter().zip(trail.interventions) {
        add(label, colour, Pen::Dots(5.0), vec![places]);
    }
    let (outlines, tracks): (Vec<_>, Vec<_>) = trail.objects.into_values().unzip();
    let starts = tracks.iter().map(|track| track[0]).collect();
    let closed = outlines.iter().map(|it| [&it[..], &it[..1]].concat());
    let lines = closed.chain(tracks.into_iter().filter(|track| track.len() > 1)).collect();
    add("Object's start", OBJECT, Pen::Dots(4.0), vec![starts]);
    add("Object's track", OBJECT, Pen::Line(1.5), lines);
    add("Failure", "#c62828", Pen::Dots(12.0), vec![Vec::from_iter(trail.failure)]);

    // Numbers tell the order within a mission, so they suit a picture of one.
    picture.stops = if picture.marks.is_empty() { own.stops } else { Vec::new() };
    picture.chosen.extend(own.chosen);
    for new in own.marks.into_iter().filter(|mark| mark.lines.iter().any(|line| !line.is_empty())) {
        match picture.marks.iter_mut().find(|known| known.label == new.label) {
            Some(known) => known.lines.extend(new.lines),
            None => picture.marks.push(new),
        }
    }
}

/// An observer that draws a drive whose course changes.
#[derive(Debug, Default)]
pub struct Sketch {
    picture: Picture,
    path: Option<Path>,
    trail: Trail,
}

impl Sketch {
    /// The picture of each course, with what was driven on it.
    pub fn picture(mut self) -> Picture {
        self.close();
        self.picture
    }

    fn close(&mut self) {
        if let Some(path) = self.path.take().filter(|path| path.length_m() > 0.0) {
            draw(&path, std::mem::take(&mut self.trail), &mut self.picture);
        }
    }
}

impl Observer for Sketch {
    fn course(&mut self, course: &Course) {
        self.close();
        self.path = Some(course.path.clone());
    }
}

impl DriveObserver for Sketch {
    #[inline]
    fn controller(&mut self) -> impl Observer {
        self
    }

    fn step(&mut self, step: &Step) {
        self.trail.step(step);
    }
}
