//! Drives missions as a user asks for them: from a file of parameters, on cached costs, with Lean
//! looking on.
//!
//! ```no_run
//! use fieldproof::drive::{self, Request, Run};
//! use fieldproof::farm::{self, Source};
//!
//! let params = drive::params::read("vehicle.toml".as_ref())?;
//! let map = Source::File("farm.geojson".into()).map(None, params.turning())?;
//! let run = Run::new(&map, &params);
//! let prices = drive::prices(&map, &params, &run.conditions, run.grip)?;
//! let request = Request { fields: vec![farm::field(&map, "North")?], visits: None };
//! let summary = run.drive(&prices, &[request], &false.into(), |mission| {
//!     println!("{}", mission.failure().unwrap_or("complete"));
//!     Ok(())
//! })?;
//! assert!(summary.ok());
//! # Ok::<(), anyhow::Error>(())
//! ```

pub mod asked;
mod campaign;
mod costs;
mod objects;
mod onlookers;
mod outputs;
mod picture;
mod prepare;
pub mod report;
mod run;
mod shadow;
mod trace;
mod window;

pub use costs::{prices, prices_in};
pub use fieldproof_inputs::params;
pub use fieldproof_inputs::scenario::{ScenarioFile, scenario_text};
pub use objects::Objects;
pub use outputs::{SAVED_PARAMS, SAVED_SCENARIO, TRACE};
pub use picture::{Sketch, draw};
pub use prepare::{Planned, Request};
pub use run::Run;
pub use shadow::{Models, Shadowed};
pub use trace::Trace;
