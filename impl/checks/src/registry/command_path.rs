//! The queue of commands and the watchdog.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::Refusal;
use fieldproof_checked::command_path::{self, Applied, Stamped, State};
use fieldproof_checked::residual::Command;

use super::action::command;
use crate::tag::Local;

record! { Stamped { due, command } }
record! { Applied { command, engaged } }
record! { struct Sending { command: Command, delay: u16 } }
record! { struct Resend { arrivals: Vec<Stamped> } }
record! {
    struct Before { queue: Vec<Stamped>, command: Command, ticks_left: u32, arrivals: Vec<Stamped> }
}
record! {
    struct CommandPath {
        queue: Vec<Stamped>, command: Command, ticks_left: u32, applied: Vec<Applied>,
    }
}

impl Checked for Resend {
    const NAME: &str = "resend";
    const RULES: &[&str] = &["CommandPath.resend"];
    const EXAMPLES: &[(&str, &str)] = &[
        ("no delay", r#"{"command":{"curvature":0.05,"speed":4},"delay":0}"#),
        ("the longest delay", r#"{"command":{"curvature":0.05,"speed":4},"delay":65535}"#),
    ];
    const GOLDEN_DEPTH: u64 = 1;
    type Tag = Local;
    type Params = ();
    type In = Sending;
    type Out = Self;

    fn call(_: &(), i: &Sending) -> Result<Self, Refusal> {
        Ok(Self { arrivals: command_path::resend(i.command, i.delay).to_vec() })
    }

    fn typical(draw: &mut Draw, _: &()) -> Sending {
        Sending { command: command(draw), delay: draw.below(121) as u16 }
    }
}

/// Commands that all differ, so that taking the wrong one shows. The generators spell out their
/// times: the inputs of the goldens must not follow a constant of the Rust under test.
fn stamped(dues: impl IntoIterator<Item = u32>) -> Vec<Stamped> {
    let numbered = |(number, due): (u16, u32)| {
        let size = f64::from(number);
        Stamped { due, command: Command { curvature: size / 128.0, speed: size / 4.0 } }
    };
    (1..).zip(dues).map(numbered).collect()
}

impl Checked for CommandPath {
    const NAME: &str = "command_path";
    const RULES: &[&str] = &["CommandPath.controlStep"];
    const EXAMPLES: &[(&str, &str)] = &[(
        "a command that comes after the watchdog's stop",
        r#"{"queue":[],"command":{"curvature":0.05,"speed":4},"ticks_left":3,"arrivals":[{"due":30,"command":{"curvature":-0.1,"speed":2}}]}"#,
    )];
    const BRANCHES: &[Branch<Self>] = &[
        ("engaged throughout", |_, _, o| o.applied.iter().all(|tick| tick.engaged)),
        ("a timeout", |_, _, o| o.applied.windows(2).any(|two| two[0].engaged & !two[1].engaged)),
        ("engaging", |_, _, o| o.applied.windows(2).any(|two| !two[0].engaged & two[1].engaged)),
        ("a silent controller", |_, i, _| i.arrivals.is_empty()),
        ("a command carried over", |_, _, o| !o.queue.is_empty()),
        ("a full queue", |_, _, o| o.queue.len() == command_path::CAPACITY),
        ("stamps out of order", |_, i, _| {
            !i.queue.iter().chain(&i.arrivals).is_sorted_by_key(|waiting| waiting.due)
        }),
    ];
    const GOLDEN_DEPTH: u64 = 2;
    type Tag = Local;
    type Params = ();
    type In = Before;
    type Out = Self;

    fn call(_: &(), i: &Before) -> Result<Self, Refusal> {
        let mut state = State { command: i.command, ticks_left: i.ticks_left, ..State::default() };
        i.queue.iter().for_each(|&waiting| command_path::enqueue(&mut state.queue, waiting));
        let applied = command_path::control_step(&mut state, &i.arrivals).to_vec();
        let State { queue, command, ticks_left } = state;
        Ok(Self { queue: queue.to_vec(), command, ticks_left, applied })
    }

    fn typical(draw: &mut Draw, _: &()) -> Before {
        let (delay, copies) = (draw.below(40) as u32, draw.pick(&[0, 2, 5, 5]));
        let (old, new) = (command(draw), command(draw));
        let sent = |command| move |due| Stamped { due, command };
        Before {
            queue: (delay % 12..delay).step_by(12).map(sent(old)).collect(),
            command: command(draw),
            ticks_left: draw.below(13) as u32,
            arrivals: (delay..).step_by(12).take(copies).map(sent(new)).collect(),
        }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("a stamp at a tick", |draw, _, i| {
            let tick = 5 * draw.below(14) as u32;
            i.arrivals = stamped([tick.saturating_add_signed(draw.pick(&[-1, 0, 1]))]);
        }),
        ("stamps that tie or go back", |draw, _, i| {
            let first = draw.below(70) as u32;
            i.arrivals = stamped((0..4).map(|_| first + draw.pick(&[0, 0, 1, 7])));
        }),
        ("a queue at its capacity", |draw, _, i| {
            let (first, gap) = (draw.pick(&[0, 50, 70]), draw.below(4) as u32);
            i.queue.clear();
            i.arrivals = stamped((0..draw.pick(&[15, 16, 17, 18])).map(|n| first + n * gap));
        }),
        ("silence", |draw, _, i| {
            (i.queue, i.arrivals) = (Vec::new(), Vec::new());
            i.ticks_left = draw.pick(&[0, 1, 2, 11, 12, 13, u32::MAX]);
        }),
    ];

    fn edges(mut add: impl FnMut(&str, Before)) {
        let mut case = |why, queue, arrivals| {
            let command = Command { curvature: -0.125, speed: -1.0 };
            add(why, Before { queue, command, ticks_left: 12, arrivals });
        };
        for due in [0, 1, 4, 5, 6, 54, 55, 56, 59, 60, 61, u32::MAX] {
            case("one command, at each edge of a step", vec![], stamped([due]));
        }
        for count in [15, 16, 17, 18] {
            case("a queue at its capacity", vec![], stamped((0..count).map(|n| 50 + 5 * n)));
        }
        case("two commands with one stamp", vec![], stamped([20, 20, 70, 70]));
        case("a newer command that is due sooner", stamped([10, 40, 90]), stamped([30]));
        case("a newer command before a full queue", stamped(60..76), stamped([0]));
        case("a queue that is not in order", stamped([90, 10, 40, 30]), vec![]);
    }
}
