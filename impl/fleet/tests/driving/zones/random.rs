//! Random keep-outs, gates and bodies on random farms.

use fieldproof_map::Point;
use fieldproof_map::geometry::unit;
use fieldproof_sim::Conditions;
use geo::Polygon;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use rayon::prelude::*;

use super::*;

fn blob(random: &mut Random, centre: Point, radius_m: f64) -> Polygon {
    let corners = random.random_range(3..8);
    let mut corner = |index: i32| {
        let angle = std::f64::consts::TAU * (f64::from(index) + random.random_range(0.0..0.5))
            / f64::from(corners);
        (centre + unit(angle) * radius_m * random.random_range(0.5..1.0)).to_array()
    };
    Polygon::new((0..corners).map(&mut corner).collect(), Vec::new())
}

/// Fields on both sides of a lane that a fence or a river crosses, with zones on all of them.
fn farm(random: &mut Random) -> File {
    let lane =
        if random.random() { json!({"fieldproof": "lane"}) } else { json!({"highway": "track"}) };
    let mut file = File::of_two_fields(lane);
    for x in [10.0, 170.0] {
        let centre =
            Point::new(x + random.random_range(0.0..40.0), random.random_range(-70.0..-45.0));
        file = file.area(json!({}), &blob(random, centre, 40.0));
    }
    let (width_m, x) = (random.random_range(1.5..7.0), random.random_range(95.0..125.0));
    let (kind, role, thick_m) =
        if random.random() { ("barrier", "gate", 0.3) } else { ("water", "bridge", 8.0) };
    file = file.wall(json!({"fieldproof": "obstacle", "kind": kind}), (x, thick_m), width_m);
    file = file.point(json!({"fieldproof": role, "width": width_m}), [x, 0.0]);
    for _ in 0..random.random_range(2..7) {
        // Clear of home, and of the gate, which may lead through what it lies in.
        let x = random.random_range(10.0..65.0) + if random.random() { 0.0 } else { 145.0 };
        let y =
            [0.0, 12.0, 72.0, -30.0][random.random_range(0..4)] + random.random_range(-6.0..6.0);
        let radius_m = random.random_range(1.0..20.0);
        let shape = blob(random, Point::new(x, y), radius_m);
        file = match random.random_range(0..5) {
            0 => file.slow(shape, random.random_range(0.6..2.5)),
            1 | 2 => file.keep_out(json!({"fieldproof": "closed"}), shape),
            kind => {
                let kind = if kind == 3 { "water" } else { "trees" };
                file.keep_out(json!({"fieldproof": "obstacle", "kind": kind}), shape)
            }
        };
    }
    match random.random() {
        true => file.within(rectangle(
            [-60.0, random.random_range(-120.0..-60.0)],
            [240.0, random.random_range(60.0..90.0)],
        )),
        false => file,
    }
}

/// Gives the count of the missions that the reference driver completed, and of those it drove.
fn drive_farm(seed: u64) -> [usize; 2] {
    let random = &mut Random::seed_from_u64(seed);
    let (file, front_m) = (farm(random), random.random_range(0.8..5.0));
    let params = vehicle(front_m, front_m * random.random_range(0.45..0.7));
    let Ok(map) = Map::build(file.survey(), params.turning()) else { return [0; 2] };
    let all = Vec::from_iter(0..map.fields.len());
    let tour = Mission::new(&map, &length_costs(&map, &params), &all, &Start::Home).unwrap();
    assert!(tour.plan(Planner::Best, &Search::default()).is_ok(), "seed {seed} has no tour");
    let mut completed = 0;
    for field in 0..map.fields.len() {
        let job =
            Job { seed, conditions: Conditions::DRY.noisy(seed), ..job(&map, &params, field) };
        for policy in [BuiltIn::Zero, BuiltIn::Hostile, BuiltIn::Adversary] {
            let score = judged(&file, &map, &params, job.clone(), policy);
            let score = score.unwrap_or_else(|broken| panic!("seed {seed}, {policy:?}: {broken}"));
            if policy == BuiltIn::Zero && !score.success {
                eprintln!("seed {seed}, field {field}: {:?}", score.reason());
            }
            completed += usize::from(policy == BuiltIn::Zero && score.success);
        }
    }
    [completed, map.fields.len()]
}

fn drive_farms(seeds: std::ops::Range<u64>) {
    let farms = seeds.clone().count();
    let add = |one: [usize; 2], other: [usize; 2]| [one[0] + other[0], one[1] + other[1]];
    let [completed, driven] = seeds.into_par_iter().map(drive_farm).reduce(|| [0; 2], add);
    eprintln!("{completed} of {driven} missions on {farms} farms are complete");
    // A map that offered nothing, or a vehicle that stood, would break no rule either.
    assert!(driven >= 2 * farms && completed == driven);
}

#[test]
fn no_policy_breaks_a_rule_of_sixteen_random_farms() {
    drive_farms(0..16);
}

#[test]
#[ignore = "it takes minutes"]
fn no_policy_breaks_a_rule_of_five_hundred_random_farms() {
    drive_farms(16..516);
}
