//! A scenario as it is written, and as it is laid along a course.

use std::sync::Arc;

use fieldproof_sim::OutOfRange;
use fieldproof_sim::params::within;
use serde::{Deserialize, Serialize};

use super::actor::{ACCELERATION_MPS2, PATIENCE_S, Role};
use super::lane::first_pass_m;
use super::script::Act;
use super::{Entry, MAX_OBJECTS, Route};
use crate::Course;

/// What it costs the vehicle to stop and to start again.
const RESTART_S: f64 = 10.0;

/// Objects with scripts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scenario with `objects`")]
pub struct Scenario {
    /// The version of the file, [`Self::FORMAT`]. It may be left out.
    #[serde(default = "format")]
    pub format: u32,
    /// Free text for the file's readers.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// For a replay: the mission's own seed, which decides the noise and what a policy draws.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// For a replay: a time limit in place of the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit_s: Option<f64>,
    /// For a replay: what is driven, in place of a planned mission.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub route: Option<Route>,
    /// Up to [`MAX_OBJECTS`] objects.
    pub objects: Vec<Entry>,
}

fn format() -> u32 {
    Scenario::FORMAT
}

/// Why a scenario cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BadScenario {
    /// The scenario has too many objects.
    #[error("it has {0} objects, and the most is {MAX_OBJECTS}")]
    TooMany(usize),
    /// The scenario's route or time limit is outside its range.
    #[error(transparent)]
    OutOfRange(#[from] OutOfRange),
    /// The scenario was laid along another course than that of its route.
    #[error("it has a route of its own, so it takes no fields")]
    OtherRoute,
    /// One of the scenario's objects is wrong.
    #[error("objects[{index}]: {cause}")]
    Object {
        /// The object's index, from 0.
        index: usize,
        /// What is wrong.
        cause: String,
    },
}

/// A scenario in map coordinates. Any number of drives can share one.
#[derive(Clone, Debug, PartialEq)]
pub struct Staged {
    course: Arc<Course>,
    pub(super) roles: Vec<Role>,
}

impl Scenario {
    /// The version of the file.
    pub const FORMAT: u32 = 1;

    /// A scenario of some objects, in the present format.
    pub fn new(objects: Vec<Entry>) -> Self {
        let (description, seed, time_limit_s, route) = Default::default();
        Self { format: Self::FORMAT, description, seed, time_limit_s, route, objects }
    }

    /// Refuses more objects than a scenario may have.
    pub fn check_count(objects: usize) -> Result<(), BadScenario> {
        if objects > MAX_OBJECTS { Err(BadScenario::TooMany(objects)) } else { Ok(()) }
    }

    /// Refuses the first thing that would be wrong on any course.
    pub fn check(&self) -> Result<(), BadScenario> {
        Self::check_count(self.objects.len())?;
        within("time_limit_s", self.time_limit_s.unwrap_or(1.0), 0.1..=86_400.0)?;
        self.route.iter().try_for_each(Route::check)?;
        self.objects.iter().enumerate().try_for_each(|(index, entry)| {
            entry.check().map_err(|cause| BadScenario::Object { index, cause: cause.to_string() })
        })
    }

    /// Whether the scenario is the same along any course, as each object stands at its `x` and `y`.
    pub fn is_fixed(&self) -> bool {
        self.objects.iter().all(Entry::is_fixed)
    }

    /// Works out where each object stands and goes along a course.
    pub fn lay(&self, course: &Arc<Course>) -> Result<Arc<Staged>, BadScenario> {
        self.check()?;
        let starts_here =
            |route: &Route| route.start().at().distance(course.path.points[0].at) < 1e-6;
        if self.route.as_ref().is_some_and(|it| !(starts_here(it) && course.fields.is_empty())) {
            return Err(BadScenario::OtherRoute);
        }
        let (mut roles, mut covers) = (Vec::new(), Vec::new());
        for (index, entry) in self.objects.iter().enumerate() {
            let (role, cover) = entry
                .lay(course)
                .map_err(|cause| BadScenario::Object { index, cause: cause.to_string() })?;
            roles.push(role);
            covers.extend(cover);
        }
        roles.append(&mut covers);
        roles.iter_mut().enumerate().for_each(|(index, role)| role.label.index = index);
        Ok(Arc::new(Staged { course: course.clone(), roles }))
    }
}

impl Staged {
    /// How long its scripts may hold the vehicle up, which the time limit allows for.
    pub fn delay_s(&self) -> f64 {
        self.roles.iter().map(delay_s).sum()
    }

    /// The arc length at which a course passes the place of an object that waits for a cue.
    pub(super) fn place_on(&self, course: &Arc<Course>, index: usize) -> Option<f64> {
        match &self.roles[index] {
            role if Arc::ptr_eq(course, &self.course) => role.place_m,
            role if role.acts[0] == Act::Stay => None,
            role => first_pass_m(course, role.place),
        }
    }
}

fn delay_s(role: &Role) -> f64 {
    let mut at = role.object.at();
    let moving_s =
        |distance_m: f64| distance_m / role.speed_mps + role.speed_mps / ACCELERATION_MPS2;
    let times_s = role.acts.iter().map(|act| match act {
        Act::Stay => 0.0,
        Act::Await(_) => RESTART_S + PATIENCE_S,
        Act::Pause(seconds) => *seconds,
        Act::Shift(_) | Act::Aside(_) => moving_s(role.clear_m),
        Act::Go { waypoints, .. } => {
            moving_s(waypoints.iter().map(|&to| std::mem::replace(&mut at, to).distance(to)).sum())
        }
    });
    times_s.sum()
}
