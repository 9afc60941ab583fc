//! The native module `fieldproof._fieldproof`: a thin front on the crate `fieldproof`.
//!
//! Each topic is one file here, whose names are exported below, and one stub of the same name in
//! `fieldproof/_stubs/`. Doc comments become docstrings.

mod calls;
mod campaigns;
mod checked;
mod conditions;
mod drive;
mod episodes;
mod errors;
mod evaluation;
mod farm;
mod fleet;
mod keywords;
mod missions;
mod orchards;
mod plans;
mod policy;
mod skills;
mod tours;
mod values;
mod vehicle;

/// The native part of fieldproof. The package exports all of it.
#[pyo3::pymodule]
mod _fieldproof {
    #[pymodule_export]
    use crate::{
        campaigns::{hunt_in_process, merge_campaigns},
        checked::Registered,
        conditions::Conditions,
        drive::Drive,
        episodes::{EpisodeSlots, Episodes},
        errors::{Error, Refused},
        evaluation::{Evaluation, Evaluator},
        farm::{Map, Params},
        fleet::{replay, run},
        orchards::Orchard,
        plans::{Plan, plan},
        policy::Policy,
        skills::Skills,
        tours::{CostTable, Tour},
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals, reason = "it is Python's name")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
