//! The missions that wait for a vehicle.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use fieldproof_sim::OutOfRange;

use crate::Job;

/// Which waiting mission is driven next. The order changes no result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// The longest reference time first, so that no thread is left with a long mission at the end.
    #[default]
    LongestFirst,
    /// In the order in which the missions were added.
    AsQueued,
}

/// The missions that wait for a vehicle. Any thread may add more, also while a fleet drives.
#[derive(Debug, Default)]
pub struct Queue {
    order: Order,
    waiting: Mutex<Waiting>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct Waiting {
    jobs: BTreeMap<(Reverse<u64>, usize), Job>,
    added: usize,
    is_closed: bool,
    is_cancelled: bool,
}

/// Why a mission was not queued.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotQueued {
    /// The mission's conditions are outside their ranges.
    #[error(transparent)]
    Conditions(#[from] OutOfRange),
    /// [`Queue::close`] was called.
    #[error("the queue is closed")]
    Closed,
}

impl Queue {
    /// An open queue.
    pub fn new(order: Order) -> Self {
        Self { order, ..Self::default() }
    }

    /// A closed queue of some jobs.
    pub fn of(order: Order, jobs: impl IntoIterator<Item = Job>) -> Result<Self, NotQueued> {
        let queue = Self::new(order);
        jobs.into_iter().try_for_each(|job| queue.push(job).map(drop))?;
        queue.close();
        Ok(queue)
    }

    /// Adds a mission, and gives the index that its score will have.
    pub fn push(&self, job: Job) -> Result<usize, NotQueued> {
        job.conditions.check()?;
        let mut waiting = self.lock();
        if waiting.is_closed {
            return Err(NotQueued::Closed);
        }
        let time_s =
            if self.order == Order::LongestFirst { job.course.path.reference_time_s } else { 0.0 };
        let index = waiting.added;
        waiting.added += 1;
        waiting.jobs.insert((Reverse(time_s.to_bits()), index), job);
        self.changed.notify_all();
        Ok(index)
    }

    /// Says that no more missions will come. A fleet returns when it has driven those that wait.
    pub fn close(&self) {
        self.lock().is_closed = true;
        self.changed.notify_all();
    }

    /// Closes the queue, and drops the missions that wait or are under way. They get no outcome.
    pub fn cancel(&self) {
        let mut waiting = self.lock();
        (waiting.is_closed, waiting.is_cancelled) = (true, true);
        waiting.jobs.clear();
        self.changed.notify_all();
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.lock().is_cancelled
    }

    /// The next mission. With `may_wait` there is none only when the queue is closed and empty.
    pub(crate) fn take(&self, may_wait: bool) -> Option<(usize, Job)> {
        let is_idle =
            |waiting: &mut Waiting| may_wait && waiting.jobs.is_empty() && !waiting.is_closed;
        let mut waiting =
            self.changed.wait_while(self.lock(), is_idle).unwrap_or_else(PoisonError::into_inner);
        let ((_, index), job) = waiting.jobs.pop_first()?;
        Some((index, job))
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
