//! Plans as files, from `plan --json` or from any other planner.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fieldproof_map::{Map, Point};
use fieldproof_route::{MAX_FIELDS, Visit};
use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize};

use super::ground_report::Place;

/// The largest file. A plan of the most fields takes far less.
const MAX_BYTES: u64 = 8 << 20;
/// A place further than this from the loop of its field is taken for a mistake.
const MAX_OFFSET_M: f64 = 100.0;

/// One visit, as files and reports give it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NamedVisit {
    /// The name of the field.
    #[serde(deserialize_with = "name")]
    pub field: String,
    /// The number of the entry, counting from 1. Without a place, it is read as version 0.1.0
    /// counted. With one, it is read only if it differs from `placed_entry`.
    #[serde(default, deserialize_with = "whole_number")]
    pub entry: Option<usize>,
    /// `anticlockwise` or `clockwise`.
    pub direction: String,
    /// The longitude of the entry.
    #[serde(default, deserialize_with = "degrees")]
    pub lon: Option<f64>,
    /// The latitude of the entry.
    #[serde(default, deserialize_with = "degrees")]
    pub lat: Option<f64>,
    /// The number for which the place was written, so that a change of `entry` alone takes effect.
    #[serde(default, deserialize_with = "whole_number")]
    pub placed_entry: Option<usize>,
}

/// The part of a plan's file that is read. Any other keys are ignored.
#[derive(Clone, Debug, Deserialize)]
pub struct PlanFile {
    /// The visits, in the order of driving.
    pub visits: Vec<NamedVisit>,
}

/// A value that may be a text or a number, since its table may have been through a spreadsheet.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text or a number")]
enum Cell {
    Text(String),
    Number(f64),
}

impl Cell {
    fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Number(number) => number.to_string(),
        }
    }
}

/// Many farms number their fields.
fn name<'de, D: Deserializer<'de>>(json: D) -> Result<String, D::Error> {
    Cell::deserialize(json).map(Cell::text)
}

fn whole_number<'de, D: Deserializer<'de>>(json: D) -> Result<Option<usize>, D::Error> {
    parsed(json, "a whole number")
}

fn degrees<'de, D: Deserializer<'de>>(json: D) -> Result<Option<f64>, D::Error> {
    parsed(json, "degrees")
}

fn parsed<'de, T: std::str::FromStr, D: Deserializer<'de>>(
    json: D,
    expected: &str,
) -> Result<Option<T>, D::Error> {
    let Some(cell) = Option::<Cell>::deserialize(json)? else { return Ok(None) };
    let text = cell.text();
    let fault = || D::Error::custom(format!("expected {expected}, not {}", quote(&text)));
    text.trim().parse().map(Some).map_err(|_| fault())
}

fn quote(text: &str) -> String {
    format!("{:?}", text.chars().take(40).collect::<String>())
}

impl NamedVisit {
    /// Names a visit.
    pub fn new(map: &Map, visit: Visit) -> Self {
        let direction = if visit.clockwise { "clockwise" } else { "anticlockwise" };
        let place = map.fields[visit.field].entry_places().nth(visit.entry);
        let place = place.map(|at| Place::of(map, at));
        Self {
            field: map.fields[visit.field].name.clone(),
            entry: Some(visit.entry + 1),
            direction: direction.into(),
            lon: place.map(|place| place.lon),
            lat: place.map(|place| place.lat),
            placed_entry: Some(visit.entry + 1),
        }
    }

    fn is_clockwise(&self) -> Result<bool> {
        let direction = &self.direction;
        let word = direction.to_lowercase().replace(|sign: char| !sign.is_alphabetic(), "");
        match &word[..] {
            "clockwise" | "cw" => Ok(true),
            "anticlockwise" | "counterclockwise" | "acw" | "ccw" => Ok(false),
            _ => bail!("the direction is clockwise or anticlockwise, not {}", quote(direction)),
        }
    }

    /// The index of its field, and the place of its entry.
    fn place(&self, map: &Map) -> Result<(usize, Point)> {
        let index = super::field(map, &self.field)?;
        let (field, name) = (&map.fields[index], &map.fields[index].name);
        let is_renumbered = self.entry.zip(self.placed_entry).is_some_and(|(now, was)| now != was);
        if let (Some(lon), Some(lat), false) = (self.lon, self.lat, is_renumbered) {
            let place = map.survey.frame.to_map(lon, lat);
            let is_near =
                field.scouting.ring.iter().any(|it| it.at.distance(place) <= MAX_OFFSET_M);
            ensure!(is_near, "{lon},{lat} is more than {MAX_OFFSET_M} m from the loop of {name}");
            return Ok((index, place));
        }
        let number = self.entry.context("it needs `lon` and `lat`, or `entry`")?;
        let place = number.checked_sub(1).and_then(|entry| {
            let is_released = self.placed_entry.is_none();
            let released = is_released.then(|| map.first_released_entry(index, entry));
            released.flatten().or_else(|| field.entry_places().nth(entry))
        });
        let entries = field.entries.len();
        let fault = || {
            format!("the entries of {name} count from 1 to {entries}, so it has no entry {number}")
        };
        Ok((index, place.with_context(fault)?))
    }

    fn resolve(&self, map: &Map) -> Result<Visit> {
        let (field, place) = self.place(map)?;
        let gaps_m = map.fields[field].entry_places().map(|at| at.distance(place));
        let nearest = gaps_m.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        Ok(Visit { field, entry: nearest.map_or(0, |it| it.0), clockwise: self.is_clockwise()? })
    }
}

impl PlanFile {
    /// Reads a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let (name, source) = fieldproof_files::open(path)?;
        Self::read(source).with_context(|| format!("the plan in {name}"))
    }

    /// Reads the JSON of a plan.
    pub fn read(source: impl Read) -> Result<Self> {
        let mut source = source.take(MAX_BYTES + 1);
        let text = fieldproof_files::read_text(&mut source);
        ensure!(source.limit() > 0, "it is larger than {} MiB", MAX_BYTES >> 20);
        let text = text?;
        ensure!(!text.trim().is_empty(), "it is empty");
        let versioned = serde_json::from_str::<fieldproof_files::format::Versioned>(&text);
        versioned.context("it is not a plan in JSON")?.check(super::FORMAT)?;
        let file: Self = serde_json::from_str(&text)?;
        ensure!(file.visits.len() <= MAX_FIELDS, "a plan has at most {MAX_FIELDS} visits");
        for (number, visit) in (1..).zip(&file.visits) {
            let check = || {
                let has_place = visit.lon.is_some() && visit.lat.is_some();
                ensure!(has_place || visit.entry.is_some(), "it needs `lon` and `lat`, or `entry`");
                visit.is_clockwise()
            };
            check().with_context(|| format!("visit {number}"))?;
        }
        Ok(file)
    }

    /// Gives a map each entry that the plan names and the map lacks. Without that, a visit takes
    /// the nearest entry. Call it before the edge costs are found.
    pub fn add_entries(&self, map: &mut Map) {
        for visit in &self.visits {
            // `resolve` says what is wrong with the others.
            if let Ok((field, place)) = visit.place(map) {
                map.add_entry(field, place);
            }
        }
    }

    /// The visits by the indices of a map, or why it does not offer one. They are not checked yet.
    pub fn resolve(&self, map: &Map) -> Result<Vec<Visit>> {
        resolve(&self.visits, map)
    }
}

/// Named visits by the indices of a map, or why the map does not offer one.
pub fn resolve(visits: &[NamedVisit], map: &Map) -> Result<Vec<Visit>> {
    let resolve = |(number, visit): (usize, &NamedVisit)| {
        visit.resolve(map).with_context(|| format!("visit {number}"))
    };
    (1..).zip(visits).map(resolve).collect()
}
