use std::time::Duration;

use fieldproof_checked::WellFormed;
use fieldproof_checked::planner::{Costs, INFEASIBLE, Stop, check, tour_cost};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::graph::{Graph, Problem};
use super::{Error, Planner, Search, bound, judge, plan, regret, searched};

type Cost = fn(&mut Generator) -> f64;

/// Generators of costs, of which none keeps the triangle inequality.
const COSTS: [Cost; 7] = [
    |random| random.random_range(0.0..500.0),
    |random| f64::from(random.random_range(0..4)),
    |random| random.random_range(0.0..1e-200),
    |random| if random.random_ratio(1, 3) { INFEASIBLE } else { random.random_range(0.0..9.0) },
    |random| if random.random_ratio(1, 3) { 1e300 } else { random.random_range(0.0..9.0) },
    |random| *[0.0, -0.0, 0.1, 0.2, 0.3].choose(random).unwrap(),
    |_| 0.0,
];
const QUICK: Search = Search { seed: 0, effort: 0.005, time_limit: None };

fn mission(seed: u64, fields: usize, extra: usize, cost: Cost) -> WellFormed<Costs> {
    let random = &mut Generator::seed_from_u64(seed);
    let mut option_fields: Vec<usize> = (0..fields).collect();
    option_fields.extend((0..extra).map(|_| random.random_range(0..fields)));
    option_fields.shuffle(random);
    let mut row = || -> Vec<f64> { option_fields.iter().map(|_| cost(random)).collect() };
    let between = option_fields.iter().map(|_| row()).collect();
    let (from_home, visit, to_home) = (row(), row(), row());
    check(Costs { fields, from_home, between, visit, to_home, option_fields }).unwrap()
}

fn small_missions() -> impl Iterator<Item = (usize, WellFormed<Costs>)> {
    (0..420).map(|n| (n, mission(n as u64, 1 + n % 5, n % 6, COSTS[n % COSTS.len()])))
}

/// The least cost of the tours that start so, each stop of which `allows` its place and field.
fn brute(costs: &WellFormed<Costs>, tour: &[usize], allows: fn(usize, usize) -> bool) -> f64 {
    if tour.len() == costs.fields {
        return tour_cost(costs, tour);
    }
    let field = |option: usize| costs.option_fields[option];
    (0..costs.option_fields.len())
        .filter(|&next| tour.iter().all(|&option| field(option) != field(next)))
        .filter(|&next| allows(tour.len(), field(next)))
        .map(|next| brute(costs, &[tour, &[next]].concat(), allows))
        .fold(INFEASIBLE, f64::min)
}

#[test]
fn the_exact_solver_and_the_search_find_the_optimum_and_no_bound_is_above_it() {
    let mut infeasible = 0;
    for (n, costs) in small_missions() {
        let optimum = brute(&costs, &[], |_, _| true);
        let (exact, found) = (plan(&costs, Planner::Best, &[], &QUICK), searched(&costs, &QUICK));
        if optimum == INFEASIBLE {
            assert_eq!(exact, Err(Error::Infeasible));
            assert!(matches!(found, Err(Error::Infeasible | Error::NoneFound)));
            infeasible += 1;
            continue;
        }
        let (exact, found) = (exact.unwrap(), found.unwrap());
        assert_eq!((exact.cost, exact.gap(), exact.exact), (optimum, 0.0, true));
        assert!(found.lower_bound <= optimum, "{n}: {found:?}, {optimum}");
        // The search rounds each cost to a whole weight.
        assert!(regret(found.cost, optimum) < 1e-5, "{n}: {found:?}, {optimum}");
    }
    assert!(infeasible > 0);
}

#[test]
fn a_baseline_is_feasible_and_as_listed_finds_a_tour_if_its_order_has_one() {
    for (n, costs) in small_missions() {
        let optimum = brute(&costs, &[], |_, _| true);
        let preferred: Vec<bool> = (0..costs.visit.len()).map(|option| option % 2 == 0).collect();
        let [nearest, listed] = [Planner::NearestFirst, Planner::AsListed]
            .map(|planner| plan(&costs, planner, &preferred, &QUICK));
        let in_order = brute(&costs, &[], |place, field| place == field);
        assert_eq!(listed.is_ok(), in_order < INFEASIBLE, "{n}");
        for found in [nearest, listed] {
            match found {
                Ok(tour) => {
                    assert!(tour.lower_bound <= optimum && optimum <= tour.cost, "{n}");
                    assert_eq!(judge(&costs, &tour.stops(&costs)), Ok(tour));
                }
                Err(error) => assert!(error == Error::NoneFound || optimum == INFEASIBLE),
            }
        }
    }
}

/// Two fields on a line from home, at 10 and at 1. The even options are 0.5 nearer.
fn line() -> Costs {
    let places: [f64; 4] = [9.5, 10.0, 0.5, 1.0];
    let from = |from: f64| places.map(|to| (to - from).abs()).to_vec();
    Costs {
        fields: 2,
        option_fields: vec![0, 0, 1, 1],
        from_home: from(0.0),
        between: places.map(from).to_vec(),
        visit: vec![100.0; 4],
        to_home: from(0.0),
    }
}

#[test]
fn baselines_keep_to_the_preferred_options_while_those_are_feasible() {
    let options = |costs: &Costs, planner| {
        let costs = check(costs.clone()).unwrap();
        plan(&costs, planner, &[false, true, false, true], &QUICK).map(|tour| tour.options)
    };
    let mut costs = line();
    assert_eq!(options(&costs, Planner::NearestFirst), Ok(vec![3, 1]));
    assert_eq!(options(&costs, Planner::AsListed), Ok(vec![1, 3]));
    costs.visit[3] = INFEASIBLE;
    assert_eq!(options(&costs, Planner::NearestFirst), Ok(vec![2, 1]));
    costs.between[1].fill(INFEASIBLE);
    assert_eq!(options(&costs, Planner::AsListed), Ok(vec![0, 2]));
    costs.between[0].fill(INFEASIBLE);
    assert_eq!(options(&costs, Planner::AsListed), Err(Error::NoneFound));
    costs.visit[2] = INFEASIBLE;
    assert_eq!(options(&costs, Planner::AsListed), Err(Error::Infeasible));
}

#[test]
fn no_fields_is_the_empty_plan_and_a_bad_plan_is_refused() {
    for planner in [Planner::Best, Planner::NearestFirst, Planner::AsListed] {
        let tour = plan(&mission(0, 0, 0, COSTS[0]), planner, &[], &QUICK).unwrap();
        assert_eq!((tour.options.len(), tour.cost, tour.gap(), tour.exact), (0, 0.0, 0.0, true));
    }
    let refusal = judge(&check(line()).unwrap(), &[Stop { field: 1, choice: 0 }]).unwrap_err();
    assert_eq!(refusal.reason(), "the plan leaves out a field");
    assert_eq!(regret(15.0, 12.0), 0.25);
}

#[test]
fn the_held_karp_bound_is_at_least_the_assignment_bound() {
    fn assignment(least: &impl Fn(usize, usize) -> f64, taken: &[usize]) -> f64 {
        let free = (0..6).filter(|to| *to != taken.len() && !taken.contains(to));
        let total = |to| least(taken.len(), to) + assignment(least, &[taken, &[to]].concat());
        if taken.len() == 6 { 0.0 } else { free.map(total).fold(INFEASIBLE, f64::min) }
    }
    let sets: Vec<Vec<usize>> = (0..6).map(|set| vec![set, set + 6]).collect();
    for seed in 0..100 {
        let costs = mission(seed, 12, 0, |random| f64::from(random.random_range(0..100)));
        let transit = |from: usize, to: usize| costs.between[from][to];
        let least = |a, b| {
            [(a, b), (a + 6, b), (a, b + 6), (a + 6, b + 6)]
                .map(|(a, b)| transit(a, b))
                .into_iter()
                .fold(INFEASIBLE, f64::min)
        };
        let graph = Graph::new(&Problem { sets: &sets, transit, visit: &[0.0; 12] }, 600.0);
        let cost = |weight| (weight + graph.base) as f64 / graph.scale;
        assert_eq!(cost(bound::set_duals(&graph).iter().flatten().sum()), assignment(&least, &[]));
        assert!(cost(bound::lower_bound(&graph, 1 << 26)) >= assignment(&least, &[]));
    }
}

#[test]
fn a_seed_gives_one_tour_on_any_count_of_threads() {
    let costs = mission(1, 140, 200, COSTS[0]);
    let on = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| plan(&costs, Planner::Best, &[], &Search { seed, effort: 0.02, ..QUICK }))
    };
    assert_eq!(on(1, 7).unwrap(), on(3, 7).unwrap());
    assert_ne!(on(1, 7).unwrap(), on(1, 8).unwrap());
}

#[test]
fn a_large_mission_beats_the_baseline_and_a_time_limit_ends_any_effort() {
    let costs = mission(2, 59, 300, COSTS[0]);
    let nearest = plan(&costs, Planner::NearestFirst, &[], &QUICK).unwrap();
    let best = plan(&costs, Planner::Best, &[], &QUICK).unwrap();
    assert!(nearest.lower_bound <= best.lower_bound && best.cost < nearest.cost);
    let endless = Search { effort: f64::INFINITY, time_limit: Some(Duration::ZERO), ..QUICK };
    assert_eq!(plan(&costs, Planner::Best, &[], &endless).unwrap().options.len(), 59);
}

#[test]
fn the_search_shows_that_two_fields_cannot_share_their_only_predecessor() {
    let mut costs = (*mission(3, 30, 0, COSTS[0])).clone();
    costs.between.iter_mut().for_each(|row| row[..2].fill(INFEASIBLE));
    assert_eq!(plan(&check(costs).unwrap(), Planner::Best, &[], &QUICK), Err(Error::Infeasible));
}
