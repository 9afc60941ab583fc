//! The input of the guard, and how its boundary generators find a threshold.

use fieldproof_cases::{Draw, optional, record};
use fieldproof_checked::guard::{self, Input, Motion, Output, Pose, Rule, State};
use fieldproof_checked::residual::Command;

use super::contract::Contract;
use super::scene::{self, Map, Scan};

record! { State { curvature, creeping } }
record! {
    struct Step {
        state: State, trusted: bool, pose: Pose, motion: Motion, scan: Scan, map: Map,
        command: Command,
    }
}
optional! {
    Rule {
        Unusable = "unusable", SpeedCap = "speed_cap", Lateral = "lateral", Sight = "sight",
        Forbidden = "forbidden", Corner = "corner", Blind = "blind", Obstacle = "obstacle",
        Person = "person",
    }
}
record! { Output { state, command, broken } }

impl Step {
    pub(super) fn input(&self) -> Input<'_> {
        let Self { trusted, pose, motion, .. } = *self;
        Input { trusted, pose, motion, scan: self.scan.borrowed(), map: self.map.borrowed() }
    }

    /// Clears the scan and the map, so that the obstacle which a generator adds decides.
    pub(super) fn open_ground(&mut self, p: &Contract) {
        (self.scan, self.map) = scene::open_ground(p);
        self.trusted = true;
    }

    /// On open ground, and slow enough that people do not matter.
    pub(super) fn creep(&mut self, draw: &mut Draw, p: &Contract) {
        self.open_ground(p);
        self.motion.speed = draw.around(0.0, 0.5 * p.creep_speed);
        self.command.speed = draw.around(0.0, 0.5 * p.creep_speed);
        self.state.creeping = true;
    }

    /// On open ground, and fast enough that people matter.
    pub(super) fn cruise(&mut self, draw: &mut Draw, p: &Contract) {
        self.open_ground(p);
        self.motion.speed = p.creep_speed + draw.uniform(0.7, 1.5);
        self.command.speed = draw.around(self.motion.speed, 0.2);
    }
}

/// The rule that the command breaks. A campaign asks so often that it skips the lower speeds.
pub(super) fn broken(draw: &Draw, p: &Contract, i: &Step) -> Option<Rule> {
    match draw.model {
        Some(_) => draw.ask::<Guard>(p, i)?.broken,
        None => guard::broken_rule(p, i.state, &i.input(), i.command),
    }
}

/// Moves a value through a range, to where the command first breaks another rule, or none.
pub(super) fn at_threshold(
    draw: &mut Draw,
    p: &Contract,
    i: &mut Step,
    range: (f64, f64),
    set: impl Fn(&mut Step, f64),
) {
    draw.solve(i, range, set, |draw, i| broken(draw, p, i));
}

pub(crate) struct Guard;
