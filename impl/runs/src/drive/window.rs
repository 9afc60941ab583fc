//! Plans, drives and reports any number of missions, through a sliding window of bounded size.
//!
//! Missions are reported in their order, so no report depends on threads, slots or the order of driving.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use fieldproof_cases::divergence::Compared;
use fieldproof_fleet::traffic::Scenario;
use fieldproof_fleet::{Fleet, Order, Queue};
use fieldproof_route::EdgeCosts;
use fieldproof_sim::STEP_S;
use rayon::prelude::*;
use serde_json::json;

use super::observers::{Driven, Observers};
use super::picture::draw;
use super::prepare::{Planned, Prepared, Request};
use super::report::{self, MissionReport, NotDriven, Outcome, Summary};
use super::run::Run;
use crate::farm::plan_file::NamedVisit;

/// So many missions, beyond those of the slots, may be prepared and not yet reported.
const WINDOW: usize = 256;
/// Requests are planned as they are needed, in parallel batches of this size.
const BATCH_SIZE: usize = 32;
/// The wait for a mission is broken this often, to look for a stop.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

impl Run<'_> {
    /// Drives the cheapest plan of each request at some edge costs, and tells `report` of each mission
    /// in order. Once `stop` is set, no further one is started or reported.
    pub fn drive(
        &self,
        edge_costs: &EdgeCosts,
        requests: &[Request],
        stop: &AtomicBool,
        report: impl FnMut(MissionReport) -> Result<()>,
    ) -> Result<Summary> {
        let mut fleet = Fleet::new(&self.map.land, self.params)?;
        fleet.slots = self.slots;
        // A log has the missions in their order, and one that comes early is written twice.
        let order = if self.log.is_some() { Order::AsQueued } else { self.order };
        let (observers, repeat) = (&Observers::new(self, order), self.repeat.get());
        let plans = (0..requests.len()).step_by(BATCH_SIZE).flat_map(|first| {
            let batch = (first..requests.len().min(first + BATCH_SIZE)).into_par_iter();
            batch.map(|at| self.prepare(edge_costs, &requests[at], at * repeat)).collect::<Vec<_>>()
        });
        let (run, size) = (self, WINDOW + 2 * fleet.threads.get() * self.slots.get());
        let (current, pending, summary, compared) = Default::default();
        let mut window =
            Window { run, observers, requests, plans, current, pending, size, summary, compared };
        // The fleet starts on a full window, so that the order has something to choose from.
        window.fill()?;
        let (sender, receiver) = mpsc::channel();
        let start = |index, job: &_| observers.start(index, job);
        let end = move |index, outcome, own| _ = sender.send(observers.end(index, outcome, own));
        let mut summary = std::thread::scope(|scope| {
            scope.spawn(|| fleet.drive(&observers.queue, self.policy, start, end));
            let _cancel = CancelOnDrop(&observers.queue);
            window.report_all(&receiver, stop, report)
        })?;
        summary.interrupted = summary.attempted < requests.len() * repeat;
        summary.step_seconds = observers.driving_time().as_secs_f64();
        summary.picture.caption = summary.verdict();
        Ok(summary)
    }
}

/// However the reporting ends, the fleet must not go on waiting for missions.
struct CancelOnDrop<'a>(&'a Queue);

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// A mission that has not been reported yet.
struct Pending<'a> {
    planned: Result<Planned, NotDriven>,
    /// The shadow's comparison of its planning.
    compared: Compared,
    driven: Option<Driven<'a>>,
}

/// The missions between the planner and the report.
struct Window<'a, 'b, I> {
    run: &'a Run<'a>,
    observers: &'b Observers<'a>,
    requests: &'a [Request],
    /// Plans each request in turn.
    plans: I,
    /// The plan of the request whose repeats are being queued.
    current: Option<Prepared>,
    /// The number of the first of these is the count of the missions in the summary.
    pending: VecDeque<Pending<'a>>,
    size: usize,
    summary: Summary,
    compared: Compared,
}

impl<'a, 'b, I: Iterator<Item = Result<Prepared>>> Window<'a, 'b, I> {
    /// Queues missions while there is room.
    fn fill(&mut self) -> Result<()> {
        let reported = self.summary.attempted;
        for mission in reported + self.pending.len()..reported + self.size {
            if mission % self.run.repeat == 0 {
                self.current = self.plans.next().transpose()?;
            }
            let Some((planned, compared)) = &mut self.current else { break };
            if let Ok(planned) = planned {
                let job = self.run.with_objects(self.run.job(mission, &planned.course))?;
                self.observers.enqueue(mission, job)?;
            }
            let (planned, compared) = (planned.clone(), std::mem::take(compared));
            self.pending.push_back(Pending { planned, compared, driven: None });
        }
        Ok(())
    }

    /// Reports missions and queues further ones, until none is left or `stop` is set.
    fn report_all(
        mut self,
        receiver: &Receiver<Driven<'a>>,
        stop: &AtomicBool,
        mut report: impl FnMut(MissionReport) -> Result<()>,
    ) -> Result<Summary> {
        while let Some(first) = self.pending.front().filter(|_| !stop.load(Ordering::Relaxed)) {
            if first.planned.is_err() || first.driven.is_some() {
                report(self.close_first()?)?;
                self.fill()?;
                continue;
            }
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(driven) => {
                    let place = driven.mission - self.summary.attempted;
                    self.pending[place].driven = Some(driven);
                }
                Err(cause) => ensure!(cause == RecvTimeoutError::Timeout, "the fleet has stopped"),
            }
        }
        let Compared { calls, divergences } = self.compared;
        let shadow_calls = calls.values().sum();
        Ok(Summary { shadow_calls, shadow_functions: calls, divergences, ..self.summary })
    }

    /// Takes the first pending mission into the summary, the trace, the log and the picture.
    fn close_first(&mut self) -> Result<MissionReport> {
        let (Run { map, trace, log, repeat, .. }, mission) = (*self.run, self.summary.attempted);
        let first = self.pending.pop_front().context("no mission is pending")?;
        let name = |&field: &usize| map.fields[field].name.clone();
        let fields: Vec<String> = self.requests[mission / repeat].fields.iter().map(name).collect();
        self.compared.add(first.compared);
        let (outcome, logged) = match first.planned {
            Err(not_driven) => (Outcome::NotDriven(not_driven), None),
            Ok(Planned { visits, cost_j: planned_j, course, ground }) => {
                let mut driven = first.driven.context("a mission has not ended")?;
                let score = Box::new(driven.outcome?);
                self.compared.add(driven.compared?);
                trace.zip(driven.rows).map_or(Ok(()), |(trace, rows)| trace.append(rows))?;
                if let Some(trail) = driven.trail {
                    draw(&course.path, trail, &mut self.summary.picture);
                }
                let is_first_failure = self.summary.completed == mission && !score.success;
                if self.summary.scenario.is_none() || is_first_failure {
                    let names: Vec<String> = course.fields.iter().map(name).collect();
                    let description = format!("For the mission to {}", names.join(", "));
                    let scenario = self.run.generated(&self.run.job(mission, &course));
                    self.summary.scenario = scenario.map(|it| Scenario { description, ..it });
                }
                if let Some(logged) = &mut driven.logged {
                    let event = json!({
                        "event": "mission_ended", "mission": mission, "fields": fields, "ending": score.ending
                    });
                    logged.event(score.totals.steps as f64 * STEP_S, &event);
                }
                let visits = visits.iter().map(|&visit| NamedVisit::new(map, visit)).collect();
                let reason = report::failure_reason(&score);
                (Outcome::Driven { score, reason, visits, planned_j, ground }, driven.logged)
            }
        };
        log.map_or(Ok(()), |log| log.close(logged))?;
        let report = MissionReport { mission, fields, outcome };
        self.summary.add(&report);
        Ok(report)
    }
}
