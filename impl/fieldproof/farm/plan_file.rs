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

    fn resolve(&self, map: &Map) -> Result<Visit> {
        let word: String =
            self.direction.to_lowercase().chars().filter(|letter| letter.is_alphabetic()).collect();
        let clockwise = match &word[..] {
            "clockwise" | "cw" => true,
            "anticlockwise" | "counterclockwise" | "acw" | "ccw" => false,
            _ => bail!("the direction is clockwise or anticlockwise, not {:?}", self.direction),
        };
        let entry = self.entry.checked_sub(1).context("entries count from 1")?;
        Ok(Visit { field: super::field(map, self.field.trim())?, entry, clockwise })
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
        Ok(file)
    }

    /// The visits, by the indices of a map. The checker has not seen them yet.
    pub fn resolve(&self, map: &Map) -> Result<Vec<Visit>> {
        let resolve = |(number, visit): (usize, &NamedVisit)| {
            visit.resolve(map).with_context(|| format!("visit {number}"))
        };
        (1..).zip(&self.visits).map(resolve).collect()
    }
}

/// The fields of some visits, each once, for a plan that comes without a request.
pub fn visited(visits: &[Visit]) -> Vec<usize> {
    let mut fields: Vec<usize> = visits.iter().map(|visit| visit.field).collect();
    fields.sort_unstable();
    fields.dedup();
    fields
}
