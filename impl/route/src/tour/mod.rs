//! The order of the fields, and the option that each takes.
