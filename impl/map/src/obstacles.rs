//! The outlines of the obstacles, indexed by place.

use std::sync::Arc;

use fieldproof_geometry::{Point, nearest_on_segment, point};
use geo::{BoundingRect, Orient, Polygon, orient::Direction};
use rstar::{AABB, PointDistance, RTree, RTreeObject};

use crate::survey::Obstacle;

/// Longer sides are cut up, so that their boxes in the index stay small.
const LONGEST_WALL_M: f64 = 32.0;
/// A trunk or a pole up to this wide hides nobody.
const TRUNK_M: f64 = 0.8;

/// A straight piece of an obstacle's outline. The obstacle is on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// The start of the wall.
    pub from: Point,
    /// The end of the wall.
    pub to: Point,
    /// The height, which is 0 for water and keep-outs, which no scan sees.
    pub height_m: f64,
    /// The index of its obstacle in [`Obstacles::all`].
    pub obstacle: usize,
    /// Where the outline goes on to, if `to` is an outer corner that a person can hide behind.
    pub hiding_turn: Option<Point>,
}

impl RTreeObject for Wall {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        AABB::from_corners(self.from.into(), self.to.into())
    }
}

impl PointDistance for Wall {
    fn distance_2(&self, to: &[f64; 2]) -> f64 {
        nearest_on_segment(self.from, self.to, Point::from(*to)).distance_squared(Point::from(*to))
    }
}

/// Whether a person can be out of a scan's sight behind an obstacle.
fn can_hide(obstacle: &Obstacle) -> bool {
    let is_wide = |bounds: geo::Rect| bounds.width().max(bounds.height()) > TRUNK_M;
    obstacle.height_m > 0.0 && obstacle.shape.bounding_rect().is_some_and(is_wide)
}

/// Each side of an outline that has a length, with the far end of the next.
fn sides(shape: &Polygon) -> impl Iterator<Item = [Point; 3]> {
    std::iter::once(shape.exterior()).chain(shape.interiors()).flat_map(|ring| {
        let mut corners: Vec<Point> = ring.coords().copied().map(point).collect();
        corners.dedup();
        corners.pop();
        (0..corners.len()).map(move |at| [0, 1, 2].map(|next| corners[(at + next) % corners.len()]))
    })
}

/// All that the vehicle must not touch. A clone shares the outlines and the index.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    all: Arc<[Obstacle]>,
    walls: Arc<RTree<Wall>>,
}

impl Obstacles {
    /// Orients some obstacles, and indexes their walls.
    pub fn new(mut all: Vec<Obstacle>) -> Self {
        let mut walls = Vec::new();
        for (index, obstacle) in all.iter_mut().enumerate() {
            obstacle.shape = obstacle.shape.orient(Direction::Default);
            let can_hide = can_hide(obstacle);
            for [from, to, onward] in sides(&obstacle.shape) {
                let hides = can_hide && (to - from).perp_dot(onward - to) >= 0.0;
                let pieces = (from.distance(to) / LONGEST_WALL_M).ceil();
                let along = |piece: usize| from.lerp(to, piece as f64 / pieces);
                walls.extend((0..pieces as usize).map(|piece| Wall {
                    from: along(piece),
                    to: along(piece + 1),
                    height_m: obstacle.height_m,
                    obstacle: index,
                    hiding_turn: (hides && piece + 1 == pieces as usize).then_some(onward),
                }));
            }
        }
        Self { all: all.into(), walls: RTree::bulk_load(walls).into() }
    }

    /// All obstacles, in the order in which they were given.
    pub fn all(&self) -> &[Obstacle] {
        &self.all
    }

    /// The walls of all obstacles, in no order.
    pub fn walls(&self) -> impl Iterator<Item = &Wall> {
        self.walls.iter()
    }

    /// Visits the walls that come within a distance of a point. It does not allocate.
    pub fn for_walls_near(&self, at: Point, distance_m: f64, mut visit: impl FnMut(&Wall)) {
        let around = AABB::from_corners((at - distance_m).into(), (at + distance_m).into());
        let _ = self.walls.locate_in_envelope_intersecting_int::<_, ()>(&around, |wall| {
            if wall.distance_2(&at.into()) <= distance_m * distance_m {
                visit(wall);
            }
            std::ops::ControlFlow::Continue(())
        });
    }

    /// Whether no wall is nearer to a point than a gap. That is quicker than [`Self::distance_m`].
    pub(crate) fn keep_off(&self, at: Point, gap_m: f64) -> bool {
        let mut keep_off = true;
        // A little further, so that the rounding of a square hides no wall.
        self.for_walls_near(at, gap_m + 1e-6, |wall| {
            keep_off &= wall.distance_2(&at.into()).sqrt() >= gap_m
        });
        keep_off
    }

    /// Whether a wall comes within a distance of a point. It is quicker than [`Self::distance_m`].
    pub fn has_wall_near(&self, at: Point, distance_m: f64) -> bool {
        let mut found = false;
        self.for_walls_near(at, distance_m, |_| found = true);
        found
    }

    /// The wall that is nearest to a point.
    pub fn nearest_wall(&self, at: Point) -> Option<&Wall> {
        self.walls.nearest_neighbor(&at.into())
    }

    /// The distance to the nearest wall, or `+inf` if there is none.
    pub fn distance_m(&self, at: Point) -> f64 {
        self.nearest_wall(at).map_or(f64::INFINITY, |wall| wall.distance_2(&at.into()).sqrt())
    }
}
