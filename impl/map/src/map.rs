//! A finished map, and what missions ask of it.

use std::sync::OnceLock;

use fieldproof_geometry::Point;
use fieldproof_geometry::line::{Station, length_m, turned};
use unicode_normalization::UnicodeNormalization;

use crate::Turning;
use crate::gaps::Gap;
use crate::land::Land;
use crate::scouting::Scouting;
use crate::splits::Split;
use crate::survey::{Skipped, Survey};
use crate::transit::{EdgeKind, Entry, Graph, HomeNodes};

/// An entry this near to a place is at that place.
const SAME_ENTRY_M: f64 = 10.0;
/// A message quotes so many characters of a name, which is more than a field has.
const LONGEST_QUOTE: usize = 100;

/// All that missions need of a farm.
#[derive(Clone, Debug)]
pub struct Map {
    /// The survey that the map was made from.
    pub survey: Survey,
    /// The ground classes and the obstacles.
    pub land: Land,
    /// The fields that have a loop and a route from home and back.
    pub fields: Vec<MappedField>,
    /// The fields that no mission can take, each with the reason.
    pub skipped: Vec<Skipped>,
    /// The transit graph.
    pub graph: Graph,
    /// Where missions start and end.
    pub home: HomeNodes,
    /// Where the data implies that a lane passes through an obstacle.
    pub gaps: Vec<Gap>,
    /// The turning radii and clearances that the lines keep.
    pub turning: Turning,
    /// What was mended or assumed, one sentence each.
    pub notes: Vec<String>,
    /// The note that says where home was put, unless it is as it was given.
    pub home_note: Option<String>,
    /// The places of each surveyed field's entries in version 0.1.0, once they are asked for.
    pub(crate) first_entries: OnceLock<Vec<(usize, Vec<Point>)>>,
}

/// A field that missions can take.
#[derive(Clone, Debug, PartialEq)]
pub struct MappedField {
    /// The name by which missions ask for the field.
    pub name: String,
    /// The index of the field in the survey.
    pub surveyed: usize,
    /// The area inside the field's boundary.
    pub area_m2: f64,
    /// The field's outline, checkpoints and loop.
    pub scouting: Scouting,
    /// One to six entries in the order of the loop, and then any that a plan has added.
    pub entries: Vec<Entry>,
    /// The share of the loop that is on lane or verge.
    pub lane_share: f64,
    /// The crop that the loop cannot avoid.
    pub edge_band_m2: f64,
    /// Whether the field serves for training, validation or tests.
    pub split: Split,
}

impl MappedField {
    /// The length of the loop.
    pub fn loop_m(&self) -> f64 {
        length_m(&self.scouting.ring)
    }

    /// The place of each entry.
    pub fn entry_places(&self) -> impl Iterator<Item = Point> {
        self.entries.iter().map(|entry| self.scouting.ring[entry.station].at)
    }

    /// The loop from an entry round to the same entry.
    pub fn lap(&self, entry: &Entry, clockwise: bool) -> Vec<Station> {
        let ring = &self.scouting.ring;
        let lap = [&ring[entry.station..ring.len() - 1], &ring[..=entry.station]].concat();
        if clockwise { turned(&lap) } else { lap }
    }
}

/// Why a survey gives no map.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Each field was skipped.
    #[error("no field can be scouted{}", .0.iter().take(5).map(|s| format!("\n  {}: {}", s.field, s.reason)).collect::<String>())]
    NoField(Vec<Skipped>),
    /// Home is not on this farm.
    #[error("home is {:.0} km from the nearest field; give it as longitude, then latitude", .0 / 1000.0)]
    HomeFarOff(f64),
    /// Home is outside the boundary that the vehicle keeps to.
    #[error("home is outside the boundary")]
    HomeOutside,
    /// Home is walled in, or deep in a field.
    #[error("home {0}, and the nearest place that the vehicle can start from is {1:.0} m away")]
    HomeCutOff(&'static str, f64),
}

impl Map {
    /// The index of a field, by its name in any letter case.
    pub fn field(&self, name: &str) -> Option<usize> {
        let name = folded(name);
        self.fields.iter().position(|field| folded(&field.name) == name)
    }

    /// The index of a field by its name, or a message that says why the map does not offer it.
    pub fn find_field(&self, name: &str) -> Result<usize, String> {
        self.field(name).ok_or_else(|| {
            let name: String = name.chars().take(LONGEST_QUOTE).collect();
            let skipped = self.skipped.iter().find(|it| folded(&it.field) == folded(&name));
            let some: Vec<&str> = self.fields.iter().take(6).map(|field| &field.name[..]).collect();
            let more =
                if self.fields.len() > some.len() { " and more, which `map` lists" } else { "" };
            match skipped {
                Some(skipped) => {
                    format!("the field {} was skipped: {}", skipped.field, skipped.reason)
                }
                None => format!("the map has no field {name:?}; it has {}{more}", some.join(", ")),
            }
        })
    }

    /// Gives a field an entry at the point of its loop that is nearest to a place, unless it has
    /// one there. That changes the graph, so edge costs have to be worked out afterwards.
    pub fn add_entry(&mut self, field: usize, place: Point) {
        let MappedField { surveyed, scouting: Scouting { ring, .. }, entries, .. } =
            &mut self.fields[field];
        let gap_m = |station: usize| ring[station].at.distance(place);
        let station =
            (0..ring.len() - 1).min_by(|&a, &b| gap_m(a).total_cmp(&gap_m(b))).unwrap_or(0);
        if entries.iter().all(|entry| gap_m(entry.station) > gap_m(station) + SAME_ENTRY_M) {
            let [anticlockwise, clockwise] = [ring[station], ring[station].turned()]
                .map(|station| self.graph.node_on_loop(*surveyed, &station));
            entries.push(Entry { station, anticlockwise, clockwise });
        }
    }

    /// The length of the ways of some kinds: half that of their edges, which run in both directions.
    pub fn way_m(&self, is_counted: impl Fn(EdgeKind) -> bool) -> f64 {
        let edges = self.graph.edges.iter().filter(|edge| is_counted(edge.kind));
        0.5 * edges.fold(0.0, |sum, edge| sum + edge.length_m)
    }
}

/// A name without the case, spaces and Unicode forms in which its spellings differ.
fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}
