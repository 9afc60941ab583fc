//! The objects round one vehicle: rows that the caller moves, and a [`Scenario`] with scripts.
//!
//! A scenario is [laid](Scenario::lay) along a course once. From then on its objects live in map
//! coordinates, whichever course the vehicle takes. `docs/reference/objects.md` has the rules.

mod actor;
mod attack;
mod campaign;
mod contact;
mod encounters;
mod entry;
mod generate;
mod incidents;
mod lane;
mod route;
mod scenario;
mod script;
mod severity;
mod site;
mod track;

use std::sync::Arc;

use fieldproof_checked::shield::stop_distance;
use fieldproof_sim::params::within;
use fieldproof_sim::{Footprint, Object, OutOfRange, Report, Scan};

use crate::{Course, Params};
use actor::{Actor, EgoVehicle};
pub use attack::{Attack, Gaps, Hit, Search, SearchFindings, Vehicles};
pub use campaign::{Avoidable, Campaign, Findings, ScriptFindings, ViolatingScenario};
pub use contact::{ByClass, Class};
pub use encounters::{Contact, Encounters, Label};
pub use entry::Entry;
pub use generate::Generator;
pub use incidents::{Incidents, Violation};
pub use route::Route;
pub use scenario::{BadScenario, Scenario, Staged};
pub use script::Script;
pub use severity::{BySeverity, Severity};
use track::Track;

/// The most rows, and the most objects of a scenario.
pub const MAX_OBJECTS: usize = 10_000;

/// The objects round one vehicle.
#[derive(Clone, Debug, Default)]
pub struct Traffic {
    scenario: Option<Arc<Staged>>,
    /// Those of the scenario that have not gone, and then the rows.
    objects: Vec<Object>,
    /// One for each object.
    tracks: Vec<Track>,
    /// One for each object of the scenario.
    actors: Vec<Actor>,
    /// The tracks of the last rows, while they are matched with the new ones.
    earlier: Vec<Track>,
    contacts: Vec<Contact>,
    seen: Vec<Label>,
    touching: Option<Class>,
    encounters: Encounters,
    /// Whether there ever was an object. If not, a step may leave the traffic out.
    pub(crate) has_had_objects: bool,
}

impl Traffic {
    /// Each object that is there now: those of the scenario, and then the rows.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The identity of each of [`Self::objects`].
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &Label> {
        self.tracks.iter().map(|track| &track.label)
    }

    /// The contacts that began in the last step.
    pub fn contacts(&self) -> &[Contact] {
        &self.contacts
    }

    /// The objects that first showed in the scan that the chain read in the last step.
    pub fn seen(&self) -> &[Label] {
        &self.seen
    }

    /// The class of a contact of the last step, new or not.
    pub fn touching(&self) -> Option<Class> {
        self.touching
    }

    /// An object that the vehicle touched in the last step, and that is still there. One that
    /// moved into it at or below the creep does not count.
    pub fn touched(&self) -> Option<&Label> {
        self.touching?;
        let counts = |track: &&Track| track.contact.is_some_and(|it| it.is_collision(true));
        self.tracks.iter().find(counts).map(|track| &track.label)
    }

    /// The totals since the start, unless there never was an object.
    pub fn encounters(&self) -> Option<&Encounters> {
        self.has_had_objects.then_some(&self.encounters)
    }

    /// Replaces the rows, which stay as they are until the next call. A row is the same object as
    /// the nearest of its kind among the last rows, unless it has jumped by more than 3 m.
    pub(crate) fn set_rows(&mut self, rows: &[Object]) -> Result<(), OutOfRange> {
        Self::check_rows(rows)?;
        self.earlier.clear();
        self.earlier.extend(self.tracks.drain(self.actors.len()..));
        self.objects.truncate(self.actors.len());
        self.objects.extend_from_slice(rows);
        let first = self.first_row();
        track::associate(&mut self.earlier, rows, first, &mut self.tracks);
        self.make_room();
        Ok(())
    }

    /// Refuses too many rows, or one with a value outside its range.
    pub fn check_rows(rows: &[Object]) -> Result<(), OutOfRange> {
        within("the count of objects", rows.len() as f64, 0.0..=MAX_OBJECTS as f64)?;
        rows.iter().try_for_each(Object::check)
    }

    /// Forgets all, for a new mission.
    pub(crate) fn reset(&mut self, scenario: Option<Arc<Staged>>) {
        *self = Self::default();
        self.set_scenario(scenario);
    }

    /// Replaces the objects that have scripts. Call [`Self::follow`] next.
    pub(crate) fn set_scenario(&mut self, scenario: Option<Arc<Staged>>) {
        let (roles, old) = (scenario.as_ref().map_or(&[][..], |it| &it.roles), ..self.actors.len());
        self.objects.splice(old, roles.iter().map(|role| role.object.clone()));
        self.tracks.splice(old, roles.iter().map(|role| Track::new(&role.object, &role.label)));
        self.actors = roles.iter().map(|_| Actor::default()).collect();
        self.scenario = scenario;
        let first = self.first_row();
        for (row, track) in self.tracks[self.actors.len()..].iter_mut().enumerate() {
            track.label.index = first + row;
        }
        self.make_room();
    }

    /// Finds each object's place on the course that the vehicle is about to drive.
    pub(crate) fn follow(&mut self, course: &Arc<Course>) {
        let Some(scenario) = &self.scenario else { return };
        for (actor, track) in self.actors.iter_mut().zip(&self.tracks) {
            actor.place_m = scenario.place_on(course, track.label.index);
        }
    }

    /// How long the scripts may hold the vehicle up.
    pub(crate) fn delay_s(&self) -> f64 {
        self.scenario.as_ref().map_or(0.0, |scenario| scenario.delay_s())
    }

    /// Notes the objects that first show in a scan, which was taken in the state of a report.
    fn detect(&mut self, params: &Params, scan: &Scan, report: &Report) {
        self.seen.clear();
        let origin = report.pose.at() + report.heading * params.vehicle.scan.origin_m;
        let stop_m = stop_distance(&params.shield, report.speed_mps.abs());
        for (track, object) in self.tracks.iter_mut().zip(&self.objects) {
            if track.detect(object, scan, (origin, report.heading), stop_m) {
                self.seen.push(track.label.clone());
            }
        }
        self.encounters.seen += self.seen.len() as u64;
    }

    /// Follows a step of the vehicle from one report to the next: reads the scan from before it,
    /// runs the scripts, and gives the later report with the objects in it.
    pub(crate) fn step(
        &mut self,
        params: &Params,
        scan: &Scan,
        [before, report]: [&Report; 2],
        arc_m: f64,
        is_driving: bool,
    ) -> Report {
        self.detect(params, scan, before);
        let body = |it: &Report| Footprint::of_body(&params.vehicle.body, it.pose.at(), it.heading);
        let (from, body) = (body(before), body(report));
        self.act(&EgoVehicle { body, axle: report.pose.at(), speed_mps: report.speed_mps, arc_m });
        self.contacts.clear();
        self.touching = None;
        let (mut nearest_m, mut person_m) = (report.obstacle_distance_m, f64::INFINITY);
        let relevant_m = self.encounters.relevant_gap_m() + body.radius_m();
        let near_m = Report::OBSTACLE_REACH_M + body.radius_m() + from.centre.distance(body.centre);
        let (guard, speeds_mps) = (&params.guard, [before.speed_mps, report.speed_mps]);
        let mut contact = report.contact;
        for (track, object) in self.tracks.iter_mut().zip(&self.objects) {
            let is_near = object.may_be_within(near_m, body.centre);
            let touch =
                if is_near { track.touch(guard, object, [from, body], speeds_mps) } else { None };
            if let Some(touch) = touch.filter(|touch| track.begins(guard, touch)) {
                self.contacts.push(track.begin(touch, object, report));
                contact |= touch.severity.is_collision(is_driving);
            }
            let class = touch.map(|touch| touch.class);
            track.end_step(class.is_some(), report.distance_m);
            self.touching = self.touching.or(class);
            if is_near {
                nearest_m = nearest_m.min(track.footprint.distance_m(body.centre));
            }
            if track.is_person && object.may_be_within(relevant_m, body.centre) {
                let gap_m = if class.is_some() { 0.0 } else { track.footprint.gap_m(&body) };
                person_m = person_m.min(gap_m);
            }
        }
        self.encounters.add(&self.contacts, self.touching, person_m, report.speed_mps);
        let obstacle_distance_m = match self.touching {
            Some(_) => 0.0,
            None if nearest_m <= Report::OBSTACLE_REACH_M => nearest_m,
            None => f64::INFINITY,
        };
        Report { contact, obstacle_distance_m, ..*report }
    }

    /// Moves each object of the scenario, and drops those that have gone.
    fn act(&mut self, ego: &EgoVehicle) {
        let Some(scenario) = &self.scenario else { return };
        let role = |track: &Track| &scenario.roles[track.label.index];
        for (actor, track) in self.actors.iter_mut().zip(&self.tracks) {
            actor.plan(role(track), &track.footprint);
        }
        for (actor, track) in self.actors.iter_mut().zip(&self.tracks) {
            actor.turn(&track.footprint);
        }
        for at in (0..self.actors.len()).rev() {
            let track = &mut self.tracks[at];
            if !self.actors[at].step(role(track), ego, &mut track.footprint) {
                self.actors.remove(at);
                self.tracks.remove(at);
                self.objects.remove(at);
            }
        }
        for (track, object) in self.tracks[..self.actors.len()].iter_mut().zip(&mut self.objects) {
            track.update_object(object);
        }
    }

    fn first_row(&self) -> usize {
        self.scenario.as_ref().map_or(0, |scenario| scenario.roles.len())
    }

    /// Reserves memory, so that a step does not allocate.
    fn make_room(&mut self) {
        if !self.objects.is_empty() {
            self.has_had_objects = true;
            self.contacts.reserve(self.objects.len());
            self.seen.reserve(self.objects.len());
            self.encounters.make_room();
        }
    }
}
