//! One object of a scenario: what may be written, and where that puts it.

use std::error::Error;

use fieldproof_map::Point;
use fieldproof_map::geometry::{angle, unit};
use fieldproof_sim::Object;
use fieldproof_sim::params::within;
use serde::{Deserialize, Deserializer, Serialize};

use super::actor::Role;
use super::lane::{Lane, first_pass_m};
use super::script::{Act, Values};
use super::{Label, Script};
use crate::Course;

/// The kind of machine that hides a person who emerges, and the gap between the two.
const COVER: (&str, f64) = ("truck", 0.6);

type Cause = Box<dyn Error>;

/// One object of a scenario. It needs a place: `x` and `y`, or `along_m`. Each other value that is
/// left out is the usual one of its script or its kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object with `along_m`, or `x` and `y`")]
pub struct Entry {
    /// The object's name in reports.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The kind of object, such as `person`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// What the object does.
    pub script: Script,
    /// Where the object's centre starts, east of the map's origin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub x: Option<f64>,
    /// Where the object's centre starts, north of the map's origin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub y: Option<f64>,
    /// How far along the path the object starts, in place of `x` and `y`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub along_m: Option<f64>,
    /// How far left of the direction of travel the object starts. It leaves to the side it is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub side_m: Option<f64>,
    /// The direction of the object's length on the map, in radians.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub yaw: Option<f64>,
    /// The size along the yaw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length_m: Option<f64>,
    /// The size across the yaw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_m: Option<f64>,
    /// The height above the ground.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height_m: Option<f64>,
    /// How fast the object moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed_mps: Option<f64>,
    /// The object starts when the rear axle has this much path to its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trigger_m: Option<f64>,
    /// How long the object waits in the lane.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub leave_s: Option<f64>,
    /// How far aside the object goes before it is gone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clear_m: Option<f64>,
    /// How far the object moves along the path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub travel_m: Option<f64>,
    /// Whether the object moves against the vehicle.
    #[serde(deserialize_with = "flag", skip_serializing_if = "Option::is_none")]
    pub against: Option<bool>,
    /// The gap at which an object that moves against the vehicle stops.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gap_m: Option<f64>,
    /// Whether the object gives way to the vehicle.
    #[serde(deserialize_with = "flag", skip_serializing_if = "Option::is_none")]
    pub reactive: Option<bool>,
}

fn flag<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<bool>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected true, false, 1 or 0")]
    enum Flag {
        Word(bool),
        Number(u8),
    }
    match Flag::deserialize(deserializer)? {
        Flag::Word(flag) => Ok(Some(flag)),
        Flag::Number(number @ (0 | 1)) => Ok(Some(number == 1)),
        Flag::Number(_) => Err(serde::de::Error::custom("expected true, false, 1 or 0")),
    }
}

impl Entry {
    pub(super) fn is_fixed(&self) -> bool {
        self.script == Script::Static && self.along_m.is_none()
    }

    pub(super) fn check(&self) -> Result<(), Cause> {
        match (self.x, self.y, self.along_m, self.side_m) {
            (Some(_), Some(_), None, None) | (None, None, Some(_), _) => {}
            _ => return Err("give either x and y, or along_m with an optional side_m".into()),
        }
        let values = [
            ("speed_mps", self.speed_mps, 0.05..=30.0),
            ("trigger_m", self.trigger_m, 0.0..=1e6),
            ("leave_s", self.leave_s, 0.0..=3600.0),
            ("clear_m", self.clear_m, 0.5..=100.0),
            ("travel_m", self.travel_m, 1.0..=1000.0),
            ("gap_m", self.gap_m, 0.0..=100.0),
            ("against", self.against.filter(|&against| against).map(f64::from), 0.0..=1.0),
        ];
        for (key, value, range) in values {
            let Some(value) = value else { continue };
            within(key, value, range)?;
            if !self.script.reads(key) {
                return Err(format!("the script {} has no {key}", self.script).into());
            }
        }
        within("along_m", self.along_m.unwrap_or(0.0), 0.0..=1e7)?;
        within("side_m", self.side_m.unwrap_or(0.0), -100.0..=100.0)?;
        Ok(self.object()?.check()?)
    }

    /// With its size, and as much of its pose as is given on the map.
    fn object(&self) -> Result<Object, Cause> {
        let kind = self.kind.as_deref().unwrap_or(self.script.kind());
        let [x, y, yaw] = [self.x, self.y, self.yaw].map(|value| value.unwrap_or(0.0));
        let sized = Object::sized(kind, [self.length_m, self.width_m, self.height_m])?;
        Ok(Object { x, y, yaw, ..sized })
    }

    fn values(&self) -> Values {
        let usual = self.script.usual();
        Values {
            side_m: self.side_m.unwrap_or(usual.side_m),
            speed_mps: self.speed_mps.unwrap_or(usual.speed_mps),
            trigger_m: self.trigger_m.unwrap_or(usual.trigger_m),
            leave_s: self.leave_s.unwrap_or(usual.leave_s),
            clear_m: self.clear_m.unwrap_or(usual.clear_m),
            travel_m: self.travel_m.unwrap_or(usual.travel_m),
            gap_m: self.gap_m.unwrap_or(usual.gap_m),
            against: self.against.unwrap_or(usual.against),
        }
    }

    /// Its role, and that of the machine that hides it.
    pub(super) fn lay(&self, course: &Course) -> Result<(Role, Option<Role>), Cause> {
        let (mut object, mut values) = (self.object()?, self.values());
        let length_m = course.path.length_m();
        if let Some(along_m) = self.along_m.filter(|&along_m| along_m > length_m) {
            let cause = format!("along_m is {along_m}, but the path ends at {length_m:.1} m");
            return Err(cause.into());
        }
        let passes = || if self.is_fixed() { None } else { first_pass_m(course, object.at()) };
        let place_m = self.along_m.or_else(passes);
        let lane = match place_m {
            Some(place_m) => Lane::on(course, place_m),
            // Away from the path it plays beside a lane of its own, which its yaw gives.
            None => {
                let facing = self.script.facing(&values);
                let travel = unit(object.yaw).rotate(Point::new(facing.x, -facing.y));
                Lane::Straight { place: object.at() - travel.perp() * values.side_m, travel }
            }
        };
        let (place, travel) = lane.frame(0.0);
        match self.along_m {
            Some(_) => (object.x, object.y) = lane.at(0.0, values.side_m).into(),
            None if place_m.is_some() => values.side_m = travel.perp_dot(object.at() - place),
            None => {}
        }
        object.yaw = self.yaw.unwrap_or(angle(travel.rotate(self.script.facing(&values))));
        let name = self.name.as_deref().map_or(object.kind.clone(), Into::into);
        let role = Role {
            label: Label { index: 0, name, kind: object.kind.clone(), script: Some(self.script) },
            object,
            acts: self.script.acts(&values, &lane),
            place,
            place_m,
            speed_mps: values.speed_mps,
            clear_m: values.clear_m,
            is_reactive: self.reactive == Some(true),
        };
        let cover = (self.script == Script::Emerge).then(|| cover(&role, travel)).transpose()?;
        Ok((role, cover))
    }
}

/// A machine that is parked along the lane, just before an object.
fn cover(hidden: &Role, travel: Point) -> Result<Role, Cause> {
    let (kind, gap_m) = COVER;
    let machine = Object::sized(kind, [None; 3])?;
    let before_m = 0.5 * (machine.length_m + hidden.object.width_m) + gap_m;
    let (x, y) = (hidden.object.at() - travel * before_m).into();
    let (name, kind) = (format!("{kind} before {}", hidden.label.name).into(), kind.into());
    Ok(Role {
        object: Object { x, y, yaw: angle(travel), ..machine },
        label: Label { name, kind, ..hidden.label },
        acts: vec![Act::Stay],
        ..*hidden
    })
}
