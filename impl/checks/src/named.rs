//! The parameters of a model by the names that the registry gives them, for files that people write.

use fieldproof_cases::params::{Parameters, overrides};
use fieldproof_cases::shape::Shape;
use fieldproof_cases::{Style, parse_value, print_value};
use fieldproof_checked::Refusal;
use serde_json::Value;

use crate::tag::Local;

/// Well-formed parameters, to and from a JSON object with each of their fields.
pub trait Named: Sized {
    /// The JSON object with the value of each parameter.
    fn to_named(&self) -> Value;

    /// The verdict of the module's check on an object. If that cannot be read, the error starts with
    /// `table` and the key, with a dot between.
    fn from_named(table: &str, fields: &Value) -> Result<Result<Self, Refusal>, String>;
}

impl<P: Parameters<Local>> Named for P {
    fn to_named(&self) -> Value {
        let mut json = String::new();
        print_value(Shape::Record(P::FIELDS), &mut &self.values()[..], Style::Decimal, &mut json);
        serde_json::from_str(&json).unwrap_or_default()
    }

    fn from_named(table: &str, fields: &Value) -> Result<Result<Self, Refusal>, String> {
        let mut wire = Vec::new();
        parse_value(Shape::Record(P::FIELDS), &fields.to_string(), &table, &mut wire)
            .map_err(|cause| cause.replace('`', ""))?;
        Ok(P::DEFAULTS.with(&overrides(wire.into_iter().enumerate())))
    }
}
