//! The proved watchdog, for the side of the link on which the actuators are.

use fieldproof_checked::command_path::{self, Applied, Stamped, TICK_BEATS, TIMEOUT_TICKS};
use fieldproof_checked::residual::Command;

use crate::observer::{Call, Observer};
use crate::time::{TICK_S, TICKS};

/// Passes the controller's commands on, and turns them into a stop when none has come for 0.1 s.
///
/// Run it on a timer of its own, so that it goes on when the controller hangs.
///
/// ```
/// use fieldproof_checked::residual::Command;
/// use fieldproof_onboard::Watchdog;
///
/// let mut watchdog = Watchdog::new(0.0);
/// let live = watchdog.step(Some(Command { curvature: 0.1, speed: 4.0 }), &mut ());
/// assert!(live.iter().all(|tick| tick.command.speed == 4.0));
/// let silent = watchdog.step(None, &mut ());
/// assert_eq!((silent[11].engaged, silent[11].command.speed), (false, 0.0));
/// ```
#[derive(Clone, Debug)]
pub struct Watchdog {
    delay_beats: u16,
    state: command_path::State,
}

impl Watchdog {
    /// A disengaged watchdog. A command applies `delay_s` after the start of its control step.
    pub fn new(delay_s: f64) -> Self {
        let delay_beats = (delay_s / TICK_S * f64::from(TICK_BEATS)).round() as u16;
        Self { delay_beats, state: command_path::State::default() }
    }

    /// Engages the watchdog for a moving vehicle, as if a command had come a moment ago.
    pub fn engaged_with(mut self, command: Command) -> Self {
        (self.state.command, self.state.ticks_left) = (command, TIMEOUT_TICKS);
        self
    }

    /// Takes the command that has come for one control period, if one has, and gives what the
    /// actuators get on each of its ticks.
    #[inline]
    pub fn step(
        &mut self,
        command: Option<Command>,
        observer: &mut impl Observer,
    ) -> [Applied; TICKS] {
        let copies = command.map(|command| {
            let output = command_path::resend(command, self.delay_beats);
            observer.call(Call::Resend { command, delay: self.delay_beats, output: &output });
            output
        });
        let arrivals: &[Stamped] = copies.as_ref().map_or(&[], |copies| copies);
        let before = &{ self.state };
        let applied = command_path::control_step(&mut self.state, arrivals);
        let after = &self.state;
        observer.call(Call::CommandPath { before, arrivals, after, applied: &applied });
        applied
    }
}
