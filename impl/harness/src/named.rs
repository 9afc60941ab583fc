//! The parameters of a model by the names that the registry gives them, for files that people write.

use fieldproof_checked::Refusal;
use serde_json::Value;

use crate::cases::shape::Shape;
use crate::cases::{Style, bits, parse_value, print_value};
use crate::generate::params::{Parameters, overrides};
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

impl<P: Parameters> Named for P {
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

    fn overrides(&self) -> Overrides {
        let (values, defaults) = (self.values(), P::DEFAULTS.values());
        let own = values.into_iter().enumerate();
        let changed = own.filter(|&(index, value)| bits(value) != bits(defaults[index]));
        Overrides(Self::FIELDS, overrides(changed))
    }
}
