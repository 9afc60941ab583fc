//! The scenario file: JSON that lists the objects which a mission meets.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use fieldproof_files::format::Versioned;
use fieldproof_files::{limit_size, read_input};
use fieldproof_fleet::Course;
use fieldproof_fleet::traffic::{Scenario, Staged};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Deserializer, json};
use serde_path_to_error::deserialize;

/// The largest file. The most objects, with each key on a line of its own, take 6 MiB.
const MAX_MIB: usize = 16;

/// A scenario, and the name that its errors start with.
#[derive(Clone, Debug)]
pub struct ScenarioFile {
    name: String,
    /// The objects, and any route.
    pub scenario: Scenario,
}

impl ScenarioFile {
    /// Reads and checks a file of JSON.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, text) = read_input(path)?;
        Self::parse(&name, &text)
    }

    /// Reads and checks a text of JSON. An error starts with `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        limit_size(name, text, MAX_MIB)?;
        Ok(Self { name: name.into(), scenario: parse(text).context(name.to_owned())? })
    }

    /// Lays the objects along a course, as [`Scenario::lay`] does. An error starts with the name.
    pub fn lay(&self, course: &Arc<Course>) -> Result<Arc<Staged>> {
        self.scenario.lay(course).with_context(|| self.name.clone())
    }
}

fn parse(text: &str) -> Result<Scenario> {
    /// The objects are counted before they are read, since each takes memory.
    #[derive(Deserialize)]
    #[serde(expecting = "a scenario with `objects`")]
    struct Outline {
        #[serde(default)]
        objects: Vec<IgnoredAny>,
    }
    serde_json::from_str::<IgnoredAny>(text).context("it is not JSON")?;
    serde_json::from_str(text).map_or(Ok(()), |it: Versioned| it.check(Scenario::FORMAT))?;
    let Outline { objects } = deserialize(&mut Deserializer::from_str(text))?;
    Scenario::check_count(objects.len())?;
    let scenario: Scenario = deserialize(&mut Deserializer::from_str(text))?;
    scenario.check()?;
    Ok(scenario)
}

/// A scenario as a file, with a line for each object.
pub fn scenario_text(scenario: &Scenario) -> Result<String> {
    let lines =
        scenario.objects.iter().map(serde_json::to_string).collect::<Result<Vec<_>, _>>()?;
    let Scenario { format, description, seed, time_limit_s, route, .. } = scenario;
    let keys = json!({
        "format": format, "description": description, "seed": seed,
        "time_limit_s": time_limit_s, "route": route,
    });
    let given = keys.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let head: String = given.map(|(key, value)| format!("  \"{key}\": {value},\n")).collect();
    Ok(format!("{{\n{head}  \"objects\": [\n    {}\n  ]\n}}\n", lines.join(",\n    ")))
}
