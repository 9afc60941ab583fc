//! The parameters of a model by the names that the registry gives them, for files that people write.

use fieldproof_checked::WellFormed;
use serde_json::Value;

use crate::cases::{Style, parse_value, print_value};
use crate::generate::params::ModelParams;

/// Well-formed parameters, to and from a JSON object with each of their fields.
pub trait Named: Sized {
    /// The object.
    fn to_named(&self) -> Value;

    /// The parameters, if their module's check accepts them. An error starts with `table` and the
    /// key, with a dot between.
    fn from_named(table: &str, fields: &Value) -> Result<Self, String>;
}

impl<P: ModelParams> Named for WellFormed<P> {
    fn to_named(&self) -> Value {
        let mut json = String::new();
        print_value(P::SHAPE, &mut &self.to_wire()[..], Style::Decimal, &mut json);
        serde_json::from_str(&json).unwrap_or_default()
    }

    fn from_named(table: &str, fields: &Value) -> Result<Self, String> {
        let mut wire = Vec::new();
        parse_value(P::SHAPE, &fields.to_string(), &table, &mut wire)
            .map_err(|cause| cause.replace('`', ""))?;
        P::take(&mut &wire[..]).check().map_err(|refusal| format!("{table}.{refusal}"))
    }
}
