//! Proved properties of event sequences and plans, checked on the Rust itself.

use fieldproof_checked::WellFormed;
use fieldproof_checked::automaton::{self, EVENT_ORDER, Event, State};
use fieldproof_checked::planner::{self, Costs, INFEASIBLE, Stop};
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
