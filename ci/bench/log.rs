//! Times logs, and gives their sizes.
//!
//! Each figure is the best of its turns on one thread, since the machine may be noisy.

use std::num::NonZero;
use std::time::Instant;

use anyhow::{Result, ensure};
use fieldproof::farm::Farm;
use fieldproof::fleet::{ControlRequest, DriveObserver, Job, Params, Slot};
use fieldproof::log::{self, Log, Reader, Setting};
use fieldproof::map::Map;
use fieldproof::sim::Conditions;

use crate::common::job_to;

const TURNS: usize = 25;

fn drive(map: &Map, params: &Params, job: &Job, observer: &mut impl DriveObserver) -> Result<u64> {
    let mut drive = Slot::new(&map.land, params)?.start(job.clone(), observer)?;
    while drive.step_with(&ControlRequest::FOLLOW, observer).1.ending.is_none() {}
    Ok(drive.steps())
}

/// The least microseconds for each of the steps that some work counts.
fn step_us(mut work: impl FnMut() -> Result<u64>) -> Result<f64> {
    (0..TURNS).try_fold(f64::INFINITY, |best, _| {
        let started = Instant::now();
        let steps = work()?;
        Ok(best.min(started.elapsed().as_secs_f64() * 1e6 / steps as f64))
    })
}

pub fn run() -> Result<()> {
    let (params, folder) = (Params::default(), tempfile::tempdir()?);
    let map = Farm::default().map(params.turning())?;
    let file = folder.path().join("log");
    for (sensors, conditions) in [("exact", Conditions::DRY), ("noisy", Conditions::DRY.noisy(1))] {
        let job = Job { conditions, ..job_to(&map, &params, 38)? };
        let bare_us = step_us(|| drive(&map, &params, &job, &mut ()))?;
        let steps = drive(&map, &params, &job, &mut ())?;
        for flush in [10, 100] {
            let logged_us = step_us(|| {
                let mut log = Log::create(&file, &Setting::new(&params))?;
                log.flush_every(NonZero::try_from(flush)?);
                log.start_job(&job);
                drive(&map, &params, &job, &mut log)?;
                log.finish().map(|()| steps)
            })?;
            let replay_us = step_us(|| {
                let report = log::replay(Reader::open(&file)?, None)?;
                ensure!(report.ok, "the replay has failed");
                Ok(report.decisions)
            })?;
            let (bytes, write_us) = (file.metadata()?.len() / steps, logged_us - bare_us);
            println!(
                "{sensors} sensors, flushed each {flush:>3} of {steps} steps: {bytes} bytes, \
                 {write_us:.1} µs to write and {replay_us:.1} µs to replay"
            );
        }
    }
    Ok(())
}
