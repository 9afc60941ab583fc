//! Reads what a user gives to a run: the parameters, the farm and the scenario.

pub mod farm;
pub mod params;
pub mod scenario;
