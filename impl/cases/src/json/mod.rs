//! Reads and writes the JSON form of any value that has a shape.

pub(crate) mod object;
pub(crate) mod parse;
pub(crate) mod print;
