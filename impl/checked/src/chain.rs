//! The whole control step as one function, from the readings and a request to the command.
//!
//! The order is the checks of clock, pose, contract and scan, then residual, launch hold, shield,
//! gear logic, clip, the caller's cap, and the guard. It takes any doubles, and any state.

pub mod monitor;

use self::monitor::Reading;
use crate::action::{self, Normalised};
use crate::number::{max, min};
use crate::residual::{self, Command};
use crate::{Refusal, WellFormed, gear, guard, launch_hold, shield};

/// The parameters of each stage. Each has passed its own check, which is all that [`check`] asks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the stages")]
pub struct Params {
    pub residual: WellFormed<residual::Params>,
    pub launch_hold: WellFormed<launch_hold::Params>,
    pub shield: WellFormed<shield::Params>,
    pub gear: WellFormed<gear::Params>,
    pub guard: WellFormed<guard::Params>,
}

/// The command that is to be made safe.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Proposal {
    /// The base command, with a policy's action.
    Residual {
        /// The policy's action, which may hold any doubles.
        action: Normalised,
        /// How much of the action applies, from 0 to 1.
        gain: f64,
    },
    /// A whole command, in place of the base command.
    Command(Command),
    /// A stop along the base command.
    Stop,
}

/// The base command, and where the vehicle is on its path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are documented in the shield's input")]
pub struct Path {
    pub base: Command,
    pub cross_track: f64,
    pub half_width_left: f64,
    pub half_width_right: f64,
    pub direction: f64,
    pub speed_cap: f64,
}

/// What the stages up to the caller's cap read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    /// What is asked for.
    pub proposal: Proposal,
    /// The caller's cap on the size of the speed.
    pub cap: f64,
    /// The base command that backs the proposal up, and the place on the path.
    pub path: Path,
    /// The free distance along the arc that [`aim`] gives, for the shield. The guard does not read
    /// it.
    pub obstacle_distance: f64,
}

/// All that a control step reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input<'a> {
    /// What is asked for.
    pub request: Request,
    /// The time, the pose, the speed and the steering.
    pub reading: Reading,
    /// The gear that is engaged, unless it is neutral.
    pub gear: Option<gear::Direction>,
    /// The time since the scan was taken.
    pub scan_age: f64,
    /// The newest scan.
    pub scan: guard::Scan<'a>,
    /// The map round the pose.
    pub map: guard::Surroundings<'a>,
}

/// What a control step hands to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    /// The state of the launch hold.
    pub held_steps: u32,
    /// The state of the gear logic.
    pub gear: gear::State,
    /// The state of the guard.
    pub guard: guard::State,
    /// The state of the contract monitor.
    pub monitor: monitor::State,
    /// The last reading, trusted or not, with the last time that was finite.
    pub last: Reading,
    /// A step has been taken. The first one may take the reading of [`start`] again.
    pub running: bool,
}

/// Why the vehicle is stopped, whatever is asked of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The time is not finite, or not after that of the last step.
    Clock,
    /// The step is late.
    Late,
    /// The pose, the speed or the steering is impossible, or the pose has jumped.
    Pose,
    /// The vehicle has broken its contract, and has not stood since.
    Contract,
    /// The scan is empty, too coarse or stale.
    Scan,
}

/// What the stages before the guard made of a request, each in its turn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields are the stages")]
pub struct Shielded {
    pub proposed: Command,
    pub held: launch_hold::Output,
    pub safe: shield::Output,
    pub geared: gear::Output,
    pub clipped: Command,
    pub capped: Command,
}

/// The result of a control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Output {
    /// The state for the next control step.
    pub state: State,
    /// What is sent to the actuators.
    pub command: Command,
    /// What could not be trusted. The speed is then 0.
    pub fault: Option<Fault>,
    /// The stages before the guard.
    pub shielded: Shielded,
    /// The guard's rule that the capped command broke.
    pub broken: Option<guard::Rule>,
}

/// The defaults of each stage.
pub const fn defaults() -> Params {
    Params {
        residual: residual::defaults(),
        launch_hold: launch_hold::defaults(),
        shield: shield::defaults(),
        gear: gear::defaults(),
        guard: guard::defaults(),
    }
}

/// Accepts the parameters that the check of each stage accepts.
pub fn check(
    residual: residual::Params,
    launch_hold: launch_hold::Params,
    shield: shield::Params,
    gear: gear::Params,
    guard: guard::Params,
) -> Result<Params, Refusal> {
    Ok(Params {
        residual: residual::check(residual)?,
        launch_hold: launch_hold::check(launch_hold)?,
        shield: shield::check(shield)?,
        gear: gear::check(gear)?,
        guard: guard::check(guard)?,
    })
}

/// The state of a vehicle before its first step.
pub fn start(p: &Params, first: Reading, gear: gear::Direction) -> State {
    State {
        held_steps: 0,
        gear: gear::State { gear, hold: 0 },
        guard: guard::State { curvature: first.steering, creeping: false },
        monitor: monitor::start(&p.guard),
        last: first,
        running: false,
    }
}

/// One missed step passes, and a longer gap is late.
const LATE_GAP: f64 = 0.25;

/// A heading may turn this much further than the speed explains. A position may move 1 m.
const HEADING_LEAP: f64 = 0.35;

/// What is wrong with the time of a reading. A clock that was set goes on from its new time.
#[inline]
#[expect(clippy::neg_cmp_op_on_partial_ord, reason = "a NaN must be a fault")]
fn clock_fault(s: &State, time: f64) -> Option<Fault> {
    if !time.is_finite() {
        Some(Fault::Clock)
    } else if !s.running {
        None
    } else if !(s.last.time < time) {
        Some(Fault::Clock)
    } else if time - s.last.time <= LATE_GAP {
        None
    } else {
        Some(Fault::Late)
    }
}

/// Two points are at most `distance` apart.
#[inline]
fn near(a: guard::Point, b: guard::Point, distance: f64) -> bool {
    (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) <= distance * distance
}

/// A reading follows from the one before. So after a bad one it takes two that agree.
#[inline(always)]
pub fn follows(p: &Params, before: &Reading, now: &Reading) -> bool {
    let gap = if before.time < now.time { min(now.time - before.time, 1.0) } else { 0.0 };
    let distance = max(before.speed.abs(), now.speed.abs()) * gap;
    guard::possible(&p.guard, &before.pose, before.speed, before.steering)
        && guard::possible(&p.guard, &now.pose, now.speed, now.steering)
        && near(
            before.pose.position,
            now.pose.position,
            distance + 1.0 + 2.0 * p.guard.position_error,
        )
        && near(
            before.pose.heading,
            now.pose.heading,
            distance * p.shield.max_curvature + HEADING_LEAP + 2.0 * p.guard.heading_error,
        )
}

/// What is wrong with the clock or the pose of a reading.
#[inline(always)]
pub fn reading_fault(p: &Params, s: &State, now: &Reading) -> Option<Fault> {
    clock_fault(s, now.time).or(if follows(p, &s.last, now) { None } else { Some(Fault::Pose) })
}

/// The command that a proposal stands for.
#[inline]
pub fn proposed(p: &Params, base: Command, measured_speed: f64, proposal: Proposal) -> Command {
    match proposal {
        Proposal::Residual { action, gain } => residual::residual_command(
            &p.residual,
            &residual::Input {
                base_curvature: base.curvature,
                base_speed: base.speed,
                action_curvature: action.curvature,
                action_speed: action.speed,
                gain,
                measured_speed,
            },
        ),
        Proposal::Command(command) => command,
        Proposal::Stop => Command { curvature: base.curvature, speed: 0.0 },
    }
}

/// What the shield is given.
#[inline]
pub fn shield_input(path: &Path, c: Command, obstacle_distance: f64) -> shield::Input {
    shield::Input {
        curvature: c.curvature,
        speed: c.speed,
        base_curvature: path.base.curvature,
        base_speed: path.base.speed,
        cross_track: path.cross_track,
        half_width_left: path.half_width_left,
        half_width_right: path.half_width_right,
        direction: path.direction,
        speed_cap: path.speed_cap,
        obstacle_distance,
    }
}

/// The curvature that the shield will give, and whether the proposal is to go backwards.
#[inline]
pub fn aim(p: &Params, path: &Path, c: Command) -> (f64, bool) {
    (
        shield::shield_curvature(&p.shield, &shield_input(path, c, 0.0)),
        shield::finite_or(c.speed, path.base.speed) < 0.0,
    )
}

/// Residual, launch hold, shield, gear logic, clip, and the caller's cap. The launch hold waits for
/// the very curvature that the shield gives.
#[inline]
pub fn shielded(
    p: &Params,
    held_steps: u32,
    gear: gear::State,
    r: &Request,
    speed: f64,
    steering: f64,
) -> Shielded {
    let proposed = proposed(p, r.path.base, speed, r.proposal);
    let launch = launch_hold::Input {
        curvature: aim(p, &r.path, proposed).0,
        speed: proposed.speed,
        measured_curvature: steering,
        measured_speed: speed,
    };
    let held = launch_hold::step(&p.launch_hold, held_steps, &launch);
    let launched = Command { curvature: proposed.curvature, speed: held.speed };
    let safe = shield::shield(&p.shield, &shield_input(&r.path, launched, r.obstacle_distance));
    let geared = gear::step(&p.gear, gear, safe.speed, speed);
    let clipped =
        action::clip(&p.shield, Command { curvature: safe.curvature, speed: geared.speed });
    let capped = Command { speed: guard::slowed(clipped.speed, r.cap), ..clipped };
    Shielded { proposed, held, safe, geared, clipped, capped }
}

/// The monitor after a reading. The first one has none before it to be held against.
#[inline(always)]
fn monitored(p: &Params, s: &State, now: &Reading) -> monitor::State {
    let trusted = s.running && reading_fault(p, s, now).is_none();
    let stands = now.speed.abs() < p.gear.standstill_speed;
    monitor::observe(&p.guard, &s.monitor, &s.last, now, trusted, stands)
}

/// The first thing that cannot be trusted.
#[inline]
fn fault_of(p: &Params, s: &State, i: &Input, monitor: &monitor::State) -> Option<Fault> {
    reading_fault(p, s, &i.reading).or(if monitor.breach.is_some() {
        Some(Fault::Contract)
    } else if guard::scan_usable(&p.guard, &i.scan, i.scan_age) {
        None
    } else {
        Some(Fault::Scan)
    })
}

/// The request as it may be driven. A wrong clock or pose makes it a stop. Out of gear only the cap
/// is 0, since the gear logic has to see in which direction the vehicle is to go.
#[inline]
pub fn permitted(p: &Params, s: &State, i: &Input) -> Request {
    if reading_fault(p, s, &i.reading).is_some() {
        Request { proposal: Proposal::Stop, cap: 0.0, ..i.request }
    } else if i.gear == Some(s.gear.gear) {
        i.request
    } else {
        Request { cap: 0.0, ..i.request }
    }
}

/// What the guard is given.
#[inline]
pub fn guard_input<'a>(i: &Input<'a>, fault: Option<Fault>) -> guard::Input<'a> {
    let Reading { pose, speed, steering, .. } = i.reading;
    let motion = guard::Motion { speed, steering, scan_age: i.scan_age };
    guard::Input { trusted: fault.is_none(), pose, motion, scan: i.scan, map: i.map }
}

/// The guard's state, with its curvature inside the steering limit.
#[inline]
fn guard_state(p: &Params, s: &State) -> guard::State {
    let curvature = shield::limit_curvature(&p.shield, action::number_or_zero(s.guard.curvature));
    guard::State { curvature, ..s.guard }
}

/// One control step.
#[inline(always)]
pub fn step(p: &Params, s: &State, i: &Input) -> Output {
    let now = &i.reading;
    let monitor = monitored(p, s, now);
    let fault = fault_of(p, s, i, &monitor);
    let shielded = shielded(p, s.held_steps, s.gear, &permitted(p, s, i), now.speed, now.steering);
    let guarded = guard::step(&p.guard, guard_state(p, s), &guard_input(i, fault), shielded.capped);
    let state = State {
        held_steps: shielded.held.held_steps,
        gear: shielded.geared.state,
        guard: guarded.state,
        monitor: monitor::record(&p.guard, &monitor, guarded.command),
        last: Reading { time: shield::finite_or(now.time, s.last.time), ..*now },
        running: s.running || now.time.is_finite(),
    };
    Output { state, command: guarded.command, fault, shielded, broken: guarded.broken }
}
