//! A double that need not be finite. JSON has no such numbers, so those are written as text.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a number")]
enum Written {
    Number(f64),
    Text(String),
}

fn written(&value: &f64) -> Written {
    if value.is_finite() { Written::Number(value) } else { Written::Text(value.to_string()) }
}

pub fn serialize<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    written(value).serialize(serializer)
}

pub fn serialize_all<S: Serializer>(values: &&[f64], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(written))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    match Written::deserialize(deserializer)? {
        Written::Number(value) => Ok(value),
        Written::Text(text) => text.parse().map_err(D::Error::custom),
    }
}
