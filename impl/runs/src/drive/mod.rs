//! Plans, drives and reports missions on a farm. `docs/fleet.md` has an example.

mod campaign;
mod costs;
mod observers;
pub(crate) mod picture;
mod prepare;
pub mod report;
mod run;
mod saved;
pub(crate) mod shadow;
pub(crate) mod trace;
mod window;

pub use costs::{edge_costs, edge_costs as prices, edge_costs_in};
pub use fieldproof_inputs::params;
pub use fieldproof_inputs::scenario::{ScenarioFile, scenario_text};
pub use picture::{Sketch, draw};
pub use prepare::{Planned, Request};
pub use run::{Objects, Run};
pub use saved::{SAVED_PARAMS, SAVED_SCENARIO};
pub use shadow::{Comparison, Shadow};
pub use trace::{Ground, TRACE, Trace};
