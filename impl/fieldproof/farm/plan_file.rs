//! Plans as files, from `plan --json` or from any other planner.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use fieldproof_map::Map;
use fieldproof_route::{MOST_FIELDS, Visit};
use serde::{Deserialize, Serialize};

use crate::store;

/// One visit, as files and reports give it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedVisit {
    /// The name of the field.
    pub field: String,
    /// Which of its entries, counting from 1.
    pub entry: usize,
    /// `anticlockwise` or `clockwise`.
    pub direction: String,
}

/// What is read of a plan's file. Any other keys are left alone.
#[derive(Clone, Debug, Deserialize)]
pub struct PlanFile {
    #[serde(default)]
    format: Option<u32>,
    /// In the order of driving.
    pub visits: Vec<NamedVisit>,
}

impl NamedVisit {
    /// Names a visit.
    pub fn new(map: &Map, visit: Visit) -> Self {
        let direction = if visit.clockwise { "clockwise" } else { "anticlockwise" };
        Self {
            field: map.fields[visit.field].name.clone(),
            entry: visit.entry + 1,
            direction: direction.into(),
        }
    }

    fn is_clockwise(&self) -> Result<bool> {
        let word: String =
            self.direction.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
        match &word[..] {
            "clockwise" | "cw" => Ok(true),
            "anticlockwise" | "counterclockwise" | "acw" | "ccw" => Ok(false),
            _ => bail!("the direction is clockwise or anticlockwise, not {:?}", self.direction),
        }
    }

    fn resolve(&self, map: &Map) -> Result<Visit> {
        let field = super::field(map, self.field.trim())?;
        let (name, entries) = (&map.fields[field].name, map.fields[field].entries.len());
        ensure!(
            (1..=entries).contains(&self.entry),
            "the entries of {name} count from 1 to {entries}, so it has no entry {}",
            self.entry
        );
        Ok(Visit { field, entry: self.entry - 1, clockwise: self.is_clockwise()? })
    }
}

impl PlanFile {
    /// Reads the JSON of a plan.
    pub fn read(source: impl Read) -> Result<Self> {
        let file: Self = serde_json::from_str(&store::read_text(source)?)?;
        let format = file.format.unwrap_or(super::FORMAT);
        ensure!(
            format == super::FORMAT,
            "this version reads format {}, not {format}",
            super::FORMAT
        );
        ensure!(file.visits.len() <= MOST_FIELDS, "a plan has at most {MOST_FIELDS} visits");
        for (number, visit) in (1..).zip(&file.visits) {
            visit.is_clockwise().with_context(|| format!("visit {number}"))?;
        }
        Ok(file)
    }

    /// The visits by the indices of a map, or why the map does not offer one. The checker has not seen them yet.
    pub fn resolve(&self, map: &Map) -> Result<Vec<Visit>> {
        resolve(&self.visits, map)
    }
}

/// The same for any visits.
pub fn resolve(visits: &[NamedVisit], map: &Map) -> Result<Vec<Visit>> {
    let resolve = |(number, visit): (usize, &NamedVisit)| {
        visit.resolve(map).with_context(|| format!("visit {number}"))
    };
    (1..).zip(visits).map(resolve).collect()
}
