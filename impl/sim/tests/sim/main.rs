//! The simulator from outside, on farms that each test paints for itself.

mod contact;
mod corridor;
mod crop;
mod farm;
mod lidar;
mod missions;
mod motion;
mod plain_sweep;
mod scan;
mod sight;
mod soil;
