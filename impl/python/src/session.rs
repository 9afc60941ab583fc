//! The vehicle behind `Skills`, which one call at a time may use.

use std::num::NonZero;
use std::sync::{Mutex, MutexGuard};

use anyhow::{anyhow, ensure};
use fieldproof::fleet::skills::SkillDrive;
use fieldproof::log::Log;
use fieldproof::skills::{Line, Listener, Reply, Session};
use fieldproof::world::World;
use pyo3::prelude::*;

use crate::caller::{Caller, attended};
use crate::errors::Result;
use crate::values::plain;
use crate::vehicle::over;

pub type Events = Result<Py<PyAny>>;
type UntilClosed<'a> = Option<Session<'a, Option<Log>>>;

self_cell::self_cell!(
    pub struct Owned {
        owner: World,
        #[covariant]
        dependent: UntilClosed,
    }
);

/// A session that refuses a call while another one uses it.
pub struct Exclusive(Mutex<State>);

struct State {
    owned: Owned,
    /// The replies that no call has returned yet.
    pending: Vec<serde_json::Value>,
}

impl Exclusive {
    pub fn new(owned: Owned) -> Self {
        Self(State { owned, pending: Vec::new() }.into())
    }

    pub fn look<T>(&self, read: impl FnOnce(&SkillDrive) -> T) -> Result<T> {
        Ok(read(&self.lock()?.owned.borrow_dependent().as_ref().ok_or_else(over)?.vehicle))
    }

    pub fn execute(&self, py: Python, line: Line) -> Events {
        let State { owned, pending } = &mut *self.lock()?;
        attended(py, Some(NonZero::<u8>::MIN), |caller| {
            owned.with_dependent_mut(|_, owned| {
                let session = owned.as_mut().ok_or_else(over)?;
                session.execute(line, &mut Collector(pending, caller))?;
                session.observer.as_ref().map_or(Ok(()), Log::check)
            })
        })?;
        Ok(plain(py, &std::mem::take(pending))?.unbind())
    }

    pub fn close(&self) -> Result<()> {
        let log = self.lock()?.owned.with_dependent_mut(|_, owned| owned.take()?.observer);
        Ok(log.map_or(Ok(()), Log::finish)?)
    }

    /// It does not wait, since the thread that has the vehicle may need the GIL.
    fn lock(&self) -> anyhow::Result<MutexGuard<'_, State>> {
        self.0.try_lock().map_err(|_| anyhow!("another call is using this vehicle"))
    }
}

struct Collector<'a>(&'a mut Vec<serde_json::Value>, &'a Caller<'a>);

impl Listener for Collector<'_> {
    fn hear(&mut self, reply: &Reply) -> anyhow::Result<()> {
        self.0.push(serde_json::to_value(reply)?);
        Ok(())
    }

    fn go_on(&mut self) -> anyhow::Result<()> {
        ensure!(!self.1.has_stopped(), "interrupted");
        Ok(())
    }
}
