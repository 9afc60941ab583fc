//! What only a simulator may do with a controller: start it under way, and leave stages out.

use std::sync::Arc;

use fieldproof_checked::{WellFormed, guard};
use fieldproof_map::land::Land;

use super::navigator::Navigator;
use super::{Controller, Guidance};
use crate::chain::Stages;
use crate::chain::vicinity::Forbidden;
use crate::course::Course;
use crate::observer::Observer;
use crate::params::Params;
use crate::pilot::Pilot;
use crate::sensors::{Measured, Scan};
use crate::skills::server::Server;

/// The state in which a simulated controller starts, at the time 0.
pub struct SimulatedStart<'a> {
    /// The mapped ground and obstacles.
    pub land: &'a Land,
    /// What the guard's map forbids.
    pub mapped: Forbidden,
    /// Parameters that have passed their check.
    pub params: &'a Params,
    /// The guard's contract, which may be wider than the declared one.
    pub contract: WellFormed<guard::Params>,
    /// Which stages the commands pass.
    pub stages: Stages,
    /// The skills. Without them the course is followed as a route, over assumed ground too.
    pub server: Option<Server<'a>>,
    /// The course that the vehicle is on.
    pub course: Arc<Course>,
    /// The point of the course that the vehicle is at, if the part before it counts as driven.
    pub joins_at: Option<usize>,
    /// The time that the course may take.
    pub time_limit_s: f64,
    /// The state of the vehicle.
    pub measured: Measured,
    /// A scan with the scanner's count of beams, which saves working out their directions.
    pub scan: Scan,
}

impl<'a> Controller<'a> {
    /// A controller in a simulated vehicle. Call [`Self::sense`] next.
    pub fn simulated(start: SimulatedStart<'a>, observer: &mut impl Observer) -> Self {
        let SimulatedStart { land, params, server, course, .. } = start;
        let pilot = Pilot::new(params, start.stages, course.clone(), start.measured, observer);
        let pilot = pilot.keeping_off(start.mapped).under(start.contract);
        let mut navigator =
            Navigator::new(land, params, pilot, [0.0, start.time_limit_s], observer);
        navigator.scan = start.scan;
        if let Some(point) = start.joins_at {
            navigator.tracker.join(&course, point, observer);
            navigator.pilot.place_at(point);
        }
        let guidance =
            if server.is_some() { Guidance::Skills } else { Guidance::Route { since_s: 0.0 } };
        // One step among many objects can have more events than a real vehicle keeps.
        Self { server, guidance, max_events: usize::MAX, ..Self::of(navigator) }
    }

    /// Drives a course until the caller gives another, whatever its tracking says.
    pub fn follow_for_caller(&mut self, course: Arc<Course>, observer: &mut impl Observer) {
        (self.guidance, self.route_ending) = (Guidance::Caller, None);
        self.navigator.follow(course, f64::INFINITY, observer);
    }

    /// Drops the route on which the simulation started, with no event.
    pub fn stand_by(&mut self) {
        self.guidance = Guidance::Skills;
    }

    /// Puts the time limit of the route off, for objects that are known to hold the vehicle up.
    pub fn allow(&mut self, more_s: f64) {
        self.navigator.tracker.allow(more_s);
    }
}
