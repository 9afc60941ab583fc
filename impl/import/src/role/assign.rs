//! Gives each piece of a feature its roles, by its properties, its tags, its name or its shape.

use fieldproof_map::survey::{Access, Cover, CrossingKind, ObstacleKind, Surface};

use super::lane::{self, LaneRole};
use super::meaning::{Item, Role, Standing};
use super::properties::{is_set, kind, max_speed_mps, number, property, size_m, surface};
use super::{first_export, keep_out, osm};
use crate::feature::{Feature, Part, excerpt};
use crate::mend;
use crate::notes::Notes;

const LANE_WIDTH_M: f64 = 4.0;

/// What is known of the file as a whole.
struct Source {
    osm: osm::Source,
    shared_names: Vec<String>,
}

/// Takes the geometry out of the features and gives each piece its roles. The second list has the
/// features that would be fields if they had any geometry.
pub fn assign(
    features: &mut [Feature],
    credit: Option<&str>,
    notes: &mut Notes,
) -> Result<(Vec<Item>, Vec<usize>), String> {
    features.iter_mut().for_each(osm::unpack);
    first_export::upgrade(features, credit, notes);
    let source =
        &Source { osm: osm::Source::of(features), shared_names: keep_out::shared_names(features) };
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
            let part = |role: Role| match &part {
                Part::Line(path) if role.fills_traces() && mend::returns_to_start(path) => {
                    Part::Polygon(vec![path.clone()])
                }
                part => part.clone(),
            };
            items.extend(roles.iter().map(|&role| Item { feature: index, role, part: part(role) }));
        }
    }
    // Other programs call the outline of each field a boundary.
    if !items.iter().any(|item| matches!(item.role, Role::Field | Role::Trace)) {
        let is_foreign = |item: &&mut Item| features[item.feature].text("fieldproof").is_none();
        let boundaries = items.iter_mut().filter(|item| item.role == Role::Boundary);
        boundaries.filter(is_foreign).for_each(|item| item.role = Role::Field);
    }
    Ok((items, empty))
}

fn roles(
    feature: &Feature,
    part: &Part,
    source: &Source,
    notes: &mut Notes,
) -> Result<Vec<Role>, String> {
    let declared = |word: &str| declared(word, feature, part).map_err(|cause| feature.fault(cause));
    let (own, shared) = (feature.word("fieldproof"), feature.word("role"));
    let called = keep_out::called(feature, &source.shared_names);
    let is_shared = own.is_empty() && WORDS.contains(&shared.as_str());
    if is_shared || !own.is_empty() {
        let word = if is_shared { &shared } else { &own };
        if let Some(called) = called.filter(|called| word == "field" && !called.is_passing) {
            let cause = format!("its role is `field`, but \"{}\" makes it a keep-out", called.by);
            return Err(feature.fault(cause));
        }
        if is_shared {
            notes.count("Features whose role comes from the property `role`", &shared);
        }
        return declared(word);
    }
    if let Some(called) = called {
        notes.count("Features that the file calls obstacles or keep-outs", &called.by);
        let kind = match called.role {
            "closed" => ObstacleKind::Closed,
            _ => kind(&feature.word("kind")).unwrap_or(usual_kind(part)),
        };
        return Ok(vec![Role::Obstacle(Standing::usual(kind).sized(feature))]);
    }
    let tagged = osm::roles(feature, part, source.osm, notes).map_err(|cause| feature.fault(cause));
    if let Some(roles) = tagged? {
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

const WORDS: [&str; 13] = [
    "field", "lane", "obstacle", "closed", "gate", "bridge", "boundary", "slow", "home", "yard",
    "verge", "bare", "ignore",
];

/// The role that a name such as `buildings.shp` leaves no doubt of, with that name.
fn implied(feature: &Feature, part: &Part) -> Option<(&'static str, String)> {
    let group = feature.group.to_lowercase();
    let word = match (group.trim_end_matches('s'), part) {
        (_, Part::Point(_)) if feature.word("name") == "home" => {
            return Some(("home", "home".into()));
        }
        ("home", Part::Point(_)) => "home",
        ("building", _) => "obstacle",
        ("lane" | "road", Part::Line(_)) => "lane",
        ("track", Part::Line(path)) if !mend::returns_to_start(path) => "lane",
        _ => return None,
    };
    Some((word, group))
}

fn declared(word: &str, feature: &Feature, part: &Part) -> Result<Vec<Role>, String> {
    let width_m = || size_m(feature, "width");
    let spread_m = || width_m().map(|given| given.unwrap_or(LANE_WIDTH_M));
    let surface = || property(feature, "surface", surface, "paved, gravel, dirt, grass or soil");
    let area = |cover| spread_m().map(|width_m| Role::Area { cover, width_m });
    let crossing = |kind| {
        let (width_m, max_speed_mps) = (width_m()?, max_speed_mps(feature)?);
        Ok::<_, String>(Role::Crossing { kind, width_m, max_speed_mps })
    };
    let with_limit = |role: Role| {
        let (limit, width_m) = (max_speed_mps(feature)?, spread_m()?);
        let slow = limit.map(|max_speed_mps| Role::Slow { max_speed_mps, width_m });
        Ok([role].into_iter().chain(slow).collect())
    };
    let is_area = word != "lane" || part.is_area();
    let is_barred = lane::access(feature).is_some_and(|access| access != Access::Own);
    Ok(vec![match keep_out::just(word).unwrap_or(word) {
        "field" => Role::Field,
        "lane" | "yard" | "verge" if is_area && is_barred => {
            return declared("closed", feature, part);
        }
        "lane" | "yard" if is_area => {
            return with_limit(area(Cover::Yard(surface()?.unwrap_or(Surface::Gravel)))?);
        }
        "lane" if matches!(part, Part::Point(_)) => return Err("a point cannot be a lane".into()),
        "lane" => {
            let surface = surface()?.unwrap_or(Surface::Dirt);
            let is_public = is_set(feature, "public") || osm::is_public(&feature.word("highway"));
            let usual = if is_public { Access::Public } else { Access::Own };
            let mut lane =
                LaneRole::of(feature, LANE_WIDTH_M, surface, usual)?.measured(width_m()?);
            lane.is_measured &= feature.text("measured").is_none() || is_set(feature, "measured");
            Role::Lane(lane)
        }
        "obstacle" => {
            let kind = property(feature, "kind", kind, "structure, barrier, trees or water")?;
            Role::Obstacle(Standing::declared(kind.unwrap_or(usual_kind(part)), feature)?)
        }
        "closed" => Role::Obstacle(Standing::declared(ObstacleKind::Closed, feature)?),
        "gate" | "bridge" if lane::is_shut(feature) => Role::Shut(width_m()?),
        "gate" => crossing(CrossingKind::Gate)?,
        "bridge" if matches!(part, Part::Line(_)) => {
            let bridge = vec![crossing(CrossingKind::Bridge)?];
            return Ok([bridge, declared("lane", feature, part)?].concat());
        }
        "bridge" => crossing(CrossingKind::Bridge)?,
        "boundary" => match part {
            Part::Line(path) if mend::returns_to_start(path) => Role::Boundary,
            _ if part.is_area() => Role::Boundary,
            _ => return Err("a boundary is a polygon, or a line that ends where it starts".into()),
        },
        "slow" => Role::Slow {
            max_speed_mps: max_speed_mps(feature)?
                .ok_or("a slow zone needs `max_speed`, in m/s")?,
            width_m: spread_m()?,
        },
        "home" => {
            let degrees =
                |text: &str| number(text.trim_end_matches('°')).filter(|d| d.abs() <= 360.0);
            let bearing_deg = property(feature, "heading", degrees, "a bearing in degrees")?;
            Role::Home { bearing_deg }
        }
        "verge" => area(Cover::Verge)?,
        "bare" => area(Cover::Bare)?,
        "ignore" => return Ok(Vec::new()),
        _ => {
            let (word, known) = (excerpt(word), WORDS.join(", "));
            return Err(format!("`fieldproof` is \"{word}\", not one of {known}"));
        }
    }])
}

fn usual_kind(part: &Part) -> ObstacleKind {
    if matches!(part, Part::Line(_)) { ObstacleKind::Barrier } else { ObstacleKind::Structure }
}
