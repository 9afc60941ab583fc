//! What is known of a farm before anything is derived from it, in map metres.

use fieldproof_geometry::Point;
use fieldproof_geometry::frame::Frame;
use geo::{Buffer, LineString, MultiPolygon, Polygon, Rect};
use serde::{Deserialize, Serialize};

use crate::terrain::Terrain;

/// A farm as it was imported or generated. Each polygon is valid, and fields do not overlap.
#[derive(Clone, Debug, Default)]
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
    /// What the vehicle must not touch or enter.
    pub obstacles: Vec<Obstacle>,
    /// The gates and bridges through the obstacles.
    pub crossings: Vec<Crossing>,
    /// Ground with a speed limit.
    pub slow_zones: Vec<SlowZone>,
    /// The ground that the vehicle never leaves, if that is given.
    pub boundary: Option<MultiPolygon>,
    /// What the owner allows on public roads.
    pub roads: Roads,
    /// Whether the owner lets a real vehicle on to ground that is only assumed to be open.
    pub accepts_assumed: bool,
    /// Where missions start and end, if that is known.
    pub home: Option<Home>,
    /// Where the ground ends, if it does.
    pub edge: Option<Rect>,
    /// The heights and slopes of the ground.
    pub terrain: Terrain,
    /// Fields of the source that are not in `fields`.
    pub skipped: Vec<Skipped>,
    /// What was mended or assumed, one sentence each.
    pub notes: Vec<String>,
}

impl Survey {
    /// A level farm of some fields, of which nothing else is known.
    pub fn new(title: String, frame: Frame, fields: Vec<Field>) -> Self {
        Self { title, frame, fields, ..Self::default() }
    }

    /// Whether the vehicle may drive along a lane.
    pub fn may_drive(&self, lane: &Lane) -> bool {
        lane.access == Access::Own || lane.access == Access::Public && self.roads == Roads::Use
    }

    /// The lanes that the vehicle may drive along.
    pub(crate) fn drivable_lanes(&self) -> impl Iterator<Item = &Lane> {
        self.lanes.iter().filter(|lane| self.may_drive(lane))
    }
}

/// What the vehicle may do on public roads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Roads {
    /// The vehicle keeps off public roads.
    #[default]
    Closed,
    /// The vehicle crosses public roads, at 30 degrees or more.
    Cross,
    /// The vehicle drives public roads as lanes.
    Use,
}

impl Roads {
    /// The value of the option `--roads` that stands for this choice.
    pub fn word(self) -> &'static str {
        ["closed", "cross", "use"][self as usize]
    }
}

impl std::str::FromStr for Roads {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let mut all = [Self::Closed, Self::Cross, Self::Use].into_iter();
        let known = all.find(|roads| roads.word().eq_ignore_ascii_case(word.trim()));
        known.ok_or_else(|| format!("roads must be closed, cross or use, not {word:?}"))
    }
}

/// One piece of cropped ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The name by which missions ask for the field.
    pub name: String,
    /// The outline of the crop, which may have holes.
    pub boundary: Polygon,
}

/// A field that no mission can take.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// The name of the field.
    pub field: String,
    /// Why the field was skipped, as a clause in lower case.
    pub reason: String,
}

impl Skipped {
    /// The sentence in which a report tells of the skip.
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
    /// The width from edge to edge.
    pub width_m: f64,
    /// What the lane is made of.
    pub surface: Surface,
    /// Whether the width was given, and is not just the usual one.
    pub is_measured: bool,
    /// Who may drive the lane.
    pub access: Access,
    /// Whether the lane may be driven only in the order of its points.
    pub is_oneway: bool,
    /// The speed limit, if there is one.
    pub max_speed_mps: Option<f64>,
}

impl Lane {
    /// A lane of the farm's own, without rules.
    pub fn new(centre: LineString, width_m: f64, surface: Surface) -> Self {
        let (is_measured, access, is_oneway, max_speed_mps) = (true, Access::Own, false, None);
        Self { centre, width_m, surface, is_measured, access, is_oneway, max_speed_mps }
    }

    /// The ground between the lane's edges.
    pub fn surface_shape(&self) -> MultiPolygon {
        self.centre.buffer(0.5 * self.width_m)
    }
}

/// Who may drive a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// The farm's vehicles may drive the lane.
    Own,
    /// The lane is a public road, so [`Roads`] decides.
    Public,
    /// Nobody may drive the lane, though other lanes may cross it.
    No,
    /// Nobody may drive the lane, and as it is a public road nothing crosses it.
    NoOnRoad,
}

impl Access {
    /// Whether the lane is closed, whatever `--roads` says.
    pub fn is_barred(self) -> bool {
        matches!(self, Self::No | Self::NoOnRoad)
    }
}

/// Ground with a speed limit.
#[derive(Clone, Debug, PartialEq)]
pub struct SlowZone {
    /// The ground that the limit holds on.
    pub shape: Polygon,
    /// The limit, while any part of the vehicle is in the zone.
    pub max_speed_mps: f64,
}

/// A gate or a bridge: a declared passage through an obstacle.
#[derive(Clone, Debug, PartialEq)]
pub struct Crossing {
    /// The ground that the crossing opens.
    pub shape: Polygon,
    /// Whether the crossing is a gate or a bridge.
    pub kind: CrossingKind,
    /// The unit vector along the passage, in either direction.
    pub axis: Point,
}

/// What a crossing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CrossingKind {
    /// A passage through a fence, a wall or a hedge.
    Gate,
    /// A passage over water.
    Bridge,
}

impl CrossingKind {
    /// Whether such a crossing is made for a kind of obstacle.
    pub fn is_for(self, kind: ObstacleKind) -> bool {
        match self {
            Self::Gate => matches!(kind, ObstacleKind::Barrier | ObstacleKind::Trees),
            Self::Bridge => kind == ObstacleKind::Water,
        }
    }
}

/// What an area is to the vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cover {
    /// A farmyard, driven as a lane is. Home is sought near one.
    Yard(Surface),
    /// Mown grass.
    Verge,
    /// Ground that carries no wheel, but that the body may hang over.
    Bare,
}

/// Ground of a known kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// The outline of the area.
    pub shape: Polygon,
    /// What covers the area.
    pub cover: Cover,
}

/// What an obstacle is. Those from [`Self::Closed`] on are keep-outs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ObstacleKind {
    /// A building, a bin, a pole or a parked machine.
    Structure,
    /// A fence or a wall.
    Barrier,
    /// Trees, scrub or a hedge.
    Trees,
    /// A pond, a stream or a ditch.
    Water,
    /// A gate that is locked, which no other gate opens.
    LockedGate,
    /// Ground that the file closes.
    Closed,
    /// A lane that nobody may drive.
    Barred,
    /// A public road.
    Road,
    /// The ground just outside the boundary.
    Outside,
    /// Ground that is too steep for the vehicle, or has no heights.
    Steep,
}

impl ObstacleKind {
    /// Whether this kind is ground that the vehicle must not enter, though nothing stands on it.
    pub fn is_keep_out(self) -> bool {
        self >= Self::Closed
    }

    /// What messages call an obstacle of this kind.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Structure => "a structure",
            Self::Barrier => "a fence or a wall",
            Self::LockedGate => "a locked gate",
            Self::Trees => "trees",
            Self::Water => "water",
            Self::Closed => "closed ground",
            Self::Barred => "a lane with no access",
            Self::Road => "a public road",
            Self::Outside => "the ground outside the boundary",
            Self::Steep => "ground that is too steep",
        }
    }
}

/// Something that the vehicle must not touch, or a keep-out that it must not enter.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// The footprint of the obstacle.
    pub shape: Polygon,
    /// The kind of the obstacle.
    pub kind: ObstacleKind,
    /// The height, which is 0 for water and keep-outs, which no scan sees.
    pub height_m: f64,
    /// Whether a lane through the obstacle implies a gap, as in OpenStreetMap.
    pub yields_to_lanes: bool,
}

impl Obstacle {
    /// An obstacle that only a gate or a bridge opens.
    pub fn new(shape: Polygon, kind: ObstacleKind, height_m: f64) -> Self {
        Self { shape, kind, height_m, yields_to_lanes: false }
    }

    /// A keep-out: an obstacle of no height, which only a gate or a bridge opens.
    pub fn keep_out(shape: Polygon, kind: ObstacleKind) -> Self {
        Self::new(shape, kind, 0.0)
    }
}

/// Where missions start and end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Home {
    /// The middle of the rear axle.
    pub at: Point,
    /// Radians anticlockwise from east, if the heading is known.
    pub yaw: Option<f64>,
}
