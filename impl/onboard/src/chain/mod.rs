//! Hands one control step to the checked chain.
//!
//! Nothing here changes a command. It puts the scan and the map into the form that the chain reads.

#[cfg(feature = "simulation")]
mod baselines;
mod horizon;
pub mod vicinity;

use fieldproof_checked::chain::monitor::Reading;
use fieldproof_checked::chain::{self, Proposal, Request, Shielded};
use fieldproof_checked::gear::Direction;
use fieldproof_checked::residual::{self, Command};
use fieldproof_checked::{WellFormed, guard, launch_hold};
use fieldproof_map::Point;
use serde::{Deserialize, Serialize};

use self::horizon::Horizon;
use self::vicinity::{LocalMap, checked};
use crate::corridor::{Corridor, obstacle_distance};
use crate::course::Course;
use crate::decision::{Decision, Senses};
use crate::driver::Base;
use crate::observer::{Call, Observer};
use crate::params::Params;
use crate::sensors::{Gear, Measured};

/// Which stages a command passes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stages {
    /// All stages, the guard included.
    #[default]
    Shielded,
    /// The simulator's baseline without the checks of the readings and the guard.
    #[cfg(feature = "simulation")]
    Unguarded,
    /// The simulator's baseline that also leaves out the launch hold and the shield.
    #[cfg(feature = "simulation")]
    Unshielded,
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
    pub local_map: LocalMap,
    horizon: Horizon,
    returns: Vec<guard::Beam>,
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
            local_map: LocalMap::default(),
            horizon: Horizon::default(),
            returns: Vec::with_capacity(params.vehicle.scan.beams),
        }
    }

    /// Takes another contract, before the first step.
    pub fn hold_to(&mut self, contract: WellFormed<guard::Params>) {
        (self.params.guard, self.has_contract, self.horizon) = (contract, true, Horizon::default());
        self.state = chain::start(&self.params, self.state.last, self.state.gear.gear);
    }

    /// The command of one control step. It takes any doubles.
    #[inline]
    pub fn decide(
        &mut self,
        course: &Course,
        senses: Senses,
        (reading, gear): (Reading, Gear),
        (proposal, cap): (Proposal, f64),
        observer: &mut impl Observer,
    ) -> Decision {
        let (p, path) = (&self.params, path(course, senses.base));
        let proposed = chain::proposed(p, path.base, reading.speed, proposal);
        let mut request = Request { proposal, cap, path, obstacle_distance: f64::NAN };
        #[cfg(feature = "simulation")]
        if self.stages == Stages::Unshielded {
            return self.unshielded(&request, proposed, &reading, observer);
        }
        let (curvature, backwards) = chain::aim(p, &path, proposed);
        request.obstacle_distance =
            obstacle_distance(senses.scan, curvature, backwards, &self.corridor)
                - senses.driven_since_scan_m();
        #[cfg(feature = "simulation")]
        if self.stages == Stages::Unguarded {
            return self.unguarded(&request, &reading, observer);
        }

        let asked = if proposed.speed.is_finite() { proposed.speed } else { path.base.speed };
        let fastest = Command { curvature, speed: guard::slowed(asked, p.guard.max_speed) };
        let horizon_m = self.horizon.distance_m(&p.guard, &reading, senses.scan.age_s, fastest);
        let [at, heading] =
            [reading.pose.position, reading.pose.heading].map(|it| Point::new(it.x, it.y));
        self.local_map.move_to(at, horizon_m + p.guard.scan_origin.abs());
        let scan =
            senses.scan.within(horizon_m, self.corridor.zero_is_no_return, &mut self.returns);
        let input = chain::Input {
            request,
            reading,
            gear: engaged(gear),
            scan_age: if self.has_contract { senses.scan.age_s } else { f64::NAN },
            scan,
            map: self.local_map.surroundings(at + heading * p.guard.scan_origin),
        };
        let state = &self.state;
        let output = chain::step(p, state, &input);
        show_stages(p, state, &request, &reading, &output.shielded, observer);
        observer.call(Call::Chain { params: p, state, input: &input, output: &output });
        self.state = output.state;
        Decision {
            command: output.command,
            fault: output.fault,
            breach: output.state.monitor.breach,
            guarded: output.broken.filter(|_| output.command != output.shielded.capped),
            ..decision(&request, &output.shielded)
        }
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

/// What the chain reads of the path, all from one projection on to one segment.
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
    observer: &mut impl Observer,
) {
    show_residual(request, now, stages, observer);
    let input = &chain::shield_input(&request.path, stages.proposed, f64::NAN);
    let (curvature, _) = chain::aim(p, &request.path, stages.proposed);
    observer.call(Call::ShieldCurvature { input, output: curvature });
    let input = &launch_hold::Input {
        curvature,
        speed: stages.proposed.speed,
        measured_curvature: now.steering,
        measured_speed: now.speed,
    };
    observer.call(Call::LaunchHold { held_steps: before.held_steps, input, output: stages.held });
    observer.call(Call::Shield { input: &decision(request, stages).input, output: stages.safe });
    show_gear_and_clip(before, now, stages, observer);
}

#[inline]
fn show_residual(
    request: &Request,
    now: &Reading,
    stages: &Shielded,
    observer: &mut impl Observer,
) {
    if let Proposal::Residual { action, gain } = request.proposal {
        let input = &residual::Input {
            base_curvature: request.path.base.curvature,
            base_speed: request.path.base.speed,
            action_curvature: action.curvature,
            action_speed: action.speed,
            gain,
            measured_speed: now.speed,
        };
        observer.call(Call::Residual { input, output: stages.proposed });
    }
}

#[inline]
fn show_gear_and_clip(
    before: &chain::State,
    now: &Reading,
    Shielded { safe, geared, clipped, .. }: &Shielded,
    observer: &mut impl Observer,
) {
    let (state, measured_speed) = (before.gear, now.speed);
    observer.call(Call::Gear { state, speed: safe.speed, measured_speed, output: *geared });
    let input = Command { curvature: safe.curvature, speed: geared.speed };
    observer.call(Call::Clip { input, output: *clipped });
}
