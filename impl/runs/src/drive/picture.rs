//! Draws a drive: its path, its driven track, and where the shield or the guard stepped in.

use fieldproof_fleet::score::RULES;
use fieldproof_fleet::{Course, DriveObserver, Observer, Step, Trail};
use fieldproof_map::Point;
use fieldproof_picture::{Mark, Pen, Picture};
use fieldproof_route::Path;

use crate::farm::plan_report::picture_of;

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

/// Adds a drive to a picture, which may hold other missions.
pub fn draw(path: &Path, trail: Trail, picture: &mut Picture) {
    let mark = |label: &str, colour, pen, points: Vec<Point>| Mark {
        label: label.into(),
        colour,
        pen,
        arrows: false,
        lines: vec![points],
    };
    let mut own = picture_of(path);
    own.marks.push(mark("Driven track", "#111", Pen::Line(0.7), trail.line));
    own.marks.push(mark("Guard", "#1c5fd4", Pen::Dots(7.0), trail.guarded));
    let dots = DOTS.into_iter().zip(trail.interventions);
    own.marks.extend(dots.map(|((label, colour), at)| mark(label, colour, Pen::Dots(5.0), at)));
    let (outlines, tracks): (Vec<_>, Vec<_>) = trail.objects.into_values().unzip();
    let starts = tracks.iter().map(|track| track[0]).collect();
    let closed = outlines.iter().map(|it| [&it[..], &it[..1]].concat());
    let lines = closed.chain(tracks.into_iter().filter(|track| track.len() > 1)).collect();
    own.marks.push(mark("Object's start", OBJECT, Pen::Dots(4.0), starts));
    own.marks.push(Mark { lines, ..mark("Object's track", OBJECT, Pen::Line(1.5), Vec::new()) });
    own.marks.push(mark("Failure", "#c62828", Pen::Dots(12.0), Vec::from_iter(trail.failure)));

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

/// Draws a drive that changes its course.
#[derive(Debug, Default)]
pub struct Sketch {
    picture: Picture,
    path: Option<Path>,
    trail: Trail,
}

impl Sketch {
    /// Each course, with what was driven on it.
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
