//! The outlines of the obstacles, indexed by place.

use geo::{LinesIter, Orient, orient::Direction};
use rstar::{AABB, PointDistance, RTree, RTreeObject};

use crate::Point;
use crate::geometry::{nearest_on_segment, point};
use crate::survey::Obstacle;

/// Longer sides are cut up, so that their boxes in the index stay small.
const LONGEST_WALL_M: f64 = 32.0;

/// A straight piece of an obstacle's outline. The obstacle is on its left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wall {
    /// One end.
    pub from: Point,
    /// The other end.
    pub to: Point,
    /// 0 for water, which no scan sees.
    pub height_m: f64,
    /// The index in [`Obstacles::all`].
    pub obstacle: usize,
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

/// All that the vehicle must not touch.
#[derive(Clone, Debug, Default)]
pub struct Obstacles {
    all: Vec<Obstacle>,
    walls: RTree<Wall>,
}

impl Obstacles {
    /// Indexes some obstacles.
    pub fn new(mut all: Vec<Obstacle>) -> Self {
        let mut walls = Vec::new();
        for (index, obstacle) in all.iter_mut().enumerate() {
            obstacle.shape = obstacle.shape.orient(Direction::Default);
            for side in obstacle.shape.lines_iter() {
                let (from, to) = (point(side.start), point(side.end));
                let pieces = (from.distance(to) / LONGEST_WALL_M).ceil();
                let along = |piece: usize| from.lerp(to, piece as f64 / pieces);
                walls.extend((0..pieces as usize).map(|piece| Wall {
                    from: along(piece),
                    to: along(piece + 1),
                    height_m: obstacle.height_m,
                    obstacle: index,
                }));
            }
        }
        Self { all, walls: RTree::bulk_load(walls) }
    }

    /// Each obstacle.
    pub fn all(&self) -> &[Obstacle] {
        &self.all
    }

    /// Each wall.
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

    /// Whether [`Self::distance_m`] is at least a gap. That is quicker to say than the distance.
    pub(crate) fn keep_off(&self, at: Point, gap_m: f64) -> bool {
        let mut keep_off = true;
        // A little further, so that the rounding of a square hides no wall.
        self.for_walls_near(at, gap_m + 1e-6, |wall| {
            keep_off &= wall.distance_2(&at.into()).sqrt() >= gap_m
        });
        keep_off
    }

    /// The distance to the nearest wall, or `+inf` if there is none.
    pub fn distance_m(&self, at: Point) -> f64 {
        let nearest = self.walls.nearest_neighbor(&at.into());
        nearest.map_or(f64::INFINITY, |wall| wall.distance_2(&at.into()).sqrt())
    }
}
