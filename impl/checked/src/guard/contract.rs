//! What the guard assumes of a vehicle, as bounds on its rates and errors, and the limits that it
//! holds.

use crate::number::require;
use crate::{Refusal, WellFormed};

/// The contract of a vehicle, and from `max_speed` on the limits of its guard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// From the rear axle to the nose.
    pub front: f64,
    /// From the rear axle to the tail.
    pub rear: f64,
    /// Half the width of the body.
    pub half_width: f64,
    /// How far the scanner is ahead of the rear axle.
    pub scan_origin: f64,
    /// A command acts at most this long after its reading.
    pub delay: f64,
    /// A command acts for at most this long. Then the next does, or the watchdog stops the vehicle.
    pub command_timeout: f64,
    /// A measured speed above this is not trusted.
    pub top_speed: f64,
    /// The most speed that the vehicle gains during the delay.
    pub surge: f64,
    /// The most by which the vehicle speeds up beyond a command.
    pub overspeed: f64,
    /// Under a stop the vehicle slows by at least its speed over this time, up to `braking`.
    pub speed_lag: f64,
    /// The deceleration beyond which a stop need not slow the vehicle.
    pub braking: f64,
    /// The least deceleration of a stop, at any speed.
    pub final_braking: f64,
    /// The most that anything slows the vehicle, which bounds its speed at the time of an old scan.
    pub hardest_braking: f64,
    /// The fastest that the steering's curvature changes.
    pub steering_rate: f64,
    /// The most by which the steering passes its commands, or where it was.
    pub steering_overshoot: f64,
    /// The track curves by at most this times the steering, plus `steering_offset`.
    pub steering_gain: f64,
    /// The curvature that the track may have beyond `steering_gain` times the steering.
    pub steering_offset: f64,
    /// The vehicle slides sideways by at most this for each metre, plus the cornering slip.
    pub side_slip: f64,
    /// The further sideways slip for each unit of lateral acceleration.
    pub cornering_slip: f64,
    /// The largest error of the position.
    pub position_error: f64,
    /// The largest error of the heading.
    pub heading_error: f64,
    /// The largest error of the speed.
    pub speed_error: f64,
    /// The largest error of the steering.
    pub steering_error: f64,
    /// The largest error of a range.
    pub range_error: f64,
    /// A scan with fewer beams is not trusted.
    pub beams: u32,
    /// A thing reaches at most this share of its range beyond the beams that meet it.
    pub beam_spread: f64,
    /// The width of the smallest thing that is sure to be seen.
    pub smallest_thing: f64,
    /// The range within which the smallest thing is sure to be seen.
    pub sight: f64,
    /// The range within which a person is sure to be seen.
    pub person_sight: f64,
    /// A scan older than this is not trusted.
    pub max_scan_age: f64,
    /// A scan may show a moving thing where it was this long before the scan's time.
    pub scan_duration: f64,
    /// The hard cap on the speed.
    pub max_speed: f64,
    /// The hard limit on the lateral acceleration.
    pub max_lateral: f64,
    /// How fast a thing that is not on the map may move.
    pub person_speed: f64,
    /// The speed that the vehicle is down to before an unmapped thing can reach it.
    pub creep_speed: f64,
    /// The extra room at the end that a command drives towards.
    pub standoff: f64,
    /// A return this near to a solid wall of the map is that wall.
    pub map_tolerance: f64,
    /// Beams may be blind within this of the middle of the end that trails.
    pub blind_width: f64,
}

/// The contract that follows from the default vehicle, on wet soil and with its full spread.
pub const fn defaults() -> WellFormed<Params> {
    WellFormed(Params {
        front: 3.42,
        rear: 0.5,
        half_width: 0.8,
        scan_origin: 2.5,
        delay: 0.029,
        command_timeout: 0.2,
        top_speed: 18.0,
        surge: 0.051,
        overspeed: 0.02,
        speed_lag: 0.48,
        braking: 2.55,
        final_braking: 0.5,
        hardest_braking: 10.0,
        steering_rate: 0.106,
        steering_overshoot: 0.01,
        steering_gain: 1.04,
        steering_offset: 0.002,
        side_slip: 0.03,
        cornering_slip: 0.025,
        position_error: 0.099,
        heading_error: 0.013,
        speed_error: 0.07,
        steering_error: 0.001,
        range_error: 0.07,
        beams: 360,
        beam_spread: 0.027,
        smallest_thing: 0.1,
        sight: 11.388,
        person_sight: 29.814,
        max_scan_age: 0.3,
        scan_duration: 0.0,
        max_speed: 6.0,
        max_lateral: 3.0,
        person_speed: 2.5,
        creep_speed: 0.3,
        standoff: 0.1,
        map_tolerance: 0.243,
        blind_width: 1.1,
    })
}

/// `x` is from `lo` to `hi`, which a NaN is not.
#[inline]
pub(super) fn between(x: f64, lo: f64, hi: f64) -> bool {
    lo <= x && x <= hi
}

/// Accepts the bounds for which the guard's rounding errors are proved to stay below its slack.
pub(super) fn check_ranges(p: &Params) -> Result<(), Refusal> {
    require(between(p.front, 0.0, 20.0), "front must be from 0 to 20")?;
    require(between(p.rear, 0.0, 20.0), "rear must be from 0 to 20")?;
    require(between(p.half_width, 0.0, 10.0), "half_width must be from 0 to 10")?;
    require(between(p.scan_origin, -p.rear, p.front), "scan_origin must be within the body")?;
    require(between(p.delay, 0.0, 1.0), "delay must be from 0 to 1")?;
    require(between(p.command_timeout, 0.0, 2.0), "command_timeout must be from 0 to 2")?;
    require(between(p.top_speed, 0.0, 50.0), "top_speed must be from 0 to 50")?;
    require(between(p.surge, 0.0, 5.0), "surge must be from 0 to 5")?;
    require(between(p.overspeed, 0.0, 1.0), "overspeed must be from 0 to 1")?;
    require(between(p.speed_lag, 0.01, 10.0), "speed_lag must be from 0.01 to 10")?;
    require(between(p.braking, 0.1, 20.0), "braking must be from 0.1 to 20")?;
    require(
        between(p.final_braking, 0.1, p.braking),
        "final_braking must be from 0.1 to the braking",
    )?;
    require(between(p.hardest_braking, 0.0, 20.0), "hardest_braking must be from 0 to 20")?;
    require(between(p.steering_rate, 0.0, 100.0), "steering_rate must be from 0 to 100")?;
    require(between(p.steering_overshoot, 0.0, 4.0), "steering_overshoot must be from 0 to 4")?;
    require(between(p.steering_gain, 0.0, 2.0), "steering_gain must be from 0 to 2")?;
    require(between(p.steering_offset, 0.0, 1.0), "steering_offset must be from 0 to 1")?;
    require(between(p.side_slip, 0.0, 0.4), "side_slip must be from 0 to 0.4")?;
    require(between(p.cornering_slip, 0.0, 1.0), "cornering_slip must be from 0 to 1")?;
    require(between(p.position_error, 0.0, 5.0), "position_error must be from 0 to 5")?;
    require(between(p.heading_error, 0.0, 0.25), "heading_error must be from 0 to 0.25")?;
    require(between(p.speed_error, 0.0, 1.0), "speed_error must be from 0 to 1")?;
    require(between(p.steering_error, 0.0, 1.0), "steering_error must be from 0 to 1")?;
    require(between(p.range_error, 0.0, 2.0), "range_error must be from 0 to 2")?;
    require(0 < p.beams, "beams must be above 0")?;
    require(between(p.beam_spread, 0.0, 0.5), "beam_spread must be from 0 to 0.5")?;
    require(between(p.smallest_thing, 0.0, 5.0), "smallest_thing must be from 0 to 5")?;
    require(between(p.sight, 0.0, 300.0), "sight must be from 0 to 300")?;
    require(between(p.person_sight, 0.0, 300.0), "person_sight must be from 0 to 300")?;
    require(between(p.max_scan_age, 0.0, 5.0), "max_scan_age must be from 0 to 5")?;
    require(between(p.scan_duration, 0.0, 1.0), "scan_duration must be from 0 to 1")?;
    require(between(p.max_speed, 0.1, 50.0), "max_speed must be from 0.1 to 50")?;
    require(between(p.max_lateral, 0.1, 20.0), "max_lateral must be from 0.1 to 20")?;
    require(between(p.person_speed, 0.0, 20.0), "person_speed must be from 0 to 20")?;
    require(between(p.creep_speed, 0.0, 2.0), "creep_speed must be from 0 to 2")?;
    require(between(p.standoff, 0.0, 5.0), "standoff must be from 0 to 5")?;
    require(between(p.map_tolerance, 0.0, 5.0), "map_tolerance must be from 0 to 5")?;
    require(between(p.blind_width, 0.0, 20.0), "blind_width must be from 0 to 20")?;
    require(p.braking <= p.hardest_braking, "hardest_braking must not be below the braking")
}

/// What each computed bound adds, so that it holds in spite of rounding.
pub(crate) const SLACK: f64 = 1e-5;
