//! The conditions of plans and drives.

use fieldproof::description::ConditionOptions;
use pyo3::prelude::*;

use crate::errors::Result;
use crate::values::{NewArguments, integer, to_python, word};

/// The soil and the build of the vehicle: "dry", "wet", or "shifted", whose vehicle a seed draws.
///
/// `soil_water`, from 0 to 2, replaces that of the kind. `noise` makes the sensors noisy, and spreads
/// the lags and the steering. Each level of `grip`, from 0 to 3, takes 20 % off the lateral and
/// braking limits of the speed profile.
#[pyclass(module = "fieldproof", frozen, from_py_object)]
#[derive(Clone, Copy, Default)]
pub struct Conditions(pub ConditionOptions);

#[pymethods]
impl Conditions {
    #[new]
    #[pyo3(signature = (kind="dry", *, soil_water=None, noise=false, grip=0))]
    fn new(
        kind: &str,
        soil_water: Option<f64>,
        noise: bool,
        #[pyo3(from_py_with = integer)] grip: u32,
    ) -> Result<Self> {
        let options = ConditionOptions { kind: word("kind", kind)?, soil_water, noise, grip };
        Ok(options.grip().and(options.draw(0)).map(|_| Self(options))?)
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> Result<NewArguments<'py>> {
        Ok(((), to_python(py, &self.0)?))
    }
}
