//! The protocol between a planner and a simulated vehicle, in JSON lines. See `docs/skills.md`.

mod line;

use anyhow::{Context, Result};
use fieldproof_fleet::chunk::Observation;
use fieldproof_fleet::skills::{Event, SkillDrive};
use fieldproof_fleet::traffic::Encounters;
use fieldproof_fleet::{Chunk, ControlRequest, DriveObserver, Traffic, Verdict};
use fieldproof_sim::Object;
pub use line::{Line, Unreadable};
use serde::Serialize;

use crate::farm::plan_file;

/// One line of the output of a [`Session`].
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are those of the manual")]
pub enum Reply<'a> {
    /// What became of the chunks of a line.
    Verdicts { t: f64, verdicts: &'a [Verdict] },
    /// The vehicle and its world, for a line that asks.
    Observation {
        t: f64,
        /// The skill that is running.
        skill: Option<&'static str>,
        digest: String,
        objects: &'a [Object],
        traffic: Option<&'a Encounters>,
        default_chunk: Chunk,
        #[serde(flatten)]
        observation: Box<Observation<'a>>,
    },
    /// One of the skills' own events.
    #[serde(untagged)]
    Event(&'a Event),
}

/// A simulated vehicle that takes requests as JSON lines.
pub struct Session<'a, W> {
    /// The vehicle with its skills.
    pub vehicle: SkillDrive<'a>,
    /// The observer of the vehicle's control steps.
    pub observer: W,
}

/// The earlier name of [`Session`].
pub type Talk<'a, W> = Session<'a, W>;

/// Receives the replies of a [`Session`].
pub trait Listener {
    /// Takes a reply.
    fn receive(&mut self, reply: &Reply) -> Result<()>;

    /// Called before each control step. An error ends the line, and leaves its skill running.
    fn before_step(&mut self) -> Result<()> {
        Ok(())
    }
}

impl<F: FnMut(&Reply) -> Result<()>> Listener for F {
    fn receive(&mut self, reply: &Reply) -> Result<()> {
        self(reply)
    }
}

impl<W: DriveObserver> Session<'_, W> {
    /// Does what a line asks, and drives until the next one is due. A line that is not valid
    /// changes nothing and is answered with `refused_request`, whose cause starts with `place`.
    /// The only errors are the listener's.
    pub fn say(&mut self, text: &str, place: &str, listener: &mut impl Listener) -> Result<()> {
        self.answer(Line::parse(text), place, listener)
    }

    /// Answers the result of parsing a line, as [`Self::say`] answers its text.
    pub fn answer(
        &mut self,
        line: Result<Line>,
        place: &str,
        listener: &mut impl Listener,
    ) -> Result<()> {
        match line.and_then(|line| self.apply_settings(line)) {
            Ok(line) => self.drive(line, listener),
            Err(cause) => {
                let cause = format!("{place}: {cause:#}");
                self.vehicle.controller().refuse_request(cause, &mut self.observer.controller());
                self.emit_events(&[], listener).map(drop)
            }
        }
    }

    /// Executes a parsed line. One that is not valid is an error.
    pub fn execute(&mut self, line: Line, listener: &mut impl Listener) -> Result<()> {
        let line = self.apply_settings(line)?;
        self.drive(line, listener)
    }

    /// Lets the skill that runs come to its end, and brings the vehicle to rest.
    pub fn finish(&mut self, listener: &mut impl Listener) -> Result<()> {
        self.drive(Line { until: Some(Vec::new()), ..Line::default() }, listener)?;
        self.vehicle.come_to_rest(&mut self.observer);
        self.emit_events(&[], listener).map(drop)
    }

    /// Sets the scenario, the objects and the plan, unless any part of the line is refused.
    fn apply_settings(&mut self, mut line: Line) -> Result<Line> {
        if line.skill.as_ref().is_some_and(|skill| !self.vehicle.server().takes(skill)) {
            return Ok(line);
        }
        let map = self.vehicle.server().map();
        let resolve = |visits| plan_file::resolve(visits, map).context("plan");
        let visits = line.plan.as_deref().map(resolve).transpose()?;
        if let Some(rows) = &line.objects {
            for (index, row) in rows.iter().enumerate() {
                row.check().with_context(|| format!("objects[{index}]"))?;
            }
            Traffic::check_rows(rows)?;
        }
        if let Some(scenario) = line.scenario.take() {
            self.vehicle.set_scenario(scenario)?;
        }
        if let Some(rows) = &line.objects {
            self.vehicle.set_objects(rows)?;
        }
        visits.into_iter().for_each(|visits| self.vehicle.controller().intend(visits));
        Ok(line)
    }

    fn drive(&mut self, line: Line, listener: &mut impl Listener) -> Result<()> {
        let until = line.until.as_deref().unwrap_or_default();
        let (has_skill, mut chunks) = (line.skill.is_some(), line.chunks);
        let is_taken =
            line.skill.is_none_or(|skill| self.vehicle.request(skill, &mut self.observer));
        let mut is_due = self.emit_events(until, listener)? || !is_taken;
        let follows_a_skill =
            has_skill || self.vehicle.is_busy() || line.steps.is_none() && chunks.is_none();
        let usual_steps = match (&chunks, has_skill || line.until.is_some()) {
            (_, true) => u64::MAX,
            (Some(_), _) => 1,
            _ => 0,
        };
        for _ in 0..line.steps.unwrap_or(usual_steps) {
            if is_due || follows_a_skill && !self.vehicle.is_busy() {
                break;
            }
            listener.before_step()?;
            let (t, chunks) = (self.vehicle.drive().time_s(), chunks.take());
            let request = ControlRequest::chunks(chunks.as_deref().unwrap_or_default());
            self.vehicle.step(request, &mut self.observer);
            if chunks.is_some() {
                listener
                    .receive(&Reply::Verdicts { t, verdicts: self.vehicle.drive().verdicts() })?;
            }
            is_due = self.emit_events(until, listener)?;
        }
        if line.observe { self.observe(listener) } else { Ok(()) }
    }

    /// Passes the new events on, and says whether one has one of some names.
    fn emit_events(&mut self, names: &[String], listener: &mut impl Listener) -> Result<bool> {
        self.vehicle.controller().take_events().try_fold(false, |is_named, event| {
            listener.receive(&Reply::Event(&event))?;
            Ok(is_named || names.iter().any(|name| name == event.name()))
        })
    }

    fn observe(&mut self, listener: &mut impl Listener) -> Result<()> {
        let (skill, drive) = (self.vehicle.server().skill(), self.vehicle.drive());
        listener.receive(&Reply::Observation {
            t: drive.time_s(),
            skill,
            digest: format!("{:016x}", drive.totals().digest),
            objects: drive.traffic().objects(),
            traffic: drive.traffic().encounters(),
            default_chunk: drive.default_chunk(),
            observation: Box::new(drive.observe()),
        })
    }
}
