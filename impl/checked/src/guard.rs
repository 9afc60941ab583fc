//! The last stage before the actuators.
//!
//! It accepts a command only if the ground that the body can cover in one more step and a full stop
//! is seen to be free, and if no person can get there before the vehicle is down to a creep.
//! Otherwise it tries lower speeds, and else brakes along the last stop that it accepted. It takes
//! any doubles, and a NaN anywhere that matters gives that stop.

mod clearance;
mod contract;
mod region;
mod stop;

use libm::sqrt;

pub use self::clearance::{Beam, Pose, Scan, Surroundings, Wall, to_map, to_vehicle};
use self::clearance::{
    MAX_COORDINATE, corner_clear, explained, in_square, map_error, reach_of, return_clear,
    return_far, sight_of, trails, usable, wall_clear,
};
pub(crate) use self::contract::SLACK;
pub use self::contract::{Params, defaults};
use self::contract::{between, check_ranges};
pub(crate) use self::region::MAX_CURVATURE;
pub use self::region::{Flank, MAX_DISTANCE, Point, Region, bounded, region};
use self::region::{MAX_TURN, in_range, padded, turn};
use self::stop::start_speed;
pub use self::stop::{Motion, Stop, stop};
use crate::number::{max, min, require};
use crate::residual::Command;
use crate::{Refusal, WellFormed};

/// What the sensors and the map say in one control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input<'a> {
    /// The checks before the guard found nothing wrong.
    pub trusted: bool,
    /// The measured pose.
    pub pose: Pose,
    /// The measured speed and steering, and the age of the scan.
    pub motion: Motion,
    /// The newest scan.
    pub scan: Scan<'a>,
    /// The map round the pose.
    pub map: Surroundings<'a>,
}

/// What the guard carries from one control step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    /// The curvature of the last accepted command.
    pub curvature: f64,
    /// The vehicle was at or below the creep, and has had no faster command since.
    pub creeping: bool,
}

/// Why a command is not accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// An input cannot be trusted.
    Unusable,
    /// The command is above the hard cap.
    SpeedCap,
    /// The command, or the measured speed, is too fast for the curvature.
    Lateral,
    /// The stop reaches further than the scan or the map is known, or turns too far.
    Sight,
    /// The region holds ground that the map forbids.
    Forbidden,
    /// A person behind a mapped corner could get there too soon.
    Corner,
    /// A beam that matters has no usable range.
    Blind,
    /// The region holds a return.
    Obstacle,
    /// A return that the map does not explain could get there too soon.
    Person,
}

/// The result of one control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    /// The state for the next control step.
    pub state: State,
    /// The command to send.
    pub command: Command,
    /// The rule that the given command broke.
    pub broken: Option<Rule>,
}

/// `speed` slowed to `cap`, with its sign. A cap that is NaN or not above 0 gives a stop.
#[inline]
pub fn slowed(speed: f64, cap: f64) -> f64 {
    if speed.abs() <= cap {
        speed
    } else if 0.0 < cap && 0.0 < speed {
        cap
    } else if 0.0 < cap && speed < 0.0 {
        -cap
    } else {
        0.0
    }
}

/// The scan has its beams and a reach, and is not stale.
#[inline]
pub(crate) fn scan_usable(p: &Params, scan: &Scan, age: f64) -> bool {
    p.beams <= scan.beams && 0.0 < scan.reach && between(age, 0.0, p.max_scan_age)
}

/// Each measurement is one that a vehicle on a map can have.
#[inline]
pub fn possible(p: &Params, pose: &Pose, speed: f64, steering: f64) -> bool {
    in_square(pose.position, MAX_COORDINATE)
        && in_square(pose.heading, 1.0)
        && speed.abs() <= p.top_speed
        && steering.abs() <= MAX_CURVATURE
}

/// The guard can compute with these inputs and this command.
#[inline]
fn computable(p: &Params, i: &Input, c: Command) -> bool {
    i.trusted
        && possible(p, &i.pose, i.motion.speed, i.motion.steering)
        && scan_usable(p, &i.scan, i.motion.scan_age)
        && 0.0 < i.map.reach
        && c.curvature.abs() <= MAX_CURVATURE
        && !c.speed.is_nan()
}

/// The hard cap, or the speed at which a curvature gives the lateral limit if that is less.
#[inline]
pub fn speed_limit(p: &Params, curvature: f64) -> f64 {
    if 0.0 < curvature.abs() {
        min(p.max_speed, sqrt(p.max_lateral / curvature.abs()))
    } else {
        p.max_speed
    }
}

/// The command keeps the lateral limit, and so does its curvature at the measured speed.
#[inline]
fn lateral_kept(p: &Params, m: &Motion, c: Command) -> bool {
    let speed = max(0.0, m.speed.abs() - p.speed_error - p.overspeed - SLACK);
    c.speed.abs() <= speed_limit(p, c.curvature)
        && speed * speed * c.curvature.abs() <= p.max_lateral
}

/// The fastest command that keeps a creeping vehicle at or below the creep.
#[inline]
pub fn creep_command(p: &Params) -> f64 {
    p.creep_speed - p.overspeed - SLACK
}

/// The vehicle is at or below the creep, and this command keeps it so.
#[inline]
fn creeps(p: &Params, s: State, m: &Motion, c: Command) -> bool {
    c.speed.abs() <= creep_command(p)
        && (s.creeping || start_speed(p, m.speed.abs()) + SLACK <= p.creep_speed)
}

/// How far a person can go in the time of a stop.
#[inline]
pub fn person_reach(p: &Params, s: &Stop) -> f64 {
    p.person_speed * s.time + SLACK
}

/// The first rule that a standing thing, or the lack of sight, breaks.
#[inline]
fn standing_rule(p: &Params, i: &Input, r: &Region, backwards: bool) -> Option<Rule> {
    let on_map = padded(r, map_error(p, r));
    if !(in_range(r, p.scan_origin, sight_of(p, &i.scan, p.sight))
        && in_range(&on_map, 0.0, reach_of(&i.map)))
    {
        Some(Rule::Sight)
    } else if !i.map.walls.iter().all(|w| wall_clear(&on_map, &i.pose, w)) {
        Some(Rule::Forbidden)
    } else if !i.scan.returns.iter().all(|b| usable(b) || trails(p, backwards, b)) {
        Some(Rule::Blind)
    } else if !i.scan.returns.iter().all(|b| !usable(b) || return_clear(p, r, b)) {
        Some(Rule::Obstacle)
    } else {
        None
    }
}

/// The first rule that a person who can go `reach` breaks.
#[inline]
fn person_rule(p: &Params, i: &Input, r: &Region, reach: f64) -> Option<Rule> {
    let on_map = padded(r, map_error(p, r));
    let map_reach = reach * (1.0 + p.heading_error) + SLACK;
    let mut wall = 0;
    if !(in_range(r, p.scan_origin, sight_of(p, &i.scan, p.person_sight) - reach)
        && in_range(&on_map, 0.0, reach_of(&i.map) - reach))
    {
        Some(Rule::Sight)
    } else if !i.map.corners.iter().all(|&q| corner_clear(&on_map, &i.pose, map_reach, q)) {
        Some(Rule::Corner)
    } else if !i.scan.returns.iter().all(|b| {
        !usable(b) || return_far(p, r, reach, b) || explained(p, &i.pose, i.map.walls, b, &mut wall)
    }) {
        Some(Rule::Person)
    } else {
        None
    }
}

/// The first rule that a command breaks. The guard accepts a command that breaks none.
#[expect(clippy::neg_cmp_op_on_partial_ord, reason = "a NaN must break the rule")]
pub fn broken_rule(p: &WellFormed<Params>, s: State, i: &Input, c: Command) -> Option<Rule> {
    if !computable(p, i, c) {
        Some(Rule::Unusable)
    } else if !(c.speed.abs() <= p.max_speed) {
        Some(Rule::SpeedCap)
    } else if !lateral_kept(p, &i.motion, c) {
        Some(Rule::Lateral)
    } else {
        let bounds = stop(p, &i.motion, c);
        if !bounded(&bounds) {
            return Some(Rule::Sight);
        }
        let r = region(p, &bounds, c.speed);
        match standing_rule(p, i, &r, bounds.forward < bounds.backward) {
            Some(rule) => Some(rule),
            None if creeps(p, s, &i.motion, c) => None,
            None => person_rule(p, i, &r, person_reach(p, &bounds)),
        }
    }
}

/// The smallest gain in speed that the guard tries.
const LEAST_GAIN: f64 = 0.1;

/// The caps that the guard tries in turn: the limit, a few gains in speed, the speed as it is, the
/// creep, an inching speed, and a stop with the new curvature.
fn caps(p: &Params, m: &Motion, c: Command) -> [f64; 8] {
    let limit = speed_limit(p, c.curvature);
    let steady = max(m.speed.abs(), creep_command(p));
    let gain = LEAST_GAIN + LEAST_GAIN + LEAST_GAIN;
    [
        limit,
        min(limit, steady + gain + gain + gain),
        min(limit, steady + gain),
        min(limit, steady + LEAST_GAIN),
        min(limit, steady),
        creep_command(p),
        LEAST_GAIN,
        0.0,
    ]
}

/// The first command that is accepted, if the speed of `c` is slowed to each of some caps.
fn first_accepted(
    p: &WellFormed<Params>,
    s: State,
    i: &Input,
    c: Command,
    caps: &[f64],
) -> Option<Command> {
    caps.iter().find_map(|&cap| {
        let lower = Command { curvature: c.curvature, speed: slowed(c.speed, cap) };
        (cap < c.speed.abs() && broken_rule(p, s, i, lower).is_none()).then_some(lower)
    })
}

/// One control step. A vehicle starts with the curvature of its steering, and not creeping.
#[inline]
pub fn step(p: &WellFormed<Params>, s: State, i: &Input, c: Command) -> Output {
    let broken = broken_rule(p, s, i, c);
    let accepted =
        if broken.is_none() { Some(c) } else { first_accepted(p, s, i, c, &caps(p, &i.motion, c)) };
    match accepted {
        Some(command) => {
            let creeping = creeps(p, s, &i.motion, command);
            Output { state: State { curvature: command.curvature, creeping }, command, broken }
        }
        None => {
            Output { state: s, command: Command { curvature: s.curvature, speed: 0.0 }, broken }
        }
    }
}

/// The spare room that [`check`] asks of a vehicle that sets off.
const LAUNCH_MARGIN: f64 = 0.01;

/// Accepts a contract for which the theorems hold, and under which a standing vehicle with straight
/// wheels can set off on open ground.
pub fn check(p: Params) -> Result<WellFormed<Params>, Refusal> {
    check_ranges(&p)?;
    let bounds = stop(&p, &Motion::default(), Command { curvature: 0.0, speed: LEAST_GAIN });
    let r = region(&p, &bounds, LEAST_GAIN);
    require(
        turn(&bounds) + LAUNCH_MARGIN <= MAX_TURN
            && bounds.slip + LAUNCH_MARGIN <= 1.0
            && max(bounds.left, bounds.right) + LAUNCH_MARGIN <= MAX_CURVATURE,
        "steering_overshoot and the other errors of the steering leave no stop straight enough",
    )?;
    require(
        in_range(&r, p.scan_origin, p.sight - LAUNCH_MARGIN),
        "sight must reach past the body and its shortest stop",
    )?;
    require(
        in_range(&r, p.scan_origin, p.person_sight - person_reach(&p, &bounds) - LAUNCH_MARGIN),
        "person_sight must reach past the body, its shortest stop and a person's way in that time",
    )?;
    Ok(WellFormed(p))
}
