//! Checks that a field robot's safety code computes what its proved Lean models say, bit for bit.
//!
//! [`checked`] is the code that ships on a vehicle. The rest is what the command `fieldproof` runs:
//! the [`gate`], the [`export`] of goldens and the [`audit`]; and, on a [`farm`], the missions of
//! [`drive`], the [`skills`], the [`evaluation`] of a policy, an [`orchard`], and their [`log`]s.

pub mod log;
#[cfg(doctest)]
mod manual;
pub mod project;
pub mod shadow;

pub use fieldproof_cases as cases;
pub use fieldproof_checked as checked;
pub use fieldproof_checks as checks;
pub use fieldproof_files::{self as store, words};
pub use fieldproof_gate::{audit, export, manifest, statements};
pub use fieldproof_harness as harness;
pub use fieldproof_onboard as onboard;
pub use fieldproof_runs::*;
pub use fieldproof_sim as sim;
pub use lean_export as lean;
pub use project::Project;

/// The gate, and the steps that it adds for a user's own parameters and map.
pub mod gate {
    pub mod hypotheses;
    pub use fieldproof_gate::gate::*;
}

/// Farm maps, with their import, export and pictures, and the synthetic farm.
pub mod map {
    pub use fieldproof_import::{self as import, export};
    pub use fieldproof_map::*;
    pub use fieldproof_picture as picture;
    pub use fieldproof_synthetic as synthetic;
}

/// Tours, legs and prepared paths, and the instances of GTSPLIB.
pub mod route {
    pub use fieldproof_gtsp as gtsp;
    pub use fieldproof_route::{EdgeCosts as Prices, *};
}

/// Simulated missions on the controller that ships, with their evaluation and training episodes.
pub mod fleet {
    pub use fieldproof_evaluation as evaluation;
    pub use fieldproof_fleet::{ControlRequest as Wish, DriveObserver as Watch, *};
    pub use fieldproof_training as episodes;
}
