//! A cache of the walls round a moving point, which asks the spatial index only now and then.

use fieldproof_map::Point;
use fieldproof_map::obstacles::{Obstacles, Wall};

/// How far the point may move before the walls are fetched again.
const SLACK_M: f64 = 5.0;
/// Among more walls than this, each visit asks the index.
const CAPACITY: usize = 2048;

#[derive(Debug)]
pub struct Nearby {
    reach_m: f64,
    fetched_at: Point,
    walls: Vec<Wall>,
}

impl Nearby {
    pub fn new(reach_m: f64) -> Self {
        Self { reach_m, fetched_at: Point::INFINITY, walls: Vec::with_capacity(CAPACITY) }
    }

    /// Must be called when the obstacles may have changed.
    pub fn invalidate(&mut self) {
        self.fetched_at = Point::INFINITY;
    }

    /// Visits each wall within the reach of a point, and some beyond it.
    #[inline]
    pub fn visit(&mut self, obstacles: &Obstacles, at: Point, visit: impl FnMut(&Wall)) {
        if at.distance_squared(self.fetched_at) > SLACK_M * SLACK_M {
            self.fetch(obstacles, at);
        }
        if self.walls.len() < CAPACITY {
            self.walls.iter().for_each(visit);
        } else {
            obstacles.for_walls_near(at, self.reach_m, visit);
        }
    }

    fn fetch(&mut self, obstacles: &Obstacles, at: Point) {
        self.fetched_at = at;
        self.walls.clear();
        obstacles.for_walls_near(at, self.reach_m + SLACK_M, |wall| {
            if self.walls.len() < CAPACITY {
                self.walls.push(*wall);
            }
        });
    }
}
