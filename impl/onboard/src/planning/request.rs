//! The request for the plan of a driving skill on a farm, and its answer.

use std::sync::Arc;

use fieldproof_route::{EdgeCosts, Error, Goal};

use super::router::{Router, Standstill};
use crate::course::Course;
use crate::sensors::memory::ScanMemory;

#[derive(Clone, Debug)]
pub(crate) struct RouteRequest<'a> {
    pub router: Router<'a>,
    pub goal: Goal,
    pub origin: Origin,
}

/// Where a plan starts.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// Where the vehicle stands, for the skill with an id.
    Standing { id: u64, vehicle: Standstill },
    /// At a point of the course that is being driven.
    Ahead { course: Arc<Course>, point: usize },
}

/// The course for a [`RouteRequest`], or why there is none.
#[derive(Clone, Debug)]
pub(crate) struct RouteAnswer {
    pub origin: Origin,
    /// The course, and whether it is a detour.
    pub found: Result<(Course, bool), Error>,
    /// The memory of scans, with what a detour has added.
    pub memory: ScanMemory,
    /// The costs that the plan was made for.
    pub costs: Arc<EdgeCosts>,
}

impl RouteRequest<'_> {
    pub fn solve(self) -> RouteAnswer {
        let Self { mut router, goal, origin } = self;
        let found = match &origin {
            Origin::Standing { vehicle, .. } => router.course(goal, vehicle),
            Origin::Ahead { course, point } => {
                router.continued(course, *point, goal).map(|course| (course, false))
            }
        };
        RouteAnswer { origin, found, memory: router.memory, costs: router.costs }
    }
}
