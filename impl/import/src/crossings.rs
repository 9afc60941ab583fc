//! The ground that a gate or a bridge opens or blocks, from a point, a line or a polygon.

use std::collections::BTreeSet;

use fieldproof_geometry::{Point, coord, nearest_on_segment, overlay, point, strip};
use fieldproof_map::gaps::HALF_GAP_M;
use fieldproof_map::obstacles::{Obstacles, Wall};
use fieldproof_map::survey::{CrossingKind, Lane, Obstacle, Survey};
use geo::{
    BooleanOps, Buffer, Centroid, Distance, Euclidean, Line, LineString, LinesIter,
    MultiLineString, MultiPolygon,
};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::feature::Part;
use crate::notes::Notes;
use crate::repair;

/// The width of a gate or a bridge that gives none, and is on no lane.
const USUAL_WIDTH_M: f64 = 4.0;
/// The thickness of a shut gate, and of the sides of an open one.
const LEAF_M: f64 = 0.3;
/// A gate or a bridge is drawn this near to its obstacle.
const TOUCH_M: f64 = 1.0;
/// An obstacle that ends this near to the side of a gate or a bridge was drawn with a gap for it.
const WIDEST_WING_M: f64 = 10.0;
/// How far a point leads through its obstacle to each side, for a gate and for a bridge.
const REACHES_M: [f64; 2] = [4.0, 60.0];
/// A lane within 20 degrees of a fence runs along it.
const MIN_SINE: f64 = 0.34;

/// What a gate or a bridge does to the ground.
pub struct Opening {
    pub shapes: MultiPolygon,
    /// The direction of the passage.
    pub axis: Point,
    /// What keeps the vehicle to the declared width, where no obstacle does.
    pub sides: MultiPolygon,
}

/// What gates and bridges lead through, and the lanes that they may be on.
pub struct Site {
    obstacles: Obstacles,
    lanes: Vec<Lane>,
    /// The sides of the lanes, with their indices.
    lane_sides: RTree<GeomWithData<Line, usize>>,
}

impl Site {
    pub fn new(survey: &Survey) -> Self {
        let (lanes, mut sides) = (survey.lanes.clone(), Vec::new());
        for (index, lane) in lanes.iter().enumerate() {
            sides.extend(lane.centre.lines().map(|side| GeomWithData::new(side, index)));
        }
        let obstacles = Obstacles::new(survey.obstacles.clone());
        Self { obstacles, lanes, lane_sides: RTree::bulk_load(sides) }
    }

    /// The ground that a gate or a bridge opens, with the width that its file gives, if any.
    pub fn opening(
        &self,
        (kind, given_m): (CrossingKind, Option<f64>),
        part: &Part,
        notes: &mut Notes,
    ) -> Opening {
        let lines = repair::lines(part);
        let Some(line) = lines.first().filter(|line| !part.is_area() && !line.0.is_empty()) else {
            return self.drawn(kind, repair::enclosed(part));
        };
        let (first, last) = (point(line[0]), point(line[line.0.len() - 1]));
        let (middle, span_m) = (first.midpoint(last), first.distance(last));
        if kind == CrossingKind::Gate && self.is_post_to_post(first, last) {
            let width_m = given_m.unwrap_or(span_m).min(span_m);
            return self.through(kind, middle, (last - first).perp() / span_m, width_m);
        }
        let width_m = given_m.unwrap_or_else(|| {
            notes.count("Gates and bridges without a width, given that of their lane or 4 m", "");
            self.lane_at(middle).map_or(USUAL_WIDTH_M, |(lane, _)| lane.width_m)
        });
        if line.0.len() == 1 {
            // The width of a gate is that from post to post, at whatever angle its lane comes.
            let fence = self.wall_at(kind, middle).filter(|_| kind == CrossingKind::Gate);
            let axis = fence.unwrap_or_else(|| self.axis(kind, middle));
            return self.through(kind, middle, axis, width_m);
        }
        let (shapes, axis) = (strip(line, width_m), (last - first).normalize_or(Point::X));
        let mut near =
            shapes.centroid().into_iter().flat_map(|at| self.obstacles_near(point(at.0)));
        let is_dry = !near.any(|obstacle| Euclidean.distance(&shapes, &obstacle.shape) <= 0.0);
        let middle = line.centroid().map_or(middle, |at| point(at.0));
        let sides = is_dry.then(|| self.sides(middle, axis, [width_m, span_m]));
        let sides = sides.unwrap_or_else(MultiPolygon::empty);
        Opening { sides: overlay::without(&sides, &shapes), shapes, axis }
    }

    /// What a locked gate blocks: its lane, its gap, or else the place where it is drawn.
    pub fn blocked(&self, width_m: Option<f64>, part: &Part) -> MultiPolygon {
        let (lines, kind) = (MultiLineString(repair::lines(part)), CrossingKind::Gate);
        if part.is_area() {
            return repair::enclosed(part);
        }
        let mut shapes = repair::footprint(&lines.0, LEAF_M);
        let Some(at) = lines.centroid().map(|at| point(at.0)) else { return shapes };
        let axis = self.axis(kind, at);
        let least_m = self.lane_along(at, axis).map(|lane| lane.width_m.max(2.0 * HALF_GAP_M));
        let is_in_fence = !self.under(kind, at, LEAF_M).is_empty();
        if least_m.is_some() || !is_in_fence {
            let width_m = width_m.unwrap_or(USUAL_WIDTH_M).max(least_m.unwrap_or(0.0));
            let ends = [-0.5, 0.5].map(|side| coord(at + axis.perp() * side * width_m));
            shapes.0.extend(repair::footprint(&[ends.to_vec().into()], LEAF_M));
            shapes.0.extend(self.sides(at, axis, [width_m, LEAF_M]));
        }
        overlay::merged(&shapes)
    }

    /// A polygon opens just itself. The passage is along one of its sides.
    fn drawn(&self, kind: CrossingKind, shapes: MultiPolygon) -> Opening {
        let across = shapes.centroid().map_or(Point::X, |at| self.axis(kind, point(at.0)));
        let sides = shapes.lines_iter().filter_map(|side| point(side.delta()).try_normalize());
        let axis = sides.max_by(|a, b| a.dot(across).abs().total_cmp(&b.dot(across).abs()));
        Opening { shapes, axis: axis.unwrap_or(across), sides: MultiPolygon::empty() }
    }

    /// A strip from a point to both sides of what it is on, and through nothing else.
    fn through(&self, kind: CrossingKind, at: Point, axis: Point, width_m: f64) -> Opening {
        let here = geo::Point(coord(at));
        let straight = |half_m: f64| {
            strip(&[-half_m, half_m].map(|m| coord(at + axis * m)).to_vec().into(), width_m)
        };
        let under = self.under(kind, at, TOUCH_M.min(0.45 * width_m));
        if under.is_empty() {
            let sides = self.sides(at, axis, [width_m, LEAF_M]);
            return Opening { shapes: straight(0.5 * LEAF_M), axis, sides };
        }
        let reach_m = REACHES_M[kind as usize];
        let passage = match self.lane_along(at, axis).filter(|_| kind == CrossingKind::Bridge) {
            // A lane may bend on its bridge.
            Some(lane) => lane.centre.buffer(0.5 * width_m).intersection(&here.buffer(reach_m)),
            None => straight(reach_m),
        };
        // Grown a little, so that rounding leaves no film across the passage.
        let grown = under.iter().flat_map(|obstacle| obstacle.shape.buffer(0.02));
        let pieces = overlay::within(&passage, &grown.collect()).into_iter();
        let shapes =
            pieces.filter(|piece| Euclidean.distance(&here, piece) <= TOUCH_M + 0.5 * width_m);
        Opening { shapes: shapes.collect(), axis, sides: MultiPolygon::empty() }
    }

    /// A bar on each side of a passage of some width and length, out to the obstacle beside it.
    fn sides(&self, at: Point, axis: Point, [width_m, length_m]: [f64; 2]) -> MultiPolygon {
        let bar = |outward: Point| {
            let from = at + outward * (0.5 * width_m);
            let mut gap_m = f64::INFINITY;
            self.obstacles.for_walls_near(from, WIDEST_WING_M, |wall| {
                let to_wall = nearest_on_segment(wall.from, wall.to, from) - from;
                if to_wall.dot(axis).abs() <= TOUCH_M && to_wall.dot(outward) >= 0.0 {
                    gap_m = gap_m.min(to_wall.length());
                }
            });
            let to = from + outward * if gap_m.is_finite() { gap_m.max(0.01) } else { LEAF_M };
            strip(&LineString::from(vec![coord(from), coord(to)]), length_m)
        };
        [axis.perp(), -axis.perp()].into_iter().flat_map(bar).collect()
    }

    /// The direction of a passage: along its lane, or else square to the obstacle or to its gap.
    fn axis(&self, kind: CrossingKind, at: Point) -> Point {
        let wall = self.obstacles.nearest_wall(at);
        let to_wall = wall.map(|wall| nearest_on_segment(wall.from, wall.to, at) - at);
        let of_gap = || to_wall.filter(|to| to.length() <= WIDEST_WING_M)?.perp().try_normalize();
        let square = self.wall_at(kind, at).or_else(of_gap);
        // In the middle of a wide river the nearest bank says little.
        let is_afloat =
            kind == CrossingKind::Bridge && to_wall.is_some_and(|to| to.length() > 2.0 * TOUCH_M);
        let lane = self.lane_at(at).and_then(|(_, side)| side.try_normalize());
        let leads_through =
            |lane: &Point| is_afloat || square.is_none_or(|it| lane.dot(it).abs() > MIN_SINE);
        lane.filter(leads_through).or(square).unwrap_or(Point::X)
    }

    /// The normal of the obstacle that a point is on.
    fn wall_at(&self, kind: CrossingKind, at: Point) -> Option<Point> {
        let here = geo::Point(coord(at));
        // The round end of a fence has short sides in each direction.
        let sides = self.under(kind, at, TOUCH_M).into_iter().flat_map(|it| it.shape.lines_iter());
        let gap_m = |side: &Line| {
            let is_short = point(side.delta()).length() < TOUCH_M;
            Euclidean.distance(&here, side) + if is_short { TOUCH_M } else { 0.0 }
        };
        let side = sides.min_by(|a, b| gap_m(a).total_cmp(&gap_m(b)))?;
        point(side.delta()).perp().try_normalize()
    }

    /// Whether a line runs along a fence, or spans a gap in one.
    fn is_post_to_post(&self, first: Point, last: Point) -> bool {
        let is_on_fence = |at| !self.under(CrossingKind::Gate, at, TOUCH_M).is_empty();
        let middle = first.midpoint(last);
        let wall = self.obstacles.nearest_wall(middle).filter(|_| is_on_fence(middle));
        let is_across = |wall: &Wall| {
            (wall.to - wall.from).normalize().dot((last - first).normalize()).abs() < 0.8
                && wall.from.distance(wall.to) > TOUCH_M
        };
        first != last && is_on_fence(first) && is_on_fence(last) && !wall.is_some_and(is_across)
    }

    /// The lane that a point is on, and the direction of its side there.
    fn lane_at(&self, at: Point) -> Option<(&Lane, Point)> {
        let side = self.lane_sides.nearest_neighbor(&coord(at).into())?;
        let lane = &self.lanes[side.data];
        (Euclidean.distance(coord(at), side.geom()) <= 0.5 * lane.width_m)
            .then(|| (lane, point(side.geom().delta())))
    }

    /// The lane that a point is on, if it runs along an axis there.
    fn lane_along(&self, at: Point, axis: Point) -> Option<&Lane> {
        let (lane, side) = self.lane_at(at)?;
        (side.normalize_or_zero().dot(axis).abs() > 0.99).then_some(lane)
    }

    /// The obstacles within a reach of a point: those that the crossing is made for, or else all.
    fn under(&self, kind: CrossingKind, at: Point, reach_m: f64) -> Vec<&Obstacle> {
        let here = geo::Point(coord(at));
        let near =
            self.obstacles_near(at).filter(|it| Euclidean.distance(&here, &it.shape) <= reach_m);
        let (own, others): (Vec<_>, Vec<_>) = near.partition(|obstacle| kind.is_for(obstacle.kind));
        if own.is_empty() { others } else { own }
    }

    fn obstacles_near(&self, at: Point) -> impl Iterator<Item = &Obstacle> {
        let mut near = BTreeSet::new();
        self.obstacles.for_walls_near(at, REACHES_M[1], |wall| near.extend([wall.obstacle]));
        near.into_iter().map(|index| &self.obstacles.all()[index])
    }
}
