//! What a user is told of a map: what was assumed, and why a field was skipped.

use std::collections::BTreeSet;

use fieldproof_geometry::line::{Station, metre_points};
use fieldproof_geometry::{Point, coord, wrap};
use geo::{Area, BooleanOps, Intersects, Line};

use crate::classes::{FIELD_VERGE_M, LANE_VERGE_M};
use crate::ground::Class;
use crate::land::Land;
use crate::map::{Error, Map, MappedField};
use crate::scouting::{MIN_COVERAGE, NoLoop};
use crate::survey::{Field, ObstacleKind, Roads, Survey};
use crate::transit::EdgeKind;

/// A home that the vehicle cannot start from is moved at most this far.
const FURTHEST_MOVE_M: f64 = 500.0;

/// A keep-out this near to a loop, or a road this near to the line to it, may be what cuts it off.
const BESIDE_M: f64 = 15.0;
const ROAD_BESIDE_M: f64 = 100.0;

impl Map {
    pub(crate) fn note_assumptions(&mut self) -> Result<(), Error> {
        self.notes.push(format!(
            "Unmapped ground within {FIELD_VERGE_M} m of a field or {LANE_VERGE_M} m of a lane is taken as verge that the vehicle may drive on."
        ));
        let derived_m = self.way_m(|kind| kind == EdgeKind::Connector);
        if derived_m > 0.0 {
            self.notes.push(format!(
                "{derived_m:.0} m of way between fields is not in the map: it crosses ground that is taken as open, or the edge of a crop at a gateway. Check it in the picture."
            ));
        }
        if !self.gaps.is_empty() {
            self.notes.push(format!(
                "Lanes pass through obstacles or closed ground at {} places, where the data implies a gap. `map` lists each.",
                self.gaps.len()
            ));
        }
        self.notes.extend(self.note_on_closed_fields());
        self.home_note = self.note_on_home()?;
        self.notes.extend(self.home_note.clone());
        Ok(())
    }

    /// Names the fields of which a keep-out takes more than a twentieth.
    fn note_on_closed_fields(&self) -> Option<String> {
        let is_cut = |field: &&MappedField| {
            let boundary = &self.survey.fields[field.surveyed].boundary;
            let keep_outs = self.land.obstacles.all().iter().filter(|it| it.kind.is_keep_out());
            let within =
                keep_outs.filter(|it| !it.yields_to_lanes && it.shape.intersects(boundary));
            let closed_m2: f64 =
                within.map(|it| it.shape.intersection(boundary).unsigned_area()).sum();
            let outside = self.survey.boundary.as_ref().map(|inside| boundary.difference(inside));
            closed_m2.max(outside.map_or(0.0, |it| it.unsigned_area())) > 0.05 * field.area_m2
        };
        let names: Vec<&str> = self.fields.iter().filter(is_cut).map(|it| &it.name[..]).collect();
        let names = (!names.is_empty()).then(|| names.join(", "))?;
        Some(format!(
            "A keep-out or the boundary takes a part of {names}, which the loop leaves out."
        ))
    }

    /// What became of home, unless it is as it was given.
    fn note_on_home(&self) -> Result<Option<String>, Error> {
        let (home, place) = (self.home.pose, self.survey.frame.describe(self.home.pose.at()));
        let Some(given) = self.survey.home else {
            return Ok(Some(format!("The map has no home, so it is put at {place}.")));
        };
        let fault = match self.land.ground.at(given.at).class {
            Class::Obstacle => match kind_at(&self.land, given.at) {
                Some(ObstacleKind::Road) => "is on a public road",
                Some(kind) if kind.is_keep_out() => "is on closed ground",
                _ => "is in a building or another obstacle",
            },
            Class::Crop | Class::EdgeBand => "is in a field",
            Class::Other => "is on closed ground",
            _ => "has no room to drive off to the fields",
        };
        let is_turned = given.yaw.is_some_and(|yaw| wrap(yaw - home.yaw).abs() > 1e-6);
        match given.at.distance(home.at()) {
            moved_m if moved_m > FURTHEST_MOVE_M => Err(Error::HomeCutOff(fault, moved_m)),
            moved_m if moved_m > 0.0 => Ok(Some(format!(
                "The home that was given {fault}, so it is moved {moved_m:.0} m, to {place}."
            ))),
            _ => Ok(is_turned.then(|| format!(
                "The home that was given has no room ahead, so it is turned to a bearing of {:.0}.",
                home.bearing_deg()
            ))),
        }
    }
}

pub(crate) fn no_loop_reason(survey: &Survey, land: &Land, field: &Field, why: NoLoop) -> String {
    match why {
        NoLoop::Blocked(at) => {
            let (kind, place) = (kind_at(land, at), survey.frame.describe(at));
            let what = kind.map_or("ground that cannot be driven", ObstacleKind::noun);
            let advice = advice(survey, kind);
            format!("obstacles or closed ground block its loop near {place} ({what}){advice}")
        }
        NoLoop::Outside => "it lies outside the boundary".into(),
        NoLoop::Uncovered(share) => {
            let mut all = land.obstacles.all().iter();
            let within =
                all.find(|it| it.kind.is_keep_out() && it.shape.intersects(&field.boundary));
            let kind = within.map(|obstacle| obstacle.kind);
            format!(
                "the best loop that was found covers {:.0} % of its checkpoints, and {:.0} % are needed{}{}",
                (100.0 * share).floor(),
                100.0 * MIN_COVERAGE,
                kind.map_or(String::new(), |kind| format!(", and it meets {}", kind.noun())),
                advice(survey, kind)
            )
        }
    }
}

/// Names what stands on the straight line from home, and the keep-outs beside the loop.
pub fn unreached_reason(survey: &Survey, land: &Land, home: Point, ring: &[Station]) -> String {
    let points = ring.iter().step_by(10).map(|station| station.at);
    let nearest = points.clone().min_by(|a, b| a.distance(home).total_cmp(&b.distance(home)));
    let direct = Line::new(coord(home), coord(nearest.unwrap_or(home)));
    let between = land.obstacles.all().iter().filter(|it| it.shape.intersects(&direct));
    let mut kinds: BTreeSet<ObstacleKind> = between.map(|obstacle| obstacle.kind).collect();
    for at in points {
        land.obstacles.for_walls_near(at, BESIDE_M, |wall| {
            let kind = land.obstacles.all()[wall.obstacle].kind;
            kinds.extend(kind.is_keep_out().then_some(kind));
        });
    }
    // A road may lead round what is in between.
    let mut beside = metre_points(&[home, nearest.unwrap_or(home)]).into_iter().step_by(10);
    if survey.roads != Roads::Use && beside.any(|at| land.rules.is_near_road(at, ROAD_BESIDE_M)) {
        kinds.insert(ObstacleKind::Road);
    }
    let mut causes: Vec<&str> = kinds.iter().map(|kind| kind.noun()).collect();
    causes.extend(land.rules.has_oneways().then_some("a one-way lane"));
    let causes = match causes.join("; ") {
        causes if causes.is_empty() => causes,
        causes => format!(" (in the way: {causes})"),
    };
    let road = kinds.get(&ObstacleKind::Road).copied();
    format!(
        "no route from home reaches its loop and leads back without crossing crop or an obstacle{causes}{}",
        advice(survey, road)
    )
}

/// The kind of the obstacle that a place is in, or else of one beside it.
fn kind_at(land: &Land, at: Point) -> Option<ObstacleKind> {
    let all = land.obstacles.all();
    let within = all.iter().find(|obstacle| obstacle.shape.intersects(&coord(at)));
    let wall = land.obstacles.nearest_wall(at).filter(|_| land.obstacles.distance_m(at) < BESIDE_M);
    within.or(wall.map(|wall| &all[wall.obstacle])).map(|obstacle| obstacle.kind)
}

fn advice(survey: &Survey, kind: Option<ObstacleKind>) -> &'static str {
    match (kind, survey.roads) {
        (Some(ObstacleKind::Road), Roads::Closed) => {
            "; public roads are closed, and `--roads cross` or `--roads use` opens them"
        }
        (Some(ObstacleKind::Road), _) => {
            "; public roads are only crossed, and `--roads use` opens them"
        }
        _ => "",
    }
}
