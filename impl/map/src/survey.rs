//! What is known of a farm before anything is derived from it, in map metres.

use geo::{LineString, Polygon, Rect};
use serde::{Deserialize, Serialize};

use crate::Point;
use crate::frame::Frame;
use crate::terrain::Terrain;

/// A farm as it was imported or generated. Each polygon is valid, and fields do not overlap.
#[derive(Clone, Debug)]
pub struct Survey {
    /// What pictures call the farm.
    pub title: String,
    /// Whom the data credits, if it says.
    pub credit: Option<String>,
    /// Where the map lies on the Earth.
    pub frame: Frame,
    /// The fields, with names that differ in more than letter case.
    pub fields: Vec<Field>,
    /// Tracks and roads.
    pub lanes: Vec<Lane>,
    /// Ground of a known kind that is neither a field nor an obstacle.
    pub areas: Vec<Area>,
    /// What the vehicle must not touch.
    pub obstacles: Vec<Obstacle>,
    /// Where missions start and end, if that is known.
    pub home: Option<Home>,
    /// Where the ground ends, if it does.
    pub edge: Option<Rect>,
    /// The slopes.
    pub terrain: Terrain,
    /// Fields of the source that are not in `fields`.
    pub skipped: Vec<Skipped>,
    /// What was mended or assumed, one sentence each.
    pub notes: Vec<String>,
}

/// One piece of cropped ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// What missions call it.
    pub name: String,
    /// It may have holes.
    pub boundary: Polygon,
}

/// A field that no mission can take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Its name.
    pub field: String,
    /// Why, as a clause in lower case.
    pub reason: String,
}

impl Skipped {
    /// As a report says it.
    pub fn sentence(&self) -> String {
        format!("Skipped {}: {}.", self.field, self.reason)
    }
}

/// What the wheels run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Surface {
    /// Asphalt, concrete or stones.
    Paved,
    /// Loose or compacted gravel.
    Gravel,
    /// A bare, packed track.
    Dirt,
    /// A grass lane or a mown verge.
    Grass,
    /// The worked soil of a field.
    Soil,
}

/// A track or a road, by its centre line.
#[derive(Clone, Debug, PartialEq)]
pub struct Lane {
    /// Two or more distinct points. Lanes may meet or cross anywhere.
    pub centre: LineString,
    /// From edge to edge.
    pub width_m: f64,
    /// What it is made of.
    pub surface: Surface,
}

/// What an area is to the vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// A farmyard, driven as a lane is. Home is sought near one.
    Yard(Surface),
    /// Mown grass.
    Verge,
    /// Ground to keep off, such as gardens, on which nothing is known to stand.
    Closed,
}

/// Ground of a known kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// Where it is.
    pub shape: Polygon,
    /// What it is.
    pub cover: Cover,
}

/// What an obstacle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ObstacleKind {
    /// A building, a bin, a pole or a parked machine. No lane passes through one.
    Structure,
    /// A fence or a wall. A lane that crosses one has a gate there.
    Barrier,
    /// Trees, scrub or a hedge. A lane through them is kept clear.
    Trees,
    /// A pond, a stream or a ditch. A lane that crosses one has a bridge there.
    Water,
}

/// Something that the vehicle must not touch.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Its footprint.
    pub shape: Polygon,
    /// What it is.
    pub kind: ObstacleKind,
    /// 0 for water, which no scan sees.
    pub height_m: f64,
}

/// Where missions start and end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Home {
    /// The middle of the rear axle.
    pub at: Point,
    /// Radians anticlockwise from east, if the heading is known.
    pub yaw: Option<f64>,
}
