//! Farm maps: from field boundaries to ground classes, scouting loops and a transit graph.

pub mod curves;
pub mod frame;
pub mod geometry;
pub mod ground;
pub mod import;
pub mod obstacles;
pub mod survey;
pub mod synthetic;
pub mod terrain;

pub use geometry::{Point, Pose};
pub use survey::Survey;
