//! Plans, drives and reports any number of missions, in memory that does not grow with it.

use std::num::NonZero;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Sender};

use anyhow::{Result, anyhow};
use fieldproof_fleet::{BuiltIn, Fault, Fleet, Job, Order, Params, Policy, Queue, Stages};
use fieldproof_map::Map;
use fieldproof_map::survey::Skipped;
use fieldproof_route::{Grip, Prices};
use fieldproof_sim::Conditions;
use rayon::prelude::*;
use serde_json::{Value, json};

use super::onlookers::Onlookers;
use super::prepare::Planned;
use super::report::{self, MissionReport, Summary};
use super::window::{Ended, Open, Window};
use super::{Models, Objects, Request, Trace};
use crate::log::FleetLog;

/// So many requests are prepared at once.
const PREPARED_TOGETHER: usize = 32;

/// How missions are driven, and who looks on.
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
    /// How much of its action applies, from 0 to 1.
    pub gain: f64,
    /// Whether the shield is in the chain.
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
    pub shadow: Option<&'a Models<'a>>,
    /// Takes a row for each control step.
    pub trace: Option<&'a Trace>,
    /// Takes the inputs and the result of each decision.
    pub log: Option<&'a FleetLog>,
    /// Whether the summary gets a picture.
    pub draws: bool,
}

impl<'a> Run<'a> {
    /// The reference driver alone, shielded, on dry soil, with no one looking on.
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

    /// Drives the cheapest plan of each request at some prices, and tells `report` of each mission
    /// in order. Once `stop` is set, no further one is started or reported.
    pub fn drive(
        &self,
        prices: &Prices,
        requests: &[Request],
        stop: &AtomicBool,
        report: impl FnMut(MissionReport) -> Result<()>,
    ) -> Result<Summary> {
        let mut fleet = Fleet::new(&self.map.land, self.params)?;
        fleet.slots = self.slots;
        // A log has the missions in their order, and one that comes early is written twice.
        let order = if self.log.is_some() { Order::AsQueued } else { self.order };
        let (queue, onlookers) = (Queue::new(order), Onlookers::new(self));
        let coming = self.missions(prices, requests);
        let mut window = Window::new(self, &queue, &onlookers, coming, fleet.threads.get());
        // The fleet starts on a full window, so that the order has something to choose from.
        window.fill()?;
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(|| self.work(&fleet, &queue, &onlookers, sender));
            let _cancel = Cancel(&queue);
            window.report_all(&receiver, stop, report)
        })?;
        let summary = window.summary();
        let interrupted = summary.attempted < requests.len() * self.repeat.get();
        let step_seconds = onlookers.driving_time().as_secs_f64();
        Ok(Summary { step_seconds, interrupted, ..summary })
    }

    /// The first mission of a request, for a caller who takes its steps. It is an error if the
    /// request has no plan.
    pub fn first_job(&self, prices: &Prices, request: &Request) -> Result<Job> {
        let planned = self.prepare(prices, request, 0)?.0.map_err(|it| anyhow!(it.reason))?;
        self.among_objects(self.job(0, &planned))
    }

    /// The keys of its JSON report that follow `missions`.
    pub fn totals(&self, summary: &Summary, skipped: &[Skipped], notes: &[String]) -> Value {
        let Self { conditions, grip, gain, stages, seed, .. } = self;
        let mut totals = json!(summary);
        totals["ok"] = (summary.ok() && !summary.interrupted).into();
        (totals["skipped"], totals["notes"]) = (json!(skipped), json!(notes));
        totals["settings"] = json!({"conditions": conditions, "grip": grip, "gain": gain, "stages": stages, "seed": seed});
        totals
    }

    /// Its whole JSON report.
    pub fn report(
        &self,
        summary: &Summary,
        missions: &[MissionReport],
        skipped: &[Skipped],
    ) -> Value {
        let mut report = self.totals(summary, skipped, &report::notes(self.map, self.params));
        (report["format"], report["missions"]) = (json!(crate::farm::FORMAT), json!(missions));
        report
    }

    fn work<'b>(
        &self,
        fleet: &Fleet,
        queue: &Queue,
        onlookers: &Onlookers<'b>,
        sender: Sender<Ended<'b>>,
    ) {
        let ended = |_, outcome, watch| {
            let (mission, seen) = onlookers.end(watch);
            let _ = sender.send((mission, outcome, seen));
        };
        fleet.drive(queue, self.policy, |index, job| onlookers.start(index, job), ended);
    }

    /// Each mission with its number. Requests are prepared only as they are needed.
    fn missions<'b>(
        &'b self,
        prices: &'b Prices,
        requests: &'b [Request],
    ) -> impl Iterator<Item = Result<(usize, Open<'b>)>> {
        let repeat = self.repeat.get();
        let prepared = (0..requests.len()).step_by(PREPARED_TOGETHER).flat_map(move |first| {
            let some = (first..requests.len().min(first + PREPARED_TOGETHER)).into_par_iter();
            some.map(|at| self.prepare(prices, &requests[at], at * repeat)).collect::<Vec<_>>()
        });
        prepared.zip(requests).enumerate().flat_map(move |(at, (prepared, request))| {
            let (mut prepared, failure) = match prepared {
                Ok(prepared) => (Some(prepared), None),
                Err(error) => (None, Some(Err(error))),
            };
            let repeats = (at * repeat..(at + 1) * repeat).map_while(move |mission| {
                let (planned, compared) = prepared.as_mut()?;
                let (planned, compared) = (planned.clone(), std::mem::take(compared));
                Some(Ok((mission, Open { request, planned, compared, ended: None })))
            });
            failure.into_iter().chain(repeats)
        })
    }

    /// The seed does not depend on the other requests, so one mission of a run can be driven alone.
    pub(super) fn job(&self, mission: usize, planned: &Planned) -> Job {
        let mut hasher = blake3::Hasher::new();
        let fields = planned.course.fields.iter().map(|&field| field as u64);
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
            ..Job::new(planned.course.clone())
        }
    }
}

/// However the reporting ends, the fleet must not go on waiting for missions.
struct Cancel<'a>(&'a Queue);

impl Drop for Cancel<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
