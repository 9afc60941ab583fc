//! Commands wait in a bounded queue until they are due. Each tick of the physics takes those that
//! are, and a watchdog stops the vehicle when none has come for 0.1 s.
//!
//! Time counts in beats of 1/600 s from the start of the control step, so that 50 Hz and 120 Hz are
//! both whole numbers and no clock grows. A command's doubles pass unread.
//!
//! ```
//! use fieldproof_checked::command_path::{State, control_step, resend};
//! use fieldproof_checked::residual::Command;
//!
//! let mut state = State::default();
//! let live = control_step(&mut state, &resend(Command { curvature: 0.1, speed: 4.0 }, 0));
//! assert!(live.iter().all(|tick| tick.command.speed == 4.0));
//! let silent = control_step(&mut state, &[]);
//! assert_eq!((silent[11].engaged, silent[11].command.speed), (false, 0.0));
//! ```

use core::{array, ops::Deref};

use crate::residual::Command;

/// The beats of one tick, at 120 Hz.
pub const TICK_BEATS: u32 = 5;
/// The ticks of one control step of 0.1 s.
pub const STEP_TICKS: usize = 12;
/// The beats from one copy of a command to the next, at 50 Hz.
pub const RESEND_BEATS: u32 = 12;
/// The copies of a command in one control step.
pub const STEP_RESENDS: usize = 5;
/// The watchdog disengages this many ticks, 0.1 s, after it took a command.
pub const TIMEOUT_TICKS: u32 = 12;
/// The most commands that wait: enough for a delay of 0.2 s at 50 Hz.
pub const CAPACITY: usize = 16;

/// A command, and the beat from which it applies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamped {
    /// When the command is due, in beats from the start of this control step.
    pub due: u32,
    /// The command to apply.
    pub command: Command,
}

/// The commands that wait, oldest first. It reads as a slice, and grows by [`enqueue`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Queue {
    slots: [Stamped; CAPACITY],
    length: usize,
}

impl Deref for Queue {
    type Target = [Stamped];

    #[inline]
    fn deref(&self) -> &[Stamped] {
        &self.slots[..self.length]
    }
}

/// The commands that wait, the last one taken, and the ticks until the watchdog disengages. The
/// default is a vehicle that has had no command, and so is disengaged.
#[derive(Clone, Copy, Debug, Default)]
pub struct State {
    /// The commands that are not due yet.
    pub queue: Queue,
    /// The last command taken.
    pub command: Command,
    /// The ticks until the watchdog disengages, or 0 once it has.
    pub ticks_left: u32,
}

/// What the actuators get on one tick, and whether the watchdog lets the controller drive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Applied {
    /// The curvature and the speed to follow.
    pub command: Command,
    /// False from the watchdog's stop until the next command is due.
    pub engaged: bool,
}

/// What a live controller sends in one control step, over a link that takes `delay` beats.
#[inline]
pub fn resend(command: Command, delay: u16) -> [Stamped; STEP_RESENDS] {
    array::from_fn(|copy| Stamped { due: u32::from(delay) + copy as u32 * RESEND_BEATS, command })
}

/// Adds a command, which never waits behind an older one: it replaces those that are due later,
/// and in a full queue the oldest.
#[inline]
pub fn enqueue(queue: &mut Queue, new: Stamped) {
    // A queue is sorted, and the search from its end is one comparison for commands in order.
    let mut kept = queue.iter().rposition(|old| old.due <= new.due).map_or(0, |last| last + 1);
    if kept == CAPACITY {
        queue.slots.copy_within(1.., 0);
        kept -= 1;
    }
    queue.slots[kept] = new;
    queue.length = kept + 1;
}

/// Tick `index` of a control step takes the commands that are due. The newest of them counts.
/// `taken` says how many have left the front of the queue.
#[inline]
fn tick(s: &mut State, taken: &mut usize, index: usize) {
    s.ticks_left = s.ticks_left.saturating_sub(1);
    for next in s.queue[*taken..].iter().take_while(|next| next.due <= index as u32 * TICK_BEATS) {
        (s.command, s.ticks_left) = (next.command, TIMEOUT_TICKS);
        *taken += 1;
    }
}

/// A command that still waits, on the clock of the next control step.
#[inline]
fn carry_over(waiting: Stamped) -> Stamped {
    Stamped { due: waiting.due.saturating_sub(STEP_TICKS as u32 * TICK_BEATS), ..waiting }
}

/// The last command taken. Once the watchdog has disengaged, it is a stop on the same arc.
#[inline]
fn applied(s: &State) -> Applied {
    if 0 < s.ticks_left {
        Applied { command: s.command, engaged: true }
    } else {
        Applied { command: Command { speed: 0.0, ..s.command }, engaged: false }
    }
}

/// Runs the ticks of one control step.
#[inline]
fn run_ticks(s: &mut State, taken: &mut usize) -> [Applied; STEP_TICKS] {
    array::from_fn(|index| {
        tick(s, taken, index);
        applied(s)
    })
}

/// One control step: the arrivals join the queue in their order, and then the ticks run. The state
/// changes in place, since it is large.
#[inline]
pub fn control_step(s: &mut State, arrivals: &[Stamped]) -> [Applied; STEP_TICKS] {
    arrivals.iter().for_each(|&new| enqueue(&mut s.queue, new));
    let mut taken = 0;
    let applied = run_ticks(s, &mut taken);
    s.queue.length -= taken;
    for place in 0..s.queue.length {
        s.queue.slots[place] = carry_over(s.queue.slots[taken + place]);
    }
    applied
}
