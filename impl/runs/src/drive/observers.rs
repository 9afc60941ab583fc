//! The observers of the missions of a run: the shadow, the trace, the log, the trail and the clock.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use fieldproof_cases::divergence::Compared;
use fieldproof_fleet::{DriveObserver, Job, Trail};

use super::run::Run;
use super::shadow::{self, Comparison};
use super::trace::{Ground, Part};
use fieldproof_log::{self as log, Recorder};

pub(super) struct Observers<'a> {
    run: &'a Run<'a>,
    shared: Mutex<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The mission at each waiting index of the queue. One without a plan takes no index.
    missions: BTreeMap<usize, usize>,
    queued: usize,
    under_way: usize,
    /// Since when some mission has been under way.
    since: Option<Instant>,
    driving_time: Duration,
}

type Logged<'a> = Recorder<log::Part<'a>>;

/// The observers of one mission.
pub(super) type MissionObservers<'a> = (
    Numbered,
    (Option<Box<dyn Comparison>>, (Option<Part<'a>>, (Option<Trail>, Option<Logged<'a>>))),
);

/// Carries the number of the mission that the observers belong to.
pub(super) struct Numbered(usize);

impl DriveObserver for Numbered {}

/// What the observers of a mission recorded.
pub(super) struct Recorded<'a> {
    pub compared: Result<Compared>,
    pub rows: Option<Part<'a>>,
    pub trail: Option<Trail>,
    pub logged: Option<Logged<'a>>,
}

impl<'a> Observers<'a> {
    pub fn new(run: &'a Run<'a>) -> Self {
        Self { run, shared: Mutex::default() }
    }

    /// Tells which mission is queued next.
    pub fn expect(&self, mission: usize) {
        let shared = &mut *self.lock();
        shared.missions.insert(shared.queued, mission);
        shared.queued += 1;
    }

    pub fn start(&self, index: usize, job: &Job) -> MissionObservers<'a> {
        let (run, mut shared) = (self.run, self.lock());
        shared.under_way += 1;
        shared.since.get_or_insert_with(Instant::now);
        let mission = shared.missions.remove(&index).unwrap_or(index);
        let shadow = run.shadow.map(|shadow| shadow.start(run.params, mission));
        let rows = run.trace.map(|trace| trace.part(Ground::Farm(run.map), mission));
        let trail = (run.draws && mission % run.repeat == 0).then(Trail::default);
        let logged = run.log.map(|log| log.observer(mission, job));
        (Numbered(mission), (shadow, (rows, (trail, logged))))
    }

    pub fn end(
        &self,
        (Numbered(mission), (shadow, (rows, (trail, logged)))): MissionObservers<'a>,
    ) -> (usize, Recorded<'a>) {
        let compared = shadow::compared(shadow);
        let shared = &mut *self.lock();
        shared.under_way -= 1;
        if let Some(since) = shared.since.take_if(|_| shared.under_way == 0) {
            shared.driving_time += since.elapsed();
        }
        (mission, Recorded { compared, rows, trail, logged })
    }

    /// The wall time during which some mission was under way.
    pub fn driving_time(&self) -> Duration {
        self.lock().driving_time
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
