//! The lists, objects and positions of a file, held to the limits while they are read.

use std::collections::BTreeMap;
use std::fmt;

use geo::Coord;
use serde::de::{Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, de};
use serde_json::value::RawValue;

use crate::limits;

/// The members of a collection, not yet parsed.
pub struct List<'a>(pub Vec<&'a RawValue>);

impl<'de: 'a, 'a> Deserialize<'de> for List<'a> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(List(Vec::new()))
    }
}

impl<'de: 'a, 'a> Visitor<'de> for List<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of features or geometries")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        let fault = |number, error| de::Error::custom(format!("feature {number}: {error}"));
        while let Some(member) = list.next_element().map_err(|e| fault(self.0.len() + 1, e))? {
            self.0.push(member);
            limits::check_count("features", self.0.len(), limits::FEATURES)
                .map_err(de::Error::custom)?;
        }
        Ok(self)
    }
}

/// The members of an object, not yet parsed.
#[derive(Default)]
pub struct Members<'a>(pub BTreeMap<String, &'a RawValue>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("properties")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some((key, value)) = object.next_entry()? {
            self.0.insert(key, value);
            limits::check_properties(self.0.len()).map_err(de::Error::custom)?;
        }
        Ok(self)
    }
}

/// Two numbers. A height, and whatever follows it, is dropped.
pub struct Position(pub Coord);

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(Position(Coord::zero()))
    }
}

impl<'de> Visitor<'de> for Position {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a position, as a list of two numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        let fault = |error| de::Error::custom(format!("a coordinate is not a number: {error}"));
        let mut next = || list.next_element().map_err(fault);
        let (Some(x), Some(y)) = (next()?, next()?) else {
            return Err(de::Error::custom("a position has fewer than two numbers"));
        };
        while list.next_element::<IgnoredAny>()?.is_some() {}
        Ok(Self(Coord { x, y }))
    }
}
