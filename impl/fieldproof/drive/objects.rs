//! The objects that the missions of a run meet: from a file, or generated.

use anyhow::Result;
use fieldproof_fleet::Job;
use fieldproof_fleet::traffic::{Generator, Scenario};
use fieldproof_inputs::scenario::ScenarioFile;

use super::Run;

/// Where the scenario of each mission comes from.
#[derive(Clone, Debug)]
pub enum Objects {
    /// The same one is laid along each course.
    Given(ScenarioFile),
    /// Each mission's seed draws its own.
    Generated(Generator),
}

impl Run<'_> {
    /// The scenario of a file, if the objects come from one.
    pub(super) fn given(&self) -> Option<&Scenario> {
        if let Objects::Given(file) = self.objects? { Some(&file.scenario) } else { None }
    }

    /// The scenario that a job's seed draws, if the objects are generated.
    pub(super) fn generated(&self, job: &Job) -> Option<Scenario> {
        let Some(Objects::Generated(generator)) = self.objects else { return None };
        Some(generator.generate(&self.map.land, self.params, &job.course, job.seed))
    }

    /// A job with its objects.
    pub(super) fn among_objects(&self, job: Job) -> Result<Job> {
        let scenario = match self.objects {
            Some(Objects::Given(file)) => Some(file.lay(&job.course)?),
            _ => self.generated(&job).map(|scenario| scenario.lay(&job.course)).transpose()?,
        };
        Ok(Job { scenario, ..job })
    }
}
