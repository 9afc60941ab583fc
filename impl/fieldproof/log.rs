//! MCAP logs, which Foxglove shows and [`replay`] computes again. See `docs/reference/logs.md`.
//!
//! ```no_run
//! # use fieldproof::fleet::{Job, Params, Slot, ControlRequest};
//! # fn drive(params: &Params, slot: Slot, job: Job) -> anyhow::Result<()> {
//! use fieldproof::log::{self, Log, Setting};
//!
//! let mut log = Log::create("drive.mcap".as_ref(), &Setting::new(params))?;
//! log.start_job(&job);
//! let mut drive = slot.start(job, &mut log)?;
//! while drive.step_with(&ControlRequest::FOLLOW, &mut log).1.ending.is_none() {}
//! log.event(drive.time_s(), &serde_json::json!({ "event": "arrived" }));
//! log.finish()?;
//!
//! let report = log::replay(log::Reader::open("drive.mcap".as_ref())?, None)?;
//! assert!(report.ok);
//! # Ok(()) }
//! ```

use std::io::Read;

use anyhow::Result;
use fieldproof_cases::divergence::Compared;
use fieldproof_fleet::{Observer, Params};
use fieldproof_harness::{Error, Oracle};
pub use fieldproof_log::*;

use crate::shadow::Shadowed;

/// Computes each decision again in Rust. With an oracle, Lean also answers each checked call.
///
/// It is an error only if Lean cannot check.
pub fn replay(reader: Reader<impl Read>, lean: Option<Oracle>) -> Result<Replayed> {
    let Some(oracle) = lean else { return Ok(replay_with(reader, &mut ())) };
    let params = reader.params;
    let mut shadow =
        LeanShadow { oracle, params, mission: None, compared: Ok(Compared::default()) };
    let report = replay_with(reader, &mut shadow);
    shadow.end_mission();
    Ok(report.with_lean(shadow.compared?))
}

struct LeanShadow {
    oracle: Oracle,
    params: Params,
    mission: Option<Shadowed>,
    /// The results of the earlier missions.
    compared: Result<Compared, Error>,
}

impl LeanShadow {
    fn end_mission(&mut self) {
        match (self.mission.take().map(Shadowed::finish), &mut self.compared) {
            (Some(Ok(later)), Ok(compared)) => compared.add(later),
            (Some(Err(cause)), Ok(_)) => self.compared = Err(cause),
            _ => {}
        }
    }
}

impl Shadow for LeanShadow {
    fn start_mission(&mut self, mission: u64) {
        self.end_mission();
        self.mission = Some(Shadowed::new(self.oracle, &self.params, mission as usize));
    }

    fn observer(&mut self, step: u64) -> &mut impl Observer {
        self.mission.iter_mut().for_each(|shadow| shadow.follows_step(step.saturating_sub(1)));
        &mut self.mission
    }
}
