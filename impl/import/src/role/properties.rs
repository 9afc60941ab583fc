//! The values of the documented properties, as people type them.

use fieldproof_map::survey::{ObstacleKind, Surface};

use crate::feature::{Feature, excerpt, is_listed};

/// The sizes that a width or a height may have.
const SIZES_M: std::ops::RangeInclusive<f64> = 0.0..=200.0;
/// No gear holds a lower speed.
const MIN_SPEED_MPS: f64 = 0.3;
const KMH_MPS: f64 = 1.0 / 3.6;
/// The spellings of each unit, and its size in metres or in metres a second.
const LENGTHS: &[(&str, f64)] = &[("m metres meters", 1.0), ("ft feet '", 0.3048)];
const SPEEDS: &[(&str, f64)] = &[("m/s mps", 1.0), ("km/h kmh kph", KMH_MPS), ("mph", 0.447_04)];

/// Parses a property if it is there. The error says what was expected.
pub fn property<T>(
    feature: &Feature,
    key: &str,
    parse: impl Fn(&str) -> Option<T>,
    expected: &str,
) -> Result<Option<T>, String> {
    let Some(text) = feature.text(key) else { return Ok(None) };
    let fault = || format!("`{key}` is \"{}\", not {expected}", excerpt(text));
    parse(&feature.word(key)).map(Some).ok_or_else(fault)
}

/// A width or a height. A column of numbers has 0 where nothing was filled in.
pub fn size_m(feature: &Feature, key: &str) -> Result<Option<f64>, String> {
    let metres = |text: &str| quantity(text, LENGTHS, 1.0).filter(|m| SIZES_M.contains(m));
    Ok(property(feature, key, metres, "a length from 0 to 200 m")?.filter(|m| *m > 0.0))
}

/// A width or a height, if it can be read and is above 0.
pub fn stated_m(feature: &Feature, key: &str) -> Option<f64> {
    size_m(feature, key).ok()?
}

/// `max_speed`, or else the `maxspeed` of OpenStreetMap, which is in km/h and may be a word.
pub fn max_speed_mps(feature: &Feature) -> Result<Option<f64>, String> {
    let is_speed = |mps: &f64| *mps == 0.0 || (MIN_SPEED_MPS..1e3).contains(mps);
    let own = |text: &str| quantity(text, SPEEDS, 1.0).filter(is_speed);
    let expected = format!("a speed of at least {MIN_SPEED_MPS} m/s, such as 1.5 or 5 km/h");
    let given = property(feature, "max_speed", own, &expected)?.filter(|mps| *mps > 0.0);
    let tagged = || quantity(&feature.word("maxspeed"), SPEEDS, KMH_MPS).filter(is_speed);
    Ok(given.or_else(tagged).filter(|mps| *mps > 0.0))
}

/// A number with one of some units, or with the implied one: `3.5`, `3,5 m` or `12 ft`.
fn quantity(text: &str, units: &[(&str, f64)], implied: f64) -> Option<f64> {
    let (digits, name) = text.split_at(text.find(['m', 'k', 'f', '\'']).unwrap_or(text.len()));
    let named = || units.iter().find(|(names, _)| is_listed(name, names)).map(|(_, size)| size);
    Some(number(digits)? * if name.is_empty() { implied } else { *named()? })
}

/// Whether a property is there, and says anything but no.
pub fn is_set(feature: &Feature, key: &str) -> bool {
    !["", "no", "n", "false", "f", "0", "none", "null", "n/a", "-"].contains(&&*feature.word(key))
}

pub fn kind(word: &str) -> Option<ObstacleKind> {
    Some(match word {
        "structure" | "building" | "pole" => ObstacleKind::Structure,
        "barrier" | "fence" | "wall" => ObstacleKind::Barrier,
        "trees" | "tree" | "hedge" => ObstacleKind::Trees,
        "water" | "pond" | "ditch" => ObstacleKind::Water,
        _ => return None,
    })
}

/// The surface that our own word, or that of OpenStreetMap, stands for.
pub fn surface(word: &str) -> Option<Surface> {
    Some(match word.split(':').next()? {
        "paved" | "asphalt" | "concrete" | "paving_stones" | "sett" | "cobblestone" => {
            Surface::Paved
        }
        "gravel" | "fine_gravel" | "compacted" | "pebblestone" => Surface::Gravel,
        "dirt" | "earth" | "ground" | "unpaved" | "sand" | "mud" => Surface::Dirt,
        "grass" | "grass_paver" => Surface::Grass,
        "soil" => Surface::Soil,
        _ => return None,
    })
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}
