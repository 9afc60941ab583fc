//! Farms, with the reports and files of their maps and plans.

pub mod ground_report;
pub mod map_report;
mod outputs;
pub mod plan_file;
pub mod plan_report;
pub mod route_file;

pub use fieldproof_inputs::farm::*;
pub use outputs::{MAP_EXPORT, PICTURE, PLAN_EXPORT};

/// The version of the JSON reports of maps and plans.
pub const FORMAT: u32 = 1;
