//! The vehicle behind `Skills`, which one call at a time may use.

use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{anyhow, ensure};
use fieldproof::fleet::Params;
use fieldproof::fleet::skills::SkillDrive;
use fieldproof::log::Log;
use fieldproof::map::Map;
use fieldproof::route::Prices;
use fieldproof::skills::{Line, Listener, Reply, Talk};
use pyo3::prelude::*;

use crate::caller::{Caller, attended};
use crate::errors::Result;
use crate::values::plain;
use crate::vehicle::over;

pub type Events = Result<Py<PyAny>>;
type UntilClosed<'a> = Option<Talk<'a, Option<Log>>>;

self_cell::self_cell!(
    pub struct Talking {
        owner: (Arc<Map>, Prices, Params),
        #[covariant]
        dependent: UntilClosed,
    }
);

pub struct Conversation(Mutex<State>);

struct State {
    talking: Talking,
    /// The replies that no call has returned yet.
    untold: Vec<serde_json::Value>,
}

impl Conversation {
    pub fn new(talking: Talking) -> Self {
        Self(State { talking, untold: Vec::new() }.into())
    }

    pub fn look<T>(&self, read: impl FnOnce(&SkillDrive) -> T) -> Result<T> {
        Ok(read(&self.lock()?.talking.borrow_dependent().as_ref().ok_or_else(over)?.vehicle))
    }

    pub fn carry_out(&self, py: Python, line: Line) -> Events {
        let State { talking, untold } = &mut *self.lock()?;
        attended(py, Some(NonZero::<u8>::MIN), |caller| {
            talking.with_dependent_mut(|_, talking| {
                let talk = talking.as_mut().ok_or_else(over)?;
                talk.carry_out(line, &mut Collector(untold, caller))?;
                talk.watch.as_ref().map_or(Ok(()), Log::check)
            })
        })?;
        Ok(plain(py, &std::mem::take(untold))?.unbind())
    }

    pub fn close(&self) -> Result<()> {
        let log = self.lock()?.talking.with_dependent_mut(|_, talking| talking.take()?.watch);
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
