//! Proved properties of event sequences, plans and runs of control steps, checked on the Rust itself.

use fieldproof_checked::automaton::{self, EVENT_ORDER, Event, State};
use fieldproof_checked::command_path::{self, Applied, CAPACITY, STEP_TICKS, Stamped, TICK_BEATS};
use fieldproof_checked::gear::{self, Direction};
use fieldproof_checked::planner::{self, Costs, INFEASIBLE, Stop};
use fieldproof_checked::residual::Command;
use fieldproof_checked::{WellFormed, launch_hold};
use quickcheck::{Gen, QuickCheck, Testable};

fn check(property: impl Testable) {
    QuickCheck::new().rng(Gen::from_size_and_seed(60, 1)).tests(1_000).quickcheck(property);
}

/// Failures are rare, so that runs get far.
fn event(byte: u8) -> Event {
    let common = [Event::Start, Event::EntryReached, Event::LoopClosed, Event::HomeStopped];
    if byte == 13 { Event::Failure } else { common[usize::from(byte) % common.len()] }
}

/// Each change of state in a run from idle, with its event.
fn changes(fields: u32, bytes: Vec<u8>) -> Vec<(State, Event, State)> {
    let steps = bytes.into_iter().map(event).scan(State::Idle, |state, event| {
        let before = std::mem::replace(state, automaton::step(fields, *state, event));
        Some((before, event, *state))
    });
    steps.filter(|(before, _, after)| before != after).collect()
}

#[test]
fn step_rank_and_changes_le() {
    check(
        (|fields: u8, bytes| {
            let fields = u32::from(fields % 4);
            let changes = changes(fields, bytes);
            let ranks_fall = changes.iter().all(|&(before, event, after)| {
                let expected =
                    if event == Event::Failure { 0 } else { automaton::rank(fields, before) - 1 };
                automaton::rank(fields, after) == expected
            });
            ranks_fall && changes.len() <= 2 * fields as usize + 2
        }) as fn(u8, Vec<u8>) -> bool,
    );
}

#[test]
fn run_done() {
    check(
        (|fields: u8, bytes| {
            let fields = u32::from(fields % 4);
            let changes = changes(fields, bytes);
            let closed = |field| {
                changes
                    .iter()
                    .any(|change| (change.0, change.1) == (State::Scout(field), Event::LoopClosed))
            };
            match changes.last() {
                Some(&(before, event, State::Done)) => {
                    (before, event) == (State::Return, Event::HomeStopped)
                        && (0..fields).all(closed)
                }
                _ => changes.iter().all(|change| change.2 != State::Done),
            }
        }) as fn(u8, Vec<u8>) -> bool,
    );
}

#[test]
fn control_step_order_free_and_failure_first() {
    check(
        (|bytes: Vec<u8>| {
            let events: Vec<Event> =
                bytes.iter().take(4).map(|&byte| EVENT_ORDER[usize::from(byte) % 5]).collect();
            let reversed: Vec<Event> = events.iter().rev().copied().collect();
            [State::Goto(0), State::Scout(1), State::Return].into_iter().all(|state| {
                let next = automaton::control_step(2, state, &events);
                next == automaton::control_step(2, state, &reversed)
                    && (next == State::Failed) == events.contains(&Event::Failure)
            })
        }) as fn(Vec<u8>) -> bool,
    );
}

/// A mission with two options for each field. Tenths make sums round, and some edges are infeasible.
fn mission(fields: u8, bytes: &[u8]) -> WellFormed<Costs> {
    let fields = usize::from(fields % 4);
    let mut costs = bytes
        .iter()
        .chain(&[1])
        .cycle()
        .map(|&byte| if byte % 7 == 3 { INFEASIBLE } else { f64::from(byte) / 10.0 });
    let mut row = || costs.by_ref().take(2 * fields).collect::<Vec<f64>>();
    let between = (0..2 * fields).map(|_| row()).collect();
    let option_fields = (0..2 * fields).map(|option| option / 2).collect();
    planner::check(Costs {
        fields,
        option_fields,
        from_home: row(),
        between,
        visit: row(),
        to_home: row(),
    })
    .unwrap()
}

/// Each list of options that is as long as the mission has fields.
fn all_tours(c: &Costs) -> Vec<Vec<usize>> {
    (0..c.fields).fold(vec![Vec::new()], |tours, _| {
        tours
            .iter()
            .flat_map(|tour| (0..2 * c.fields).map(move |option| [&tour[..], &[option]].concat()))
            .collect()
    })
}

fn is_plan(c: &WellFormed<Costs>, tour: &[usize]) -> bool {
    (0..c.fields).all(|field| tour.iter().any(|option| option / 2 == field))
        && planner::tour_cost(c, tour) != INFEASIBLE
}

#[test]
fn solve_optimal_float_and_solve_eq_none_iff() {
    check(
        (|fields, bytes: Vec<u8>| {
            let c = mission(fields, &bytes);
            let feasible = all_tours(&c).into_iter().filter(|tour| is_plan(&c, tour));
            let cheapest = feasible.map(|tour| planner::tour_cost(&c, &tour)).reduce(f64::min);
            let plan = planner::plan(&c).unwrap();
            plan.as_ref().map(|plan| plan.cost) == cheapest
                && plan.is_none_or(|plan| {
                    is_plan(&c, &plan.tour) && planner::tour_cost(&c, &plan.tour) == plan.cost
                })
        }) as fn(u8, Vec<u8>) -> bool,
    );
}

#[test]
fn valid_proposal_iff_is_plan() {
    check(
        (|fields, bytes: Vec<u8>| {
            let c = mission(fields, &bytes);
            all_tours(&c).into_iter().all(|tour| {
                let stops: Vec<Stop> = tour
                    .iter()
                    .map(|option| Stop { field: option / 2, choice: option % 2 })
                    .collect();
                planner::check_proposal(&c, &stops).ok() == is_plan(&c, &tour).then_some(tour)
            })
        }) as fn(u8, Vec<u8>) -> bool,
    );
}

/// Speeds around each threshold of the gear logic and of the launch hold.
fn speed(byte: u8) -> f64 {
    const SIZES: [f64; 8] = [0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 1.5, f64::NAN];
    SIZES[usize::from(byte / 2) % SIZES.len()] * if byte.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// What the gear logic gives for each requested and measured speed.
fn gear_run(speeds: impl Iterator<Item = (f64, f64)>) -> Vec<gear::Output> {
    let step = |state: &mut gear::State, (requested, measured)| {
        let output = gear::step(&gear::defaults(), *state, requested, measured);
        *state = output.state;
        Some(output)
    };
    speeds.scan(gear::State::default(), step).collect()
}

#[test]
fn gear_never_against_no_shift_in_motion_and_no_dither() {
    check(
        (|bytes: Vec<(u8, u8)>| {
            let run =
                gear_run(bytes.iter().map(|&(asked, measured)| (speed(asked), speed(measured))));
            run.iter().zip(&bytes).enumerate().all(|(index, (output, &(asked, measured)))| {
                let suits = match output.state.gear {
                    Direction::Forward => output.speed >= 0.0,
                    Direction::Reverse => output.speed <= 0.0,
                };
                let mut hold = run[index + 1..].iter().take(10);
                let calm = hold.all(|later| later.speed == 0.0 && later.command.is_none());
                let may_shift = speed(measured).abs() < 0.1 && speed(asked).abs() > 0.2 && calm;
                suits && (output.command.is_none() || may_shift)
            })
        }) as fn(Vec<(u8, u8)>) -> bool,
    );
}

#[test]
fn gear_liveness() {
    check(
        (|past: Vec<u8>, backwards: bool| {
            let wanted = if backwards { -1.0 } else { 1.0 };
            // The longest wait is the rest of one hold, and then a whole one.
            let requests = past.into_iter().map(speed).chain([wanted; 10 + 11 + 1]);
            gear_run(requests.map(|asked| (asked, 0.0))).last().unwrap().speed == wanted
        }) as fn(Vec<u8>, bool) -> bool,
    );
}

#[test]
fn launch_only_stops_and_launch_budget() {
    check(
        (|bytes: Vec<(u8, u8, bool)>| {
            let p = launch_hold::Params { max_steps: 3, ..*launch_hold::defaults() };
            let p = launch_hold::check(p).unwrap();
            let (mut state, mut holds_since_moving) = (0, 0);
            bytes.into_iter().all(|(asked, measured, steered)| {
                let input = launch_hold::Input {
                    curvature: if steered { 0.0 } else { 0.2 },
                    speed: speed(asked),
                    measured_curvature: 0.0,
                    measured_speed: speed(measured) / 2.0,
                };
                let output = launch_hold::step(&p, state, &input);
                state = output.held_steps;
                if input.measured_speed.abs() >= p.rearm_speed {
                    holds_since_moving = 0;
                }
                holds_since_moving += u32::from(output.holding);
                let expected = if output.holding { 0.0 } else { input.speed };
                output.speed.to_bits() == expected.to_bits() && holds_since_moving <= p.max_steps
            })
        }) as fn(Vec<(u8, u8, bool)>) -> bool,
    );
}

/// A command that tells when it was sent, even after the watchdog has taken its speed.
fn numbered(number: usize) -> Command {
    Command { curvature: number as f64, speed: 1.0 }
}

#[test]
fn queue_bounded_and_applied_in_order() {
    check(
        (|steps: Vec<Vec<u8>>| {
            let (mut state, mut numbers) = (command_path::State::default(), 1..);
            let mut applied = Vec::new();
            let orderly = steps.into_iter().all(|mut dues| {
                // Only stamps in order fill a queue.
                if dues.len().is_multiple_of(2) {
                    dues.sort();
                }
                let stamp =
                    |(due, number)| Stamped { due: u32::from(due), command: numbered(number) };
                let arrivals: Vec<Stamped> =
                    dues.into_iter().zip(&mut numbers).map(stamp).collect();
                applied.extend(command_path::control_step(&mut state, &arrivals));
                state.queue.len() <= CAPACITY && state.queue.is_sorted_by_key(|waiting| waiting.due)
            });
            orderly && applied.is_sorted_by_key(|tick| tick.command.curvature)
        }) as fn(Vec<Vec<u8>>) -> bool,
    );
}

/// Against a clock that never starts anew, for each delay that the queue has room for.
#[test]
fn no_stretched_gaps_no_timeout_and_watchdog_disengages() {
    check(
        (|live_steps: u8, delay: u8| {
            let (live_steps, delay) = (usize::from(live_steps % 8) + 1, u16::from(delay % 121));
            let mut state = command_path::State::default();
            let run: Vec<Applied> = (0..live_steps + 4)
                .flat_map(|step| {
                    let copies = command_path::resend(numbered(step), delay);
                    command_path::control_step(
                        &mut state,
                        if step < live_steps { &copies } else { &[] },
                    )
                })
                .collect();
            let tick_of = |beat: u16| u32::from(beat).div_ceil(TICK_BEATS) as usize;
            let first = tick_of(delay);
            let last = (live_steps - 1) * STEP_TICKS + tick_of(delay + 48);
            run.iter().enumerate().all(|(index, tick)| {
                let engaged = (first..last + 12).contains(&index);
                let sent = numbered((index.min(last).saturating_sub(first)) / STEP_TICKS);
                let command = if engaged { sent } else { Command { speed: 0.0, ..sent } };
                *tick == Applied { command, engaged }
            })
        }) as fn(u8, u8) -> bool,
    );
}
