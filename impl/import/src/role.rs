//! Gives each piece of a feature its roles, by its properties, its tags, its name or its shape.

mod first_export;
mod keep_out;
mod lane;
mod meaning;
mod osm;
mod properties;

use fieldproof_map::survey::{Access, Cover, CrossingKind, ObstacleKind, Surface};

use self::lane::LaneRole;
pub use self::meaning::{Item, ObstacleRole, Role};
use self::properties::{is_set, kind, max_speed_mps, number, property, size_m, surface};
use crate::feature::{Feature, Part, excerpt};
use crate::notes::Notes;
use crate::repair;

const LANE_WIDTH_M: f64 = 4.0;

/// Takes the geometry out of the features and gives each piece its roles, keeping their order.
pub fn assign<'a>(features: &'a mut [Feature], notes: &mut Notes) -> Result<Vec<Item<'a>>, String> {
    features.iter_mut().for_each(osm::unpack);
    first_export::upgrade(features, notes);
    let (source, shared_names) = (osm::Source::of(features), keep_out::shared_names(features));
    let mut items = Vec::new();
    for feature in features {
        let (mut parts, feature) = (std::mem::take(&mut feature.parts), &*feature);
        let roles_of = |part: &Part, notes: &mut Notes| {
            roles(feature, part, source, &shared_names, notes).map_err(|cause| feature.fault(cause))
        };
        parts.retain(|part| part.coords().next().is_some());
        if parts.is_empty() {
            let part = Part::Polygon(vec![]);
            if roles_of(&part, &mut Notes::default())?.contains(&Role::Field) {
                items.push(Item { feature, role: Role::Empty, part });
            } else {
                notes.count("Ignored features without geometry", "");
            }
        }
        // A pin beside a polygon only places its label.
        if parts.iter().any(Part::is_area) {
            parts.retain(|part| !matches!(part, Part::Point(_)));
        }
        for part in parts {
            let roles = roles_of(&part, notes)?;
            let part = |role: Role| match &part {
                Part::Line(path) if role.fills_traces() && repair::is_loop(&part) => {
                    Part::Polygon(vec![path.clone()])
                }
                part => part.clone(),
            };
            items.extend(roles.iter().map(|&role| Item { feature, role, part: part(role) }));
        }
    }
    // Other programs call the outline of each field a boundary.
    if !items.iter().any(|item| matches!(item.role, Role::Field | Role::Trace)) {
        let is_foreign = |item: &&mut Item| item.feature.text("fieldproof").is_none();
        let boundaries = items.iter_mut().filter(|item| item.role == Role::Boundary);
        boundaries.filter(is_foreign).for_each(|item| item.role = Role::Field);
    }
    Ok(items)
}

fn roles(
    feature: &Feature,
    part: &Part,
    source: osm::Source,
    shared_names: &[String],
    notes: &mut Notes,
) -> Result<Vec<Role>, String> {
    let (own, shared) = (feature.word("fieldproof"), feature.word("role"));
    let label = keep_out::label(feature, shared_names);
    let is_shared = own.is_empty() && WORDS.contains(&shared.as_str());
    if is_shared || !own.is_empty() {
        let word = if is_shared { &shared } else { &own };
        if let Some(label) = label.filter(|label| word == "field" && !label.is_passing) {
            return Err(format!("its role is `field`, but \"{}\" makes it a keep-out", label.by));
        }
        if is_shared {
            notes.count("Features whose role comes from the property `role`", &shared);
        }
        return declared(word, feature, part);
    }
    if let Some(label) = label {
        notes.count("Features that the file calls obstacles or keep-outs", &label.by);
        let kind = match label.role {
            "closed" => ObstacleKind::Closed,
            _ => kind(&feature.word("kind")).unwrap_or(usual_kind(part)),
        };
        return Ok(vec![Role::Obstacle(ObstacleRole::usual(kind).with_sizes_of(feature))]);
    }
    if let Some(roles) = osm::roles(feature, part, source, notes)? {
        return Ok(roles);
    }
    if let Some((word, name)) = implied(feature, part) {
        notes.count("Features whose role comes from their name, layer or folder", &name);
        return declared(word, feature, part);
    }
    let name = feature.text("name").unwrap_or_default();
    Ok(match part {
        Part::Line(_) if repair::is_loop(part) => {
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
        ("track", Part::Line(_)) if !repair::is_loop(part) => "lane",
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
    Ok(vec![match keep_out::exact_role(word).unwrap_or(word) {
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
            Role::Obstacle(ObstacleRole::declared(kind.unwrap_or(usual_kind(part)), feature)?)
        }
        "closed" => Role::Obstacle(ObstacleRole::declared(ObstacleKind::Closed, feature)?),
        "gate" | "bridge" if lane::is_locked(feature) => Role::Locked(width_m()?),
        "gate" => crossing(CrossingKind::Gate)?,
        "bridge" if matches!(part, Part::Line(_)) => {
            let bridge = vec![crossing(CrossingKind::Bridge)?];
            return Ok([bridge, declared("lane", feature, part)?].concat());
        }
        "bridge" => crossing(CrossingKind::Bridge)?,
        "boundary" if part.is_area() || repair::is_loop(part) => Role::Boundary,
        "boundary" => {
            return Err("a boundary is a polygon, or a line that ends where it starts".into());
        }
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
