//! What a feature is to the map, and the documented properties that say so.

use super::feature::{Feature, Part, excerpt};
use super::notes::Notes;
use super::{mend, osm};
use crate::survey::{Cover, ObstacleKind, Surface};

/// The sizes that a width or a height may have.
const SIZES_M: std::ops::RangeInclusive<f64> = 0.0..=200.0;
const LANE_WIDTH_M: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Field,
    /// A line with no role that returns to its start, as a tracker records it round a field.
    Trace,
    Lane {
        width_m: f64,
        surface: Surface,
    },
    /// `width_m` is the footprint of a point or a line.
    Obstacle {
        kind: ObstacleKind,
        width_m: f64,
        height_m: f64,
    },
    /// A fence or the like, which follows the outline of a polygon and does not fill it.
    Enclosure {
        kind: ObstacleKind,
        width_m: f64,
        height_m: f64,
    },
    Gate {
        width_m: f64,
    },
    Area {
        cover: Cover,
        width_m: f64,
    },
    Home {
        bearing_deg: Option<f64>,
    },
}

/// A piece of a feature, with what it is.
pub struct Item {
    /// The index of its feature.
    pub feature: usize,
    pub role: Role,
    pub part: Part,
}

/// Takes the geometry out of the features and gives each piece its roles. The second list has the
/// features that would be fields if they had any geometry.
pub fn assign(
    features: &mut [Feature],
    notes: &mut Notes,
) -> Result<(Vec<Item>, Vec<usize>), String> {
    features.iter_mut().for_each(osm::unpack);
    let source = osm::Source::of(features);
    let (mut items, mut empty) = (Vec::new(), Vec::new());
    for (index, feature) in features.iter_mut().enumerate() {
        let mut parts = std::mem::take(&mut feature.parts);
        parts.retain(|part| part.coords().next().is_some());
        if parts.is_empty() {
            let roles = roles(feature, &Part::Polygon(vec![]), source, &mut Notes::default())?;
            if roles.contains(&Role::Field) {
                empty.push(index);
            } else {
                notes.count("Ignored features without geometry", "");
            }
        }
        // A pin beside a polygon only places its label.
        if parts.iter().any(Part::is_area) {
            parts.retain(|part| !matches!(part, Part::Point(_)));
        }
        for part in parts {
            let roles = roles(feature, &part, source, notes)?;
            items.extend(roles.iter().map(|&role| Item {
                feature: index,
                role,
                part: part.clone(),
            }));
        }
    }
    Ok((items, empty))
}

fn roles(
    feature: &Feature,
    part: &Part,
    source: osm::Source,
    notes: &mut Notes,
) -> Result<Vec<Role>, String> {
    let declared = |word: &str| declared(word, feature, part).map_err(|cause| feature.fault(cause));
    let (own, shared) = (feature.word("fieldproof"), feature.word("role"));
    if !own.is_empty() {
        return declared(&own);
    }
    if WORDS.contains(&shared.as_str()) {
        notes.count("Features whose role comes from the property `role`", &shared);
        return declared(&shared);
    }
    if let Some(roles) = osm::roles(feature, part, source, notes) {
        return Ok(roles);
    }
    if let Some((word, name)) = implied(feature, part) {
        notes.count("Features whose role comes from their name, layer or folder", &name);
        return declared(word);
    }
    let name = feature.text("name").unwrap_or_default();
    Ok(match part {
        Part::Line(path) if mend::returns_to_start(path) => {
            notes.count("Closed lines without a role, taken as field boundaries", name);
            vec![Role::Trace]
        }
        Part::Point(_) | Part::Line(_) => {
            notes.count("Ignored points and open lines without a role", name);
            vec![]
        }
        _ => {
            notes.count("Polygons without a role, taken as fields", name);
            vec![Role::Field]
        }
    })
}

const WORDS: [&str; 8] = ["field", "lane", "obstacle", "home", "yard", "verge", "closed", "ignore"];

/// The role that a name such as `buildings.shp` leaves no doubt of, with that name.
fn implied(feature: &Feature, part: &Part) -> Option<(&'static str, String)> {
    let group = feature.group.to_lowercase();
    let word = match (group.trim_end_matches('s'), part) {
        (_, Part::Point(_)) if feature.word("name") == "home" => {
            return Some(("home", "home".into()));
        }
        ("home", Part::Point(_)) => "home",
        ("obstacle" | "building", _) => "obstacle",
        ("lane" | "road", Part::Line(_)) => "lane",
        ("track", Part::Line(path)) if !mend::returns_to_start(path) => "lane",
        _ => return None,
    };
    Some((word, group))
}

fn declared(word: &str, feature: &Feature, part: &Part) -> Result<Vec<Role>, String> {
    let size = |key| property(feature, key, metres, "a length from 0 to 200 m");
    // A column of numbers has 0 where nothing was filled in.
    let width_m = |usual_m| size("width").map(|m| m.filter(|m| *m > 0.0).unwrap_or(usual_m));
    let surface = || property(feature, "surface", surface, "paved, gravel, dirt, grass or soil");
    let area = |cover| width_m(LANE_WIDTH_M).map(|width_m| Role::Area { cover, width_m });
    Ok(vec![match word {
        "field" => Role::Field,
        "lane" | "yard" if word == "yard" || part.is_area() => {
            area(Cover::Yard(surface()?.unwrap_or(Surface::Gravel)))?
        }
        "lane" if matches!(part, Part::Point(_)) => return Err("a point cannot be a lane".into()),
        "lane" => {
            let surface = surface()?.unwrap_or(Surface::Dirt);
            Role::Lane { width_m: width_m(LANE_WIDTH_M)?, surface }
        }
        "obstacle" => {
            let kind = property(feature, "kind", kind, "structure, barrier, trees or water")?;
            let is_line = matches!(part, Part::Line(_));
            let kind = kind.unwrap_or(if is_line {
                ObstacleKind::Barrier
            } else {
                ObstacleKind::Structure
            });
            let (usual_width_m, usual_height_m) = usual_size_m(kind);
            let height_m = size("height")?.filter(|m| *m > 0.0 && kind != ObstacleKind::Water);
            let height_m = height_m.unwrap_or(usual_height_m);
            Role::Obstacle { kind, width_m: width_m(usual_width_m)?, height_m }
        }
        "home" => {
            let degrees =
                |text: &str| number(text.trim_end_matches('°')).filter(|d| d.abs() <= 360.0);
            Role::Home {
                bearing_deg: property(feature, "heading", degrees, "a bearing in degrees")?,
            }
        }
        "verge" => area(Cover::Verge)?,
        "closed" => area(Cover::Closed)?,
        "ignore" => return Ok(Vec::new()),
        _ => {
            return Err(format!(
                "`fieldproof` is \"{}\", not one of {}",
                excerpt(word),
                WORDS.join(", ")
            ));
        }
    }])
}

fn property<T>(
    feature: &Feature,
    key: &str,
    parse: impl Fn(&str) -> Option<T>,
    expected: &str,
) -> Result<Option<T>, String> {
    let Some(text) = feature.text(key) else { return Ok(None) };
    let fault = || format!("`{key}` is \"{}\", not {expected}", excerpt(text));
    parse(&feature.word(key)).map(Some).ok_or_else(fault)
}

/// The width and the height of an obstacle whose file gives none.
pub fn usual_size_m(kind: ObstacleKind) -> (f64, f64) {
    match kind {
        ObstacleKind::Structure => (1.0, 5.0),
        ObstacleKind::Barrier => (0.3, 1.5),
        ObstacleKind::Trees => (3.0, 8.0),
        ObstacleKind::Water => (2.0, 0.0),
    }
}

fn kind(word: &str) -> Option<ObstacleKind> {
    Some(match word {
        "structure" | "building" | "pole" => ObstacleKind::Structure,
        "barrier" | "fence" | "wall" => ObstacleKind::Barrier,
        "trees" | "tree" | "hedge" => ObstacleKind::Trees,
        "water" | "pond" | "ditch" => ObstacleKind::Water,
        _ => return None,
    })
}

/// By our own word or that of OpenStreetMap.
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
pub fn metres(text: &str) -> Option<f64> {
    let (digits, unit) = text.split_at(text.find(['m', 'f', '\'']).unwrap_or(text.len()));
    let unit_m = match unit {
        "" | "m" | "metres" | "meters" => 1.0,
        "ft" | "feet" | "'" => 0.3048,
        _ => return None,
    };
    Some(number(digits)? * unit_m).filter(|metres| SIZES_M.contains(metres))
}

fn number(text: &str) -> Option<f64> {
    text.trim().replace(',', ".").parse().ok()
}
