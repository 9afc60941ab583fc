//! What the tags of OpenStreetMap mean to a farm vehicle.

use fieldproof_map::gaps::HALF_GAP_M;
use fieldproof_map::survey::ObstacleKind::{self, Barrier, Closed, Structure, Trees, Water};
use fieldproof_map::survey::{Access, Cover, CrossingKind, Surface};

use super::lane::{self, LaneRole};
use super::meaning::{ObstacleRole, Role};
use super::properties::{self, is_set, stated_m};
use crate::feature::{Feature, Part, is_listed};
use crate::notes::Notes;
use crate::repair;

/// The keys that say what a thing is. The first with a known value decides.
const KEYS: [&str; 13] = [
    "building", "highway", "railway", "waterway", "natural", "landuse", "man_made", "power",
    "leisure", "amenity", "aeroway", "boundary", "place",
];
/// The values of `landuse` that are fields, and those that are closed ground.
const FARMED: &str = "farmland farm field meadow pasture grass orchard vineyard plant_nursery \
    paddy";
const BUILT_UP: &str = "residential industrial commercial retail cemetery allotments quarry \
    landfill military construction railway garages recreation_ground greenhouse_horticulture \
    religious brownfield";
/// The values of `highway` that are roads for anyone.
const PUBLIC: &str = "living_street unclassified residential road tertiary secondary primary \
    trunk motorway";
const GATE_WIDTH_M: f64 = 5.0;

/// How far a file is known to come from OpenStreetMap. Any table may have a column `landuse`.
#[derive(Clone, Copy)]
pub struct Source {
    /// Some feature has a known tag.
    is_tagged: bool,
    /// Fields are tagged as in OpenStreetMap, so `grass` is not a crop.
    has_farmland: bool,
}

impl Source {
    pub fn of(features: &[Feature]) -> Self {
        let guess = Self { is_tagged: false, has_farmland: false };
        let is_tagged = |one| KEYS.iter().any(|key| tag(key, one, guess).is_some());
        let is_farmland = |one: &Feature| one.word("landuse") == "farmland" || has_osm_id(one);
        let is_tagged = features.iter().any(is_tagged);
        Self { is_tagged, has_farmland: features.iter().any(is_farmland) }
    }
}

/// Gives a feature the tags that converters pack away: GDAL in `other_tags`, Geofabrik in `fclass`.
pub fn unpack(feature: &mut Feature) {
    let packed = feature.text("other_tags").unwrap_or_default().to_owned();
    for (key, value) in packed.split("\",\"").filter_map(|pair| pair.split_once("\"=>\"")) {
        feature.set(key.trim_start_matches('"'), value.trim_end_matches('"'));
    }
    let class = feature.word("fclass");
    if class.is_empty() || !has_osm_id(feature) {
        return;
    }
    let (value, grade) =
        class.strip_prefix("track_").map_or((&class[..], ""), |grade| ("track", grade));
    feature.set("tracktype", grade);
    // A class is a tag's value alone, so its key is the one under which it means something.
    let is_known_under = |key: &&str| {
        let mut probe = Feature::default();
        probe.set(key, value);
        tag(key, &probe, Source { is_tagged: true, has_farmland: true }).is_some()
    };
    match KEYS.into_iter().filter(|&key| key != "building").find(is_known_under) {
        Some(key) => feature.set(key, value),
        None if value == "building" => feature.set("building", "yes"),
        None => {}
    }
}

fn has_osm_id(feature: &Feature) -> bool {
    let id = feature.word("id");
    ["osm_id", "osm_way_id", "@id", "@tags"].iter().any(|key| feature.text(key).is_some())
        || ["node/", "way/", "relation/"].iter().any(|kind| id.starts_with(kind))
}

/// What a known tag means.
enum Meaning {
    Role(Role),
    Nothing,
    /// A rule of the lane, such as its speed limit, cannot be read.
    Faulty(String),
}

/// The roles of a piece of a feature, unless its tags leave that open.
pub fn roles(
    feature: &Feature,
    part: &Part,
    source: Source,
    notes: &mut Notes,
) -> Result<Option<Vec<Role>>, String> {
    let quote = |key: &str| format!("{key}={}", feature.word(key));
    let main = KEYS.iter().find_map(|key| Some((*key, tag(key, feature, source)?)));
    let fence = barrier(feature).map(|meaning| ("barrier", meaning));
    let mut roles = Vec::new();
    if main.is_none() && fence.is_none() {
        let mut unknown = KEYS.iter().filter(|key| is_set(feature, key)).map(|key| quote(key));
        let is_from_osm = source.is_tagged && has_osm_id(feature);
        if is_from_osm {
            notes.count(IGNORED, &unknown.next().unwrap_or_default());
        } else {
            let what = "Values that are no known tag, and give no role";
            unknown.for_each(|tag| notes.count(what, &tag));
        }
        return Ok(is_from_osm.then_some(roles));
    }
    for (key, meaning) in main.into_iter().chain(fence) {
        let role = match meaning {
            Meaning::Role(role) if !is_underground(feature) => fitted(role, feature, part),
            Meaning::Faulty(cause) => return Err(cause),
            _ => None,
        };
        let what = match role {
            Some(Role::Field) => "Fields by their OpenStreetMap tags",
            Some(Role::Lane(_)) => "Lanes by their tags, at a usual width where none is given",
            Some(Role::Area { .. }) => "Yards and verges by their tags",
            Some(_) => "Obstacles, closed ground and gates by their tags",
            None => IGNORED,
        };
        notes.count(what, &quote(key));
        roles.extend(role);
        let is_over_water = is_set(feature, "bridge") || is_set(feature, "ford");
        if let Some(Role::Lane(lane)) = role.filter(|_| is_over_water)
            && !lane.access.is_barred()
        {
            let width_m =
                if lane.is_measured { lane.width_m } else { lane.width_m.max(2.0 * HALF_GAP_M) };
            roles.push(crossing(CrossingKind::Bridge, width_m));
        }
    }
    Ok(Some(roles))
}

const IGNORED: &str = "Ignored OpenStreetMap features, underground or of no use to the vehicle";

fn is_underground(feature: &Feature) -> bool {
    is_set(feature, "tunnel") || feature.word("location") == "underground"
}

/// The role for this kind of geometry, if it has one there.
fn fitted(role: Role, feature: &Feature, part: &Part) -> Option<Role> {
    let is_filled = part.is_area() && is_set(feature, "area");
    Some(match (role, part) {
        (Role::Field | Role::Lane(_) | Role::Area { .. }, Part::Point(_)) => return None,
        (Role::Field, Part::Line(_)) if !repair::is_loop(part) => return None,
        (Role::Obstacle(ObstacleRole { kind: Closed, .. }), Part::Point(_)) => return None,
        (Role::Lane(lane), _) if is_filled => match lane.access {
            Access::Own => Role::Area { cover: Cover::Yard(lane.surface), width_m: lane.width_m },
            _ => Role::Obstacle(tagged(feature, Closed, lane.width_m)),
        },
        (Role::Enclosure(it), _) if is_filled && it.kind != Barrier => Role::Obstacle(it),
        _ => role,
    })
}

/// A track that is mapped through a wood, or across a fence or a stream, shows that there is a gap.
fn tagged(feature: &Feature, kind: ObstacleKind, width_m: f64) -> ObstacleRole {
    let usual = ObstacleRole::usual(kind);
    ObstacleRole { width_m, yields_to_lanes: kind != Structure, ..usual }.with_sizes_of(feature)
}

/// An obstacle that no lane opens. A track through a pond or a tree shows only that the map is wrong.
fn solid(feature: &Feature, kind: ObstacleKind, width_m: f64) -> Role {
    Role::Obstacle(ObstacleRole { yields_to_lanes: false, ..tagged(feature, kind, width_m) })
}

fn tag(key: &str, feature: &Feature, source: Source) -> Option<Meaning> {
    feature.text(key)?;
    let obstacle = |kind, width_m| Role::Obstacle(tagged(feature, kind, width_m));
    let is_flowing =
        ["river", "stream", "canal", "ditch", "drain"].contains(&&*feature.word("water"));
    let area = |cover| Role::Area { cover, width_m: 12.0 };
    let surface = properties::surface(&feature.word("surface"));
    Some(Meaning::Role(match (key, feature.word(key).as_str()) {
        ("building", _) if is_set(feature, key) => obstacle(Structure, 6.0),
        ("highway", "motorway" | "motorway_link") => solid(feature, Closed, 12.0),
        ("highway", class) => return highway(class, feature),
        ("railway", "rail" | "light_rail" | "narrow_gauge" | "tram" | "disused" | "preserved") => {
            obstacle(Barrier, 4.0)
        }
        ("waterway", "river" | "canal" | "riverbank") => obstacle(Water, 10.0),
        ("waterway", "stream") => obstacle(Water, 2.0),
        ("waterway", "ditch" | "drain") => obstacle(Water, 1.5),
        ("natural", "wetland") => obstacle(Water, 2.0),
        ("natural", "water") if is_flowing => obstacle(Water, 2.0),
        ("natural", "water" | "spring")
        | ("landuse", "basin" | "reservoir" | "pond" | "aquaculture" | "water")
        | ("leisure", "swimming_pool") => solid(feature, Water, 2.0),
        ("natural", "tree") => solid(feature, Trees, 3.0),
        ("natural", "wood" | "scrub" | "tree_row" | "shrub" | "shrubbery")
        | ("landuse", "forest" | "wood" | "woodland") => obstacle(Trees, 3.0),
        ("natural", "cliff" | "rock" | "stone") => solid(feature, Barrier, 2.0),
        ("power", "pole") | ("man_made", "utility_pole" | "flagpole") => obstacle(Structure, 0.6),
        ("power", "tower" | "generator" | "substation" | "transformer" | "plant")
        | ("man_made", "silo" | "storage_tank" | "bunker_silo" | "tower" | "water_tower") => {
            obstacle(Structure, 6.0)
        }
        ("man_made", "mast" | "water_well") | ("amenity", "hunting_stand") => {
            obstacle(Structure, 2.0)
        }
        ("landuse", "grass") if source.has_farmland => area(Cover::Verge),
        ("landuse", value) if is_listed(value, FARMED) => Role::Field,
        ("landuse", "farmyard") => area(Cover::Yard(surface.unwrap_or(Surface::Gravel))),
        ("natural", "grassland") | ("landuse", "village_green") => area(Cover::Verge),
        ("landuse", value) if is_listed(value, BUILT_UP) => obstacle(Closed, 12.0),
        ("natural", "heath" | "bare_rock" | "scree" | "sand" | "beach")
        | ("leisure", "garden" | "park" | "pitch" | "playground")
        | ("leisure", "golf_course" | "sports_centre")
        | ("amenity", "school" | "grave_yard" | "parking")
        | ("aeroway", "aerodrome" | "runway") => obstacle(Closed, 12.0),
        ("boundary", "administrative" | "protected_area" | "postal_code")
        | ("place", "village" | "hamlet" | "town" | "locality")
        | ("leisure", "nature_reserve")
        | ("power", "line" | "minor_line") => return Some(Meaning::Nothing),
        _ => return None,
    }))
}

fn crossing(kind: CrossingKind, width_m: f64) -> Role {
    Role::Crossing { kind, width_m: Some(width_m), max_speed_mps: None }
}

/// Whether a value of `highway` is that of a road for anyone.
pub fn is_public(class: &str) -> bool {
    is_listed(class.trim_end_matches("_link"), PUBLIC)
}

fn highway(class: &str, feature: &Feature) -> Option<Meaning> {
    let (usual_m, surface) = match (class.trim_end_matches("_link"), &*feature.word("tracktype")) {
        ("track", "grade1") => (3.5, Surface::Paved),
        ("track", "grade2") => (3.5, Surface::Gravel),
        ("track", "grade5") => (3.5, Surface::Grass),
        ("track", _) => (3.5, Surface::Dirt),
        ("service" | "living_street", _) => (4.0, Surface::Paved),
        ("unclassified" | "residential" | "road", _) => (5.0, Surface::Paved),
        ("tertiary" | "secondary", _) => (6.0, Surface::Paved),
        ("primary" | "trunk", _) => (7.0, Surface::Paved),
        ("footway" | "path" | "steps" | "cycleway" | "bridleway" | "pedestrian", _)
        | ("construction" | "proposed" | "raceway", _) => return Some(Meaning::Nothing),
        _ => return None,
    };
    let access = match is_set(feature, "motorroad") {
        true => Access::NoOnRoad,
        false if is_public(class) => Access::Public,
        false => Access::Own,
    };
    let surface = properties::surface(&feature.word("surface")).unwrap_or(surface);
    Some(match LaneRole::of(feature, usual_m, surface, access) {
        Ok(lane) => Meaning::Role(Role::Lane(lane.measured(stated_m(feature, "width")))),
        Err(cause) => Meaning::Faulty(cause),
    })
}

fn barrier(feature: &Feature) -> Option<Meaning> {
    let enclosure = |kind, width_m| Role::Enclosure(tagged(feature, kind, width_m));
    let gate_m = stated_m(feature, "width");
    Some(Meaning::Role(match feature.word("barrier").as_str() {
        "gate" | "lift_gate" | "swing_gate" | "sliding_gate" | "hampshire_gate" | "entrance"
        | "cattle_grid" => match lane::is_locked(feature) {
            true => Role::Locked(gate_m),
            false => crossing(CrossingKind::Gate, gate_m.unwrap_or(GATE_WIDTH_M)),
        },
        "fence" | "wall" | "retaining_wall" | "guard_rail" | "wire_fence" | "yes" => {
            enclosure(Barrier, 0.3)
        }
        "hedge" => {
            let hedge = ObstacleRole { height_m: 1.5, width_m: 1.5, ..tagged(feature, Trees, 1.5) };
            Role::Enclosure(hedge.with_sizes_of(feature))
        }
        "ditch" => enclosure(Water, 1.5),
        "bollard" | "block" => solid(feature, Structure, 0.5),
        _ => return None,
    }))
}
