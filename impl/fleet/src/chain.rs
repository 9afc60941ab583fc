//! Hands one control step to the checked chain, and its command to the command path.
//!
//! Nothing here changes a command. It puts the scan and the map into the form that the chain reads.

use fieldproof_checked::chain::monitor::{Breach, Reading};
use fieldproof_checked::chain::{self, Request, Shielded};
use fieldproof_checked::command_path::{self, STEP_TICKS, TICK_BEATS};
use fieldproof_checked::gear::{self, Direction};
use fieldproof_checked::residual::{self, Command};
use fieldproof_checked::{WellFormed, action, guard, launch_hold, shield};
use fieldproof_map::Point;
use fieldproof_sim::corridor::obstacle_distance;
use fieldproof_sim::{Corridor, Gear, Measured, Scan, TICK_S};
use serde::{Deserialize, Serialize};

use crate::horizon::Horizon;
use crate::vicinity::{Lookout, checked};
use crate::{Base, Call, Course, Hindrance, Params, Proposal, Watch};

/// Which stages a command passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stages {
    /// All of them, the guard included.
    #[default]
    Shielded,
    /// Neither the checks of the readings nor the guard. It is a baseline for the simulator only.
    Unguarded,
    /// Nor the launch hold and the shield. It is a baseline too.
    Unshielded,
}

/// What the chain knows in one control step.
#[derive(Clone, Copy, Debug)]
pub struct Senses<'a> {
    /// The reference driver's command.
    pub base: &'a Base,
    /// The vehicle, as its sensors have it.
    pub measured: &'a Measured,
    /// The newest scan.
    pub scan: &'a Scan,
}

impl Senses<'_> {
    /// The shield's latency starts now, so this much of what the scan shows as free is gone already.
    #[inline]
    pub(crate) fn way_since_scan_m(&self) -> f64 {
        self.scan.age_s * self.measured.speed_mps.abs()
    }
}

/// What the chain made of one control step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision {
    /// What the shield was given. An unshielded chain leaves the obstacle distance NaN.
    pub input: shield::Input,
    /// What it answered. An unshielded chain passes the proposal on.
    pub safe: shield::Output,
    /// What is sent to the actuators.
    pub command: Command,
    /// The change of gear that is sent, if one is.
    pub shift: Option<gear::Direction>,
    /// What could not be trusted. The speed is then 0.
    pub fault: Option<chain::Fault>,
    /// The part of its contract that the vehicle has broken since it last stood.
    pub breach: Option<Breach>,
    /// The rule for which the guard changed the command, if it did.
    pub guarded: Option<guard::Rule>,
}

impl Decision {
    /// Whether the shield or the guard changed the command.
    #[inline]
    pub fn intervened(&self) -> bool {
        self.safe.intervened || self.guarded.is_some()
    }

    /// What slowed or stopped the vehicle, if anything but the path and the policy did.
    #[inline]
    pub fn hindrance(&self) -> Option<Hindrance> {
        Hindrance::of(self)
    }
}

/// The state of the stages between control steps.
#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub stages: Stages,
    pub params: chain::Params,
    /// False for a vehicle that fails its contract. No scan of it is trusted, so it never moves.
    has_contract: bool,
    pub state: chain::State,
    pub corridor: Corridor,
    pub lookout: Lookout,
    horizon: Horizon,
    returns: Vec<guard::Beam>,
    delay_beats: u16,
    link: command_path::State,
}

impl Chain {
    /// The chain of a vehicle in some state, under the contract of its parameters.
    pub fn new(params: &Params, stages: Stages, measured: &Measured) -> Self {
        let Params { residual, launch_hold, shield, gear, .. } = *params;
        let contract = params.contract.of(params);
        let guard = contract.unwrap_or(guard::defaults());
        let checked = chain::Params { residual, launch_hold, shield, gear, guard };
        let gear = engaged(measured.gear).unwrap_or_default();
        Self {
            stages,
            params: checked,
            has_contract: contract.is_ok(),
            state: chain::start(&checked, reading(0.0, measured), gear),
            corridor: params.corridor(),
            lookout: Lookout::default(),
            horizon: Horizon::default(),
            returns: Vec::with_capacity(params.vehicle.scan.beams),
            delay_beats: (params.driver.link_delay_s / TICK_S * f64::from(TICK_BEATS)).round()
                as u16,
            link: command_path::State::default(),
        }
    }

    /// Takes another contract, before the first step.
    pub fn hold_to(&mut self, contract: WellFormed<guard::Params>) {
        (self.params.guard, self.has_contract, self.horizon) = (contract, true, Horizon::default());
        self.state = chain::start(&self.params, self.state.last, self.state.gear.gear);
    }

    /// For a vehicle that is under way: it has had this command a moment ago.
    pub fn engage_with(&mut self, command: Command) {
        (self.link.command, self.link.ticks_left) = (command, command_path::TIMEOUT_TICKS);
    }

    /// The command of one control step. It takes any doubles.
    #[inline]
    pub fn decide(
        &mut self,
        course: &Course,
        senses: Senses,
        (reading, gear): (Reading, Gear),
        (proposal, cap): (Proposal, f64),
        watch: &mut impl Watch,
    ) -> Decision {
        let (p, path) = (&self.params, path(course, senses.base));
        let proposed = chain::proposed(p, path.base, reading.speed, proposal);
        let mut request = Request { proposal, cap, path, obstacle_distance: f64::NAN };
        if self.stages == Stages::Unshielded {
            return self.unshielded(&request, proposed, &reading, watch);
        }
        let (curvature, backwards) = chain::aim(p, &path, proposed);
        request.obstacle_distance =
            obstacle_distance(senses.scan, curvature, backwards, &self.corridor)
                - senses.way_since_scan_m();
        if self.stages == Stages::Unguarded {
            return self.unguarded(&request, &reading, watch);
        }

        let asked = if proposed.speed.is_finite() { proposed.speed } else { path.base.speed };
        let fastest = Command { curvature, speed: guard::slowed(asked, p.guard.max_speed) };
        let horizon_m = self.horizon.distance_m(&p.guard, &reading, senses.scan.age_s, fastest);
        let [at, heading] =
            [reading.pose.position, reading.pose.heading].map(|it| Point::new(it.x, it.y));
        self.lookout.move_to(at, horizon_m + p.guard.scan_origin.abs());
        let scan =
            senses.scan.within(horizon_m, self.corridor.zero_is_no_return, &mut self.returns);
        let input = chain::Input {
            request,
            reading,
            gear: engaged(gear),
            scan_age: if self.has_contract { senses.scan.age_s } else { f64::NAN },
            scan,
            map: self.lookout.surroundings(at + heading * p.guard.scan_origin),
        };
        let output = chain::step(p, &self.state, &input);
        show_stages(p, &self.state, &request, &reading, &output.shielded, watch);
        watch.call(Call::Chain { params: p, state: &self.state, input: &input, output: &output });
        self.state = output.state;
        Decision {
            command: output.command,
            fault: output.fault,
            breach: output.state.monitor.breach,
            guarded: output.broken.filter(|_| output.command != output.shielded.capped),
            ..decision(&request, &output.shielded)
        }
    }

    fn unguarded(&mut self, request: &Request, now: &Reading, watch: &mut impl Watch) -> Decision {
        let (p, state) = (&self.params, &mut self.state);
        let stages =
            chain::shielded(p, state.held_steps, state.gear, request, now.speed, now.steering);
        show_stages(p, state, request, now, &stages, watch);
        (state.held_steps, state.gear) = (stages.held.held_steps, stages.geared.state);
        decision(request, &stages)
    }

    fn unshielded(
        &mut self,
        request: &Request,
        proposed: Command,
        now: &Reading,
        watch: &mut impl Watch,
    ) -> Decision {
        let (p, state, Command { curvature, speed }) = (&self.params, &mut self.state, proposed);
        let geared = gear::step(&p.gear, state.gear, speed, now.speed);
        let clipped = action::clip(&p.shield, Command { curvature, speed: geared.speed });
        let stages = Shielded {
            proposed,
            held: launch_hold::Output { held_steps: state.held_steps, speed, holding: false },
            safe: shield::Output { curvature, speed, intervened: false, violated: 0 },
            geared,
            clipped,
            capped: Command { speed: guard::slowed(clipped.speed, request.cap), ..clipped },
        };
        show_residual(request, now, &stages, watch);
        show_gear_and_clip(state, now, &stages, watch);
        state.gear = geared.state;
        decision(request, &stages)
    }

    /// Sends a command, or nothing, and gives what the actuators get on each tick of the step.
    #[inline]
    pub fn send(
        &mut self,
        command: Option<Command>,
        watch: &mut impl Watch,
    ) -> [Command; STEP_TICKS] {
        let copies = command.map(|command| {
            let output = command_path::resend(command, self.delay_beats);
            watch.call(Call::Resend { command, delay: self.delay_beats, output: &output });
            output
        });
        let (before, arrivals) = (self.link, copies.as_ref().map_or(&[][..], |copies| copies));
        let applied = command_path::control_step(&mut self.link, arrivals);
        watch.call(Call::CommandPath {
            before: &before,
            arrivals,
            after: &self.link,
            applied: &applied,
        });
        applied.map(|tick| tick.command)
    }
}

/// A measurement as the chain takes it.
#[inline]
pub(crate) fn reading(time: f64, measured: &Measured) -> Reading {
    let (position, heading) = (checked(measured.pose.at()), checked(measured.pose.heading()));
    let pose = guard::Pose { position, heading };
    Reading { time, pose, speed: measured.speed_mps, steering: measured.curvature }
}

#[inline]
fn engaged(gear: Gear) -> Option<Direction> {
    match gear {
        Gear::Low => Some(Direction::Forward),
        Gear::Neutral => None,
        Gear::Reverse => Some(Direction::Reverse),
    }
}

/// From one projection on to one segment.
#[inline]
fn path(course: &Course, base: &Base) -> chain::Path {
    let point = base.projection.point(course);
    chain::Path {
        base: base.command,
        cross_track: base.projection.cross_track_m,
        half_width_left: point.half_width_left_m,
        half_width_right: point.half_width_right_m,
        direction: if point.backwards { -1.0 } else { 1.0 },
        speed_cap: base.cap_mps,
    }
}

/// The decision of the stages before the guard.
#[inline]
fn decision(request: &Request, stages: &Shielded) -> Decision {
    let launched = Command { speed: stages.held.speed, ..stages.proposed };
    Decision {
        input: chain::shield_input(&request.path, launched, request.obstacle_distance),
        safe: stages.safe,
        command: stages.capped,
        shift: stages.geared.command,
        fault: None,
        breach: None,
        guarded: None,
    }
}

/// Shows each stage before the guard as a call of its own, so that a divergence names its stage.
#[inline]
fn show_stages(
    p: &chain::Params,
    before: &chain::State,
    request: &Request,
    now: &Reading,
    stages: &Shielded,
    watch: &mut impl Watch,
) {
    show_residual(request, now, stages, watch);
    let input = &chain::shield_input(&request.path, stages.proposed, f64::NAN);
    let (curvature, _) = chain::aim(p, &request.path, stages.proposed);
    watch.call(Call::ShieldCurvature { input, output: curvature });
    let input = &launch_hold::Input {
        curvature,
        speed: stages.proposed.speed,
        measured_curvature: now.steering,
        measured_speed: now.speed,
    };
    watch.call(Call::LaunchHold { held_steps: before.held_steps, input, output: stages.held });
    watch.call(Call::Shield { input: &decision(request, stages).input, output: stages.safe });
    show_gear_and_clip(before, now, stages, watch);
}

#[inline]
fn show_residual(request: &Request, now: &Reading, stages: &Shielded, watch: &mut impl Watch) {
    if let Proposal::Residual { action, gain } = request.proposal {
        let input = &residual::Input {
            base_curvature: request.path.base.curvature,
            base_speed: request.path.base.speed,
            action_curvature: action.curvature,
            action_speed: action.speed,
            gain,
            measured_speed: now.speed,
        };
        watch.call(Call::Residual { input, output: stages.proposed });
    }
}

#[inline]
fn show_gear_and_clip(
    before: &chain::State,
    now: &Reading,
    Shielded { safe, geared, clipped, .. }: &Shielded,
    watch: &mut impl Watch,
) {
    let (state, measured_speed) = (before.gear, now.speed);
    watch.call(Call::Gear { state, speed: safe.speed, measured_speed, output: *geared });
    let input = Command { curvature: safe.curvature, speed: geared.speed };
    watch.call(Call::Clip { input, output: *clipped });
}
