//! The part of the map that the guard is shown: the walls and the corners near the vehicle.

use fieldproof_checked::guard::{self, Surroundings};
use fieldproof_map::Point;
use fieldproof_map::geometry::{nearest_on_segment, point};
use fieldproof_map::land::Land;
use fieldproof_map::obstacles::{Obstacles, Wall};
use fieldproof_map::rules::Rules;
use geo::Rect;

use crate::vehicle::Scanner;

/// How far the vehicle may move before the walls are fetched again.
const SLACK_M: f64 = 4.0;
/// Among more walls than this the reach shrinks, which slows the vehicle.
pub const MAX_WALLS: usize = 4096;

/// What a map forbids: its obstacles and keep-outs, the ground beyond its edge, and its rules.
#[derive(Clone, Debug, Default)]
pub struct Forbidden {
    /// The outlines of the obstacles and keep-outs.
    pub obstacles: Obstacles,
    /// Where the ground ends, if it does.
    pub edge: Option<Rect>,
    /// The speed limits and one-way lanes.
    pub rules: Rules,
}

impl From<&Land> for Forbidden {
    fn from(land: &Land) -> Self {
        Self { obstacles: land.obstacles.clone(), edge: land.edge, rules: land.rules.clone() }
    }
}

/// A corner of something that can hide a person, with the outline before and after it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the type says what they are")]
pub struct Corner {
    pub before: Point,
    pub at: Point,
    pub after: Point,
}

/// The walls and corners round a place.
#[derive(Clone, Debug, PartialEq)]
pub struct Vicinity {
    /// The lists are whole up to this far from the vehicle.
    pub reach_m: f64,
    /// The outlines of forbidden ground.
    pub walls: Vec<guard::Wall>,
    /// The corners of the walls that can hide a person.
    pub corners: Vec<Corner>,
}

impl Default for Vicinity {
    /// Open ground without end.
    fn default() -> Self {
        Self { reach_m: f64::INFINITY, walls: Vec::new(), corners: Vec::new() }
    }
}

/// Keeps the vicinity of a moving vehicle, without allocating.
#[derive(Clone, Debug, Default)]
pub(crate) struct LocalMap {
    forbidden: Option<Forbidden>,
    pub vicinity: Vicinity,
    fetched_at: Point,
    /// The reach that was asked for at the last fetch.
    wanted_m: f64,
    /// The corners past which the scanner cannot see.
    hiding: Vec<guard::Point>,
}

impl LocalMap {
    pub fn of(forbidden: Forbidden) -> Self {
        let (walls, corners) = (Vec::with_capacity(MAX_WALLS), Vec::with_capacity(MAX_WALLS));
        let vicinity = Vicinity { reach_m: 0.0, walls, corners };
        let (forbidden, hiding) = (Some(forbidden), Vec::with_capacity(MAX_WALLS));
        Self { forbidden, vicinity, fetched_at: Point::INFINITY, wanted_m: 0.0, hiding }
    }

    /// A local map that shows the same walls wherever the vehicle is.
    pub fn fixed(vicinity: Vicinity) -> Self {
        Self { vicinity, ..Self::default() }
    }

    /// Makes the vicinity that of a place, with at least a reach if the walls allow it.
    #[inline]
    pub fn move_to(&mut self, at: Point, reach_m: f64) {
        let has_left = at.distance_squared(self.fetched_at) > SLACK_M * SLACK_M;
        if (has_left || reach_m > self.wanted_m) && at.is_finite() {
            // A little more, so that a vehicle which speeds up does not fetch on each step.
            self.fetch(at, reach_m + 1.0);
        }
    }

    fn fetch(&mut self, at: Point, reach_m: f64) {
        let Some(forbidden) = &self.forbidden else { return };
        (self.fetched_at, self.wanted_m, self.vicinity.reach_m) = (at, reach_m, reach_m);
        while !self.vicinity.fill(forbidden, at) && self.vicinity.reach_m > 0.0 {
            self.vicinity.reach_m = (0.8 * self.vicinity.reach_m - 0.5).max(0.0);
        }
    }

    /// The rules of the map, if it has any that bind a moving vehicle.
    #[inline]
    pub fn rules(&self) -> Option<&Rules> {
        let rules = &self.forbidden.as_ref()?.rules;
        (!rules.slow_zones.is_empty() || rules.has_oneways()).then_some(rules)
    }

    /// What the guard is shown, for a scanner at a place.
    #[inline]
    pub fn surroundings(&mut self, scanner: Point) -> Surroundings<'_> {
        let Vicinity { reach_m, walls, corners } = &self.vicinity;
        self.hiding.clear();
        let hiding = corners.iter().filter(|corner| corner.hides_from(scanner));
        self.hiding.extend(hiding.map(|corner| checked(corner.at)));
        Surroundings { reach: *reach_m, walls, corners: &self.hiding }
    }
}

impl Vicinity {
    /// Fetches the walls round a place, and says whether there was room for each.
    fn fill(&mut self, forbidden: &Forbidden, at: Point) -> bool {
        let (radius_m, mut is_whole) = (self.reach_m + SLACK_M, true);
        self.walls.clear();
        self.corners.clear();
        let sides = forbidden.edge.iter().flat_map(Rect::to_lines);
        for (from, to) in sides.map(|side| (point(side.start), point(side.end))) {
            // Only the near part, since the guard does not compute with places that are far off.
            let (nearest, along) = (nearest_on_segment(from, to, at), (to - from).normalize());
            if nearest.distance(at) <= radius_m {
                let [start, finish] = [-radius_m, radius_m].map(|m| checked(nearest + along * m));
                self.walls.push(guard::Wall { start, finish, solid: false });
            }
        }
        forbidden.obstacles.for_walls_near(at, radius_m, |wall| {
            is_whole &= self.walls.len() < MAX_WALLS;
            if is_whole {
                self.add(wall);
            }
        });
        is_whole
    }

    fn add(&mut self, &Wall { from, to, height_m, hiding_turn, .. }: &Wall) {
        let (start, finish) = (checked(from), checked(to));
        let solid = height_m >= Scanner::BAND_FLOOR_M;
        self.walls.push(guard::Wall { start, finish, solid });
        let corner = hiding_turn.map(|after| Corner { before: from, at: to, after });
        self.corners.extend(corner.filter(|_| solid));
    }
}

impl Corner {
    /// Whether a line of sight grazes it: one of its sides faces the place, and the other does not.
    #[inline]
    fn hides_from(&self, place: Point) -> bool {
        let sight = self.at - place;
        sight.perp_dot(self.at - self.before) * sight.perp_dot(self.after - self.at) <= 0.0
    }
}

/// A point as the checked functions take it.
#[inline]
pub(crate) fn checked(Point { x, y }: Point) -> guard::Point {
    guard::Point { x, y }
}
