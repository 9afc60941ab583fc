//! The settings of a run, and the job that they make of a course.

use std::num::NonZero;
use std::sync::Arc;

use anyhow::Result;
use fieldproof_fleet::traffic::{Generator, Scenario};
use fieldproof_fleet::{BuiltIn, Course, Fault, Job, Order, Params, Policy, Stages};
use fieldproof_inputs::scenario::ScenarioFile;
use fieldproof_log::FleetLog;
use fieldproof_map::Map;
use fieldproof_map::survey::Skipped;
use fieldproof_route::Grip;
use fieldproof_sim::Conditions;
use serde_json::{Value, json};

use super::report::Summary;
use super::shadow::Shadow;
use super::trace::Trace;

/// Where the scenario of each mission comes from.
#[derive(Clone, Debug)]
pub enum Objects {
    /// One scenario is laid along each course.
    Given(ScenarioFile),
    /// Each mission's seed draws a scenario.
    Generated(Generator),
}

impl Objects {
    /// The scenario of a file, if the objects come from one.
    pub fn given(&self) -> Option<&Scenario> {
        if let Self::Given(file) = self { Some(&file.scenario) } else { None }
    }
}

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
    /// The policy that corrects the reference driver.
    pub policy: &'a dyn Policy,
    /// How much of the policy's action applies, from 0 to 1.
    pub gain: f64,
    /// Whether the shield and the guard are in the chain.
    pub stages: Stages,
    /// The fault that is injected into each mission, and the control step from which it acts.
    pub fault: Option<(Fault, u64)>,
    /// The objects that the missions meet.
    pub objects: Option<&'a Objects>,
    /// The seed from which each mission's own is derived, with its fields and its repeat.
    pub seed: u64,
    /// How often each request is driven. Its repeats follow each other.
    pub repeat: NonZero<usize>,
    /// How many vehicles each thread drives in turn.
    pub slots: NonZero<usize>,
    /// Which waiting mission is driven next.
    pub order: Order,
    /// The models that each call of a checked function is compared with.
    pub shadow: Option<&'a dyn Shadow>,
    /// The trace, which takes a row for each control step.
    pub trace: Option<&'a Trace>,
    /// The log, which takes the inputs and the result of each decision.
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

    /// The job of a mission, without its objects. Its seed does not depend on the other requests,
    /// so one mission of a run can be driven alone.
    pub(super) fn job(&self, mission: usize, course: &Arc<Course>) -> Job {
        let (mut hasher, repeat) = (blake3::Hasher::new(), (mission % self.repeat) as u64);
        let fields = course.fields.iter().map(|&field| field as u64);
        for number in [self.seed, repeat].into_iter().chain(fields) {
            hasher.update(&number.to_le_bytes());
        }
        let mut derived = [0; 8];
        hasher.finalize_xof().fill(&mut derived);
        let given = self.objects.and_then(Objects::given);
        // A scenario that replays a drive has the seed of the first repeat.
        let replayed = given.and_then(|it| it.seed).map(|seed| seed.wrapping_add(repeat));
        let seed = replayed.unwrap_or(u64::from_le_bytes(derived));
        let time_limit_s = given.and_then(|it| it.time_limit_s);
        let Self { conditions, gain, stages, fault, .. } = *self;
        Job { conditions, gain, stages, fault, seed, time_limit_s, ..Job::new(course.clone()) }
    }

    /// The scenario that a job's seed draws, if the objects are generated.
    pub(super) fn generated(&self, job: &Job) -> Option<Scenario> {
        let Some(Objects::Generated(generator)) = self.objects else { return None };
        Some(generator.generate(&self.map.land, self.params, &job.course, job.seed))
    }

    /// A job with its objects.
    pub(super) fn with_objects(&self, job: Job) -> Result<Job> {
        let scenario = match self.objects {
            Some(Objects::Given(file)) => Some(file.lay(&job.course)?),
            _ => self.generated(&job).map(|scenario| scenario.lay(&job.course)).transpose()?,
        };
        Ok(Job { scenario, ..job })
    }
}
