//! The shortest paths of a vehicle with a least turning radius.
