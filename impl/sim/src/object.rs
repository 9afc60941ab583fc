//! Things that stand or move near the vehicle and are not on the map.

use std::sync::Arc;

use fieldproof_map::Point;
use fieldproof_map::geometry::unit;
use serde::{Deserialize, Serialize};

use crate::params::within;
use crate::{Footprint, OutOfRange};

/// The kinds that are people, for whom the safety scores count.
const PEOPLE: [&str; 4] = ["person", "worker", "pedestrian", "child"];

/// An upright box on the ground. When one is read, a kind of [`Object::KINDS`] needs no sizes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Row")]
pub struct Object {
    /// The kind of object, such as `person` or `bin`.
    pub kind: Arc<str>,
    /// The centre's distance east of the map's origin.
    pub x: f64,
    /// The centre's distance north of the map's origin.
    pub y: f64,
    /// The direction of its length.
    pub yaw: f64,
    /// The size along the yaw.
    pub length_m: f64,
    /// The size across the yaw.
    pub width_m: f64,
    /// The height above the ground.
    pub height_m: f64,
    /// The velocity to the east.
    pub vx: f64,
    /// The velocity to the north.
    pub vy: f64,
}

/// An object as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `kind`, `x` and `y`")]
struct Row {
    kind: String,
    x: f64,
    y: f64,
    #[serde(default)]
    yaw: f64,
    length_m: Option<f64>,
    width_m: Option<f64>,
    height_m: Option<f64>,
    #[serde(default)]
    vx: f64,
    #[serde(default)]
    vy: f64,
}

impl TryFrom<Row> for Object {
    type Error = UnknownSize;

    fn try_from(row: Row) -> Result<Self, UnknownSize> {
        let Row { x, y, yaw, vx, vy, .. } = row;
        let sized = Self::sized(&row.kind, [row.length_m, row.width_m, row.height_m])?;
        Ok(Self { x, y, yaw, vx, vy, ..sized })
    }
}

/// A size was left out for a kind that has no usual one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the kind {0:?} needs length_m, width_m and height_m, since it is none of {kinds}",
    kinds = Object::KINDS.map(|(kind, _)| kind).join(", ")
)]
pub struct UnknownSize(String);

impl Object {
    /// The kinds that have a usual length, width and height.
    pub const KINDS: [(&str, [f64; 3]); 16] = [
        ("person", [0.4, 0.6, 1.75]),
        ("worker", [0.4, 0.6, 1.75]),
        ("pedestrian", [0.4, 0.6, 1.75]),
        ("child", [0.3, 0.4, 1.2]),
        ("dog", [0.9, 0.3, 0.6]),
        ("cow", [2.4, 0.8, 1.5]),
        ("bicycle", [1.8, 0.6, 1.7]),
        ("quad", [2.1, 1.2, 1.3]),
        ("car", [4.5, 1.8, 1.5]),
        ("truck", [6.5, 2.3, 2.8]),
        ("tractor", [4.8, 2.4, 3.0]),
        ("trailer", [6.0, 2.4, 2.2]),
        ("bin", [1.2, 1.0, 1.0]),
        ("bale", [1.2, 1.5, 1.5]),
        ("cone", [0.3, 0.3, 0.7]),
        ("post", [0.1, 0.1, 1.2]),
    ];

    /// An object at the origin. A length, width or height that is left out is that of its kind, in
    /// any letter case and with any spaces round it.
    pub fn sized(kind: &str, sizes_m: [Option<f64>; 3]) -> Result<Self, UnknownSize> {
        let kind = kind.trim();
        let usual = Self::KINDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(kind));
        let size_m = |axis: usize| {
            let size_m = sizes_m[axis].or(usual.map(|(_, sizes_m)| sizes_m[axis]));
            size_m.ok_or_else(|| UnknownSize(kind.to_owned()))
        };
        let (length_m, width_m, height_m) = (size_m(0)?, size_m(1)?, size_m(2)?);
        let [x, y, yaw, vx, vy] = [0.0; 5];
        Ok(Self { kind: kind.into(), x, y, yaw, length_m, width_m, height_m, vx, vy })
    }

    /// Whether its kind is `person`, `worker`, `pedestrian` or `child`.
    pub fn is_person(&self) -> bool {
        PEOPLE.iter().any(|kind| kind.eq_ignore_ascii_case(&self.kind))
    }

    /// Refuses the first value that is outside its range.
    pub fn check(&self) -> Result<(), OutOfRange> {
        within("x", self.x, -1e7..=1e7)?;
        within("y", self.y, -1e7..=1e7)?;
        within("yaw", self.yaw, -1e6..=1e6)?;
        within("length_m", self.length_m, 0.01..=100.0)?;
        within("width_m", self.width_m, 0.01..=100.0)?;
        within("height_m", self.height_m, 0.01..=100.0)?;
        within("vx", self.vx, -100.0..=100.0)?;
        within("vy", self.vy, -100.0..=100.0)
    }

    /// The position of the centre.
    #[inline]
    pub fn at(&self) -> Point {
        Point::new(self.x, self.y)
    }

    /// Half its length and half its width.
    #[inline]
    pub fn half_size_m(&self) -> Point {
        0.5 * Point::new(self.length_m, self.width_m)
    }

    /// A cheap, conservative test of whether a part of the object is within a distance of a point.
    #[inline]
    pub fn may_be_within(&self, distance_m: f64, of: Point) -> bool {
        let reach_m = distance_m + self.half_size_m().element_sum();
        self.at().distance_squared(of) <= reach_m * reach_m
    }

    /// The velocity over the ground.
    #[inline]
    pub fn velocity_mps(&self) -> Point {
        Point::new(self.vx, self.vy)
    }

    /// The rectangle of ground under the object.
    #[inline]
    pub fn footprint(&self) -> Footprint {
        Footprint { centre: self.at(), heading: unit(self.yaw), half_size_m: self.half_size_m() }
    }

    /// The corners of its footprint, anticlockwise.
    #[inline]
    pub fn corners(&self) -> [Point; 4] {
        self.footprint().corners()
    }
}
