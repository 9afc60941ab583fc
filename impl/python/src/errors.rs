//! Rust's errors as Python's exceptions.

use fieldproof::checked::Refusal;
use fieldproof::drive::params;
use fieldproof::fleet::episodes;
use fieldproof::route::{self, tour};
use pyo3::create_exception;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

create_exception!(fieldproof, Error, PyValueError, "A file or a value that cannot be used.");
create_exception!(fieldproof, Refused, Error, "A checked function refused its input.");

/// What a method returns, so that `?` takes any error, Python's own included.
pub type Result<T> = std::result::Result<T, Failure>;

/// An error on its way to Python.
pub struct Failure(anyhow::Error);

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Failure> for PyErr {
    fn from(Failure(error): Failure) -> Self {
        let message = format!("{error:#}");
        let is_refusal = error.is::<Refusal>()
            || error.is::<fieldproof::harness::cases::Refusal>()
            || error.is::<params::Refused>()
            || matches!(error.downcast_ref(), Some(episodes::Error::Refused(_)))
            || matches!(
                error.downcast_ref(),
                Some(route::Error::Refused(_) | route::Error::Tour(tour::Error::Refused(_)))
            );
        match error.downcast::<PyErr>() {
            Ok(own) => own,
            Err(_) if is_refusal => Refused::new_err(message),
            Err(_) => Error::new_err(message),
        }
    }
}
