//! From the base command and a policy's action to what the actuators get.
//!
//! The order is residual, launch hold, shield, gear logic, clip, and then the queue with its
//! watchdog. Each stage is a checked function, and nothing after the shield can add speed.

use fieldproof_checked::action;
use fieldproof_checked::command_path::{self, STEP_TICKS, TICK_BEATS};
use fieldproof_checked::residual::{self, Command};
use fieldproof_checked::{gear, launch_hold, shield};
use fieldproof_sim::corridor::obstacle_distance;
use fieldproof_sim::{Corridor, Measured, Scan, TICK_S};
use serde::{Deserialize, Serialize};

use crate::{Base, Call, Course, Params, Proposal, Watch};

/// Which stages a command passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stages {
    /// All of them.
    #[default]
    Shielded,
    /// Neither the launch hold nor the shield. It is a baseline for the simulator only.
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
}

/// The state of the stages between control steps.
#[derive(Clone, Copy, Debug)]
pub struct Chain {
    pub(crate) stages: Stages,
    pub(crate) corridor: Corridor,
    delay_beats: u16,
    pub(crate) held_steps: u32,
    pub(crate) gear: gear::State,
    link: command_path::State,
}

impl Chain {
    /// The chain of a vehicle that is in a gear.
    pub fn new(params: &Params, stages: Stages, gear: gear::Direction) -> Self {
        Self {
            stages,
            corridor: params.corridor(),
            delay_beats: (params.driver.link_delay_s / TICK_S * f64::from(TICK_BEATS)).round()
                as u16,
            held_steps: 0,
            gear: gear::State { gear, hold: 0 },
            link: command_path::State::default(),
        }
    }

    /// For a vehicle that is under way: it has had this command a moment ago.
    pub(crate) fn engaged_with(mut self, command: Command) -> Self {
        (self.link.command, self.link.ticks_left) = (command, command_path::TIMEOUT_TICKS);
        self
    }

    /// The command of one control step. It takes any doubles.
    #[inline]
    pub fn decide(
        &mut self,
        params: &Params,
        course: &Course,
        senses: Senses,
        proposal: Proposal,
        watch: &mut impl Watch,
    ) -> Decision {
        let Senses { base, measured, .. } = senses;
        let proposal = proposed(params, senses, proposal, watch);
        let mut input = shield_input(course, base, proposal);
        let safe = match self.stages {
            Stages::Shielded => self.guard(params, senses, &mut input, watch),
            Stages::Unshielded => shield::Output {
                curvature: proposal.curvature,
                speed: proposal.speed,
                intervened: false,
                violated: 0,
            },
        };

        let geared = gear::step(&params.gear, self.gear, safe.speed, measured.speed_mps);
        watch.call(Call::Gear {
            state: self.gear,
            speed: safe.speed,
            measured_speed: measured.speed_mps,
            output: geared,
        });
        self.gear = geared.state;
        let unclipped = Command { curvature: safe.curvature, speed: geared.speed };
        let command = action::clip(&params.shield, unclipped);
        watch.call(Call::Clip { input: unclipped, output: command });
        Decision { input, safe, command, shift: geared.command }
    }

    /// The launch hold and the shield.
    #[inline]
    fn guard(
        &mut self,
        params: &Params,
        senses: Senses,
        input: &mut shield::Input,
        watch: &mut impl Watch,
    ) -> shield::Output {
        // This reads no speed, so the launch hold can wait for the very curvature that is sent.
        let curvature = shield::shield_curvature(&params.shield, input);
        watch.call(Call::ShieldCurvature { input, output: curvature });
        let backwards = if input.speed.is_finite() { input.speed } else { input.base_speed } < 0.0;

        let launch = launch_hold::Input {
            curvature,
            speed: input.speed,
            measured_curvature: senses.measured.curvature,
            measured_speed: senses.measured.speed_mps,
        };
        let held = launch_hold::step(&params.launch_hold, self.held_steps, &launch);
        watch.call(Call::LaunchHold { held_steps: self.held_steps, input: &launch, output: held });
        (self.held_steps, input.speed) = (held.held_steps, held.speed);

        input.obstacle_distance =
            obstacle_distance(senses.scan, curvature, backwards, &self.corridor)
                - senses.way_since_scan_m();
        let safe = shield::shield(&params.shield, input);
        watch.call(Call::Shield { input, output: safe });
        safe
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

#[inline]
fn proposed(
    params: &Params,
    senses: Senses,
    proposal: Proposal,
    watch: &mut impl Watch,
) -> Command {
    let base = senses.base.command;
    match proposal {
        Proposal::Residual { action, gain } => {
            let input = residual::Input {
                base_curvature: base.curvature,
                base_speed: base.speed,
                action_curvature: action.curvature,
                action_speed: action.speed,
                gain,
                measured_speed: senses.measured.speed_mps,
            };
            let output = residual::residual_command(&params.residual, &input);
            watch.call(Call::Residual { input: &input, output });
            output
        }
        Proposal::Command(command) => command,
        Proposal::Stop => Command { speed: 0.0, ..base },
    }
}

/// All but the obstacle distance, from one projection on to one segment.
#[inline]
fn shield_input(course: &Course, base: &Base, proposal: Command) -> shield::Input {
    let point = base.projection.point(course);
    shield::Input {
        curvature: proposal.curvature,
        speed: proposal.speed,
        base_curvature: base.command.curvature,
        base_speed: base.command.speed,
        cross_track: base.projection.cross_track_m,
        half_width_left: point.half_width_left_m,
        half_width_right: point.half_width_right_m,
        direction: if point.backwards { -1.0 } else { 1.0 },
        speed_cap: base.cap_mps,
        obstacle_distance: f64::NAN,
    }
}
