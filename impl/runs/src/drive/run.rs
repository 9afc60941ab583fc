//! The settings of a run, and the job that they make of a course.

use std::num::NonZero;
use std::sync::Arc;

use anyhow::Result;
use fieldproof_fleet::traffic::Scenario;
use fieldproof_fleet::{BuiltIn, Course, Fault, Job, Order, Params, Policy, Stages};
use fieldproof_log::FleetLog;
use fieldproof_map::Map;
use fieldproof_map::survey::Skipped;
use fieldproof_route::Grip;
use fieldproof_sim::Conditions;
use serde_json::{Value, json};

use super::objects::Objects;
use super::report::Summary;
use super::shadow::Shadow;
use super::trace::Trace;

/// How missions are driven, and what records them.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    /// The farm.
    pub map: &'a Map,
    /// The vehicle and the task.
    pub params: &'a Params,
    /// The soil, the build of the vehicle and the noise.
    pub conditions: Conditions,
    /// How well the tyres are taken to hold.
    pub grip: Grip,
    /// What corrects the reference driver.
    pub policy: &'a dyn Policy,
    /// How much of the policy's action applies, from 0 to 1.
    pub gain: f64,
    /// Whether the shield and the guard are in the chain.
    pub stages: Stages,
    /// What breaks in each mission, and from which control step on.
    pub fault: Option<(Fault, u64)>,
    /// What the missions meet.
    pub objects: Option<&'a Objects>,
    /// With a mission's fields and its count among the repeats, it gives the mission's seed.
    pub seed: u64,
    /// How often each request is driven. Its repeats follow each other.
    pub repeat: NonZero<usize>,
    /// How many vehicles each thread drives in turn.
    pub slots: NonZero<usize>,
    /// Which waiting mission is driven next.
    pub order: Order,
    /// The models that each call of a checked function is compared with.
    pub shadow: Option<&'a dyn Shadow>,
    /// Takes a row for each control step.
    pub trace: Option<&'a Trace>,
    /// Takes the inputs and the result of each decision.
    pub log: Option<&'a FleetLog>,
    /// Whether the summary gets a picture.
    pub draws: bool,
}

impl<'a> Run<'a> {
    /// The reference driver alone, shielded, on dry soil, with no records.
    pub fn new(map: &'a Map, params: &'a Params) -> Self {
        Self {
            map,
            params,
            conditions: Conditions::DRY,
            grip: Grip::Unknown,
            policy: &BuiltIn::Zero,
            gain: 0.0,
            stages: Stages::Shielded,
            fault: None,
            objects: None,
            seed: 0,
            repeat: NonZero::<usize>::MIN,
            slots: NonZero::<usize>::MIN,
            order: Order::default(),
            shadow: None,
            trace: None,
            log: None,
            draws: false,
        }
    }

    /// The keys of the JSON report that follow `missions`.
    pub fn totals(&self, summary: &Summary, skipped: &[Skipped], notes: &[String]) -> Value {
        let Self { conditions, grip, gain, stages, seed, .. } = self;
        let mut totals = json!(summary);
        totals["ok"] = (summary.ok() && !summary.interrupted).into();
        (totals["skipped"], totals["notes"]) = (json!(skipped), json!(notes));
        totals["settings"] = json!({"conditions": conditions, "grip": grip, "gain": gain, "stages": stages, "seed": seed});
        totals
    }

    /// The job of a mission, without its objects. Its seed does not depend on the other requests, so one mission of a run can be driven alone.
    pub(super) fn job(&self, mission: usize, course: &Arc<Course>) -> Job {
        let mut hasher = blake3::Hasher::new();
        let fields = course.fields.iter().map(|&field| field as u64);
        for number in [self.seed, (mission % self.repeat) as u64].into_iter().chain(fields) {
            hasher.update(&number.to_le_bytes());
        }
        let mut seed = [0; 8];
        hasher.finalize_xof().fill(&mut seed);
        let Self { conditions, gain, stages, fault, .. } = *self;
        // A scenario that replays a drive has the seed of the first repeat.
        let given = self.given().and_then(|it| it.seed);
        let given = given.map(|seed| seed.wrapping_add((mission % self.repeat) as u64));
        Job {
            conditions,
            gain,
            stages,
            fault,
            seed: given.unwrap_or(u64::from_le_bytes(seed)),
            time_limit_s: self.given().and_then(|it| it.time_limit_s),
            ..Job::new(course.clone())
        }
    }

    /// The scenario of a file, if the objects come from one.
    pub(super) fn given(&self) -> Option<&Scenario> {
        self.objects?.given()
    }

    /// The scenario that a job's seed draws, if the objects are generated.
    pub(super) fn generated(&self, job: &Job) -> Option<Scenario> {
        let Some(Objects::Generated(generator)) = self.objects else { return None };
        Some(generator.generate(&self.map.land, self.params, &job.course, job.seed))
    }

    /// A job with its objects.
    pub(super) fn among_objects(&self, job: Job) -> Result<Job> {
        let scenario = match self.objects {
            Some(Objects::Given(file)) => Some(file.lay(&job.course)?),
            _ => self.generated(&job).map(|scenario| scenario.lay(&job.course)).transpose()?,
        };
        Ok(Job { scenario, ..job })
    }
}
