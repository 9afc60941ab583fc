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
use fieldproof_harness::Oracle;
pub use fieldproof_log::*;

use crate::shadow::Shadowed;

/// Computes each decision again in Rust. With an oracle, Lean also answers each checked call.
///
/// It is an error only if Lean cannot check.
pub fn replay(reader: Reader<impl Read>, lean: Option<Oracle>) -> Result<Replayed> {
    let Some(oracle) = lean else { return Ok(replay_with(reader, &mut (), |_, _| {})) };
    let (params, mut shadow) = (reader.params, None::<Shadowed>);
    let (mut compared, mut failure) = (Compared::default(), None);
    let mut finish = |ended: Option<Shadowed>| match ended.map(Shadowed::finish) {
        Some(Ok(later)) => compared.add(later),
        Some(Err(cause)) => _ = failure.get_or_insert(cause),
        None => {}
    };
    let report = replay_with(reader, &mut shadow, |shadow, Place { mission, step }| {
        if step == 0 {
            finish(shadow.replace(Shadowed::new(oracle, &params, mission as usize)));
        } else if let Some(shadow) = shadow {
            shadow.follows_step(step - 1);
        }
    });
    finish(shadow);
    failure.map_or(Ok(report.with_lean(compared)), |cause| Err(cause.into()))
}
