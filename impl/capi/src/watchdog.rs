//! The proved watchdog, for the side of the link on which the actuators are.

use std::mem::MaybeUninit;
use std::sync::Mutex;

use fieldproof_checked::residual::Command;
use fieldproof_fleet::Watchdog;

use crate::checked::FpCommand;
use crate::errors::{FpStatus, lock_now, need};
use crate::memory::{free, give, give_handle};

/// The ticks of the actuators in one control period of 0.1 s.
pub const FP_TICKS: usize = 12;

/// Passes the controller's commands on, and turns them into a stop when none has come for 0.1 s.
pub struct FpWatchdog(Mutex<Watchdog>);

/// What the actuators get in one control period.
#[repr(C)]
#[derive(Default)]
pub struct FpActuation {
    /// The command of each tick. A stop keeps the last curvature.
    commands: [FpCommand; FP_TICKS],
    /// Whether each tick has a command of the controller, and not the watchdog's stop.
    engaged: [bool; FP_TICKS],
}

/// A watchdog that has had no command yet, and so gives a stop.
#[unsafe(no_mangle)]
pub extern "C" fn fp_watchdog_new(watchdog: Option<&mut MaybeUninit<*mut FpWatchdog>>) -> FpStatus {
    give_handle(watchdog, || Ok(FpWatchdog(Watchdog::new(0.0).into())))
}

/// One period of the watchdog. Call it each 0.1 s from a timer of its own, with any new command or NULL.
/// Apply the result whatever it returns: after an error that is a stop.
#[unsafe(no_mangle)]
pub extern "C" fn fp_watchdog_step(
    watchdog: Option<&FpWatchdog>,
    command: Option<&FpCommand>,
    actuation: Option<&mut MaybeUninit<FpActuation>>,
) -> FpStatus {
    give(actuation, || {
        let command = command.map(|it| Command { curvature: it.curvature, speed: it.speed_mps });
        let ticks = lock_now(&need(watchdog, "watchdog")?.0, "watchdog")?.step(command, &mut ());
        let commands = ticks.map(|it| it.command.into());
        Ok(FpActuation { commands, engaged: ticks.map(|it| it.engaged) })
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn fp_watchdog_free(watchdog: Option<Box<FpWatchdog>>) {
    free(watchdog);
}
