//! The sign of the requested speed selects the gear.
//!
//! A change is a stop, one gear command, and a pause while the gearbox works. The speed passes as
//! it is, or becomes `+0.0`. A NaN request is a stop, and a NaN measurement is no standstill.

use crate::number::{non_negative, positive, require};
use crate::{Refusal, WellFormed};

/// When the gear changes, and how many control steps that takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Params {
    /// A speed against the gear by more than this asks for the other gear.
    pub band: f64,
    /// The gear changes only below this measured speed.
    pub standstill_speed: f64,
    /// The control steps at speed 0 from a gear command on. Its own step is always one.
    pub hold_steps: u32,
}

/// The direction in which a gear drives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Direction {
    /// For speeds above 0.
    #[default]
    Forward,
    /// For speeds below 0.
    Reverse,
}

/// The gear that was last commanded, and the control steps that its change still takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    /// The gear that is engaged, or will be after the hold.
    pub gear: Direction,
    /// The control steps for which the speed stays 0.
    pub hold: u32,
}

/// The next state, the speed to send, and the gear command if one is sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    /// The state for the next control step.
    pub state: State,
    /// The requested speed, or 0.
    pub speed: f64,
    /// The gear to change to.
    pub command: Option<Direction>,
}

/// A gearbox that shifts within 1.1 s.
pub const fn defaults() -> WellFormed<Params> {
    WellFormed(Params { band: 0.2, standstill_speed: 0.1, hold_steps: 11 })
}

/// Accepts the parameters for which the theorems hold.
pub fn check(p: Params) -> Result<WellFormed<Params>, Refusal> {
    require(non_negative(p.band), "band must be finite and not negative")?;
    require(positive(p.standstill_speed), "standstill_speed must be finite and above 0")?;
    Ok(WellFormed(p))
}

/// The other gear.
#[inline]
fn opposite(gear: Direction) -> Direction {
    match gear {
        Direction::Forward => Direction::Reverse,
        Direction::Reverse => Direction::Forward,
    }
}

/// A speed as the gear sees it: below 0 is against the gear.
#[inline]
fn along(gear: Direction, speed: f64) -> f64 {
    match gear {
        Direction::Forward => speed,
        Direction::Reverse => -speed,
    }
}

/// One control step. The step that sends a gear command is the first of its hold.
#[inline]
pub fn step(p: &WellFormed<Params>, s: State, speed: f64, measured_speed: f64) -> Output {
    if 0 < s.hold {
        Output { state: State { hold: s.hold - 1, ..s }, speed: 0.0, command: None }
    } else if 0.0 <= along(s.gear, speed) {
        Output { state: s, speed, command: None }
    } else if along(s.gear, speed) < -p.band && measured_speed.abs() < p.standstill_speed {
        let state = State { gear: opposite(s.gear), hold: p.hold_steps.saturating_sub(1) };
        Output { state, speed: 0.0, command: Some(state.gear) }
    } else {
        Output { state: s, speed: 0.0, command: None }
    }
}
