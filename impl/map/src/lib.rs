//! Farm maps: from field boundaries to ground classes, scouting loops and a transit graph.
//!
//! ```
//! use fieldproof_map::{Map, Turning, synthetic};
//!
//! // Or `import::read(path)?` for a boundary file.
//! let survey = synthetic::farm_of(1, 8);
//! let map = Map::build(survey, Turning::default())?;
//! assert_eq!(map.fields.len(), 8);
//! assert!(map.fields[0].scouting.coverage >= 0.95);
//! # Ok::<(), fieldproof_map::Error>(())
//! ```

mod classes;
pub mod curves;
pub mod export;
pub mod frame;
pub mod gaps;
pub mod geometry;
pub mod ground;
pub mod import;
mod keep_outs;
pub mod land;
pub mod line;
pub mod manoeuvre;
mod map;
pub mod obstacles;
pub mod picture;
mod released;
pub mod rules;
pub mod scouting;
pub mod search;
pub mod survey;
pub mod synthetic;
pub mod terrain;
pub mod transit;
mod turning;

pub use geometry::{Point, Pose};
pub use map::{Error, Map, MappedField};
pub use survey::Survey;
pub use turning::{Geometry, Turning};
