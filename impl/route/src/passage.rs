//! The ground that a path passes and that its owner should know of: roads, and what is only assumed.

use fieldproof_map::{Map, Point};

use crate::{Assumed, Path, PathPoint};

/// A refusal names so many places.
const NAMED_PLACES: usize = 3;

/// The public roads and the assumed ground that a path passes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Passage {
    /// The metres on public roads.
    pub road_m: f64,
    /// Each place where the path crosses a public road, in the order of driving.
    pub road_crossings: Vec<Point>,
    /// The metres with a wheel on assumed verge or on unmapped ground.
    pub assumed_m: f64,
    /// Each stretch on assumed ground, the longest first.
    pub assumed_lines: Vec<Vec<Point>>,
}

impl Passage {
    /// Measures a path on its map.
    pub fn of(map: &Map, path: &Path) -> Self {
        let (land, mut passage, mut crossed_m) = (&map.land, Self::default(), f64::NEG_INFINITY);
        for [from, to] in path.points.windows(2).map(|pair| [&pair[0], &pair[1]]) {
            if land.rules.is_near_road(from.at.midpoint(to.at), 0.0) {
                passage.road_m += to.arc_m - from.arc_m;
            }
            // Two pieces of a road, or two steps, may meet just where it is crossed.
            if from.arc_m - crossed_m > 1.5 && land.rules.crosses_road(from.at, to.at) {
                crossed_m = from.arc_m;
                passage.road_crossings.push(from.at.midpoint(to.at));
            }
        }
        let is_assumed = |point: &PathPoint| {
            let front = point.at + point.heading * land.turning.vehicle.wheelbase_m;
            let axles = [point.at, front].map(|at| land.under_axle(at, point.heading));
            axles.as_flattened().iter().any(|cell| cell.is_assumed())
        };
        let runs = path.points.chunk_by(|a, b| is_assumed(a) == is_assumed(b));
        let mut runs: Vec<&[PathPoint]> = runs.filter(|run| is_assumed(&run[0])).collect();
        runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
        let length_m = |run: &&[PathPoint]| run[run.len() - 1].arc_m - run[0].arc_m + 1.0;
        passage.assumed_m =
            runs.iter().map(length_m).fold(0.0, |sum, m| sum + m).min(path.length_m());
        passage.assumed_lines =
            runs.iter().map(|run| run.iter().map(|it| it.at).collect()).collect();
        passage
    }
}

impl Path {
    /// The path as a real vehicle may drive it. Unless the survey accepts assumed ground, the line
    /// has to keep off that, and the corridor ends where it begins.
    pub fn for_real_vehicle(&self, map: &Map) -> Result<Self, Assumed> {
        let mut path = self.clone();
        if map.survey.accepts_assumed {
            return Ok(path);
        }
        let Passage { assumed_m, assumed_lines, .. } = Passage::of(map, self);
        if assumed_m > 0.0 {
            let places = assumed_lines.iter().take(NAMED_PLACES).map(|line| line[line.len() / 2]);
            let places: Vec<String> = places.map(|at| map.survey.frame.describe(at)).collect();
            return Err(Assumed { metres: assumed_m, places: places.join(" and ") });
        }
        for point in &mut path.points {
            [point.half_width_left_m, point.half_width_right_m] =
                map.land.mapped_corridor_m(&point.station());
        }
        Ok(path)
    }
}
