//! What the benchmarks share.

use std::time::Instant;

use anyhow::Result;
use fieldproof::drive::{Request, Run};
use fieldproof::fleet::{Job, Params};
use fieldproof::map::Map;
use fieldproof::route::EdgeCosts;

/// The seconds of the fastest of some turns, since the machine may be noisy.
pub fn best_seconds(turns: usize, mut work: impl FnMut()) -> f64 {
    let turn = |_| {
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64()
    };
    (0..turns).map(turn).fold(f64::INFINITY, f64::min)
}

/// The shortest mission to one field.
pub fn job_to(map: &Map, params: &Params, field: usize) -> Result<Job> {
    let request = Request { fields: vec![field], visits: None };
    Ok(Job::new(Run::new(map, params).planned(&EdgeCosts::lengths(map), &request)?.course))
}
