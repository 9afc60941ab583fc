//! One request, from a script or from a planner.

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, bail, ensure};
use fieldproof_fleet::Chunk;
use fieldproof_fleet::skills::{Event, Skill};
use fieldproof_fleet::traffic::Scenario;
use fieldproof_inputs::scenario::ScenarioFile;
use fieldproof_sim::Object;
use jiter::JsonValue;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::farm::plan_file::NamedVisit;

/// The members of a JSON object.
type Keys = Map<String, Value>;

/// The version of the lines, which one may name as `format`.
const FORMAT: u32 = 1;
/// The longest line. The most rows take about 3 MiB with each digit of each number.
const MAX_BYTES: usize = 4 << 20;
/// The most control steps that a line may name, which are a day's.
const MAX_STEPS: u64 = 864_000;

/// What a line asks for. Its parts apply in this order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    /// Replaces the objects that have scripts.
    pub scenario: Option<Scenario>,
    /// Replaces the objects that the caller moves.
    pub objects: Option<Vec<Object>>,
    /// Replaces the mission's plan.
    pub plan: Option<Vec<NamedVisit>>,
    /// Starts a skill.
    pub skill: Option<Skill>,
    /// The chunks that are proposed for the next control step.
    pub chunks: Option<Vec<Chunk>>,
    /// The next line is read after so many control steps at the latest.
    pub steps: Option<u64>,
    /// The next line is read after an event with one of these names.
    pub until: Option<Vec<String>>,
    /// Whether an observation is written before the next line is read.
    pub observe: bool,
}

/// The error for a text that is no request of this version, rather than a wrong one.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unreadable(pub String);

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the name of an event, or a list of names")]
enum Names {
    One(String),
    Many(Vec<String>),
}

impl Line {
    /// Reads a line. One that is empty, or a comment after `#` or `//`, asks for nothing.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.is_empty() || text.starts_with('#') || text.starts_with("//") {
            return Ok(Self::default());
        }
        if text.len() > MAX_BYTES {
            bail!(Unreadable(format!("the line is longer than {} MiB", MAX_BYTES >> 20)));
        }
        let keys = serde_json::from_str(text).map_err(|cause| {
            Unreadable(format!("a request is one JSON object on one line: {cause}"))
        })?;
        refuse_repeats(&JsonValue::parse(text.as_bytes(), false)?)?;
        let mut keys = normalise_keys(keys);
        ensure!(!keys.is_empty(), "the line asks for nothing");
        if let Some(format) = keys.remove("format") {
            fieldproof_files::format::check(format, FORMAT)
                .map_err(|it| Unreadable(it.to_string()))?;
        }
        keys.remove("comment");
        let scenario = |keys: Value| ScenarioFile::parse("scenario", &keys.to_string());
        let line = Self {
            scenario: take(&mut keys, "scenario")?.map(scenario).transpose()?.map(|it| it.scenario),
            objects: take(&mut keys, "objects")?,
            plan: take(&mut keys, "plan")?,
            chunks: take(&mut keys, "chunks")?,
            steps: take(&mut keys, "steps")?,
            until: take(&mut keys, "until")?.map(event_names).transpose()?,
            observe: take(&mut keys, "observe")?.unwrap_or(false),
            skill: skill(keys)?,
        };
        ensure!(line.steps.unwrap_or(0) <= MAX_STEPS, "a line has at most {MAX_STEPS} steps");
        ensure!(line.chunks.is_none() || line.steps != Some(0), "chunks need a step to drive");
        Ok(line)
    }
}

/// A name in lower case with underscores, from any letter case and separator.
fn normalise(text: &str) -> String {
    text.trim().to_lowercase().replace(['-', ' '], "_")
}

/// Refuses a key that is given twice, of whose values a map would silently keep the last.
fn refuse_repeats(value: &JsonValue) -> Result<()> {
    match value {
        JsonValue::Array(items) => items.iter().try_for_each(refuse_repeats),
        JsonValue::Object(members) => {
            let mut seen = HashSet::new();
            members.iter().try_for_each(|(key, inner)| {
                ensure!(seen.insert(normalise(key)), "the key {key:?} is given twice");
                refuse_repeats(inner)
            })
        }
        _ => Ok(()),
    }
}

/// Normalises each key of an object, and of the objects in its lists.
fn normalise_keys(keys: Keys) -> Keys {
    let mut normalised = Map::new();
    for (key, mut value) in keys {
        for inner in value.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut) {
            *inner = normalise_keys(std::mem::take(inner));
        }
        normalised.insert(normalise(&key), value);
    }
    normalised
}

fn take<T: DeserializeOwned>(keys: &mut Keys, key: &'static str) -> Result<Option<T>> {
    let value = keys.remove(key).unwrap_or_default();
    serde_path_to_error::deserialize(value).context(key)
}

fn event_names(names: Names) -> Result<Vec<String>> {
    let names = match names {
        Names::One(name) => vec![normalise(&name)],
        Names::Many(names) => names.iter().map(|name| normalise(name)).collect(),
    };
    if let Some(name) = names.iter().find(|name| !Event::NAMES.contains(&name.as_str())) {
        bail!("until: there is no event {name:?}; there are {}", Event::NAMES.join(", "));
    }
    Ok(names)
}

/// The skill of the keys that are left.
fn skill(mut keys: Keys) -> Result<Option<Skill>> {
    match keys.get_mut("skill") {
        Some(Value::String(name)) => *name = normalise(name),
        Some(_) => bail!("skill: expected a name"),
        None => match keys.keys().next() {
            None => return Ok(None),
            Some(key) => bail!(
                "unknown key {key:?}; a line has skill, scenario, objects, plan, chunks, steps, until, observe, format or comment"
            ),
        },
    }
    // Many farms number their fields.
    for (_, value) in keys.iter_mut().filter(|(key, _)| ["place", "field"].contains(&key.as_str()))
    {
        if value.is_number() {
            *value = value.to_string().into();
        }
    }
    // On a farm, serde's word for a key means something else.
    let reworded = |cause: serde_json::Error| {
        anyhow!(cause.to_string().replace(" field `", " key `").replace("no fields", "no others"))
    };
    serde_json::from_value(keys.into()).map(Some).map_err(reworded)
}
