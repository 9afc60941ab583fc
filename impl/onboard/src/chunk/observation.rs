//! What a model needs to know to propose a chunk.

use fieldproof_checked::shield::fence;
use fieldproof_map::ground::Class;
use serde::Serialize;

use super::checker::Scene;
use super::double;
use crate::decision::Senses;
use crate::sensors::{Gear, Scan};

/// The path is shown this far ahead of the vehicle.
const AHEAD_M: f64 = 128.0;

/// One control step as a model sees it. Sides and bends are seen in the direction of travel. In
/// JSON, a number that is not finite is `"NaN"`, `"inf"` or `"-inf"`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Observation<'a> {
    /// The mission time at which the sensors were read.
    pub time_s: f64,
    /// The vehicle, as its sensors have it.
    pub state: State,
    /// The newest scan.
    pub scan: Ranges<'a>,
    /// Where the vehicle is on the path.
    pub projection: Place,
    /// What the reference driver asks for.
    pub base: BaseCommand,
    /// What a chunk is held to.
    pub limits: GroundLimits,
    /// The path from the vehicle's segment on, up to the next cusp. It goes on into the next leg.
    pub corridor: Vec<PathAhead>,
}

/// The measured state of a vehicle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct State {
    /// The rear axle, east of the map's origin.
    #[serde(with = "double")]
    pub x: f64,
    /// The rear axle, north of the map's origin.
    #[serde(with = "double")]
    pub y: f64,
    /// The heading, in radians anticlockwise from east.
    #[serde(with = "double")]
    pub yaw: f64,
    /// The speed, negative backwards.
    #[serde(with = "double")]
    pub speed_mps: f64,
    /// The steering, in 1/m.
    #[serde(with = "double")]
    pub curvature: f64,
    /// Whether the reverse gear is in.
    pub in_reverse: bool,
}

/// The ranges of a [`Scan`], with its reach and its age.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ranges<'a> {
    /// The ranges. Beam 0 points ahead, and the rest follow anticlockwise.
    #[serde(serialize_with = "double::serialize_all")]
    pub ranges_m: &'a [f64],
    /// The longest range. A longer one is no return.
    #[serde(with = "double")]
    pub reach_m: f64,
    /// The time since the ranges were taken.
    #[serde(with = "double")]
    pub age_s: f64,
}

/// A vehicle on its path: where a chunk has to start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Place {
    /// The index of the leg.
    pub leg: usize,
    /// The distance along the path.
    #[serde(with = "double")]
    pub arc_m: f64,
    /// How far the vehicle is left of the path.
    #[serde(with = "double")]
    pub offset_m: f64,
    /// How far the vehicle would go left for each metre along the path.
    #[serde(with = "double")]
    pub slope: f64,
    /// Whether the path runs backwards here.
    pub backwards: bool,
    /// Where the leg ends.
    pub leg_end_m: f64,
    /// Where a chunk has to end at the latest: at the next cusp, or with the path.
    pub stretch_end_m: f64,
}

/// The reference driver's command.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BaseCommand {
    /// The steering, in 1/m.
    #[serde(with = "double")]
    pub curvature: f64,
    /// The speed, negative backwards.
    #[serde(with = "double")]
    pub speed_mps: f64,
}

/// The limits of a chunk that are the same all along the path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct GroundLimits {
    /// The steering limit to each side, in 1/m.
    pub max_curvature: f64,
    /// The limit on the lateral acceleration.
    pub lateral_mps2: f64,
    /// The limit on speeding up.
    pub acceleration_mps2: f64,
    /// The limit on slowing down.
    pub braking_mps2: f64,
}

/// One point of the path, and what holds from it to the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PathAhead {
    /// The distance along the path.
    pub arc_m: f64,
    /// Metres east of the map's origin.
    pub x: f64,
    /// Metres north of the map's origin.
    pub y: f64,
    /// The curvature in 1/m, positive to the left.
    pub curvature: f64,
    /// The class of the ground.
    pub class: Class,
    /// The largest offset to the left.
    pub fence_left_m: f64,
    /// The largest offset to the right, without a sign.
    pub fence_right_m: f64,
    /// The highest speed, without a sign.
    pub cap_mps: f64,
    /// The reference driver's speed, without a sign.
    pub speed_mps: f64,
}

impl<'a> Observation<'a> {
    pub(crate) fn of(scene: &Scene, time_s: f64, scan: &'a Scan) -> Self {
        let (params, Senses { base, measured, .. }) = (scene.params, scene.senses);
        let (path, vehicle) = (&scene.course.path, scene.stretch().vehicle(params, scene.senses));
        let leg = path.legs.partition_point(|leg| *leg.points.start() <= base.projection.segment);
        let leg = leg.saturating_sub(1);
        let leg_end = path.legs.get(leg).map(|leg| &path.points[*leg.points.end()]);
        Self {
            time_s,
            state: State {
                x: measured.pose.x,
                y: measured.pose.y,
                yaw: measured.pose.yaw,
                speed_mps: measured.speed_mps,
                curvature: measured.curvature,
                in_reverse: measured.gear == Gear::Reverse,
            },
            scan: Ranges { ranges_m: scan.ranges_m(), reach_m: scan.reach_m, age_s: scan.age_s },
            projection: Place {
                leg,
                arc_m: vehicle.arc,
                offset_m: vehicle.offset,
                slope: vehicle.slope,
                backwards: vehicle.backwards,
                leg_end_m: leg_end.map_or(path.length_m(), |end| end.arc_m),
                stretch_end_m: vehicle.end_arc,
            },
            base: BaseCommand { curvature: base.command.curvature, speed_mps: base.command.speed },
            limits: GroundLimits {
                max_curvature: params.shield.max_curvature,
                lateral_mps2: params.shield.lateral_acceleration,
                acceleration_mps2: vehicle.max_acceleration,
                braking_mps2: params.shield.envelope_deceleration,
            },
            corridor: corridor(scene),
        }
    }
}

fn corridor(scene: &Scene) -> Vec<PathAhead> {
    let (stretch, arc_m) = (scene.stretch(), scene.senses.base.projection.arc_m);
    let points = &stretch.points[stretch.segment(arc_m)..=stretch.segment(arc_m + AHEAD_M) + 1];
    let shown = points.iter().map(|point| PathAhead {
        arc_m: point.arc_m,
        x: point.at.x,
        y: point.at.y,
        curvature: stretch.direction * point.curvature,
        class: point.class,
        fence_left_m: fence(&scene.params.shield, point.half_width_left_m),
        fence_right_m: fence(&scene.params.shield, point.half_width_right_m),
        cap_mps: point.cap_mps,
        speed_mps: point.speed_mps,
    });
    shown.collect()
}
