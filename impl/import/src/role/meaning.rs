//! The roles that a piece of a feature can have.

use fieldproof_map::survey::{Cover, CrossingKind, ObstacleKind};

use super::lane::LaneRole;
use super::properties::{is_set, size_m, stated_m};
use crate::feature::{Feature, Part};

/// What a piece of a feature is to the map. A width is that of the footprint of a point or a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The outline of a field.
    Field,
    /// A feature that would be a field if it had any geometry.
    Empty,
    /// A line with no role that returns to its start, as a tracker records it round a field.
    Trace,
    /// The centre line of a track or a road.
    Lane(LaneRole),
    /// An obstacle or a keep-out, which fills a polygon.
    Obstacle(ObstacleRole),
    /// A fence or the like, which follows the outline of a polygon and does not fill it.
    Enclosure(ObstacleRole),
    /// An open gate or bridge.
    Crossing { kind: CrossingKind, width_m: Option<f64>, max_speed_mps: Option<f64> },
    /// A gate or a bridge that is locked, with its width if that is given.
    Locked(Option<f64>),
    /// A yard, a verge or bare ground.
    Area { cover: Cover, width_m: f64 },
    /// A zone with a speed limit.
    Slow { max_speed_mps: f64, width_m: f64 },
    /// The outline of the ground that the vehicle never leaves.
    Boundary,
    /// Where missions start and end.
    Home { bearing_deg: Option<f64> },
}

impl Role {
    /// Whether a line that nearly returns to its start stands for the ground within it.
    pub fn fills_traces(self) -> bool {
        let is_closed = matches!(self, Self::Obstacle(it) if it.kind == ObstacleKind::Closed);
        is_closed || matches!(self, Self::Boundary | Self::Slow { .. })
    }
}

/// An obstacle or a keep-out without its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObstacleRole {
    pub kind: ObstacleKind,
    pub width_m: f64,
    pub height_m: f64,
    pub yields_to_lanes: bool,
}

impl ObstacleRole {
    /// An obstacle with the width and the height that it has if its file gives none.
    pub fn usual(kind: ObstacleKind) -> Self {
        let (width_m, height_m) = match kind {
            ObstacleKind::Structure => (1.0, 5.0),
            ObstacleKind::Barrier => (0.3, 1.5),
            ObstacleKind::Trees => (3.0, 8.0),
            ObstacleKind::Water => (2.0, 0.0),
            _ => (4.0, 0.0),
        };
        Self { kind, width_m, height_m, yields_to_lanes: false }
    }

    /// Takes over each size of a feature that can be read.
    pub fn with_sizes_of(self, feature: &Feature) -> Self {
        let height_m =
            stated_m(feature, "height").filter(|_| self.height_m > 0.0).unwrap_or(self.height_m);
        Self { width_m: stated_m(feature, "width").unwrap_or(self.width_m), height_m, ..self }
    }

    pub fn declared(kind: ObstacleKind, feature: &Feature) -> Result<Self, String> {
        size_m(feature, "width")?;
        if kind != ObstacleKind::Closed {
            size_m(feature, "height")?;
        }
        Ok(Self {
            yields_to_lanes: is_set(feature, "gaps"),
            ..Self::usual(kind).with_sizes_of(feature)
        })
    }
}

/// A piece of a feature, with its role.
pub struct Item<'a> {
    pub feature: &'a Feature,
    pub role: Role,
    pub part: Part,
}
