//! The objects that the missions of a run meet: from a file, or generated.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use fieldproof_fleet::traffic::{Generator, Scenario, Staged};
use fieldproof_fleet::{Course, Job};

use super::Run;
use crate::store;

/// Where the scenario of each mission comes from.
#[derive(Clone, Debug)]
pub enum Objects {
    /// The same one is laid along each course.
    Given(ScenarioFile),
    /// Each mission's seed draws its own.
    Generated(Generator),
}

/// A scenario, and the name that its errors start with.
#[derive(Clone, Debug)]
pub struct ScenarioFile {
    name: String,
    /// What it holds.
    pub scenario: Scenario,
}

impl ScenarioFile {
    /// Reads and checks a file of JSON.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let text = File::open(path).map_err(Into::into).and_then(store::read_text);
        Self::parse(&name, &text.with_context(|| format!("cannot read {name}"))?)
    }

    /// The same for a text.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            format: u32,
        }
        let parse = || {
            // First, since another format may have other keys.
            if let Ok(Versioned { format }) = serde_json::from_str(text) {
                Scenario { format, ..Scenario::new(Vec::new()) }.check()?;
            }
            let scenario: Scenario = serde_json::from_str(text)?;
            scenario.check()?;
            anyhow::Ok(scenario)
        };
        Ok(Self { name: name.into(), scenario: parse().context(name.to_owned())? })
    }

    /// [`Scenario::lay`], with the file's name in an error.
    pub fn lay(&self, course: &Arc<Course>) -> Result<Arc<Staged>> {
        self.scenario.lay(course).with_context(|| self.name.clone())
    }
}

/// A scenario as a file, with a line for each object.
pub fn scenario_text(scenario: &Scenario) -> Result<String> {
    let lines =
        scenario.objects.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    Ok(format!(
        "{{\n  \"format\": {},\n  \"description\": {},\n  \"objects\": [\n    {}\n  ]\n}}\n",
        scenario.format,
        serde_json::to_string(&scenario.description)?,
        lines.join(",\n    ")
    ))
}

impl Run<'_> {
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
