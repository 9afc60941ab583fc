//! Keeps a bounded number of missions in the fleet's queue, and reports them in their order as they
//! come back. So nothing that is reported depends on threads, slots or the order of driving.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, ensure};
use fieldproof_cases::divergence::Compared;
use fieldproof_fleet::traffic::Scenario;
use fieldproof_fleet::{self as fleet, Queue};
use fieldproof_sim::STEP_S;
use serde_json::json;

use super::observers::{Observers, Recorded};
use super::picture::draw;
use super::prepare::{Planned, Request};
use super::report::{self, MissionReport, NotDriven, Outcome, Summary};
use super::run::Run;
use crate::farm::plan_file::NamedVisit;

/// So many missions, beyond those of the slots, may be prepared and not yet reported.
const WINDOW: usize = 256;
/// The wait for a mission is broken this often, to look for a stop.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A mission that has not been reported yet.
pub(super) struct Open<'a> {
    pub request: &'a Request,
    pub planned: Result<Planned, NotDriven>,
    /// What the shadow made of its preparation.
    pub compared: Compared,
    pub ended: Option<(fleet::Outcome, Recorded<'a>)>,
}

/// A mission's number, and what came of its drive.
pub(super) type Ended<'a> = (usize, fleet::Outcome, Recorded<'a>);

/// The missions between the planner and the report.
pub(super) struct Window<'a, 'b, I> {
    run: &'a Run<'a>,
    queue: &'b Queue,
    observers: &'b Observers<'a>,
    coming: I,
    open: BTreeMap<usize, Open<'a>>,
    size: usize,
    summary: Summary,
    compared: Compared,
}

impl<'a, 'b, I: Iterator<Item = Result<(usize, Open<'a>)>>> Window<'a, 'b, I> {
    pub fn new(
        run: &'a Run<'a>,
        queue: &'b Queue,
        observers: &'b Observers<'a>,
        coming: I,
        threads: usize,
    ) -> Self {
        let (open, summary, compared) = Default::default();
        let size = WINDOW + 2 * threads * run.slots.get();
        Self { run, queue, observers, coming, open, size, summary, compared }
    }

    /// The totals of the missions that were reported.
    pub fn summary(self) -> Summary {
        self.summary.with_shadow(self.compared)
    }

    /// Queues missions while there is room.
    pub fn fill(&mut self) -> Result<()> {
        for next in self.coming.by_ref().take(self.size - self.open.len()) {
            let (mission, open) = next?;
            if let Ok(planned) = &open.planned {
                self.observers.expect(mission);
                self.queue.push(self.run.among_objects(self.run.job(mission, &planned.course))?)?;
            }
            self.open.insert(mission, open);
        }
        Ok(())
    }

    /// Reports missions and queues further ones, until none is left or `stop` is set.
    pub fn report_all(
        &mut self,
        receiver: &Receiver<Ended<'a>>,
        stop: &AtomicBool,
        mut report: impl FnMut(MissionReport) -> Result<()>,
    ) -> Result<()> {
        while let Some(first) = self.open.first_entry().filter(|_| !stop.load(Ordering::Relaxed)) {
            if first.get().planned.is_err() || first.get().ended.is_some() {
                let (mission, open) = first.remove_entry();
                report(self.close(mission, open)?)?;
                self.fill()?;
                continue;
            }
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok((mission, outcome, recorded)) => {
                    self.open
                        .entry(mission)
                        .and_modify(|open| open.ended = Some((outcome, recorded)));
                }
                Err(cause) => ensure!(cause == RecvTimeoutError::Timeout, "the fleet has stopped"),
            }
        }
        Ok(())
    }

    /// Takes a mission into the summary, the trace, the log and the picture.
    fn close(&mut self, mission: usize, mut open: Open) -> Result<MissionReport> {
        let Run { map, trace, log, .. } = *self.run;
        let mut logged = open.ended.as_mut().and_then(|(_, recorded)| recorded.logged.take());
        self.compared.add(open.compared);
        let outcome = match (open.planned, open.ended) {
            (Ok(planned), Some((score, recorded))) => {
                let score = Box::new(score?);
                self.compared.add(recorded.compared?);
                trace.zip(recorded.rows).map_or(Ok(()), |(trace, rows)| trace.append(rows))?;
                if let Some(trail) = recorded.trail {
                    draw(&planned.course.path, trail, &mut self.summary.picture);
                }
                let is_first_failure =
                    self.summary.attempted == self.summary.completed && !score.success;
                if self.summary.scenario.is_none() || is_first_failure {
                    let scenario = self.run.generated(&self.run.job(mission, &planned.course));
                    self.summary.scenario = scenario.map(|scenario| {
                        let names =
                            planned.course.fields.iter().map(|&it| &map.fields[it].name[..]);
                        let names = names.collect::<Vec<_>>().join(", ");
                        Scenario { description: format!("For the mission to {names}"), ..scenario }
                    });
                }
                let visits =
                    planned.visits.iter().map(|&visit| NamedVisit::new(map, visit)).collect();
                Outcome::Driven {
                    reason: report::reason(&score),
                    score,
                    visits,
                    planned_j: planned.cost_j,
                    ground: planned.ground.clone(),
                }
            }
            (Err(not_driven), _) => Outcome::NotDriven(not_driven),
            (Ok(_), None) => anyhow::bail!("mission {mission} has not ended"),
        };
        let fields =
            open.request.fields.iter().map(|&field| map.fields[field].name.clone()).collect();
        let report = MissionReport { mission, fields, outcome };
        if let (Some(logged), Outcome::Driven { score, .. }) = (&mut logged, &report.outcome) {
            let (fields, ending) = (&report.fields, score.ending);
            let ended = json!({
                "event": "mission_ended", "mission": mission, "fields": fields, "ending": ending
            });
            logged.event(score.totals.steps as f64 * STEP_S, &ended);
        }
        log.map_or(Ok(()), |log| log.close(logged))?;
        self.summary.add(&report);
        Ok(report)
    }
}
