//! Planning apart from control.
//!
//! A [`PlanRequest`] owns all that its plan depends on, so any thread can solve it while the
//! controller goes on stepping. Its [`PlanAnswer`] is taken only if it still fits the vehicle.

pub(crate) mod request;
pub(crate) mod router;
mod unmapped;

use request::{RouteAnswer, RouteRequest};

use crate::orchard::{Coverage, LegAnswer};

/// The request for one plan. Equal requests give the same plan, wherever and whenever they are solved.
#[derive(Clone, Debug)]
pub struct PlanRequest<'a>(pub(crate) Kind<RouteRequest<'a>, Coverage<'a>>);

/// The course for a [`PlanRequest`], or why there is none.
#[derive(Clone, Debug)]
pub struct PlanAnswer(pub(crate) Kind<RouteAnswer, LegAnswer>);

/// A request or an answer is for a route on a farm, or for a leg in an orchard.
#[derive(Clone, Debug)]
pub(crate) enum Kind<R, L> {
    Route(Box<R>),
    Leg(Box<L>),
}

impl PlanRequest<'_> {
    /// Plans. It can take seconds, and touches no controller.
    pub fn solve(self) -> PlanAnswer {
        PlanAnswer(match self.0 {
            Kind::Route(request) => Kind::Route(request.solve().into()),
            Kind::Leg(snapshot) => Kind::Leg(snapshot.plan_next().into()),
        })
    }
}
