//! The phases of a mission: go to each field, scout it, and return home.
//!
//! Only events change the state. Any state has a next one, even with a field beyond the mission's
//! count.

/// Where a mission stands. Fields count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Not started.
    Idle,
    /// On the way to the entry of a field.
    Goto(u32),
    /// On the loop of a field.
    Scout(u32),
    /// On the way home.
    Return,
    /// Complete. No event changes it.
    Done,
    /// Ended by a failure. No event changes it.
    Failed,
}

/// What the tracker reports. Running out of time leaves the state as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The mission begins.
    Start,
    /// A collision, or another end without success.
    Failure,
    /// The vehicle is at the entry of its field.
    EntryReached,
    /// The progress is at the end of the loop.
    LoopClosed,
    /// Each field is scouted and the vehicle stands at home.
    HomeStopped,
}

/// The state that heads for field `next`, or for home if the mission has no such field.
fn head_for(fields: u32, next: u32) -> State {
    if next < fields { State::Goto(next) } else { State::Return }
}

/// The state after one event. An event that does not apply changes nothing.
pub fn step(fields: u32, state: State, event: Event) -> State {
    match (state, event) {
        (State::Idle, Event::Start) => head_for(fields, 0),
        (State::Goto(field), Event::EntryReached) => State::Scout(field),
        // No count is above `u32::MAX`, so saturating heads home as the model does.
        (State::Scout(field), Event::LoopClosed) => head_for(fields, field.saturating_add(1)),
        (State::Return, Event::HomeStopped) => State::Done,
        (State::Goto(_) | State::Scout(_) | State::Return, Event::Failure) => State::Failed,
        _ => state,
    }
}

/// The order in which the events of one control step apply. A failure comes before milestones.
pub const EVENT_ORDER: [Event; 5] =
    [Event::Start, Event::Failure, Event::EntryReached, Event::LoopClosed, Event::HomeStopped];

/// The state after one control step, whatever the order and the repeats of its events.
pub fn control_step(fields: u32, state: State, events: &[Event]) -> State {
    let ordered = EVENT_ORDER.into_iter().filter(|event| events.contains(event));
    ordered.fold(state, |state, event| step(fields, state, event))
}

/// The index of the leg that the vehicle drives.
pub fn leg_index(fields: u32, state: State) -> u64 {
    match state {
        State::Idle => 0,
        State::Goto(field) => 2 * u64::from(field),
        State::Scout(field) => 2 * u64::from(field) + 1,
        State::Return => 2 * u64::from(fields),
        State::Done | State::Failed => 2 * u64::from(fields) + 1,
    }
}

/// How many events the mission still needs.
pub fn rank(fields: u32, state: State) -> u64 {
    match state {
        State::Idle => 2 * u64::from(fields) + 2,
        State::Goto(field) => 2 * u64::from(fields.saturating_sub(field)) + 1,
        State::Scout(field) => 2 * u64::from(fields.saturating_sub(field)),
        State::Return => 1,
        State::Done | State::Failed => 0,
    }
}

/// The phase as a policy sees it: goto, scout, return.
pub fn phase_one_hot(state: State) -> [bool; 3] {
    match state {
        State::Goto(_) => [true, false, false],
        State::Scout(_) => [false, true, false],
        State::Return => [false, false, true],
        State::Idle | State::Done | State::Failed => [false, false, false],
    }
}
