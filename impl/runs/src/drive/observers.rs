//! The observers of the missions of a run: the shadow, the trace, the log, the trail and the clock.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use fieldproof_cases::divergence::Compared;
use fieldproof_fleet::{Job, Order, Outcome, Queue, Trail};
use fieldproof_log::MissionLog;

use super::run::Run;
use super::shadow::{self, Comparison};
use super::trace::{Ground, MissionRows};

/// Queues the missions of a run, gives each its observers, and times the driving.
pub(super) struct Observers<'a> {
    run: &'a Run<'a>,
    pub queue: Queue,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The mission at each index of the queue, until it ends. One without a plan takes no index.
    missions: BTreeMap<usize, usize>,
    under_way: usize,
    /// Since when some mission has been under way.
    since: Option<Instant>,
    driving_time: Duration,
}

/// The observers of one mission.
type MissionObservers<'a> = (
    (Option<Box<dyn Comparison>>, Option<MissionRows<'a>>),
    (Option<Trail>, Option<MissionLog<'a>>),
);

/// A mission that has been driven, with what its observers recorded.
pub(super) struct Driven<'a> {
    pub mission: usize,
    pub outcome: Outcome,
    pub compared: Result<Compared>,
    pub rows: Option<MissionRows<'a>>,
    pub trail: Option<Trail>,
    pub logged: Option<MissionLog<'a>>,
}

impl<'a> Observers<'a> {
    pub fn new(run: &'a Run<'a>, order: Order) -> Self {
        Self { run, queue: Queue::new(order), shared: Mutex::default() }
    }

    /// Queues the job of a mission. The lock keeps a worker from starting it before it is noted.
    pub fn enqueue(&self, mission: usize, job: Job) -> Result<()> {
        let mut shared = self.lock();
        shared.missions.insert(self.queue.push(job)?, mission);
        Ok(())
    }

    pub fn start(&self, index: usize, job: &Job) -> MissionObservers<'a> {
        let (run, mut shared) = (self.run, self.lock());
        shared.under_way += 1;
        shared.since.get_or_insert_with(Instant::now);
        let mission = shared.missions[&index];
        let shadow = run.shadow.map(|shadow| shadow.start(run.params, mission));
        let rows = run.trace.map(|trace| trace.part(Ground::Farm(run.map), mission));
        let trail = (run.draws && mission % run.repeat == 0).then(Trail::default);
        let logged = run.log.map(|log| log.observer(mission, job));
        ((shadow, rows), (trail, logged))
    }

    pub fn end(&self, index: usize, outcome: Outcome, own: MissionObservers<'a>) -> Driven<'a> {
        let ((shadow, rows), (trail, logged)) = own;
        let compared = shadow::compared(shadow);
        let shared = &mut *self.lock();
        shared.under_way -= 1;
        if let Some(since) = shared.since.take_if(|_| shared.under_way == 0) {
            shared.driving_time += since.elapsed();
        }
        let mission = shared.missions.remove(&index).unwrap_or(index);
        Driven { mission, outcome, compared, rows, trail, logged }
    }

    /// The wall time during which some mission was under way.
    pub fn driving_time(&self) -> Duration {
        self.lock().driving_time
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
