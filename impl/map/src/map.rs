//! The map products of a farm, and the order in which they are made.

mod notes;

use std::borrow::Cow;
use std::sync::OnceLock;

use geo::{Area, BooleanOps, Centroid, Intersects};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use self::notes::{no_loop_reason, unreached_reason};
use crate::gaps::Gap;
use crate::geometry::{coord, largest, point};
use crate::land::Land;
use crate::line::{Station, length_m, turned};
use crate::scouting::{Boundaries, NoLoop, Scouting, scout};
use crate::splits::{Split, splits};
use crate::survey::{Cover, Field, Obstacle, Roads, Skipped, Survey};
use crate::transit::{self, EdgeKind, Entry, Graph, HomeNodes, Sources};
use crate::{Point, Turning, classes, keep_outs};

/// A home further than this from each field is taken for a slip.
const FURTHEST_HOME_M: f64 = 20_000.0;
/// An entry this near to a place is at that place.
const SAME_ENTRY_M: f64 = 10.0;
/// The seed of the draw that gives each field its [`Split`].
const SPLIT_SEED: u64 = 1;
/// A message quotes so many characters of a name, which is more than a field has.
const LONGEST_QUOTE: usize = 100;

/// All that missions need of a farm.
#[derive(Clone, Debug)]
pub struct Map {
    /// What it was made from.
    pub survey: Survey,
    /// The ground classes and the obstacles.
    pub land: Land,
    /// The fields that have a loop and a route from home and back.
    pub fields: Vec<MappedField>,
    /// The other fields.
    pub skipped: Vec<Skipped>,
    /// The lines of transit.
    pub graph: Graph,
    /// Where missions start and end.
    pub home: HomeNodes,
    /// Where the data implies that a lane passes through an obstacle.
    pub gaps: Vec<Gap>,
    /// The room that the lines keep.
    pub turning: Turning,
    /// What was mended or assumed, one sentence each.
    pub notes: Vec<String>,
    /// The one of those that says where home was put, unless it is as it was given.
    pub home_note: Option<String>,
    /// See [`Self::first_released_entry`].
    pub(crate) first_entries: OnceLock<Vec<(usize, Vec<Point>)>>,
}

/// A field that missions can take.
#[derive(Clone, Debug, PartialEq)]
pub struct MappedField {
    /// What missions call it.
    pub name: String,
    /// Its index in the survey.
    pub surveyed: usize,
    /// The area inside its boundary.
    pub area_m2: f64,
    /// Its outline, checkpoints and loop.
    pub scouting: Scouting,
    /// One to six, in the order of the loop, and then any that a plan has added.
    pub entries: Vec<Entry>,
    /// The share of the loop that is on lane or verge.
    pub lane_share: f64,
    /// The crop that the loop cannot avoid.
    pub edge_band_m2: f64,
    /// What it is for in training.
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
    /// The vehicle may not be there.
    #[error("home is outside the boundary")]
    HomeOutside,
    /// Home is walled in, or deep in a field.
    #[error("home {0}, and the nearest place that the vehicle can start from is {1:.0} m away")]
    HomeCutOff(&'static str, f64),
}

/// Whose rules the lines follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Edition {
    Current,
    /// Those of version 0.1.0, in which neighbours have a line each and fewer places are reached.
    First,
}

impl Map {
    /// Makes the products of a survey.
    pub fn build(survey: Survey, turning: Turning) -> Result<Self, Error> {
        Self::build_with(survey, turning, Edition::Current)
    }

    pub(crate) fn build_with(
        survey: Survey,
        turning: Turning,
        edition: Edition,
    ) -> Result<Self, Error> {
        refuse_stray_home(&survey)?;
        let (mut land, gaps) = classes::land(&survey, turning);
        let crossed = (survey.roads == Roads::Cross).then(|| keep_outs::roads(&survey));
        let loops = loops(&survey, &land, crossed.as_deref(), edition);
        let rings = loops
            .iter()
            .enumerate()
            .filter_map(|(field, made)| Some((field, &made.as_ref().ok()?.ring[..])));
        let sources = Sources {
            loops: rings.collect(),
            lanes: survey.lanes.iter().filter(|lane| survey.may_drive(lane)).collect(),
            threads: match edition {
                Edition::Current => transit::threads(&survey, &mut land),
                Edition::First => Vec::new(),
            },
            home: survey.home,
            edition,
            near: survey.home.map_or_else(|| heart(&survey), |home| home.at),
        };
        if edition == Edition::Current {
            classes::mark_narrows(&mut land, sources.lines());
        }
        sources.loops.iter().for_each(|(_, ring)| classes::paint_edge_band(&mut land, ring));
        let mut transit = transit::build(&mut land, &sources);

        let entries = transit.as_mut().map(|transit| std::mem::take(&mut transit.entries));
        if let Some(roads) = crossed {
            let graph = transit.as_ref().map(|transit| &transit.graph);
            let left =
                keep_outs::beside_crossings(roads, &land, graph.unwrap_or(&Graph::default()));
            land.add_obstacles(&left);
        }
        let home = transit.as_ref().map_or(sources.near, |transit| transit.home.pose.at());
        let (mut fields, skipped) =
            sort_fields(&survey, (&land, home), loops, entries.unwrap_or_default());
        let Some(transit) = transit.filter(|_| !fields.is_empty()) else {
            return Err(Error::NoField(skipped));
        };
        assign_splits(&mut fields);
        let (graph, home, notes) = (transit.graph, transit.home, survey.notes.clone());
        let mut map = Self {
            survey,
            land,
            fields,
            skipped,
            graph,
            home,
            gaps,
            turning,
            notes,
            home_note: None,
            first_entries: OnceLock::new(),
        };
        map.note_assumptions()?;
        Ok(map)
    }

    /// The index of a field, by its name in any letter case.
    pub fn field(&self, name: &str) -> Option<usize> {
        let name = folded(name);
        self.fields.iter().position(|field| folded(&field.name) == name)
    }

    /// The same, or why the map does not offer the field.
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
    /// one there. That changes the graph, so prices have to be worked out afterwards.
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

    /// The metres of the graph's edges of some kinds, with each counted for one direction.
    pub fn way_m(&self, is_counted: impl Fn(EdgeKind) -> bool) -> f64 {
        let edges = self.graph.edges.iter().filter(|edge| is_counted(edge.kind));
        0.5 * edges.fold(0.0, |sum, edge| sum + edge.length_m)
    }
}

/// The loop of each field. None crosses a road, even where other lines may.
fn loops(
    survey: &Survey,
    land: &Land,
    roads: Option<&[Obstacle]>,
    edition: Edition,
) -> Vec<Result<Scouting, NoLoop>> {
    let mut land = Cow::Borrowed(land);
    if let Some(roads) = roads {
        land.to_mut().add_obstacles(roads);
    }
    let shared = survey.fields.iter().filter(|_| edition == Edition::Current);
    let boundaries = Boundaries::new(shared.map(|field| &field.boundary));
    let scout = |(index, field): (usize, &Field)| {
        let inside = |boundary| largest(field.boundary.intersection(boundary));
        let inside = survey.boundary.as_ref().map(inside).map(|it| it.ok_or(NoLoop::Outside));
        scout(&land, inside.transpose()?.as_ref().unwrap_or(&field.boundary), (&boundaries, index))
    };
    survey.fields.par_iter().enumerate().map(scout).collect()
}

/// The same for all ways to type a name.
fn folded(name: &str) -> String {
    name.trim().to_lowercase().nfc().collect()
}

/// The fields that have a loop with an entry, and the others. There are entries for each loop that
/// was made, or for none.
fn sort_fields(
    survey: &Survey,
    (land, home): (&Land, Point),
    loops: Vec<Result<Scouting, NoLoop>>,
    entries: Vec<Vec<Entry>>,
) -> (Vec<MappedField>, Vec<Skipped>) {
    let (mut fields, mut skipped) = (Vec::new(), survey.skipped.clone());
    let mut entries = entries.into_iter();
    for (surveyed, (field, made)) in survey.fields.iter().zip(loops).enumerate() {
        let mut skip = |reason| skipped.push(Skipped { field: field.name.clone(), reason });
        match made {
            Ok(scouting) => match entries.next().filter(|entries| !entries.is_empty()) {
                Some(entries) => fields.push(mapped(land, surveyed, field, scouting, entries)),
                None => skip(unreached_reason(survey, land, home, &scouting)),
            },
            Err(failure) => skip(no_loop_reason(survey, land, field, failure)),
        }
    }
    (fields, skipped)
}

fn mapped(
    land: &Land,
    surveyed: usize,
    field: &Field,
    scouting: Scouting,
    entries: Vec<Entry>,
) -> MappedField {
    let lane_share = 1.0 - transit::edge_band_share(land, &scouting.ring);
    let crushed_m = land.turning.vehicle.over_tyres_m * (1.0 - lane_share);
    MappedField {
        name: field.name.clone(),
        surveyed,
        area_m2: field.boundary.unsigned_area(),
        lane_share,
        edge_band_m2: crushed_m * length_m(&scouting.ring),
        scouting,
        entries,
        split: Split::Train,
    }
}

fn assign_splits(fields: &mut [MappedField]) {
    let strata: Vec<(f64, f64)> =
        fields.iter().map(|field| (field.area_m2, field.lane_share)).collect();
    for (field, split) in fields.iter_mut().zip(splits(&strata, SPLIT_SEED)) {
        field.split = split;
    }
}

/// The farmyard nearest to the middle of the fields, or else that middle.
fn heart(survey: &Survey) -> Point {
    let centre = |shape: &geo::Polygon| shape.centroid().map(|centre| point(centre.0));
    let centres: Vec<Point> =
        survey.fields.iter().filter_map(|field| centre(&field.boundary)).collect();
    let middle = centres.iter().sum::<Point>() / centres.len().max(1) as f64;
    let yards = survey.areas.iter().filter(|area| matches!(area.cover, Cover::Yard(_)));
    let yards = yards.filter_map(|yard| centre(&yard.shape));
    yards.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle))).unwrap_or(middle)
}

fn refuse_stray_home(survey: &Survey) -> Result<(), Error> {
    let Some(home) = survey.home.filter(|_| !survey.fields.is_empty()) else { return Ok(()) };
    if survey.boundary.as_ref().is_some_and(|inside| !inside.intersects(&coord(home.at))) {
        return Err(Error::HomeOutside);
    }
    let corners = survey.fields.iter().flat_map(|field| field.boundary.exterior().coords());
    let distance_m =
        corners.map(|&corner| point(corner).distance(home.at)).fold(f64::INFINITY, f64::min);
    if distance_m <= FURTHEST_HOME_M { Ok(()) } else { Err(Error::HomeFarOff(distance_m)) }
}
