//! Makes the inputs of any checked function from its declaration.

pub(crate) mod draw;
pub(crate) mod golden;
pub(crate) mod mix;
pub(crate) mod params;
