//! Where the map lies on the Earth.

/// Map metres, east and north of an origin.
#[derive(Clone, Debug)]
pub struct Frame {}
