//! What a feature is to the map, and the documented properties that say so.

mod first_export;
mod keep_out;
pub mod lane;
pub mod properties;

use fieldproof_map::survey::{Access, Cover, CrossingKind, ObstacleKind, Surface};

use self::lane::LaneRole;
use self::properties::{
    is_set, kind, max_speed_mps, metres, number, property, size_m, surface, usual_size_m,
};
use super::feature::{Feature, Part, excerpt};
use super::notes::Notes;
use super::{mend, osm};

const LANE_WIDTH_M: f64 = 4.0;

/// A width is that of the footprint of a point or a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Field,
    /// A line with no role that returns to its start, as a tracker records it round a field.
    Trace,
    Lane(LaneRole),
    Obstacle(Standing),
    /// A fence or the like, which follows the outline of a polygon and does not fill it.
    Enclosure(Standing),
    Crossing {
        kind: CrossingKind,
        width_m: Option<f64>,
        max_speed_mps: Option<f64>,
    },
    /// One that is locked, with its width if that is given.
    Shut(Option<f64>),
    Area {
        cover: Cover,
        width_m: f64,
    },
    Slow {
        max_speed_mps: f64,
        width_m: f64,
    },
    Boundary,
    Home {
        bearing_deg: Option<f64>,
    },
}

impl Role {
    /// Whether a line that nearly returns to its start stands for the ground within it.
    fn fills_traces(self) -> bool {
        let is_closed = matches!(self, Self::Obstacle(it) if it.kind == ObstacleKind::Closed);
        is_closed || matches!(self, Self::Boundary | Self::Slow { .. })
    }
}

/// An obstacle or a keep-out without its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub kind: ObstacleKind,
    pub width_m: f64,
    pub height_m: f64,
    pub yields_to_lanes: bool,
}

impl Standing {
    pub fn usual(kind: ObstacleKind) -> Self {
        let (width_m, height_m) = usual_size_m(kind);
        Self { kind, width_m, height_m, yields_to_lanes: false }
    }

    /// The same with each size of a feature that can be read.
    pub fn sized(self, feature: &Feature) -> Self {
        let size = |key| metres(&feature.word(key)).filter(|metres| *metres > 0.0);
        let height_m = size("height").filter(|_| self.height_m > 0.0).unwrap_or(self.height_m);
        Self { width_m: size("width").unwrap_or(self.width_m), height_m, ..self }
    }

    fn declared(kind: ObstacleKind, feature: &Feature) -> Result<Self, String> {
        size_m(feature, "width")?;
        if kind != ObstacleKind::Closed {
            size_m(feature, "height")?;
        }
        Ok(Self { yields_to_lanes: is_set(feature, "gaps"), ..Self::usual(kind).sized(feature) })
    }
}

/// What is known of the file as a whole.
struct Source {
    osm: osm::Source,
    shared_names: Vec<String>,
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
        Ok::<_, String>(Role::Crossing {
            kind,
            width_m: width_m()?,
            max_speed_mps: max_speed_mps(feature)?,
        })
    };
    let with_limit = |role: Role| {
        let (limit, width_m) = (max_speed_mps(feature)?, spread_m()?);
        let slow = limit.map(|max_speed_mps| Role::Slow { max_speed_mps, width_m });
        Ok([role].into_iter().chain(slow).collect())
    };
    let is_area = word != "lane" || part.is_area();
    Ok(vec![match keep_out::just(word).unwrap_or(word) {
        "field" => Role::Field,
        "lane" | "yard" | "verge"
            if is_area && lane::access(feature).is_some_and(|it| it != Access::Own) =>
        {
            return declared("closed", feature, part);
        }
        "lane" | "yard" if is_area => {
            return with_limit(area(Cover::Yard(surface()?.unwrap_or(Surface::Gravel)))?);
        }
        "lane" if matches!(part, Part::Point(_)) => return Err("a point cannot be a lane".into()),
        "lane" => {
            let surface = surface()?.unwrap_or(Surface::Dirt);
            let usual = if is_set(feature, "public") || osm::is_public(&feature.word("highway")) {
                Access::Public
            } else {
                Access::Own
            };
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
            return Ok(
                [vec![crossing(CrossingKind::Bridge)?], declared("lane", feature, part)?].concat()
            );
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
            Role::Home {
                bearing_deg: property(feature, "heading", degrees, "a bearing in degrees")?,
            }
        }
        "verge" => area(Cover::Verge)?,
        "bare" => area(Cover::Bare)?,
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

fn usual_kind(part: &Part) -> ObstacleKind {
    if matches!(part, Part::Line(_)) { ObstacleKind::Barrier } else { ObstacleKind::Structure }
}
