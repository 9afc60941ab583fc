//! Plans as files, from `plan --json` or from any other planner.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use fieldproof_map::Map;
use fieldproof_route::{MOST_FIELDS, Visit};
use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};

use crate::store;

/// The largest file. A plan of the most fields takes far less.
const MOST_BYTES: u64 = 8 << 20;

/// One visit, as files and reports give it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedVisit {
    /// The name of the field.
    #[serde(deserialize_with = "name")]
    pub field: String,
    /// Which of its entries, counting from 1.
    #[serde(deserialize_with = "whole_number")]
    pub entry: usize,
    /// `anticlockwise` or `clockwise`.
    pub direction: String,
}

/// What is read of a plan's file. Any other keys are left alone.
#[derive(Clone, Debug, Deserialize)]
pub struct PlanFile {
    /// In the order of driving.
    pub visits: Vec<NamedVisit>,
}

/// What a table that went through a spreadsheet may hold in either form.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text or a number")]
enum Cell {
    Text(String),
    Number(f64),
}

/// Many farms number their fields.
fn name<'de, D: Deserializer<'de>>(json: D) -> Result<String, D::Error> {
    Ok(match Cell::deserialize(json)? {
        Cell::Text(text) => text,
        Cell::Number(number) => number.to_string(),
    })
}

fn whole_number<'de, D: Deserializer<'de>>(json: D) -> Result<usize, D::Error> {
    let text = name(json)?;
    let fault = || D::Error::custom(format!("expected a whole number, not {}", quote(&text)));
    text.trim().parse().map_err(|_| fault())
}

fn quote(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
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
            _ => {
                bail!("the direction is clockwise or anticlockwise, not {}", quote(&self.direction))
            }
        }
    }

    fn resolve(&self, map: &Map) -> Result<Visit> {
        let field = super::field(map, &self.field)?;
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
        #[derive(Deserialize)]
        #[serde(expecting = "an object with `visits`")]
        struct Versioned {
            format: Option<f64>,
        }
        let mut source = source.take(MOST_BYTES + 1);
        let text = store::read_text(&mut source);
        ensure!(source.limit() > 0, "it is larger than {} MiB", MOST_BYTES >> 20);
        let text = text?;
        ensure!(!text.trim().is_empty(), "it is empty");
        // First the version, since another may have other keys.
        let Versioned { format } =
            serde_json::from_str(&text).context("it is not a plan in JSON")?;
        let format = format.unwrap_or(super::FORMAT.into());
        ensure!(
            format == f64::from(super::FORMAT),
            "this version reads format {}, not {format}",
            super::FORMAT
        );
        let file: Self = serde_json::from_str(&text)?;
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
