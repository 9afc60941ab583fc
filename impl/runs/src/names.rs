//! The variants of enums by their names in JSON.

use anyhow::Result;
use serde::Serialize;
use serde::de::{DeserializeOwned, value};

/// The name of a variant in JSON, with spaces between its words.
pub fn name(variant: impl Serialize) -> String {
    let value = serde_json::to_value(variant).unwrap_or_default();
    value.as_str().unwrap_or_default().replace('_', " ")
}

/// The variant of a name in JSON, which may have `-` for `_` and any letter case.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let name = text.trim().to_lowercase().replace('-', "_");
    Ok(T::deserialize(value::StringDeserializer::<value::Error>::new(name))?)
}
