//! How a run hands its calls of checked functions to a second implementation, such as the Lean models.

use anyhow::Result;
use fieldproof_cases::divergence::Compared;
use fieldproof_checked::planner::Costs;
use fieldproof_fleet::{Call, DriveObserver, Inputs, Observer, Params};
use fieldproof_route::Path;
use fieldproof_route::tour::Tour;

/// A second implementation of the checked functions, which recomputes each call that a run makes.
pub trait Shadow: Sync {
    /// Starts to compare the calls of a vehicle with these parameters. Its findings name `mission`.
    fn start(&self, params: &Params, mission: usize) -> Box<dyn Comparison>;
}

/// Compares the calls of one mission. As an [`Observer`] it receives only `deciding` and `call`.
pub trait Comparison: Observer + Send {
    /// Receives the planner's tour for some costs, or `None` if it found none.
    fn planned(&mut self, costs: &Costs, tour: Option<&Tour>);

    /// Receives a tour that the plan checker accepted, and the path that was made of it.
    fn prepared(&mut self, costs: &Costs, tour: &Tour, path: &Path);

    /// Gives the counts of the calls and their divergences. It fails if a call could not be compared.
    fn compared(self: Box<Self>) -> Result<Compared>;
}

impl DriveObserver for Box<dyn Comparison> {
    fn controller(&mut self) -> impl Observer {
        self
    }
}

impl Observer for Box<dyn Comparison> {
    fn deciding(&mut self, inputs: &Inputs) {
        (**self).deciding(inputs);
    }

    fn call(&mut self, call: Call) {
        (**self).call(call);
    }
}

/// The result of a comparison, which is empty if there was none.
pub(crate) fn compared(comparison: Option<Box<dyn Comparison>>) -> Result<Compared> {
    comparison.map_or_else(|| Ok(Compared::default()), Comparison::compared)
}
