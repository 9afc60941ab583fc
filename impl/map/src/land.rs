//! Where the vehicle may be, and what each kind of ground costs a line that crosses it.

use geo::{Intersects, Line, Rect};

use crate::geometry::point;
use crate::ground::{CELL_M, Cell, Class, Ground};
use crate::line::Station;
use crate::obstacles::Obstacles;
use crate::survey::Obstacle;
use crate::terrain::Terrain;
use crate::{CRUSH_WIDTH_M, Point};

/// From the rear axle to the front of the body.
pub const NOSE_M: f64 = 3.42;
/// From the rear axle to the back of the body.
pub const TAIL_M: f64 = 0.5;
/// The least gap between a straight centre line and an obstacle.
pub const CLEARANCE_M: f64 = 2.0;
/// The least gap between a centre line and the edge of the ground.
pub const EDGE_MARGIN_M: f64 = 6.0;
/// The clearance grows by this times the curvature, since the nose swings out in a turn.
const SWING_M2: f64 = 4.0;
/// Covers the shift of a station when its line is spaced anew.
const SLACK_M: f64 = 0.04;
/// From the centre line to a wheel.
const HALF_TRACK_M: f64 = 0.6;
const WHEELBASE_M: f64 = 2.87;
/// Discs of this radius, at the rear axle, the nose and midway, cover the body.
const BODY_DISC_M: f64 = 1.2;
const WIDEST_HALF_CORRIDOR_M: f64 = 8.0;

/// The ground of a farm with what stands on it.
#[derive(Clone, Debug, Default)]
pub struct Land {
    /// The class of each cell.
    pub ground: Ground,
    /// What the vehicle must not touch. Lanes have been cut through trees, barriers and water.
    pub obstacles: Obstacles,
    /// Where the ground ends, if it does.
    pub edge: Option<Rect>,
    /// The slopes.
    pub terrain: Terrain,
}

/// What a line is for, which decides the ground that it may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Between fields: never over crop.
    Transit,
    /// Round a field: over crop where it must be, which then becomes edge band.
    Loop,
    /// From wherever the vehicle stands back to the graph.
    Rejoin,
}

impl Purpose {
    /// How many metres of lane a metre of this ground is worth, if it may be used.
    pub fn price(self, class: Class) -> Option<f64> {
        match (class, self) {
            (Class::Lane, _) | (Class::Verge, Self::Loop) => Some(1.0),
            (Class::Verge, _) => Some(1.1),
            (Class::EdgeBand, _) | (Class::Crop, Self::Loop) => Some(4.0),
            (Class::Unmapped, Self::Rejoin) => Some(4.0),
            (Class::Crop, Self::Rejoin) => Some(30.0),
            _ => None,
        }
    }

    #[inline]
    fn dearest(self, [middle, left, right]: [Cell; 3]) -> Option<f64> {
        let price = self.price(middle.class)?;
        if left.class == middle.class && right.class == middle.class {
            return Some(price);
        }
        Some(price.max(self.price(left.class)?).max(self.price(right.class)?))
    }
}

/// The clearance that the steering of a station needs.
fn room_m(station: &Station) -> f64 {
    CLEARANCE_M + SLACK_M + SWING_M2 * station.curvature.abs()
}

impl Land {
    /// Puts more obstacles on the land.
    pub fn add_obstacles(&mut self, obstacles: &[Obstacle]) {
        obstacles
            .iter()
            .for_each(|obstacle| crate::classes::paint_obstacle(&mut self.ground, obstacle));
        self.obstacles = Obstacles::new([self.obstacles.all(), obstacles].concat());
    }

    /// Whether a point is at least so far from each obstacle, and further from the edge.
    pub fn is_clear(&self, at: Point, gap_m: f64) -> bool {
        self.is_clear_in(self.ground.at(at), at, gap_m)
    }

    #[inline]
    fn is_clear_in(&self, cell: Cell, at: Point, gap_m: f64) -> bool {
        debug_assert!(gap_m + CELL_M < Cell::CLEARANCE_REACH_M);
        let inside =
            |edge: Rect| (at - point(edge.min())).min(point(edge.max()) - at).min_element();
        if self
            .edge
            .is_some_and(|edge| inside(edge) < EDGE_MARGIN_M + (gap_m - CLEARANCE_M).min(0.3))
        {
            return false;
        }
        // The cell decides, unless the answer depends on where in it the point lies.
        const DOUBT_M: f64 = 0.8 * CELL_M;
        let spare_m = cell.clearance_m() - gap_m;
        spare_m >= DOUBT_M || spare_m > -DOUBT_M && self.obstacles.keep_off(at, gap_m)
    }

    /// Whether a station keeps the clearance that its steering needs.
    ///
    /// The body never leaves this margin round the line ahead of it, and neither does the corridor
    /// that the shield sweeps. So only the end of a line needs more: [`Land::can_stop`].
    pub fn has_room(&self, station: &Station) -> bool {
        self.is_clear(station.at, room_m(station))
    }

    /// Whether the shield lets the vehicle drive up to a station at which its stretch ends.
    pub fn can_stop(&self, arriving: &Station) -> bool {
        let beyond_m = if arriving.backwards { -TAIL_M } else { NOSE_M };
        arriving.arc(arriving.curvature, beyond_m / 3.0).take(4).all(|ahead| self.has_room(&ahead))
    }

    /// Whether the body, at a station, touches nothing.
    pub fn body_is_free(&self, station: &Station) -> bool {
        let disc = |share: f64| station.at + station.heading * NOSE_M * share;
        [0.0, 0.5, 1.0].into_iter().all(|share| self.is_clear(disc(share), BODY_DISC_M))
    }

    /// Whether the body, at a station, overlaps an obstacle.
    pub fn body_touches(&self, station: &Station) -> bool {
        let half_m = 0.5 * CRUSH_WIDTH_M;
        self.box_touches(station, [Point::new(-TAIL_M, -half_m), Point::new(NOSE_M, half_m)])
    }

    /// The same for a box round the rear axle, given by two corners in the vehicle's frame.
    pub fn box_touches(&self, station: &Station, [low, high]: [Point; 2]) -> bool {
        let body = Rect::new(low.to_array(), high.to_array());
        let local = |at: Point| {
            let (step, heading) = (at - station.at, station.heading);
            (step.dot(heading), heading.perp_dot(step))
        };
        let mut touches = self.ground.at(station.at).class == Class::Obstacle;
        self.obstacles.for_walls_near(station.at, high.max(-low).element_sum(), |wall| {
            touches |= body.intersects(&Line::new(local(wall.from), local(wall.to)));
        });
        touches
    }

    /// The price of the dearest ground under the axle at a point, if all of it may be used.
    pub fn axle_price(&self, at: Point, heading: Point, purpose: Purpose) -> Option<f64> {
        purpose.dearest(self.ground.across(at, heading.perp() * HALF_TRACK_M))
    }

    /// The price of a metre of forward driving through a station, if the vehicle may pass.
    pub fn price(&self, station: &Station, purpose: Purpose) -> Option<f64> {
        let cells = self.ground.across(station.at, station.heading.perp() * HALF_TRACK_M);
        purpose.dearest(cells).filter(|_| self.is_clear_in(cells[0], station.at, room_m(station)))
    }

    /// The price of a metre of a manoeuvre, in which the nose leaves the line.
    pub fn manoeuvre_price(&self, station: &Station, purpose: Purpose) -> Option<f64> {
        let front = station.at + station.heading * WHEELBASE_M;
        let front_price = self.axle_price(front, station.heading, purpose)?;
        Some(self.price(station, purpose)?.max(front_price)).filter(|_| self.body_is_free(station))
    }

    /// The metres of lane and verge to the left and to the right of the direction of travel, up to
    /// 8. The edge band counts too where the station is on it.
    pub fn corridor_m(&self, station: &Station) -> [f64; 2] {
        const STEP_M: f64 = CELL_M / 2.0;
        let on_band = self.ground.at(station.at).class == Class::EdgeBand;
        let is_drivable = |at| match self.ground.at(at).class {
            Class::EdgeBand => on_band,
            class => class.is_permitted(),
        };
        [station.travel().perp(), -station.travel().perp()].map(|side| {
            let steps = 1..=(WIDEST_HALF_CORRIDOR_M / STEP_M) as u32;
            let free =
                steps.take_while(|&step| is_drivable(station.at + side * STEP_M * f64::from(step)));
            free.count() as f64 * STEP_M
        })
    }
}

/// The cost of a line at some price for each metre, if each station has a price.
pub fn line_cost(
    line: impl IntoIterator<Item = Station>,
    mut price: impl FnMut(&Station) -> Option<f64>,
) -> Option<f64> {
    let mut last = None;
    line.into_iter().try_fold(0.0, |cost, station| {
        let step_m = last.replace(station.at).map_or(0.0, |last: Point| last.distance(station.at));
        Some(cost + step_m * price(&station)?)
    })
}

/// How tightly lines turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turning {
    /// The least radius of transit and of manoeuvres.
    pub transit_radius_m: f64,
    /// The least radius of loops.
    pub loop_radius_m: f64,
}

impl Turning {
    /// Radii that leave a vehicle some steering to correct with. They are never below those of
    /// the default vehicle, for which the clearances are sized.
    pub fn for_steering_limit(max_curvature: f64) -> Self {
        let tightest_m = (1.0 / max_curvature).max(5.0);
        Self { transit_radius_m: 1.2 * tightest_m, loop_radius_m: 1.5 * tightest_m }
    }
}

impl Default for Turning {
    fn default() -> Self {
        Self::for_steering_limit(0.2)
    }
}
