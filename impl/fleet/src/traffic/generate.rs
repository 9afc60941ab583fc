//! Draws a scenario for any course on any land.

use fieldproof_map::land::Land;
use fieldproof_sim::{Object, STEP_S};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::actor::ACCELERATION_MPS2;
use super::site::Site;
use super::{Entry, MAX_OBJECTS, Scenario, Script};
use crate::{Course, Params};

/// Nothing is put on the first metres of a path, nor on the last.
const ENDS_M: f64 = 12.0;
/// The places that are tried in each part of the path.
const TRIES: usize = 24;
/// The share of the objects that give way.
const REACTIVE: f64 = 0.5;
/// Sets this random generator apart from the others of a mission.
const STREAM: u64 = 0x6f62_6a65_6374;

/// A generator of random scenarios.
#[derive(Clone, Debug, PartialEq)]
pub struct Generator {
    /// The scripts, which take turns. An empty list stands for all.
    pub scripts: Vec<Script>,
    /// There is at most one object on this length of path.
    pub spacing_m: f64,
    /// Whether a `static` object may block the lane, so that a mission cannot be complete.
    pub may_block: bool,
}

impl Default for Generator {
    fn default() -> Self {
        Self { scripts: Vec::new(), spacing_m: 150.0, may_block: false }
    }
}

impl Generator {
    /// The scenario of a seed. A part of the path stays empty if nothing fits there.
    pub fn generate(&self, land: &Land, params: &Params, course: &Course, seed: u64) -> Scenario {
        let mut drawing = Drawing { course, params, random: Random::seed_from_u64(seed ^ STREAM) };
        let mut site = Site::new(land, params, course);
        let mut scripts =
            if self.scripts.is_empty() { Script::ALL.to_vec() } else { self.scripts.clone() };
        scripts.shuffle(&mut drawing.random);
        let usable_m = course.path.length_m() - 2.0 * ENDS_M;
        let parts = ((usable_m / self.spacing_m) as usize).clamp(1, MAX_OBJECTS);
        let part_m = usable_m / parts as f64;
        let mut objects = Vec::new();
        for part in (0..parts).filter(|_| usable_m > 0.0) {
            let from_m = ENDS_M + part as f64 * part_m;
            // A script that fits nowhere in this part keeps its turn for the next.
            let found = (0..scripts.len().min(4)).find_map(|turn| {
                let mut tries = (0..TRIES).map(|_| {
                    let along_m = drawing.place_m(scripts[turn], from_m, part_m);
                    drawing.entry(scripts[turn], along_m, self.may_block)
                });
                Some((turn, tries.find(|entry| site.admit(entry, self.may_block))?))
            });
            if let Some((turn, entry)) = found {
                scripts[turn..].rotate_left(1);
                let name =
                    format!("{} {}", entry.kind.as_deref().unwrap_or("object"), objects.len());
                objects.push(Entry { name: Some(name), ..entry });
            }
        }
        Scenario::new(objects)
    }
}

struct Drawing<'a> {
    course: &'a Course,
    params: &'a Params,
    random: Random,
}

impl Drawing<'_> {
    /// To two decimals, so that a saved scenario is easy to read.
    fn between(&mut self, low: f64, high: f64) -> f64 {
        rounded(low + (high - low) * self.random.random::<f64>())
    }

    fn point(&self, arc_m: f64) -> usize {
        self.course.arcs_m().partition_point(|&at_m| at_m <= arc_m).saturating_sub(1)
    }

    /// Half of the objects that stand are put where the path bends most, or runs backwards.
    fn place_m(&mut self, script: Script, from_m: f64, length_m: f64) -> f64 {
        let stands = matches!(script, Script::Static | Script::Temporary | Script::Stand);
        let count = if stands && self.random.random() { 16 } else { 1 };
        let places_m: Vec<_> =
            (0..count).map(|_| self.between(from_m, from_m + length_m)).collect();
        let hardness = |arc_m: &f64| {
            let point = &self.course.path.points[self.point(*arc_m)];
            point.curvature.abs() + f64::from(point.backwards)
        };
        places_m.into_iter().max_by(|a, b| hardness(a).total_cmp(&hardness(b))).unwrap_or(from_m)
    }

    /// The trigger at which the profile takes so long to bring the nose to a place.
    fn trigger_m(&self, along_m: f64, time_s: f64) -> f64 {
        let steps_left = &self.course.path.steps_left;
        let then = steps_left[self.point(along_m - self.params.vehicle.body.front_m)];
        let start = steps_left.partition_point(|&steps| steps > then + time_s.max(0.0) / STEP_S);
        rounded(along_m - self.course.arcs_m()[start]).max(0.0)
    }

    fn entry(&mut self, script: Script, along_m: f64, may_block: bool) -> Entry {
        use Script::*;
        let kind = *kinds(script).choose(&mut self.random).unwrap_or(&"person");
        let sizes_m = Object::KINDS.iter().find(|it| it.0 == kind).map_or([1.0; 3], |it| it.1);
        let graze_m = 0.5 * (self.params.vehicle.body.width_m + sizes_m[1]);
        let [near_m, far_m] = match script {
            Static if !may_block => [graze_m + 0.8, graze_m + 3.0],
            Static | Temporary | Stand => [0.01, graze_m + 0.8],
            Along | Walk | Lead => [0.01, 0.8],
            Crossing => [graze_m + 0.5 * sizes_m[0] + 2.0, graze_m + 0.5 * sizes_m[0] + 6.0],
            Emerge => [graze_m + 1.7, graze_m + 2.7],
            Headland | BackOut => [graze_m + 5.0, graze_m + 8.0],
            PullOut => [graze_m + 0.8, graze_m + 1.8],
        };
        let side_m = self.between(near_m, far_m) * if self.random.random() { 1.0 } else { -1.0 };
        let (kind, at_m) = (Some(kind.into()), Some(along_m));
        let placed =
            Entry { kind, script, along_m: at_m, side_m: Some(side_m), ..Entry::default() };
        if script == Static { placed } else { self.timed(placed, along_m, side_m) }
    }

    fn timed(&mut self, placed: Entry, along_m: f64, side_m: f64) -> Entry {
        use Script::*;
        let (script, usual) = (placed.script, placed.script.usual());
        let speed_mps = self.between(0.7 * usual.speed_mps, 1.3 * usual.speed_mps);
        let against = script.reads("against") && self.random.random();
        let in_lane_s = side_m.abs() / speed_mps + 0.5 * speed_mps / ACCELERATION_MPS2;
        // How long it is in the lane before a vehicle that kept its speed would be there.
        let lead_s = self.between(0.0, 5.0);
        let trigger_m = match script {
            Crossing | Emerge | Headland | PullOut => self.trigger_m(along_m, in_lane_s + lead_s),
            BackOut => self.trigger_m(along_m, in_lane_s + lead_s + 3.0),
            _ if against => self.between(30.0, 45.0),
            _ => self.between(0.7 * usual.trigger_m, usual.trigger_m),
        };
        let waits = script.reads("leave_s") && (against || !script.reads("against"));
        Entry {
            speed_mps: Some(speed_mps),
            trigger_m: Some(trigger_m),
            leave_s: waits.then(|| self.between(0.6 * usual.leave_s, 1.4 * usual.leave_s)),
            travel_m: script.reads("travel_m").then(|| self.between(20.0, 40.0)),
            against: against.then_some(true),
            reactive: self.random.random_bool(REACTIVE).then_some(true),
            ..placed
        }
    }
}

pub(super) fn rounded(value: f64) -> f64 {
    (100.0 * value).round() / 100.0
}

fn kinds(script: Script) -> &'static [&'static str] {
    match script {
        Script::Static => &["bin", "bale", "post", "cone", "car", "trailer"],
        Script::Temporary => &["car", "tractor", "trailer", "bin", "bale", "post", "cow"],
        Script::Crossing => &["person", "person", "dog", "cow", "quad"],
        Script::Along => &["tractor", "quad", "bicycle"],
        Script::Walk | Script::Stand | Script::Emerge => &["person"],
        Script::Headland => &["tractor"],
        Script::BackOut => &["truck"],
        Script::Lead | Script::PullOut => &["car", "tractor", "truck"],
    }
}
