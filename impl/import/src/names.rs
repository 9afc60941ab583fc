//! A name for each field that no other has.

use std::collections::{BTreeMap, BTreeSet};

use crate::feature::{Feature, excerpt};
use crate::notes::Notes;

/// Columns that hold names, best first, without their punctuation. A Shapefile keeps 10 letters.
const NAME_COLUMNS: &str = "fieldname fldname name paddockname paddockna parcelname parcelnam \
    schlagname marknavn navn namn naam nom nombre nome nazwa title label";
/// Words for a field, which the key of an identifying column may hold.
const FIELD_WORDS: [&str; 9] =
    ["field", "fld", "mark", "parcel", "paddock", "plot", "schlag", "perceel", "block"];
const MEASURE_WORDS: [&str; 8] = ["area", "size", "acre", "hect", "len", "perim", "crop", "date"];

/// Hands out names that differ in more than letter case.
#[derive(Default)]
pub struct Names {
    taken: BTreeSet<String>,
    /// The last suffix of each stem, so that many repeats take linear time.
    suffixes: BTreeMap<String, usize>,
}

impl Names {
    /// The names of some features, in their order.
    pub fn of(&mut self, features: &[&Feature], notes: &mut Notes) -> Vec<String> {
        let mut wanted: Vec<_> = features.iter().map(|feature| given_name(feature)).collect();
        let column = wanted.contains(&None).then(|| identifying_column(features)).flatten();
        for (name, feature) in wanted.iter_mut().zip(features).filter(|(name, _)| name.is_none()) {
            if let Some((column, id)) = column.and_then(|it| Some((it, feature.text(it)?))) {
                *name = Some(excerpt(id));
                notes.count("Fields named after an identifying column", column);
            }
        }
        for name in wanted.iter().flatten().filter(|name| name.contains('\u{fffd}')) {
            let what = "Names with letters lost, as the file is not in the encoding it states";
            notes.count(what, name);
        }
        // First the features that keep their name, so that no made-up name can take it.
        let is_first: Vec<_> =
            wanted.iter().map(|name| name.as_ref().is_some_and(|name| self.take(name))).collect();
        let digits = features.len().to_string().len().max(2);
        let name = |(index, (name, is_first)): (usize, (Option<String>, bool))| match name {
            Some(name) if is_first => name,
            Some(name) => {
                let name = self.distinct(name);
                notes.count("Fields with a repeated name, given a suffix", &name);
                name
            }
            None => {
                notes.count("Fields without a name, numbered in the order of the file", "");
                self.distinct(format!("F{:0digits$}", index + 1))
            }
        };
        wanted.into_iter().zip(is_first).enumerate().map(name).collect()
    }

    /// The stem if it is free, else the first free one of `stem-2`, `stem-3` and so on.
    pub fn distinct(&mut self, stem: String) -> String {
        let mut name = stem.clone();
        while !self.take(&name) {
            let suffix = self.suffixes.entry(stem.to_lowercase()).or_insert(1);
            *suffix += 1;
            name = format!("{stem}-{suffix}");
        }
        name
    }

    fn take(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_lowercase())
    }
}

fn given_name(feature: &Feature) -> Option<String> {
    let rank = |key: &str| {
        let letters = key.replace(['_', ' ', '-'], "");
        NAME_COLUMNS.split(' ').position(|column| column == letters)
    };
    let (_, key) = feature.keys().filter_map(|key| Some((rank(key)?, key))).min()?;
    feature.text(key).map(excerpt)
}

/// The column that looks most like an identifier, and tells at least four in five features apart.
fn identifying_column<'a>(features: &[&'a Feature]) -> Option<&'a str> {
    let mut columns: BTreeMap<(u8, &str), BTreeSet<&str>> = BTreeMap::new();
    for feature in features {
        for (rank, key) in feature.keys().filter_map(|key| Some((identifier_rank(key)?, key))) {
            columns.entry((rank, key)).or_default().extend(feature.text(key));
        }
    }
    columns.retain(|_, values| 5 * values.len() >= 4 * features.len());
    let best = columns.iter().min_by_key(|((rank, _), values)| (*rank, usize::MAX - values.len()));
    best.map(|((_, key), _)| *key)
}

fn identifier_rank(key: &str) -> Option<u8> {
    let holds = |words: &[&str]| words.iter().any(|word| key.contains(word));
    let is_number = ["id", "nr", "no", "num", "number", "ref"].iter().any(|end| {
        key.strip_suffix(end)
            .is_some_and(|stem| !stem.ends_with(char::is_alphabetic) || holds(&FIELD_WORDS))
    });
    let is_field = key.split(['_', ' ']).any(|word| FIELD_WORDS.contains(&word));
    match key {
        _ if holds(&MEASURE_WORDS) => None,
        _ if is_number && holds(&FIELD_WORDS) || FIELD_WORDS.contains(&key) => Some(0),
        _ if is_field => Some(1),
        "fid" | "gid" | "objectid" | "ogc_fid" => Some(4),
        "id" => Some(3),
        _ => is_number.then_some(2),
    }
}
