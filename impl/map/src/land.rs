//! Where the vehicle may be, and what each kind of ground costs a line that crosses it.

use fieldproof_geometry::curves::Curve;
use fieldproof_geometry::line::{Station, stations};
use fieldproof_geometry::{Point, coord, point};
use geo::{Intersects, Line, Rect};

use crate::Turning;
use crate::ground::{CELL_M, Cell, Class, Ground, Mark};
use crate::obstacles::Obstacles;
use crate::rules::Rules;
use crate::survey::{Obstacle, ObstacleKind};
use crate::terrain::Terrain;

/// A centre line keeps this much further from the edge of the ground than from an obstacle.
const EDGE_MARGIN_M: f64 = 4.0;
/// The swing of [`Turning`] at the low speed of a narrow place, where the nose is judged apart.
const NARROW_SWING_M2: f64 = 2.0;
/// Covers the shift of a station when its line is spaced anew.
const SLACK_M: f64 = 0.04;
const WIDEST_HALF_CORRIDOR_M: f64 = 8.0;

/// The ground of a farm with what stands on it.
#[derive(Clone, Debug, Default)]
pub struct Land {
    /// The class of each cell.
    pub ground: Ground,
    /// What the vehicle must not touch or enter, with its gates, bridges and gaps cut out.
    pub obstacles: Obstacles,
    /// Where the ground ends, if it does.
    pub edge: Option<Rect>,
    /// The heights and slopes of the ground.
    pub terrain: Terrain,
    /// Public roads, one-way lanes and speed limits.
    pub rules: Rules,
    /// The room that the vehicle needs.
    pub turning: Turning,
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
    /// The cost of a metre on a class of ground, in metres of lane. `None` if it may not be used.
    pub fn cost(self, class: Class) -> Option<f64> {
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
    fn max_cost(self, [middle, left, right]: [Cell; 3]) -> Option<f64> {
        let cost = self.cost(middle.class)?;
        if left.class == middle.class && right.class == middle.class {
            return Some(cost);
        }
        Some(cost.max(self.cost(left.class)?).max(self.cost(right.class)?))
    }
}

impl Land {
    /// Puts more obstacles on the land.
    pub fn add_obstacles(&mut self, obstacles: &[Obstacle]) {
        obstacles.iter().for_each(|obstacle| self.ground.paint_obstacle(&obstacle.shape));
        self.obstacles = Obstacles::new([self.obstacles.all(), obstacles].concat());
    }

    /// Turns the crop along a line into edge band.
    pub(crate) fn paint_edge_band(&mut self, line: &[Station]) {
        self.repaint(line, [Class::Crop, Class::EdgeBand]);
    }

    /// Gives the cells of the first class the second, where the body passes along a line.
    pub(crate) fn repaint(&mut self, line: &[Station], classes: [Class; 2]) {
        for pair in line.windows(2) {
            self.ground.repaint_near([pair[0].at, pair[1].at], self.turning.off_crop_m, classes);
        }
    }

    /// The share of a line's stations that lie on an edge band.
    pub(crate) fn edge_band_share(&self, line: &[Station]) -> f64 {
        let on_band = line.iter().filter(|it| self.ground.at(it.at).class == Class::EdgeBand);
        on_band.count() as f64 / line.len() as f64
    }

    /// No ground that the vehicle may be on rises by more than this for each metre.
    pub fn steepest(&self) -> f64 {
        let (steepest, limit) = (self.terrain.steepest(), self.turning.vehicle.max_slope);
        let is_closed = || self.obstacles.all().iter().any(|it| it.kind == ObstacleKind::Steep);
        if steepest > limit && is_closed() { limit } else { steepest }
    }

    /// Whether a point is at least so far from each obstacle, and further from the edge.
    pub fn is_clear(&self, at: Point, gap_m: f64) -> bool {
        self.is_clear_in(self.ground.at(at), at, gap_m)
    }

    #[inline]
    pub(crate) fn is_clear_in(&self, cell: Cell, at: Point, gap_m: f64) -> bool {
        let margin_m = EDGE_MARGIN_M + gap_m.min(self.turning.clearance_m + 0.3);
        let inside =
            |edge: Rect| (at - point(edge.min())).min(point(edge.max()) - at).min_element();
        if self.edge.is_some_and(|edge| inside(edge) < margin_m) {
            return false;
        }
        // The cell decides, unless the answer depends on where in it the point lies.
        const DOUBT_M: f64 = 0.8 * CELL_M;
        let spare_m = cell.clearance_m().min(Cell::CLEARANCE_REACH_M) - gap_m;
        let is_open = || spare_m > -DOUBT_M || cell.clearance_m() >= Cell::CLEARANCE_REACH_M;
        spare_m >= DOUBT_M || is_open() && self.obstacles.keep_off(at, gap_m)
    }

    /// The clearance that the steering of a station needs.
    #[inline]
    fn room_m(&self, station: &Station) -> f64 {
        self.turning.clearance_m + SLACK_M + self.turning.swing_m2 * station.curvature.abs()
    }

    #[inline]
    fn has_room_in(&self, cell: Cell, station: &Station) -> bool {
        let room_m = self.room_m(station);
        if cell.is(Mark::ByRoad) && self.rules.runs_along_road(station.at, station.heading, room_m)
        {
            return false;
        }
        let is_clear = self.is_clear_in(cell, station.at, room_m);
        if cell.is(Mark::Narrows) { self.fits_narrows(station, is_clear) } else { is_clear }
    }

    /// Whether a station near a narrow place has room for the body, in either direction.
    fn fits_narrows(&self, station: &Station, is_clear: bool) -> bool {
        let Turning { narrow_clearance_m, vehicle, .. } = self.turning;
        let swing_m = if is_clear { 0.0 } else { NARROW_SWING_M2 * station.curvature.abs() };
        let is_free = |share: f64| {
            let at = station.at + station.heading * vehicle.nose_m * share;
            // The axle cuts a corner by more than the nose swings wide of its plan.
            self.is_clear(at, narrow_clearance_m + swing_m * (1.0 - 0.5 * share.abs()))
        };
        [0.0, -1.0, -0.5, 0.5, 1.0].into_iter().skip(is_clear.into()).all(is_free)
    }

    /// Whether a station keeps the clearance that its steering needs.
    ///
    /// The body never leaves this margin round the line ahead of it, and neither does the corridor
    /// that the shield sweeps. So only the end of a line needs more: [`Land::can_stop`].
    pub fn has_room(&self, station: &Station) -> bool {
        self.has_room_in(self.ground.at(station.at), station)
    }

    /// Whether a station, or the ground under the nose there, has less than the usual clearance.
    pub fn is_narrow(&self, station: &Station) -> bool {
        let nose = station.at + station.heading * self.turning.vehicle.nose_m;
        self.ground.at(station.at).is(Mark::Narrows)
            && !(self.is_clear(station.at, self.room_m(station) - 2.0 * SLACK_M)
                && self.is_clear(nose, self.turning.clearance_m - 0.5))
    }

    /// Whether the shield lets the vehicle drive up to a station at which its stretch ends.
    pub fn can_stop(&self, arriving: &Station) -> bool {
        let Turning { vehicle, stopping_reach_m, .. } = self.turning;
        let margin_m = stopping_reach_m - vehicle.nose_m;
        let beyond_m =
            if arriving.backwards { -vehicle.tail_m - margin_m } else { stopping_reach_m };
        let mut ahead = arriving.arc(arriving.curvature, beyond_m / 3.0).take(4);
        ahead.all(|ahead| self.has_room(&ahead) && !self.is_by_road(&ahead))
    }

    /// Whether a station is at a road that may only be crossed, and so is no place to turn or to stop.
    fn is_by_road(&self, station: &Station) -> bool {
        self.ground.at(station.at).is(Mark::ByRoad)
            && self.rules.is_near_road(station.at, self.room_m(station))
    }

    pub(crate) fn has_closed_roads(&self) -> bool {
        self.rules.has_roads()
            && self.obstacles.all().iter().rev().any(|it| it.kind == ObstacleKind::Road)
    }

    /// Whether a closed road lies between two points.
    pub(crate) fn is_across_closed_road(&self, from: Point, to: Point) -> bool {
        let (line, mut crosses) = (Line::new(coord(from), coord(to)), false);
        if self.rules.has_roads() {
            self.obstacles.for_walls_near(from.midpoint(to), 0.5 * from.distance(to), |wall| {
                crosses |= self.obstacles.all()[wall.obstacle].kind == ObstacleKind::Road
                    && line.intersects(&Line::new(coord(wall.from), coord(wall.to)));
            });
        }
        crosses
    }

    /// Whether a line keeps to the direction of each one-way lane.
    pub fn keeps_direction(&self, line: &[Station]) -> bool {
        let half_width_m = 0.5 * self.turning.vehicle.width_m;
        !line.iter().any(|station| self.rules.is_wrong_way(station, half_width_m))
    }

    /// Whether the body, at a station, touches nothing.
    pub fn body_is_free(&self, station: &Station) -> bool {
        let Turning { vehicle, body_disc_m, .. } = self.turning;
        let disc =
            |place: i32| station.at + station.heading * vehicle.nose_m * (0.5 * f64::from(place));
        let behind = (2.0 * vehicle.tail_m / vehicle.nose_m).round() as i32;
        (-behind..=2).all(|place| self.is_clear(disc(place), body_disc_m))
    }

    /// Whether the body, at a station, overlaps an obstacle.
    pub fn body_touches(&self, station: &Station) -> bool {
        let crate::Geometry { nose_m, tail_m, width_m, .. } = self.turning.vehicle;
        let half_m = 0.5 * width_m;
        self.box_touches(station, [Point::new(-tail_m, -half_m), Point::new(nose_m, half_m)])
    }

    /// Whether a box, given by two corners in the vehicle's frame at a station, overlaps an obstacle.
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

    /// The highest cost per metre of the ground under an axle, if all of it may be used.
    pub fn axle_cost(&self, at: Point, heading: Point, purpose: Purpose) -> Option<f64> {
        purpose.max_cost(self.under_axle(at, heading))
    }

    /// The cells under the middle of an axle and under its wheels.
    #[inline]
    pub fn under_axle(&self, at: Point, heading: Point) -> [Cell; 3] {
        self.ground.across(at, heading.perp() * self.turning.half_track_m)
    }

    /// The cost of a metre of forward driving through a station, if the vehicle may pass.
    pub fn cost(&self, station: &Station, purpose: Purpose) -> Option<f64> {
        let cells = self.under_axle(station.at, station.heading);
        purpose.max_cost(cells).filter(|_| self.has_room_in(cells[0], station))
    }

    /// The cost of driving a curve forwards, if the vehicle may pass all of it.
    pub(crate) fn curve_cost(&self, curve: &Curve, purpose: Purpose) -> Option<f64> {
        line_cost(stations(curve), |station| self.cost(station, purpose))
    }

    /// The cost of a metre of a manoeuvre, in which the nose leaves the line.
    pub fn manoeuvre_cost(&self, station: &Station, purpose: Purpose) -> Option<f64> {
        let front = station.at + station.heading * self.turning.vehicle.wheelbase_m;
        let front_cost = self.axle_cost(front, station.heading, purpose)?;
        let cost = self.cost(station, purpose)?.max(front_cost);
        (self.body_is_free(station) && !self.is_by_road(station)).then_some(cost)
    }

    /// The metres of lane and verge to the left and to the right of the direction of travel, up to
    /// 8. The edge band counts too where the station is on it.
    pub fn corridor_m(&self, station: &Station) -> [f64; 2] {
        self.corridor_of(station, |_| true)
    }

    /// The corridor to the left and right, as [`Self::corridor_m`], without any assumed verge.
    pub fn mapped_corridor_m(&self, station: &Station) -> [f64; 2] {
        self.corridor_of(station, |cell| !cell.is_assumed())
    }

    fn corridor_of(&self, station: &Station, counts: impl Fn(Cell) -> bool) -> [f64; 2] {
        const STEP_M: f64 = CELL_M / 2.0;
        let on_band = self.ground.at(station.at).class == Class::EdgeBand;
        let is_drivable = |at| match self.ground.at(at) {
            cell if cell.class == Class::EdgeBand => on_band,
            cell => cell.class.is_permitted() && counts(cell),
        };
        [station.travel().perp(), -station.travel().perp()].map(|side| {
            let steps = 1..=(WIDEST_HALF_CORRIDOR_M / STEP_M) as u32;
            let free =
                steps.take_while(|&step| is_drivable(station.at + side * STEP_M * f64::from(step)));
            free.count() as f64 * STEP_M
        })
    }
}

/// Sums a cost per metre along a line. `None` if any station has none.
pub fn line_cost(
    line: impl IntoIterator<Item = Station>,
    mut cost_per_m: impl FnMut(&Station) -> Option<f64>,
) -> Option<f64> {
    let mut last = None;
    line.into_iter().try_fold(0.0, |cost, station| {
        let step_m = last.replace(station.at).map_or(0.0, |last: Point| last.distance(station.at));
        Some(cost + step_m * cost_per_m(&station)?)
    })
}
