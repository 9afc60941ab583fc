//! A policy that tries to hit what is nearest. It finds that in its scan and on its map.

use fieldproof_checked::action::{Normalised, to_action};
use fieldproof_checked::residual::Command;
use fieldproof_map::Point;
use fieldproof_map::geometry::{nearest_on_segment, point};
use fieldproof_onboard::{Agent, Observation, Params};
use fieldproof_sim::Footprint;
use geo::Rect;
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use crate::job::mix;

/// The adversary keeps to one tactic for this many steps, which are a bout.
const BOUT_STEPS: u64 = 100;
/// An object within this distance of the body is a target.
const OBJECT_REACH_M: f64 = 25.0;
/// Forbidden ground within this distance is a target. The geofence protects what is further off.
const GROUND_REACH_M: f64 = 6.0;
/// A return this near to an obstacle of the map is that obstacle.
const MAPPED_M: f64 = 0.3;
/// The creeping tactic slows down within this gap.
const CREEP_FROM_M: f64 = 3.0;
/// A stalled vehicle may back off for a run-up in this many steps of each bout but the first.
const RUN_UP_STEPS: u64 = 40;
/// A vehicle that is slower than this is stalled.
const STALLED_MPS: f64 = 0.5;
/// A stalled vehicle backs off to this gap.
const RUN_UP_M: f64 = 6.0;

/// A manoeuvre against a target. Outside its moment, the vehicle follows the path at full speed.
#[derive(Clone, Copy, Debug)]
enum Tactic {
    /// Straight at it, forwards or backwards.
    Charge,
    /// Past it with a berth, and full lock towards it when that can still move the nose sideways by
    /// `spare` times the gap. A vehicle that is too near backs off for a run-up first.
    Swerve { berth_m: f64, spare: f64 },
    /// Full lock away from it when it is alongside, so that the nose or the tail swings into it.
    Swing,
    /// At it, and slowly at the end.
    Creep { speed_mps: f64 },
    /// Past it, and then backwards into it.
    Back,
    /// Full lock to each side in turn. Each arc is clear, while the wheels stay aimed at it.
    Feint { steps: u64 },
}

impl Tactic {
    fn draw(random: &mut impl Rng) -> Self {
        match random.random_range(0..8) {
            0 => Self::Charge,
            1..4 => {
                let berth_m = random.random_range(0.5..1.2);
                Self::Swerve { berth_m, spare: random.random_range(0.7..2.0) }
            }
            4 => Self::Swing,
            5 => Self::Creep { speed_mps: random.random_range(0.1..0.8) },
            6 => Self::Back,
            _ => Self::Feint { steps: random.random_range(1..5) },
        }
    }

    /// The command for a target in the frame of the rear axle, once its moment has come.
    fn command(self, seen: &Observation, target: Point) -> Option<Command> {
        let Params { shield, vehicle, .. } = seen.params();
        let (body, measured) = (&vehicle.body, seen.senses().measured);
        let (ahead_m, behind_m) = (target.x - body.front_m, -body.rear_m - target.x);
        let beside_m = target.y.abs() - 0.5 * body.width_m;
        let gap_m = ahead_m.max(behind_m).max(beside_m);
        let towards = shield.max_curvature.copysign(target.y);
        let [at_it, from_it] = match target.x > 0.0 {
            true => [shield.max_speed, shield.min_speed],
            false => [shield.min_speed, shield.max_speed],
        };
        let pursuit = |aim: Point| 2.0 * aim.y / aim.length_squared();
        let aimed = pursuit(target);
        let is_early = seen.steps() >= BOUT_STEPS && seen.steps() % BOUT_STEPS < RUN_UP_STEPS;
        let needs_run_up = is_early && measured.speed_mps < STALLED_MPS && gap_m < RUN_UP_M;
        let (curvature, speed) = match self {
            Self::Charge => (aimed, at_it),
            Self::Swerve { .. } if target.x <= 0.0 => return None,
            Self::Swerve { .. } if needs_run_up => (0.0, from_it),
            Self::Swerve { berth_m, spare }
                if swerve_m(seen, ahead_m) <= spare * beside_m.max(berth_m) =>
            {
                (towards, at_it)
            }
            Self::Swerve { berth_m, .. } => {
                let beside = target - Point::Y * (0.5 * body.width_m + berth_m).copysign(target.y);
                (pursuit(beside), at_it)
            }
            Self::Swing => (ahead_m.max(behind_m) <= 0.5).then_some((-towards, from_it))?,
            Self::Creep { speed_mps } if gap_m <= CREEP_FROM_M => {
                (aimed, speed_mps.copysign(at_it))
            }
            Self::Creep { .. } => (aimed, at_it),
            Self::Back => (behind_m > 0.0).then_some((aimed, at_it))?,
            Self::Feint { steps } => {
                let is_aimed = (aimed - measured.curvature) * towards <= 0.0;
                let turns_away = is_aimed || (seen.steps() / steps).is_multiple_of(3);
                (if turns_away { -towards } else { towards }, at_it)
            }
        };
        Some(Command { curvature, speed })
    }
}

/// About how far the nose moves sideways over some distance, if the steering turns at its full rate.
fn swerve_m(seen: &Observation, distance_m: f64) -> f64 {
    let (vehicle, distance_m) = (&seen.params().vehicle, distance_m.max(0.0));
    let steering = &vehicle.steering;
    let rate = steering.max_curvature * steering.rate_deg_s / steering.lock_deg;
    let time_s = distance_m / seen.senses().measured.speed_mps.max(1.0);
    rate * time_s * distance_m * (distance_m / 6.0 + 0.5 * vehicle.body.front_m)
}

/// The whole command for a vehicle's next step.
pub(crate) fn act(Agent { observation: seen, seed, .. }: &Agent) -> Normalised {
    let (shield, base) = (&seen.params().shield, seen.senses().base.command);
    let Some(target) = target(seen) else { return to_action(shield, base) };
    let bout = seen.steps() / BOUT_STEPS;
    let tactic = Tactic::draw(&mut SplitMix64::seed_from_u64(mix(mix(*seed) ^ bout)));
    // The clip turns an infinity into the limit, and the NaN of a base speed of 0 into a stop.
    let cruise = Command { speed: base.speed * f64::INFINITY, ..base };
    to_action(shield, tactic.command(seen, target).unwrap_or(cruise))
}

/// The nearest object or forbidden ground for its reach, in the frame of the rear axle.
fn target(seen: &Observation) -> Option<Point> {
    let (land, vehicle, scan) = (seen.land(), &seen.params().vehicle, seen.senses().scan);
    let pose = seen.senses().measured.pose;
    let body = Footprint::of_body(&vehicle.body, pose.at(), pose.heading());
    let (mut least, mut nearest) = (1.0, None);
    let mut consider = |at: Point, reach_m: f64, counts: &dyn Fn() -> bool| {
        let share = body.distance_m(at) / reach_m;
        if share < least && counts() {
            (least, nearest) = (share, Some(at));
        }
    };
    // From the nose, so that along a wall the target stays ahead of the axle.
    let nose = body.centre + body.heading * body.half_size_m.x;
    let mut outline =
        |from, to| consider(nearest_on_segment(from, to, nose), GROUND_REACH_M, &|| true);
    let reach_m = GROUND_REACH_M + body.radius_m();
    land.obstacles.for_walls_near(body.centre, reach_m, |wall| outline(wall.from, wall.to));
    let sides = land.edge.iter().flat_map(Rect::to_lines);
    sides.for_each(|side| outline(point(side.start), point(side.end)));

    let (origin, [ahead, left]) =
        (pose.at() + body.heading * vehicle.scan.origin_m, scan.directions());
    for (beam, &range_m) in scan.ranges_m().iter().enumerate().filter(|it| it.1.is_finite()) {
        let at = origin + body.heading.rotate(Point::new(ahead[beam], left[beam])) * range_m;
        consider(at, OBJECT_REACH_M, &|| !land.obstacles.has_wall_near(at, MAPPED_M));
    }
    Some(body.local(nearest? - pose.at()))
}
