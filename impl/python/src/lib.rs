//! The native module `fieldproof._fieldproof`: a thin front on the crate `fieldproof`.
//!
//! Each topic is one file here, with a `register` that is called below, and one stub of the same
//! name in `fieldproof/_stubs/`. Doc comments become docstrings.

mod caller;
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
mod session;
mod skills;
mod tours;
mod values;
mod vehicle;

use pyo3::prelude::*;

/// The native part of fieldproof. The package exports all of it.
#[pymodule]
fn _fieldproof(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    errors::register(module)?;
    farm::register(module)?;
    episodes::register(module)?;
    checked::register(module)?;
    conditions::register(module)?;
    tours::register(module)?;
    plans::register(module)?;
    policy::register(module)?;
    fleet::register(module)?;
    drive::register(module)?;
    skills::register(module)?;
    evaluation::register(module)?;
    campaigns::register(module)?;
    orchards::register(module)?;
    Ok(())
}
