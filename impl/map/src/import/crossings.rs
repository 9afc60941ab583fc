//! The ground that a gate or a bridge opens, from a point, a line or a polygon.

use geo::{BooleanOps, Distance, Euclidean, Line, LineString, MultiLineString, MultiPolygon};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::feature::Part;
use super::mend;
use super::notes::Notes;
use crate::Point;
use crate::gaps::HALF_GAP_M;
use crate::geometry::{coord, point, strip};
use crate::obstacles::Obstacles;
use crate::survey::{CrossingKind, Obstacle, Survey};

/// The width of one that gives none, and is on no lane.
const USUAL_WIDTH_M: f64 = 4.0;
/// The thickness of a shut gate.
const LEAF_M: f64 = 0.3;
/// A gate or a bridge is drawn this near to its obstacle.
const TOUCH_M: f64 = 1.0;

/// What gates and bridges lead through, and the lanes that they may be on.
pub struct Site {
    obstacles: Obstacles,
    /// The sides of the lanes, with their widths.
    lanes: RTree<GeomWithData<Line, f64>>,
}

impl Site {
    pub fn new(survey: &Survey) -> Self {
        let sides = survey
            .lanes
            .iter()
            .flat_map(|lane| lane.centre.lines().map(|side| GeomWithData::new(side, lane.width_m)));
        let obstacles = Obstacles::new(survey.obstacles.clone());
        Self { obstacles, lanes: RTree::bulk_load(sides.collect()) }
    }

    /// The opening of a part.
    pub fn opening(
        &self,
        (kind, width_m): (CrossingKind, Option<f64>),
        part: &Part,
        notes: &mut Notes,
    ) -> MultiPolygon {
        let lines = mend::lines(part);
        let Some(line) = lines.first().filter(|line| !part.is_area() && !line.0.is_empty()) else {
            return mend::enclosed(part);
        };
        let (first, last) = (point(line[0]), point(line[line.0.len() - 1]));
        let is_on_fence = |at: Point| self.obstacle_at(at, kind, TOUCH_M).is_some();
        let is_post_to_post = kind == CrossingKind::Gate
            && first != last
            && [first, first.midpoint(last), last].into_iter().all(is_on_fence)
            && self.across(first.midpoint(last)).dot((last - first).normalize()).abs() < 0.5;
        let (middle, span_m) = (first.midpoint(last), first.distance(last));
        if is_post_to_post {
            let (along, width_m) = ((last - first).perp() / span_m, width_m.unwrap_or(span_m));
            return self.through(kind, middle, along, width_m.min(span_m));
        }
        let lane = self.lane_at(middle);
        let width_m = width_m.unwrap_or_else(|| {
            notes.count("Gates and bridges without a width, given that of their lane or 4 m", "");
            lane.map_or(USUAL_WIDTH_M, |lane| lane.data)
        });
        if line.0.len() > 1 {
            return strip(line, width_m);
        }
        let along = lane.and_then(|lane| point(lane.geom().delta()).try_normalize());
        self.through(kind, middle, along.unwrap_or_else(|| self.across(middle)), width_m)
    }

    /// What a locked gate blocks: the whole of its lane, or else the place where it is drawn.
    pub fn blocked(&self, width_m: Option<f64>, part: &Part) -> MultiPolygon {
        let lines = mend::lines(part);
        let Part::Point(at) = part else {
            return if part.is_area() {
                mend::enclosed(part)
            } else {
                mend::footprint(&lines, LEAF_M)
            };
        };
        let (at, width_m) = (point(*at), width_m.unwrap_or(USUAL_WIDTH_M));
        if let Some(lane) = self.lane_at(at) {
            let half_m = (0.5 * width_m.max(lane.data)).max(HALF_GAP_M);
            let across = point(lane.geom().delta()).perp().normalize_or_zero() * half_m;
            return mend::footprint(&[vec![coord(at - across), coord(at + across)].into()], LEAF_M);
        }
        let is_in_fence = self.obstacle_at(at, CrossingKind::Gate, LEAF_M).is_some();
        mend::footprint(&lines, if is_in_fence { LEAF_M } else { width_m })
    }

    /// The side of a lane that a point is on.
    fn lane_at(&self, at: Point) -> Option<&GeomWithData<Line, f64>> {
        let nearest = self.lanes.nearest_neighbor(&coord(at).into());
        nearest.filter(|side| Euclidean.distance(coord(at), side.geom()) <= 0.5 * side.data)
    }

    /// A strip through the obstacle at a point, from one side to the other.
    fn through(&self, kind: CrossingKind, at: Point, along: Point, width_m: f64) -> MultiPolygon {
        let longest_m = if kind == CrossingKind::Gate { 4.0 } else { 60.0 };
        let line = |ends: [f64; 2]| LineString::from(ends.map(|m| coord(at + along * m)).to_vec());
        let Some(obstacle) = self.obstacle_at(at, kind, TOUCH_M.max(0.5 * width_m)) else {
            return strip(&line([-TOUCH_M, TOUCH_M]), width_m);
        };
        let within =
            obstacle.shape.clip(&MultiLineString(vec![line([-longest_m, longest_m])]), false);
        let gap_m = |piece: &&LineString| Euclidean.distance(&geo::Point(coord(at)), *piece);
        let piece = within.iter().min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)));
        let arcs = piece.into_iter().flat_map(|it| &it.0).map(|&it| (point(it) - at).dot(along));
        let [from_m, to_m] = [arcs.clone().fold(0.0, f64::min), arcs.fold(0.0, f64::max)];
        // Longer, since the edges of a strip that is askew leave the obstacle later.
        strip(&line([from_m - width_m, to_m + width_m]), width_m)
    }

    /// The nearest obstacle within a reach, and of those one that the crossing is made for.
    fn obstacle_at(&self, at: Point, kind: CrossingKind, reach_m: f64) -> Option<&Obstacle> {
        let mut near = Vec::new();
        let all = self.obstacles.all();
        self.obstacles.for_walls_near(at, 60.0, |wall| near.push(wall.obstacle));
        near.sort_unstable();
        near.dedup();
        let gap_m = |it: &Obstacle| Euclidean.distance(&geo::Point(coord(at)), &it.shape);
        let near = near.into_iter().map(|index| &all[index]).filter(|it| gap_m(it) <= reach_m);
        near.min_by_key(|it| (!kind.is_for(it.kind), gap_m(it).to_bits()))
    }

    /// Square to the nearest wall.
    fn across(&self, at: Point) -> Point {
        let wall = self.obstacles.nearest_wall(at);
        wall.map_or(Point::X, |wall| (wall.to - wall.from).perp().normalize())
    }
}
