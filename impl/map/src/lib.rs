//! Farm maps: from field boundaries to ground classes, scouting loops and a transit graph.
//!
//! A vehicle's controller links this crate, so it reads no file and draws no picture. A [`Survey`]
//! comes from `fieldproof-import` or `fieldproof-synthetic`.

mod build;
mod classes;
mod edition;
pub mod gaps;
pub mod ground;
mod keep_outs;
pub mod land;
pub mod manoeuvre;
mod map;
mod notes;
pub mod obstacles;
mod released;
pub mod rules;
pub mod scouting;
pub mod search;
pub mod splits;
pub mod survey;
pub mod terrain;
pub mod transit;
mod turning;

pub use fieldproof_geometry::{self as geometry, Point, Pose, curves, frame, line};

pub use map::{Error, Map, MappedField};
pub use survey::Survey;
pub use turning::{Geometry, Turning};
