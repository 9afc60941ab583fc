//! Makes the products of a map from a survey, in the order in which they depend on each other.

use std::borrow::Cow;
use std::sync::OnceLock;

use fieldproof_geometry::line::length_m;
use fieldproof_geometry::{Point, coord, largest, point};
use geo::{Area, BooleanOps, Intersects};
use rayon::prelude::*;

use crate::edition::Edition;
use crate::land::Land;
use crate::map::{Error, Map, MappedField};
use crate::notes::{no_loop_reason, unreached_reason};
use crate::scouting::{Boundaries, NoLoop, Scouting, scout};
use crate::splits::{Split, splits};
use crate::survey::{Field, Obstacle, Roads, Skipped, Survey};
use crate::transit::{self, Entry, wanted_home};
use crate::{Turning, classes, keep_outs};

/// A home further than this from each field is taken for a mistake.
const FURTHEST_HOME_M: f64 = 20_000.0;
/// The seed of the draw that gives each field its [`Split`].
const SPLIT_SEED: u64 = 1;

impl Map {
    /// Builds the ground classes, the loops and the transit graph of a survey, for one vehicle.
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
        let made = loops.iter().enumerate();
        let rings = made.filter_map(|(field, made)| Some((field, &made.as_ref().ok()?.ring[..])));
        let transit = transit::build(&survey, &mut land, &Vec::from_iter(rings), edition);

        if let Some(roads) = crossed {
            let edges = transit.iter().flat_map(|transit| &transit.graph.edges);
            let lines = edges.map(|edge| &edge.line[..]);
            land.add_obstacles(&keep_outs::beside_crossings(roads, &land, lines));
        }
        let home = transit.as_ref().map_or_else(|| wanted_home(&survey), |it| it.home.pose.at());
        let entries = transit.iter().flat_map(|transit| &transit.entries);
        let (fields, skipped) = sort_fields(&survey, (&land, home), loops, entries);
        let Some(transit) = transit.filter(|_| !fields.is_empty()) else {
            return Err(Error::NoField(skipped));
        };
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
        let midway = |at, outward| boundaries.midway(index, at, outward);
        scout(&land, inside.transpose()?.as_ref().unwrap_or(&field.boundary), &midway)
    };
    survey.fields.par_iter().enumerate().map(scout).collect()
}

/// The fields that have a loop with an entry, each with its split, and the others. There are
/// entries for each loop that was made, or for none.
fn sort_fields<'a>(
    survey: &Survey,
    (land, home): (&Land, Point),
    loops: Vec<Result<Scouting, NoLoop>>,
    mut entries: impl Iterator<Item = &'a Vec<Entry>>,
) -> (Vec<MappedField>, Vec<Skipped>) {
    let (mut fields, mut skipped) = (Vec::new(), survey.skipped.clone());
    for (surveyed, (field, made)) in survey.fields.iter().zip(loops).enumerate() {
        let reason = match made {
            Ok(scouting) => match entries.next().filter(|entries| !entries.is_empty()) {
                Some(entries) => {
                    let lane_share = 1.0 - land.edge_band_share(&scouting.ring);
                    let crushed_m = land.turning.vehicle.over_tyres_m * (1.0 - lane_share);
                    fields.push(MappedField {
                        name: field.name.clone(),
                        surveyed,
                        area_m2: field.boundary.unsigned_area(),
                        lane_share,
                        edge_band_m2: crushed_m * length_m(&scouting.ring),
                        scouting,
                        entries: entries.clone(),
                        split: Split::Train,
                    });
                    continue;
                }
                None => unreached_reason(survey, land, home, &scouting.ring),
            },
            Err(failure) => no_loop_reason(survey, land, field, failure),
        };
        skipped.push(Skipped { field: field.name.clone(), reason });
    }
    let strata = Vec::from_iter(fields.iter().map(|field| (field.area_m2, field.lane_share)));
    fields.iter_mut().zip(splits(&strata, SPLIT_SEED)).for_each(|(it, split)| it.split = split);
    (fields, skipped)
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
