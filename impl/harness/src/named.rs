//! The parameters of a model by the names that the registry gives them, for files that people write.

use fieldproof_checked::{Refusal, WellFormed};
use serde_json::Value;

use crate::cases::{Style, bits, parse_value, print_value};
use crate::generate::params::{ModelParams, Parameters, overrides};
use crate::shadow::Overrides;

/// Well-formed parameters, to and from a JSON object with each of their fields.
pub trait Named: Sized {
    /// The object.
    fn to_named(&self) -> Value;

    /// What their module's check makes of the object. If it cannot be read, the error starts with
    /// `table` and the key, with a dot between.
    fn from_named(table: &str, fields: &Value) -> Result<Result<Self, Refusal>, String>;

    /// Those that differ from the defaults.
    fn overrides(&self) -> Overrides;
}

impl<P: ModelParams> Named for WellFormed<P> {
    fn to_named(&self) -> Value {
        let mut json = String::new();
        print_value(P::SHAPE, &mut &self.to_wire()[..], Style::Decimal, &mut json);
        serde_json::from_str(&json).unwrap_or_default()
    }

    fn from_named(table: &str, fields: &Value) -> Result<Result<Self, Refusal>, String> {
        let mut wire = Vec::new();
        parse_value(P::SHAPE, &fields.to_string(), &table, &mut wire)
            .map_err(|cause| cause.replace('`', ""))?;
        Ok(P::take(&mut &wire[..]).check())
    }

    fn overrides(&self) -> Overrides {
        let (values, defaults) = (self.values(), P::DEFAULTS.values());
        let own = values.into_iter().enumerate();
        let changed = own.filter(|&(index, value)| bits(value) != bits(defaults[index]));
        Overrides(Self::FIELDS, overrides(changed))
    }
}
