//! What `Drive` and `Skills` both take and show of their vehicle.

use anyhow::anyhow;
use fieldproof::fleet::chunk::Station;
use fieldproof::fleet::{self, Chunk};
use pyo3::prelude::*;

use crate::errors::Result;
use crate::values::{self, Table};

pub fn drive_is_over() -> anyhow::Error {
    anyhow!("the drive is over")
}

pub fn true_state(drive: &fleet::Drive) -> (f64, f64, f64, f64) {
    let report = drive.vehicle().report();
    (report.pose.x, report.pose.y, report.pose.yaw, report.speed_mps)
}

pub fn read_chunks(tables: &[Bound<PyAny>], deadline_s: Option<f64>) -> Result<Vec<Chunk>> {
    let station = |[arc_m, offset_m, speed_mps]: [f64; 3]| Station { arc_m, offset_m, speed_mps };
    let chunk = |table| {
        let stations =
            values::rows("each of the chunks", table)?.into_iter().map(station).collect();
        Ok(Chunk { stations, deadline_s: deadline_s.unwrap_or(f64::INFINITY) })
    };
    tables.iter().map(chunk).collect()
}

pub fn chunk_table<'py>(py: Python<'py>, chunk: &Chunk) -> Table<'py> {
    values::table(py, chunk.stations.iter().map(|it| [it.arc_m, it.offset_m, it.speed_mps]))
}
