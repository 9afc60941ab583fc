//! Plays the acts that each script is made of.

use std::slice;

use fieldproof_checked::number::min;
use fieldproof_map::Point;
use fieldproof_onboard::time::have_lasted;
use fieldproof_sim::{Footprint, Object, STEP_S};

use super::Label;
use super::script::Act;

/// How fast an object gets going. It stops at once.
pub(super) const ACCELERATION_MPS2: f64 = 2.0;
/// A slower vehicle stands.
const STANDS_MPS: f64 = 0.1;
/// A vehicle that stands this near cues an object too, since it may never come nearer.
const HELD_M: f64 = 3.0;
/// An object that gives way keeps this gap.
const BERTH_M: f64 = 0.8;
/// An object that gives way keeps out of the ground that the vehicle will cover in this time.
const FORESIGHT_S: f64 = 4.0;
/// An object that gives way waits this long for a vehicle that stands, and then leaves.
pub(super) const PATIENCE_S: f64 = 3.0;

/// A step that strays no more than this from the heading turns nothing.
const ALIGNED_M: f64 = 1e-6;

/// An object and its acts, after which it is gone.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Role {
    pub object: Object,
    pub label: Label,
    pub acts: Vec<Act>,
    /// The point of the path that it stands on or beside, and its arc length.
    pub place: Point,
    pub place_m: Option<f64>,
    pub speed_mps: f64,
    pub clear_m: f64,
    pub is_reactive: bool,
}

/// The vehicle, as an object sees it.
pub(super) struct EgoVehicle {
    pub body: Footprint,
    pub axle: Point,
    pub speed_mps: f64,
    /// How far along its course it has come.
    pub arc_m: f64,
}

/// How far an object has come in its role.
#[derive(Clone, Debug, Default)]
pub(super) struct Actor {
    /// Where the vehicle's present course passes its place.
    pub place_m: Option<f64>,
    act: usize,
    /// The index of the next waypoint.
    point: usize,
    /// The steps of a pause, or of giving way to a vehicle that stands.
    waited: u32,
    speed_mps: f64,
    /// Where a move aside ends.
    exit: Option<Point>,
    planned: PlannedStep,
}

/// The step that an object would take if nothing blocked it.
#[derive(Clone, Copy, Debug, Default)]
struct PlannedStep {
    centre: Point,
    heading: Point,
    point: usize,
    speed_mps: f64,
    arrives: bool,
}

/// A control step is [`Self::plan`], [`Self::turn`] and [`Self::step`]. Each runs for all objects
/// before the next, so that none waits for the slow arithmetic of another.
impl Actor {
    /// Plans the step that the object's act asks for.
    #[inline]
    pub fn plan(&mut self, role: &Role, at: &Footprint) {
        let waypoints = match role.acts.get(self.act) {
            Some(Act::Go { waypoints, .. }) if self.exit.is_none() => waypoints,
            Some(act @ (Act::Go { .. } | Act::Shift(_) | Act::Aside(_))) => {
                slice::from_ref(self.exit.get_or_insert(at.centre + act.step_aside(at.heading)))
            }
            _ => &[][..],
        };
        let speed_mps = min(role.speed_mps, self.speed_mps + ACCELERATION_MPS2 * STEP_S);
        let (mut centre, mut point, mut left_m) = (at.centre, self.point, speed_mps * STEP_S);
        while let Some(&to) = waypoints.get(point) {
            let distance_m = centre.distance(to);
            if distance_m > left_m {
                centre = centre.lerp(to, left_m / distance_m);
                break;
            }
            (centre, point, left_m) = (to, point + 1, left_m - distance_m);
        }
        let arrives = point == waypoints.len();
        self.planned = PlannedStep { centre, heading: at.heading, point, speed_mps, arrives };
    }

    /// Plans the heading after that step. An object that moves aside does not turn.
    #[inline]
    pub fn turn(&mut self, at: &Footprint) {
        if self.exit.is_none() {
            self.planned.heading = turned(at, self.planned.centre - at.centre);
        }
    }

    /// Plays its act, and tells whether the object is still there.
    #[inline]
    pub fn step(&mut self, role: &Role, ego: &EgoVehicle, at: &mut Footprint) -> bool {
        let is_over = match role.acts.get(self.act) {
            None => return false,
            Some(Act::Stay) => false,
            Some(&Act::Await(trigger_m)) => self.is_cued(role, ego, at, trigger_m),
            Some(&Act::Pause(seconds)) => self.has_waited(seconds),
            Some(&Act::Go { until_gap_m: Some(gap_m), .. })
                if self.exit.is_none() && at.gap_m(&ego.body) <= gap_m =>
            {
                true
            }
            Some(_) => self.go(role, ego, at),
        };
        if is_over {
            let act = if self.exit.is_some() { role.acts.len() } else { self.act + 1 };
            *self = Self { place_m: self.place_m, act, ..Self::default() };
        }
        true
    }

    fn is_cued(&self, role: &Role, ego: &EgoVehicle, at: &Footprint, trigger_m: f64) -> bool {
        let left_m = self.place_m.map(|place_m| place_m - ego.arc_m);
        left_m.unwrap_or_else(|| role.place.distance(ego.axle)) <= trigger_m
            || ego.stands() && at.separation_m(&ego.body) <= HELD_M
    }

    fn has_waited(&mut self, seconds: f64) -> bool {
        self.waited += 1;
        have_lasted(self.waited, seconds)
    }

    /// Takes the planned step, and tells whether the object is at its last waypoint.
    #[inline]
    fn go(&mut self, role: &Role, ego: &EgoVehicle, at: &mut Footprint) -> bool {
        let PlannedStep { centre, heading, point, speed_mps, arrives } = self.planned;
        let next = Footprint { centre, heading, ..*at };
        if role.is_reactive && ego.is_near(&next) && ego.has_right_of_way(at, &next) {
            self.give_way(role, ego, at);
            return false;
        }
        (*at, self.point, self.speed_mps, self.waited) = (next, point, speed_mps, 0);
        arrives
    }

    /// Stands, and leaves to the nearer side if the vehicle does not go by.
    fn give_way(&mut self, role: &Role, ego: &EgoVehicle, at: &Footprint) {
        self.speed_mps = 0.0;
        if ego.stands() && self.has_waited(PATIENCE_S) {
            let (left, apart) = (ego.body.heading.perp(), at.centre - ego.body.centre);
            let away = left * left.dot(apart).signum() + 0.5 * apart.normalize_or_zero();
            (self.exit, self.point) = (Some(at.centre + away.normalize() * role.clear_m), 0);
        }
    }
}

/// The heading after a move. A long object takes longer to turn, and any may go tail first.
#[inline]
fn turned(at: &Footprint, step: Point) -> Point {
    if at.heading.perp_dot(step).abs() < ALIGNED_M {
        return at.heading;
    }
    let along = step.normalize_or_zero() * 1.0_f64.copysign(step.dot(at.heading));
    let share = (2.0 * step.length() / at.half_size_m.x).min(0.5);
    at.heading.lerp(along, share).normalize_or(at.heading)
}

impl EgoVehicle {
    fn stands(&self) -> bool {
        self.speed_mps.abs() < STANDS_MPS
    }

    /// Half the distance that it will cover, which is negative backwards.
    fn half_foresight_m(&self) -> f64 {
        0.5 * FORESIGHT_S * self.speed_mps
    }

    /// Whether an object may have to mind it.
    #[inline]
    fn is_near(&self, object: &Footprint) -> bool {
        let sizes_m = (self.body.half_size_m + object.half_size_m).element_sum();
        let reach_m = sizes_m + 2.0 * (self.half_foresight_m().abs() + BERTH_M);
        object.centre.distance_squared(self.body.centre) <= reach_m * reach_m
    }

    /// Whether a move would take an object up to the body, or into the ground ahead of it. One that
    /// is on that ground already does better to go on.
    #[inline(never)]
    fn has_right_of_way(&self, from: &Footprint, to: &Footprint) -> bool {
        let half_m = self.half_foresight_m();
        let ahead = Footprint {
            centre: self.body.centre + self.body.heading * half_m,
            half_size_m: self.body.half_size_m + Point::new(half_m.abs(), 0.0),
            ..self.body
        };
        let nears = |ground: &Footprint| {
            to.separation_m(ground) < BERTH_M && to.gap_m(ground) < from.gap_m(ground)
        };
        nears(&self.body) || nears(&ahead)
    }
}
