//! Planning apart from control.
//!
//! A [`PlanRequest`] owns all that its plan depends on, so any thread can solve it while the
//! controller goes on stepping. Its [`PlanAnswer`] is taken only if it still fits the vehicle.

pub(crate) mod router;
pub(crate) mod seen;

use std::sync::Arc;

use fieldproof_route::{Error, Goal};
use router::{Router, Standstill};
use seen::Seen;

use crate::course::Course;

/// The request for one plan. Equal requests give the same plan, wherever and whenever they are solved.
#[derive(Clone, Debug)]
pub struct PlanRequest<'a> {
    pub(crate) router: Router<'a>,
    pub(crate) goal: Goal,
    pub(crate) origin: Origin,
}

/// Where a plan starts.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// Where the vehicle stands, for the skill with an id.
    Standing { id: u64, vehicle: Standstill },
    /// At a point of the course that is being driven.
    Ahead { course: Arc<Course>, point: usize },
}

/// The course for a [`PlanRequest`], or why there is none.
#[derive(Clone, Debug)]
pub struct PlanAnswer {
    pub(crate) origin: Origin,
    /// The course, and whether it is a detour.
    pub(crate) found: Result<(Course, bool), Error>,
    /// The memory of scans, with what a detour has added.
    pub(crate) seen: Seen,
}

impl PlanRequest<'_> {
    /// Plans. It can take seconds, and touches no controller.
    pub fn solve(self) -> PlanAnswer {
        let Self { mut router, goal, origin } = self;
        let found = match &origin {
            Origin::Standing { vehicle, .. } => router.course(goal, vehicle),
            Origin::Ahead { course, point } => {
                router.continued(course, *point, goal).map(|course| (course, false))
            }
        };
        PlanAnswer { origin, found, seen: router.seen }
    }
}
