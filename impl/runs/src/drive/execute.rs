//! Plans, drives and reports any number of missions, in memory that does not grow with it.

use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Sender};

use anyhow::Result;
use fieldproof_fleet::{Fleet, Order, Queue};
use fieldproof_route::EdgeCosts;
use rayon::prelude::*;

use super::observers::Observers;
use super::prepare::Request;
use super::report::{MissionReport, Summary};
use super::run::Run;
use super::window::{Ended, Open, Window};

/// So many requests are prepared at once.
const PREPARED_TOGETHER: usize = 32;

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
        let (queue, observers) = (Queue::new(order), Observers::new(self));
        let coming = self.missions(edge_costs, requests);
        let mut window = Window::new(self, &queue, &observers, coming, fleet.threads.get());
        // The fleet starts on a full window, so that the order has something to choose from.
        window.fill()?;
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            scope.spawn(|| self.work(&fleet, &queue, &observers, sender));
            let _cancel = Cancel(&queue);
            window.report_all(&receiver, stop, report)
        })?;
        let mut summary = window.summary();
        let interrupted = summary.attempted < requests.len() * self.repeat.get();
        let step_seconds = observers.driving_time().as_secs_f64();
        summary.picture.caption = summary.verdict();
        Ok(Summary { step_seconds, interrupted, ..summary })
    }

    fn work<'b>(
        &self,
        fleet: &Fleet,
        queue: &Queue,
        observers: &Observers<'b>,
        sender: Sender<Ended<'b>>,
    ) {
        let ended = |_, outcome, observer| {
            let (mission, seen) = observers.end(observer);
            let _ = sender.send((mission, outcome, seen));
        };
        fleet.drive(queue, self.policy, |index, job| observers.start(index, job), ended);
    }

    /// Each mission with its number. Requests are prepared only as they are needed.
    fn missions<'b>(
        &'b self,
        edge_costs: &'b EdgeCosts,
        requests: &'b [Request],
    ) -> impl Iterator<Item = Result<(usize, Open<'b>)>> {
        let repeat = self.repeat.get();
        let prepared = (0..requests.len()).step_by(PREPARED_TOGETHER).flat_map(move |first| {
            let some = (first..requests.len().min(first + PREPARED_TOGETHER)).into_par_iter();
            some.map(|at| self.prepare(edge_costs, &requests[at], at * repeat)).collect::<Vec<_>>()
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
}

/// However the reporting ends, the fleet must not go on waiting for missions.
struct Cancel<'a>(&'a Queue);

impl Drop for Cancel<'_> {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
