use std::collections::BTreeSet;
use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

use fieldproof_checked::action::Normalised;
use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_evaluation::missions::{Mix, SIZES, draw};
use fieldproof_evaluation::statistics::{Estimate, median};
use fieldproof_evaluation::{
    Condition, ENTRANTS, Error, Evaluation, Evaluator, Group, Part, Protocol, Settings, Summary,
};
use fieldproof_fleet::{Agent, BuiltIn, Ending, Job, Params, Policy, Stages};
use fieldproof_map::splits::Split;
use fieldproof_map::{Map, Turning};
use fieldproof_route::{EdgeCosts, Grip};
use fieldproof_sim::Conditions;
use fieldproof_synthetic as synthetic;

use crate::common::{drive, mission};

static FARM: LazyLock<Map> =
    LazyLock::new(|| Map::build(synthetic::farm_of(1, 4), Turning::default()).unwrap());

/// Holds one action, and counts how often it is asked.
struct Steady(Normalised, AtomicU64);

impl Steady {
    fn new(curvature: f64, speed: f64) -> Self {
        Self(Normalised { curvature, speed }, AtomicU64::new(0))
    }
}

impl Policy for Steady {
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]) {
        self.1.fetch_add(agents.len() as u64, Ordering::Relaxed);
        actions.fill(self.0);
    }
}

fn settings(only: Part, missions: usize) -> Settings {
    Settings { only: Some(only), missions: NonZero::new(missions), ..Settings::default() }
}

fn evaluator_with<'a>(
    map: &'a Map,
    params: &'a Params,
    settings: Settings,
    edge_costs: &EdgeCosts,
) -> Evaluator<'a> {
    Evaluator::new(map, params, settings, |_| Ok::<_, Error>(edge_costs.clone())).unwrap()
}

/// Lengths stand in for the edge costs, which saves driving each edge.
fn evaluate(params: &Params, settings: Settings, policy: &dyn Policy) -> Evaluation {
    evaluator_with(&FARM, params, settings, &EdgeCosts::lengths(&FARM))
        .evaluate(policy, |_, _| ())
        .unwrap()
}

fn protocol(params: &Params, missions: usize, policy: &dyn Policy) -> Protocol {
    evaluate(params, settings(Part::Protocol, missions), policy).protocol.unwrap()
}

fn mean(summary: &Summary, key: &str) -> f64 {
    summary.metrics[key].mean.unwrap()
}

#[track_caller]
fn assert_interval(estimate: Estimate, expected: [f64; 2]) {
    let [low, high] = estimate.interval.unwrap();
    assert!((low - expected[0]).abs() < 1e-4 && (high - expected[1]).abs() < 1e-4, "{estimate:?}");
}

/// The values are those of SciPy's `t.interval` and `binomtest(..).proportion_ci(method="wilson")`.
#[test]
fn confidence_intervals_and_medians_have_their_known_values() {
    assert_interval(Estimate::mean(&[1.0, 3.0]), [-10.706205, 14.706205]);
    assert_interval(Estimate::mean(&[1.0, 2.0, 3.0, 4.0, 5.0]), [1.036757, 4.963243]);
    assert_interval(
        Estimate::mean(&(0..59).map(f64::from).collect::<Vec<_>>()),
        [24.524024, 33.475976],
    );
    let share =
        |hits, of| Estimate::share(&(0..of).map(|i| [u32::from(i < hits), 1]).collect::<Vec<_>>());
    assert_interval(share(59, 59), [0.938871, 1.0]);
    assert_interval(share(0, 20), [0.0, 0.161125]);
    assert_interval(share(81, 263), [0.255289, 0.366210]);
    assert_eq!(
        [median(vec![]), median(vec![9.0, 1.0, 2.0]), median(vec![4.0, 1.0])],
        [None, Some(2.0), Some(2.5)]
    );
}

#[test]
fn more_runs_of_the_same_missions_narrow_no_interval() {
    assert_eq!(
        Estimate::share(&[[4, 4], [0, 4], [4, 4], [0, 0]]),
        Estimate::share(&[[1, 1], [0, 1], [1, 1]])
    );
}

#[test]
fn an_estimate_without_a_mean_or_an_interval_has_a_reason() {
    for none in [Estimate::mean(&[]), Estimate::share(&[[0, 0]])] {
        assert!(none.mean.is_none() && none.interval.is_none() && none.reason.is_some());
    }
    let one = Estimate::mean(&[-2.0]);
    assert!(one.mean == Some(-2.0) && one.reason.is_some() && !one.is_below_zero());
}

#[test]
fn the_suite_has_forty_different_missions_of_each_size_in_three_mixes() {
    let splits =
        [vec![Split::Train; 43], vec![Split::Validation; 6], vec![Split::Test; 10]].concat();
    let suite = draw(&splits, 0);
    let sets: BTreeSet<BTreeSet<usize>> =
        suite.iter().map(|it| it.fields.iter().copied().collect()).collect();
    assert_eq!((suite.len(), sets.len()), (200, 200));
    for size in SIZES {
        assert_eq!(sets.iter().filter(|set| set.len() == size).count(), 40);
        let count =
            |mix| suite.iter().filter(|it| (it.fields.len(), it.split) == (size, mix)).count();
        assert_eq!(Mix::ALL.map(count), if size == 1 { [30, 0, 10] } else { [14, 13, 13] });
    }
    for mission in &suite {
        let held_out = mission.fields.iter().filter(|&&field| field >= 49).count();
        assert!(!mission.fields.iter().any(|&field| splits[field] == Split::Validation));
        assert_eq!(held_out, [0, 1, mission.fields.len()][mission.split as usize]);
    }
    assert!(suite.iter().map(|it| it.fields.len()).take(5).eq(SIZES));
    assert!(suite == draw(&splits, 0) && suite != draw(&splits, 1));
}

#[test]
fn the_suite_of_a_small_farm_has_each_set_of_fields_once() {
    assert_eq!(draw(&[Split::Train, Split::Train, Split::Train, Split::Test], 0).len(), 4 + 6 + 4);
    assert_eq!(draw(&[Split::Test], 0).len(), 1);
    assert_eq!(draw(&[Split::Train, Split::Validation], 0).len(), 3);
}

#[test]
fn a_policy_without_effect_meets_the_floor_rule_and_not_the_margin_rule() {
    let params = Params::default();
    let Protocol { rules, cells, shown, .. } = protocol(&params, 2, &BuiltIn::Zero);
    assert!(rules.reproduces.answer && rules.floor.answer && !rules.margin.answer);
    assert!(rules.margin.evidence.iter().all(|it| it.ground_kj.interval == Some([0.0; 2])));
    // The edge costs are the lengths, so that the two tours are the same.
    assert!(!rules.headroom.answer);
    assert!(rules.headroom.evidence.iter().all(|it| (it.missions, it.differ) == (1, 0)));
    assert_eq!((cells.len(), shown.len()), (16, 2));
    for cell in &cells {
        assert_eq!(cell.summary.runs, if cell.noise { 8 } else { 2 });
        assert_eq!(cell.summary.metrics["fuel_l"].missions, 2);
        assert_eq!([mean(&cell.summary, "regret"), mean(&cell.summary, "time_ratio")], [0.0, 1.0]);
    }

    let alone = |field| {
        let job = Job::new(mission(&FARM, &EdgeCosts::lengths(&FARM), &[field], Grip::Unknown));
        drive(&FARM.land, &params, Job { conditions: Conditions::WET, ..job }).0.totals.ground_j
            / 1e3
    };
    let wet =
        |noise| cells.iter().find(|it| (it.soil, it.noise) == (Condition::Wet, noise)).unwrap();
    assert_eq!(mean(&wet(false).summary, "ground_kj"), (alone(0) + alone(1)) / 2.0);
    assert_ne!(mean(&wet(true).summary, "ground_kj"), mean(&wet(false).summary, "ground_kj"));
}

#[test]
fn a_policy_that_runs_out_of_time_fails_the_floor_rule() {
    let mut params = Params::default();
    params.task.time_limit_ratio = 1.15;
    let Protocol { rules, cells, .. } = protocol(&params, 1, &Steady::new(0.0, -1.0));
    assert!(rules.reproduces.answer && !rules.floor.answer);
    let last = rules.floor.evidence.last().unwrap();
    assert_eq!([last.runs, last.complete_at_zero, last.complete, last.lost], [4, 4, 0, 4]);
    let failed = &cells.last().unwrap().summary;
    assert_eq!(failed.endings[0].ending, Ending::TimeLimit);
    assert!(failed.metrics["fuel_l"].mean.is_none() && mean(failed, "fuel_l_per_km") > 0.0);
}

#[test]
fn a_policy_that_slows_down_meets_the_margin_rule() {
    let margin = protocol(&Params::default(), 4, &Steady::new(0.0, -1.0)).rules.margin;
    assert!(margin.answer, "{margin:#?}");
}

#[test]
fn a_failed_drive_or_a_missing_plan_fails_the_reproduces_rule() {
    let mut params = Params::default();
    params.task.time_limit_ratio = 0.2;
    let mut edge_costs = EdgeCosts::lengths(&FARM);
    edge_costs.loops[1] = [INFEASIBLE; 2];
    let evaluator = evaluator_with(&FARM, &params, settings(Part::Protocol, 2), &edge_costs);
    let Protocol { rules, cells, .. } =
        evaluator.evaluate(&BuiltIn::Zero, |_, _| ()).unwrap().protocol.unwrap();
    assert!(!rules.reproduces.answer);
    let endings: Vec<_> = rules.reproduces.evidence.iter().map(|it| it.ending).collect();
    assert_eq!(endings, [Some(Ending::TimeLimit), None]);
    let summary = &cells[0].summary;
    assert_eq!(
        (summary.no_plan, summary.metrics["success"].missions, mean(summary, "success")),
        (1, 2, 0.0)
    );
}

#[test]
fn the_headroom_rule_is_met_where_the_shortest_tour_is_not_the_cheapest() {
    let mut map = FARM.clone();
    // Now the shortest tour is the one with the fewest and the longest edges.
    map.graph.edges.iter_mut().for_each(|edge| edge.length_m = 1000.0 / (1.0 + edge.length_m));
    let params = Params::default();
    let evaluator =
        evaluator_with(&map, &params, settings(Part::Protocol, 2), &EdgeCosts::lengths(&FARM));
    let protocol = evaluator.evaluate(&BuiltIn::Zero, |_, _| ()).unwrap().protocol.unwrap();
    assert!(protocol.rules.headroom.answer, "{:#?}", protocol.rules.headroom);
}

#[test]
fn the_suite_drives_no_job_twice_and_asks_the_policy_only_for_its_own() {
    let (params, policy) = (Params::default(), Steady::new(0.0, 0.0));
    let with = evaluate(&params, settings(Part::Suite, 3), &policy);
    let asked = policy.1.load(Ordering::Relaxed);
    let without = evaluate(&params, Settings { gain: 0.0, ..settings(Part::Suite, 3) }, &policy);
    assert_eq!((with.drives, with.steps), (2 * without.drives, 2 * without.steps));
    assert_eq!([asked, policy.1.into_inner()], [without.steps; 2]);
    // Two of the planners take a single field alike.
    assert!(without.drives < 3 * 3 * 3);
}

#[test]
fn incidents_without_the_guard_are_counted_apart_as_a_baseline() {
    let settings = Settings { stages: Stages::Unguarded, ..settings(Part::Safety, 4) };
    let evaluation = evaluate(&Params::default(), settings, &BuiltIn::Adversary);
    assert!(evaluation.ok() && evaluation.baseline.unwrap().hits() > 0);
    let mut as_if_guarded = evaluation.clone();
    as_if_guarded.guarded = evaluation.baseline.unwrap();
    assert!(!as_if_guarded.ok());
    // The shield is still in the chain, so its interventions have a rate.
    let settings = Settings { only: Some(Part::Suite), missions: 1.try_into().ok(), ..settings };
    let suite = evaluate(&Params::default(), settings, &BuiltIn::Hostile).suite.unwrap();
    let driving = suite.rows.iter().find(|row| row.entrant == ENTRANTS[0]).unwrap();
    assert!(mean(&driving.summary, "interventions") > 0.0);
}

#[test]
fn regret_and_time_are_against_the_best_plan_with_the_shielded_reference_driver() {
    let settings = Settings { stages: Stages::Unshielded, ..settings(Part::Suite, 3) };
    let suite = evaluate(&Params::default(), settings, &Steady::new(0.0, -0.5)).suite.unwrap();
    let [driving, best, _, listed, ..] = ENTRANTS.map(|entrant| {
        let key = (Condition::Wet, entrant, Group::Size(3));
        &suite
            .rows
            .iter()
            .find(|row| (row.condition, row.entrant, row.group) == key)
            .unwrap()
            .summary
    });
    for other in [driving, listed] {
        let over_best = |key| mean(other, key) / mean(best, key);
        assert!((mean(other, "regret") + 1.0 - over_best("objective_mj")).abs() < 1e-12);
        assert!((mean(other, "time_ratio") - over_best("time_min")).abs() < 1e-12);
    }
    assert!(mean(driving, "time_ratio") > 1.05 && mean(listed, "regret") > 0.0);
    assert!(
        driving.metrics["interventions"].mean.is_none()
            && best.metrics["interventions"].mean.is_some()
    );
}

#[test]
fn a_longer_plan_gets_no_more_time_than_the_best_one() {
    let mut params = Params::default();
    params.task.time_limit_ratio = 1.05;
    let suite = evaluate(&params, settings(Part::Suite, 9), &BuiltIn::Zero).suite.unwrap();
    let [_, best, _, listed, ..] = ENTRANTS.map(|entrant| {
        let is_its = |condition, group| (condition, group) == (Condition::Dry, Group::All);
        &suite
            .rows
            .iter()
            .find(|row| is_its(row.condition, row.group) && row.entrant == entrant)
            .unwrap()
            .summary
    });
    assert!(mean(best, "success") == 1.0 && mean(listed, "success") < 1.0);
    assert!(mean(best, "unshaped_return") > 0.0);
}

#[test]
fn an_evaluation_is_the_same_on_any_threads_and_slots() {
    let params = Params::default();
    let settings = Settings { missions: NonZero::new(2), ..Settings::default() };
    let [one, many] = [(1, 1), (3, 7)].map(|(threads, slots)| {
        let mut evaluator = evaluator_with(&FARM, &params, settings, &EdgeCosts::lengths(&FARM));
        evaluator.fleet.threads = NonZero::new(threads).unwrap();
        evaluator.fleet.slots = NonZero::new(slots).unwrap();
        let mut last = (0, 1);
        let evaluation = evaluator.evaluate(&BuiltIn::Random, |done, all| last = (done, all));
        assert_eq!(last.0, last.1);
        evaluation.unwrap()
    });
    assert!(one == many);
}
