//! The values of the documented properties, as people type them.

use fieldproof_map::survey::{ObstacleKind, Surface};

use crate::feature::{Feature, excerpt};

/// The sizes that a width or a height may have.
const SIZES_M: std::ops::RangeInclusive<f64> = 0.0..=200.0;
/// No gear holds a lower speed.
pub const MIN_SPEED_MPS: f64 = 0.3;

/// A property if it is there, or what it should have been.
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
    Ok(property(feature, key, metres, "a length from 0 to 200 m")?.filter(|m| *m > 0.0))
}

/// A width or a height, if it can be read and is above 0.
pub fn stated_m(feature: &Feature, key: &str) -> Option<f64> {
    size_m(feature, key).ok()?
}

/// `max_speed`, or else the `maxspeed` of OpenStreetMap, which is in km/h and may be a word.
pub fn max_speed_mps(feature: &Feature) -> Result<Option<f64>, String> {
    let is_speed = |mps: &f64| *mps == 0.0 || (MIN_SPEED_MPS..1e3).contains(mps);
    let own = |text: &str| speed_mps(text, 1.0).filter(is_speed);
    let expected = format!("a speed of at least {MIN_SPEED_MPS} m/s, such as 1.5 or 5 km/h");
    let given = property(feature, "max_speed", own, &expected)?.filter(|mps| *mps > 0.0);
    let tagged = || speed_mps(&feature.word("maxspeed"), 1.0 / 3.6).filter(is_speed);
    Ok(given.or_else(tagged).filter(|mps| *mps > 0.0))
}

fn speed_mps(text: &str, plain_unit_mps: f64) -> Option<f64> {
    let (digits, unit) = text.split_at(text.find(['m', 'k']).unwrap_or(text.len()));
    let unit_mps = match unit {
        "" => plain_unit_mps,
        "m/s" | "mps" => 1.0,
        "km/h" | "kmh" | "kph" => 1.0 / 3.6,
        "mph" => 0.447_04,
        _ => return None,
    };
    Some(number(digits)? * unit_mps)
}

/// Whether a property is there, and says anything but no.
pub fn is_set(feature: &Feature, key: &str) -> bool {
    !["", "no", "n", "false", "f", "0", "none", "null", "n/a", "-"].contains(&&*feature.word(key))
}

/// The width and the height of an obstacle whose file gives none.
pub fn usual_size_m(kind: ObstacleKind) -> (f64, f64) {
    match kind {
        ObstacleKind::Structure => (1.0, 5.0),
        ObstacleKind::Barrier => (0.3, 1.5),
        ObstacleKind::Trees => (3.0, 8.0),
        ObstacleKind::Water => (2.0, 0.0),
        _ => (4.0, 0.0),
    }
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

/// A length such as `3.5`, `3,5 m` or `12 ft`.
fn metres(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_at(text.find(['m', 'f', '\'']).unwrap_or(text.len()));
    let unit_m = match unit {
        "" | "m" | "metres" | "meters" => 1.0,
        "ft" | "feet" | "'" => 0.3048,
        _ => return None,
    };
    Some(number(digits)? * unit_m).filter(|metres| SIZES_M.contains(metres))
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}
