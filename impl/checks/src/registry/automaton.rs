//! The mission automaton.

use fieldproof_cases::wire::Put;
use fieldproof_cases::{Boundary, Branch, Checked, Draw, choice, record};
use fieldproof_checked::Refusal;
use fieldproof_checked::automaton::{self, Event, State};

use crate::tag::Local;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Phase {
    Idle,
    Goto,
    Scout,
    Return,
    Done,
    Failed,
}

/// Each event, in the reverse of the order in which they apply.
const EVENTS: [Event; 5] =
    [Event::HomeStopped, Event::LoopClosed, Event::EntryReached, Event::Failure, Event::Start];

/// Each phase that has a successor, with the event that leads there.
const MILESTONES: [(Phase, Event); 4] = [
    (Phase::Idle, Event::Start),
    (Phase::Goto, Event::EntryReached),
    (Phase::Scout, Event::LoopClosed),
    (Phase::Return, Event::HomeStopped),
];

/// What makes `u32::MAX` the largest `u32`, `i32`, `u16` and `u8`.
const WIDTH_SHIFTS: [u32; 4] = [0, 1, 16, 24];

choice!(const PHASES: Phase {
    Idle = "idle", Goto = "goto", Scout = "scout", Return = "return", Done = "done", Failed = "failed",
});
choice!(Event {
    Start = "start", Failure = "failure", EntryReached = "entry_reached", LoopClosed = "loop_closed",
    HomeStopped = "home_stopped",
});
record! { struct Before { fields: u32, phase: Phase, field: u32, events: Vec<Event> } }
record! { struct Automaton { phase: Phase, field: u32, leg: u64, rank: u64 } }
record! { struct Place { phase: Phase, field: u32 } }
record! { struct PhaseOneHot { one_hot: Vec<bool> } }

fn state(phase: Phase, field: u32) -> State {
    match phase {
        Phase::Idle => State::Idle,
        Phase::Goto => State::Goto(field),
        Phase::Scout => State::Scout(field),
        Phase::Return => State::Return,
        Phase::Done => State::Done,
        Phase::Failed => State::Failed,
    }
}

fn place(state: State) -> (Phase, u32) {
    match state {
        State::Idle => (Phase::Idle, 0),
        State::Goto(field) => (Phase::Goto, field),
        State::Scout(field) => (Phase::Scout, field),
        State::Return => (Phase::Return, 0),
        State::Done => (Phase::Done, 0),
        State::Failed => (Phase::Failed, 0),
    }
}

impl Put<Local> for State {
    fn put(&self, wire: &mut Vec<f64>) {
        let (phase, field) = place(*self);
        Place { phase, field }.put(wire);
    }
}

impl Checked for Automaton {
    const NAME: &str = "automaton";
    const RULES: &[&str] = &["Automaton.controlStep", "Automaton.legIndex", "Automaton.rank"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "a failure beats a milestone",
            r#"{"fields":2,"phase":"return","field":0,"events":["home_stopped","failure"]}"#,
        ),
        (
            "an event counts once",
            r#"{"fields":3,"phase":"goto","field":0,"events":["entry_reached","loop_closed","entry_reached"]}"#,
        ),
        (
            "the largest field",
            r#"{"fields":4294967295,"phase":"scout","field":4294967295,"events":["loop_closed"]}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("no change", |_, i, o| i.phase == o.phase),
        ("a start", |_, i, o| i.phase == Phase::Idle && o.phase == Phase::Goto),
        ("a start without fields", |_, i, o| {
            i.phase == Phase::Idle && i.fields == 0 && o.phase == Phase::Return
        }),
        ("an entry", |_, i, o| i.phase == Phase::Goto && o.phase == Phase::Scout),
        ("on to the next field", |_, i, o| i.phase == Phase::Scout && o.phase == Phase::Goto),
        ("on to home", |_, i, o| i.phase == Phase::Scout && o.phase == Phase::Return),
        ("done", |_, i, o| i.phase != Phase::Done && o.phase == Phase::Done),
        ("a failure", |_, i, o| i.phase != Phase::Failed && o.phase == Phase::Failed),
        ("a field beyond the mission", |_, i, o| o.field > i.fields),
    ];
    const GOLDEN_DEPTH: u64 = 6;
    type Tag = Local;
    type Params = ();
    type In = Before;
    type Out = Self;

    fn call(_: &(), i: &Before) -> Result<Self, Refusal> {
        let next = automaton::control_step(i.fields, state(i.phase, i.field), &i.events);
        let (phase, field) = place(next);
        let (leg, rank) = (automaton::leg_index(i.fields, next), automaton::rank(i.fields, next));
        Ok(Self { phase, field, leg, rank })
    }

    fn typical(draw: &mut Draw, _: &()) -> Before {
        let fields = draw.below(9);
        let events = (0..draw.below(4)).map(|_| draw.pick(&EVENTS)).collect();
        let (phase, field) = (draw.pick(PHASES), draw.below(fields) as u32);
        Before { fields: fields as u32, phase, field, events }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("around the last field", |draw, _, i| {
            i.phase = draw.pick(&[Phase::Goto, Phase::Scout]);
            i.field = i.fields.saturating_add_signed(draw.pick(&[-2, -1, 0, 1, 5]));
        }),
        ("a count at the limit of an integer type", |draw, _, i| {
            i.fields = u32::MAX >> draw.pick(&WIDTH_SHIFTS);
            i.field = i.fields.saturating_add_signed(draw.pick(&[-2, -1, 0, 1]));
        }),
        ("the next milestone", |draw, _, i| {
            let (phase, event) = draw.pick(&MILESTONES);
            i.phase = phase;
            i.events.push(event);
            i.field = i.fields.saturating_add_signed(draw.pick(&[-2, -1, 0, 1]));
        }),
        ("the last loop that an integer type counts", |draw, _, i| {
            (i.phase, i.events) = (Phase::Scout, vec![Event::LoopClosed]);
            i.field = u32::MAX >> draw.pick(&WIDTH_SHIFTS);
            i.fields = i.field.saturating_add(draw.pick(&[0, 1, 2]));
        }),
        ("many events", |draw, _, i| i.events = (0..6).map(|_| draw.pick(&EVENTS)).collect()),
    ];

    fn edges(mut add: impl FnMut(&str, Before)) {
        let sets = |phase| (0..32).map(move |set| (phase, set));
        for (fields, field) in [(0, 0), (1, 0), (3, 1)] {
            for (phase, set) in PHASES.iter().copied().flat_map(sets) {
                let members = (0..EVENTS.len()).filter(|bit| set >> bit & 1 == 1);
                let events = members.map(|bit| EVENTS[bit]).collect();
                let input = Before { fields, phase, field, events };
                add("each set of events, in reverse order", input);
            }
        }
        for (fields, field) in [(0, 1), (2, 2), (2, 5), (u32::MAX, 1), (u32::MAX, u32::MAX - 1)] {
            for &phase in PHASES {
                for events in EVENTS.map(|event| vec![event]).into_iter().chain([Vec::new()]) {
                    add("each event, with odd counts", Before { fields, phase, field, events });
                }
            }
        }
    }
}

impl Checked for PhaseOneHot {
    const NAME: &str = "phase_one_hot";
    const RULES: &[&str] = &["Automaton.phaseOneHot"];
    const EXAMPLES: &[(&str, &str)] = &[("on a loop", r#"{"phase":"scout","field":1}"#)];
    const BRANCHES: &[Branch<Self>] = &[
        ("driving", |_, _, o| o.one_hot.contains(&true)),
        ("not driving", |_, _, o| !o.one_hot.contains(&true)),
    ];
    type Tag = Local;
    type Params = ();
    type In = Place;
    type Out = Self;

    fn call(_: &(), i: &Place) -> Result<Self, Refusal> {
        Ok(Self { one_hot: automaton::phase_one_hot(state(i.phase, i.field)).to_vec() })
    }

    fn typical(draw: &mut Draw, _: &()) -> Place {
        Place { phase: draw.pick(PHASES), field: draw.below(3) as u32 }
    }
}
