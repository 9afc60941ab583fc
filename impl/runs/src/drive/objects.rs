//! The objects that the missions of a run meet: from a file, or generated.

use fieldproof_fleet::traffic::{Generator, Scenario};
use fieldproof_inputs::scenario::ScenarioFile;

/// Where the scenario of each mission comes from.
#[derive(Clone, Debug)]
pub enum Objects {
    /// One scenario is laid along each course.
    Given(ScenarioFile),
    /// Each mission's seed draws its own.
    Generated(Generator),
}

impl Objects {
    /// The scenario of a file, if the objects come from one.
    pub fn given(&self) -> Option<&Scenario> {
        if let Self::Given(file) = self { Some(&file.scenario) } else { None }
    }
}
