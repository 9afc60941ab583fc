//! Drives missions as a user asks for them: from a file of parameters, on cached costs.

mod costs;
pub mod params;

pub use costs::{prices, prices_in};
