//! A course as records. It goes in pieces, so that no record is large.

use anyhow::{Context, Result, ensure};
use fieldproof_fleet::Course;
use fieldproof_map::Point;
use fieldproof_map::ground::Class;
use fieldproof_route::{Goal, Path, PathLeg, PathPoint};

use crate::records;

const PIECE_POINTS: usize = 4096;
/// The most points of a course, which is then about 4,000 km long.
pub(crate) const MAX_POINTS: u64 = 1 << 22;
/// A class is stored as its index here.
const GROUNDS: [Class; 7] = {
    use Class::*;
    [Lane, Verge, EdgeBand, Crop, Obstacle, Other, Unmapped]
};

/// The index of a class in [`GROUNDS`]. A class that is added fails to compile here.
fn ground(class: Class) -> u32 {
    match class {
        Class::Lane => 0,
        Class::Verge => 1,
        Class::EdgeBand => 2,
        Class::Crop => 3,
        Class::Obstacle => 4,
        Class::Other => 5,
        Class::Unmapped => 6,
    }
}

/// The records of a mission's course of some number.
pub(crate) fn pieces(number: u64, course: &Course) -> impl Iterator<Item = Box<records::Course>> {
    let path = &course.path;
    let firsts = (0..).step_by(PIECE_POINTS);
    path.points.chunks(PIECE_POINTS).zip(firsts).map(move |(points, first)| {
        let column = |of: fn(&PathPoint) -> f64| points.iter().map(of).collect();
        let ends = path.legs.iter().map(|leg| *leg.points.end());
        let ends = ends.filter(|end| (first..first + points.len()).contains(end));
        Box::new(records::Course {
            course: number,
            first: first as u64,
            points: path.points.len() as u64,
            x: column(|point| point.at.x),
            y: column(|point| point.at.y),
            heading_x: column(|point| point.heading.x),
            heading_y: column(|point| point.heading.y),
            arc_m: column(|point| point.arc_m),
            curvature: column(|point| point.curvature),
            backwards: points.iter().map(|point| point.backwards).collect(),
            ground: points.iter().map(|point| ground(point.class)).collect(),
            half_width_left_m: column(|point| point.half_width_left_m),
            half_width_right_m: column(|point| point.half_width_right_m),
            limit_mps: column(|point| point.limit_mps),
            cap_mps: column(|point| point.cap_mps),
            speed_mps: column(|point| point.speed_mps),
            resumes_at: course.resumes_at.map(|point| point as u64),
            leg_ends: ends.map(|end| end as u64).collect(),
        })
    })
}

/// The pieces of a course that have been read.
#[derive(Default)]
pub(crate) struct Pieces {
    number: u64,
    points: Vec<PathPoint>,
    legs: Vec<PathLeg>,
}

impl Pieces {
    /// Takes a piece, and gives the course after its last. It has what a pilot reads, and no fields.
    pub fn add(&mut self, piece: &records::Course) -> Result<Option<Course>> {
        if piece.first == 0 {
            *self = Self { number: piece.course, ..Self::default() };
        }
        let count = self.points.len() as u64 + piece.x.len() as u64;
        ensure!(piece.points <= MAX_POINTS, "it has more than {MAX_POINTS} points");
        ensure!(
            (self.number, self.points.len() as u64) == (piece.course, piece.first),
            "a piece of it is missing"
        );
        ensure!(!piece.x.is_empty() && count <= piece.points, "its count of points is wrong");
        for index in 0..piece.x.len() {
            self.points.push(point(piece, index).context("a point of it is not whole")?);
        }
        for &end in &piece.leg_ends {
            let start = self.legs.last().map_or(0, |leg| *leg.points.end());
            let fits =
                (start as u64..count).contains(&end) && (self.legs.len() as u64) < MAX_POINTS;
            ensure!(fits, "its legs do not follow each other");
            self.legs.push(PathLeg { goal: Goal::Return, points: start..=end as usize });
        }
        if count < piece.points {
            return Ok(None);
        }
        let Self { points, legs, .. } = std::mem::take(self);
        ensure!(!legs.is_empty(), "it has no leg");
        let steps_left = vec![0.0; points.len()];
        ensure!(piece.resumes_at.is_none_or(|point| point < count - 1), "it resumes past its end");
        let mut course = Course::along(Path { points, legs, steps_left, reference_time_s: 0.0 });
        course.resumes_at = piece.resumes_at.map(|point| point as usize);
        Ok(Some(course))
    }
}

fn point(piece: &records::Course, index: usize) -> Option<PathPoint> {
    let of = |column: &[f64]| column.get(index).copied();
    Some(PathPoint {
        at: Point::new(of(&piece.x)?, of(&piece.y)?),
        heading: Point::new(of(&piece.heading_x)?, of(&piece.heading_y)?),
        arc_m: of(&piece.arc_m)?,
        curvature: of(&piece.curvature)?,
        backwards: *piece.backwards.get(index)?,
        class: *GROUNDS.get(*piece.ground.get(index)? as usize)?,
        half_width_left_m: of(&piece.half_width_left_m)?,
        half_width_right_m: of(&piece.half_width_right_m)?,
        limit_mps: of(&piece.limit_mps)?,
        cap_mps: of(&piece.cap_mps)?,
        speed_mps: of(&piece.speed_mps)?,
    })
}
