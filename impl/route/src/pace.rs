//! How fast a path may be driven, and how fast the reference driver drives it.

use fieldproof_checked::{Refusal, WellFormed, shaping, shield};
use fieldproof_map::ground::Class;
use fieldproof_map::land::Land;
use fieldproof_map::rules::Slowing;
use serde::{Deserialize, Serialize};

use crate::PathPoint;

/// The end of a return is limited by the stop rule for this distance.
const APPROACH_M: f64 = 10.0;
/// A narrow place is taken at this share of the speed on an edge band.
const NARROWS_SHARE: f64 = 0.5;
/// The driver spreads a change of steering over this many points to each side.
const STEERING_REACH: usize = 3;

/// The speeds of a mission.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pace {
    /// The speed limit on lane and verge.
    pub lane_limit_mps: f64,
    /// The speed limit on ground that is neither lane nor verge.
    pub edge_band_limit_mps: f64,
    /// The speed of the reference driver where nothing limits it.
    pub cruise_mps: f64,
    /// How fast the reference driver gathers speed.
    pub acceleration_mps2: f64,
    /// How fast the steering is counted on to change the curvature, in 1/m each second.
    pub steering_rate: f64,
    /// How long the vehicle stands at a change of direction, to shift and to turn the wheels.
    pub cusp_s: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            lane_limit_mps: 5.0,
            edge_band_limit_mps: 3.0,
            cruise_mps: 4.0,
            acceleration_mps2: 1.0,
            steering_rate: 0.075,
            cusp_s: 5.0,
        }
    }
}

/// How well the tyres hold. Less grip lowers the lateral and braking limits of the speed profile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grip {
    /// Level 0: the full lateral and braking limits.
    #[default]
    Unknown,
    /// Level 1: 80 % of the lateral and braking limits.
    Reduced,
    /// Level 2: 60 % of the lateral and braking limits.
    Low,
    /// Level 3: 40 % of the lateral and braking limits.
    Slippery,
}

impl Grip {
    /// Each grip, by its level.
    pub const LEVELS: [Self; 4] = [Self::Unknown, Self::Reduced, Self::Low, Self::Slippery];

    fn share(self) -> f64 {
        [1.0, 0.8, 0.6, 0.4][self as usize]
    }
}

/// The parameters that a path depends on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The lateral and braking limits.
    pub shield: WellFormed<shield::Params>,
    /// The control step, in which the time that is left is counted.
    pub shaping: WellFormed<shaping::Params>,
    /// The speeds of the mission.
    pub pace: Pace,
    /// How well the tyres hold.
    pub grip: Grip,
    /// How the vehicle gets down to the speed limits of the map.
    pub slowing: Slowing,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            shield: shield::defaults(),
            shaping: shaping::defaults(),
            pace: Pace::default(),
            grip: Grip::Unknown,
            slowing: Slowing::default(),
        }
    }
}

fn corner_limit(lateral_mps2: f64, curvature: f64) -> f64 {
    (lateral_mps2 / curvature.abs()).sqrt()
}

impl Limits {
    /// Sets the limit of each point. `ends_at_home` adds the slow approach.
    pub(crate) fn set_limits(&self, land: &Land, points: &mut [PathPoint], ends_at_home: bool) {
        let Self { shield, slowing, pace, .. } = self;
        let end_m = points.last().map_or(0.0, |last| last.arc_m);
        for point in points {
            let class = match point.class {
                _ if land.is_narrow(&point.station()) => {
                    NARROWS_SHARE * pace.edge_band_limit_mps.min(pace.cruise_mps)
                }
                Class::Lane | Class::Verge => pace.lane_limit_mps,
                _ => pace.edge_band_limit_mps,
            };
            let class = class.min(land.rules.slow_zones.cap_mps(point.at, slowing));
            let gear = if point.backwards { -shield.min_speed } else { shield.max_speed };
            point.limit_mps =
                class.min(gear).min(corner_limit(shield.lateral_acceleration, point.curvature));
            if ends_at_home && end_m - point.arc_m <= APPROACH_M {
                point.limit_mps =
                    point.limit_mps.min(shield::stop_cap(shield, end_m - point.arc_m));
            }
        }
    }

    /// The speed at each point: within its limit, at rest at each cusp, and with
    /// the time to steer, to brake and to gather speed.
    pub(crate) fn profile(
        &self,
        points: &[PathPoint],
        arcs: &[f64],
        ends_at_rest: bool,
    ) -> Result<Vec<f64>, Refusal> {
        let Self { shield, grip, pace, .. } = self;
        let gripping = shield::check(shield::Params {
            lateral_acceleration: grip.share() * shield.lateral_acceleration,
            envelope_deceleration: grip.share() * shield.envelope_deceleration,
            ..**shield
        })?;
        let wanted = |(index, point): (usize, &PathPoint)| {
            let is_end = index == 0 || index + 1 == points.len();
            let is_cusp = point.backwards != (index > 0 && points[index - 1].backwards);
            if is_cusp || is_end && ends_at_rest {
                return 0.0;
            }
            let near = &points[index.saturating_sub(STEERING_REACH)
                ..points.len().min(index + STEERING_REACH + 1)];
            let near = near.iter().filter(|near| near.backwards == point.backwards);
            let steering = near.map(|near| near.curvature);
            let swing =
                steering.clone().fold(f64::MIN, f64::max) - steering.fold(f64::MAX, f64::min);
            let steerable = pace.steering_rate * (2 * STEERING_REACH) as f64 / swing;
            let corner = corner_limit(gripping.lateral_acceleration, point.curvature);
            point.limit_mps.min(pace.cruise_mps).min(corner).min(steerable)
        };
        let wanted: Vec<f64> = points.iter().enumerate().map(wanted).collect();
        let mut speeds = shield::envelope(&gripping, arcs, &wanted)?;
        for index in 1..speeds.len() {
            let gained = 2.0 * pace.acceleration_mps2 * (arcs[index] - arcs[index - 1]);
            speeds[index] = speeds[index].min((speeds[index - 1].powi(2) + gained).sqrt());
        }
        Ok(speeds)
    }
}
