//! A short path that a scenario brings along, in place of a planned mission.

use fieldproof_checked::Refusal;
use fieldproof_map::curves::{Curve, Segment};
use fieldproof_map::land::Land;
use fieldproof_map::line::{join, stations};
use fieldproof_map::{Point, Pose};
use fieldproof_route::{Goal, Grip, Leg, Path};
use fieldproof_sim::OutOfRange;
use fieldproof_sim::params::within;
use serde::{Deserialize, Serialize};

use crate::{Course, Params};

/// Arcs from a pose, at which the vehicle stands. Nothing keeps them off forbidden ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a route with `x`, `y`, `yaw` and `arcs`")]
pub struct Route {
    /// Where the rear axle starts, east of the map's origin.
    pub x: f64,
    /// Where the rear axle starts, north of the map's origin.
    pub y: f64,
    /// The direction of the nose, in radians.
    pub yaw: f64,
    /// Each arc's curvature in 1/m, and its length in metres, which is negative backwards.
    pub arcs: Vec<[f64; 2]>,
}

impl Route {
    /// The pose at which the route starts.
    pub fn start(&self) -> Pose {
        Pose::new(Point::new(self.x, self.y), self.yaw)
    }

    pub(super) fn check(&self) -> Result<(), OutOfRange> {
        within("route.x", self.x, -1e6..=1e6)?;
        within("route.y", self.y, -1e6..=1e6)?;
        within("route.yaw", self.yaw, -1e6..=1e6)?;
        within("the count of route.arcs", self.arcs.len() as f64, 1.0..=100.0)?;
        self.arcs.iter().try_for_each(|&[curvature, length_m]| {
            within("a curvature in route.arcs", curvature, -2.0..=2.0)?;
            within("a length in route.arcs, without its sign,", length_m.abs(), 1.0..=1000.0)
        })
    }

    /// The route's course for a vehicle. Its scenario must have passed its check.
    pub fn course(&self, land: &Land, params: &Params, grip: Grip) -> Result<Course, Refusal> {
        let (mut line, mut pose) = (Vec::new(), self.start());
        for &[curvature, length_m] in &self.arcs {
            join(&mut line, stations(&Curve::new(pose, &[Segment { curvature, length_m }])));
            pose = pose.advance(curvature, length_m);
        }
        let leg = Leg { goal: Goal::Return, line, edges: Vec::new() };
        let path = Path::new(land, &[leg], &params.limits(grip))?;
        Ok(Course::on(land, path))
    }
}
