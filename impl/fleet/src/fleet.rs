//! Drives a queue of missions on many slots and threads.

use std::num::NonZero;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use fieldproof_checked::action::Normalised;
use fieldproof_map::land::Land;
use fieldproof_sim::OutOfRange;

use crate::{
    Agent, BadParams, Chunk, ControlRequest, Drive, DriveObserver, Job, NotQueued, Order, Params,
    Policy, Queue, Score, Slot,
};

/// A worker polls the queue once in so many steps, as that takes a lock.
const STEPS_BETWEEN_POLLS: u32 = 256;

/// Vehicles of one kind on one farm.
#[derive(Clone, Copy, Debug)]
pub struct Fleet<'a> {
    land: &'a Land,
    params: &'a Params,
    /// How many threads drive.
    pub threads: NonZero<usize>,
    /// How many vehicles each thread drives in turn, which is the largest batch that the policy
    /// gets. With a policy that gains nothing from batches, one is fastest.
    pub slots: NonZero<usize>,
    /// If the policy takes longer to propose the chunks of a batch, they are all late. It is not
    /// interrupted. With a deadline, the results depend on the machine and its load.
    pub chunk_deadline: Option<Duration>,
}

/// A mission's score, or why it could not start.
pub type Outcome = Result<Score, OutOfRange>;

impl<'a> Fleet<'a> {
    /// A fleet with one slot on each of rayon's threads.
    pub fn new(land: &'a Land, params: &'a Params) -> Result<Self, BadParams> {
        params.check()?;
        let threads = NonZero::new(rayon::current_num_threads()).unwrap_or(NonZero::<usize>::MIN);
        Ok(Self { land, params, threads, slots: NonZero::<usize>::MIN, chunk_deadline: None })
    }

    /// Drives some jobs, and gives their outcomes in the order of the jobs.
    pub fn drive_all(
        &self,
        jobs: impl IntoIterator<Item = Job>,
        policy: &impl Policy,
    ) -> Result<Vec<Outcome>, NotQueued> {
        let (sender, receiver) = mpsc::channel();
        let ended = |index, outcome, ()| _ = sender.send((index, outcome));
        self.drive(&Queue::of(Order::LongestFirst, jobs)?, policy, |_, _| (), ended);
        let mut outcomes: Vec<_> = receiver.try_iter().collect();
        outcomes.sort_unstable_by_key(|&(index, _)| index);
        Ok(outcomes.into_iter().map(|(_, outcome)| outcome).collect())
    }

    /// Drives until the queue is closed and empty. `observer` gives each mission its observer, and
    /// `ended` gets that back with the outcome. Both have the mission's index in the queue.
    pub fn drive<W: DriveObserver>(
        &self,
        queue: &Queue,
        policy: &(impl Policy + ?Sized),
        observer: impl Fn(usize, &Job) -> W + Sync,
        ended: impl Fn(usize, Outcome, W) + Sync,
    ) {
        let work = || {
            let _cancel = CancelOnPanic(queue);
            self.work(queue, policy, &observer, &ended);
        };
        std::thread::scope(|scope| {
            (1..self.threads.get()).for_each(|_| _ = scope.spawn(work));
            work();
        });
    }

    /// One thread's share. Threads meet only at the queue.
    fn work<W: DriveObserver>(
        &self,
        queue: &Queue,
        policy: &(impl Policy + ?Sized),
        observer: &impl Fn(usize, &Job) -> W,
        ended: &impl Fn(usize, Outcome, W),
    ) {
        // Each drive is kept with its index in the queue and its observer.
        let (mut free, mut drives) = (Vec::new(), Vec::<(Drive, usize, W)>::new());
        let (kind, mut spare_agents) = (policy.kind(), Vec::new());
        let mut actions = vec![Normalised::default(); self.slots.get()];
        let mut chunks = vec![Vec::new(); self.slots.get()];
        loop {
            while drives.len() < self.slots.get()
                && let Some((index, job)) = queue.take(drives.is_empty())
            {
                let mut observer = observer(index, &job);
                let slot = free.pop().map_or_else(|| Slot::of_checked(self.land, self.params), Ok);
                match slot.and_then(|slot| slot.start(job, &mut observer)) {
                    Ok(drive) => drives.push((drive, index, observer)),
                    Err(cause) => ended(index, Err(cause), observer),
                }
            }
            if policy.has_given_up() {
                queue.cancel();
            }
            if drives.is_empty() || queue.is_cancelled() {
                return;
            }
            for _ in 0..STEPS_BETWEEN_POLLS {
                let count = drives.len();
                let mut agents = emptied(spare_agents);
                agents.extend(drives.iter_mut().map(|(drive, ..)| drive.agent()));
                policy.act(&mut agents, &mut actions[..count]);
                self.ask_for_chunks(policy, &mut agents, &mut chunks[..count]);
                spare_agents = emptied(agents);
                for place in (0..count).rev() {
                    let (drive, _, observer) = &mut drives[place];
                    let request = drive.request_for(kind, actions[place], observer);
                    let request = ControlRequest { chunks: &chunks[place], ..request };
                    if let Some(ending) = drive.step_with(&request, observer).1.ending {
                        let (drive, index, observer) = drives.swap_remove(place);
                        let (score, slot) = drive.finish(ending);
                        free.push(slot);
                        ended(index, Ok(score), observer);
                    }
                }
                if drives.len() < count {
                    break;
                }
            }
        }
    }

    #[inline]
    fn ask_for_chunks(
        &self,
        policy: &(impl Policy + ?Sized),
        agents: &mut [Agent],
        chunks: &mut [Vec<Chunk>],
    ) {
        chunks.iter_mut().for_each(Vec::clear);
        let clock = self.chunk_deadline.map(|deadline| (Instant::now(), deadline));
        policy.propose(agents, chunks);
        if clock.is_some_and(|(asked, deadline)| asked.elapsed() >= deadline) {
            // Written into the chunks, so that a record of the step gives the same verdicts.
            chunks.iter_mut().flatten().for_each(|chunk| chunk.deadline_s = f64::NEG_INFINITY);
        }
    }
}

/// An empty list for agents that borrow anew. Collecting in place keeps the allocation.
#[inline]
fn emptied<'a>(agents: Vec<Agent>) -> Vec<Agent<'a>> {
    agents.into_iter().map_while(|_| None).collect()
}

/// A panic in a caller's policy or callback must not leave other threads waiting on an open queue.
struct CancelOnPanic<'a>(&'a Queue);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}
