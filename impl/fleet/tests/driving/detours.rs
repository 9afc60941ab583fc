//! Blocks missions at random places, and asks for another route.

use std::collections::BTreeMap;

use fieldproof_fleet::Job;
use fieldproof_fleet::skills::{Code, Skill};
use fieldproof_map::{Map, Turning};
use fieldproof_route::EdgeCosts;
use fieldproof_sim::Conditions;
use fieldproof_synthetic as synthetic;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::common::FARM;
use crate::skills::{HOME, Planner};

/// A bin, a person, a car along the lane and a truck across it.
const SIZES_M: [[f64; 2]; 4] = [[1.0, 1.0], [0.5, 0.5], [4.5, 1.8], [2.5, 7.0]];

/// What a new skill ends with after a block, and how often it had to be sent.
fn after_a_block(map: &Map, edge_costs: &EdgeCosts, seed: u64) -> Option<(Code, usize)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let conditions = if random.random() { Conditions::DRY } else { Conditions::DRY.noisy(seed) };
    let mut planner = Planner::on(map, edge_costs, |job| Job { conditions, seed, ..job });
    let [field, other] =
        [(); 2].map(|()| &map.fields[random.random_range(0..map.fields.len())].name);
    planner.start(Skill::scout(field), 0);
    let path = &planner.vehicle.drive().job().course.path;
    let leg = &path.legs[usize::from(random.random_bool(0.3))].points;
    let arc_m = path.points[random.random_range(leg.clone())].arc_m.max(12.0);
    let size_m = SIZES_M[random.random_range(0..SIZES_M.len())];
    let ends_m = [0, 1].map(|leg| path.points[*path.legs[leg].points.end()].arc_m);
    planner.block(arc_m, size_m);
    if planner.finish().result != Code::Blocked {
        return None;
    }
    let skills = [Skill::scout(field), Skill::goto(other), HOME];
    let skill = &skills[random.random_range(0..skills.len())];
    let tries = (1..=3).map(|count| (planner.run(skill.clone()), count));
    let (ended, count) =
        tries.into_iter().find(|(ended, count)| ended.result != Code::Blocked || *count == 3)?;
    assert!(planner.rows.0.iter().all(|row| !row.report.contact), "seed {seed}: {ended:?}");
    if ended.result != Code::Done || count > 1 {
        println!(
            "seed {seed}: {size_m:?} at {arc_m:.0} of {ends_m:.0?} on {field}, {skill:?}: {:?} at try {count}",
            ended.cause
        );
    }
    Some((ended.result, count))
}

/// The share of the blocks after which the first new skill is done.
fn done_at_once(map: &Map, seeds: u64) -> f64 {
    let edge_costs = EdgeCosts::lengths(map);
    let ended: Vec<_> = (0..seeds)
        .into_par_iter()
        .filter_map(|seed| after_a_block(map, &edge_costs, seed))
        .collect();
    let mut counts = BTreeMap::new();
    ended.iter().for_each(|(code, tries)| {
        *counts.entry(format!("{code:?} at try {tries}")).or_insert(0) += 1
    });
    println!("{}: {counts:?}", map.survey.title);
    assert!(ended.len() as f64 > 0.9 * seeds as f64);
    assert!(ended.iter().all(|&(code, _)| code != Code::Failed));
    ended.iter().filter(|&&ended| ended == (Code::Done, 1)).count() as f64 / ended.len() as f64
}

#[test]
fn a_new_route_gets_past_most_blocks() {
    assert!(done_at_once(&FARM, 40) >= 0.9);
}

#[test]
#[ignore = "takes a minute"]
fn a_new_route_gets_past_most_blocks_on_the_built_in_farm() {
    let map = Map::build(synthetic::farm(synthetic::DEFAULT_SEED), Turning::default()).unwrap();
    assert!(done_at_once(&map, 100) >= 0.85);
}

mod slow_with_test_data {
    use super::*;
    use crate::common::real_farms;

    #[test]
    #[ignore = "needs FIELDPROOF_TEST_DATA"]
    fn a_new_route_gets_past_most_blocks_on_real_farms() {
        let maps = real_farms().map(|survey| Map::build(survey, Turning::default()).unwrap());
        let shares = maps.map(|map| done_at_once(&map, 100));
        assert!(shares.iter().all(|&share| share >= 0.85), "{shares:?}");
    }
}
