//! What a feature is to the map, and the documented properties that say so.

mod assign;
mod first_export;
mod keep_out;
mod lane;
mod meaning;
mod osm;
mod properties;

pub use assign::assign;
pub use meaning::{Item, Role, Standing};
