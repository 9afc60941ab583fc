//! The rules hold on farms that are generated from seeds.

use std::ops::Range;

use fieldproof_map::splits::Split;
use fieldproof_map::{Map, Survey, Turning};
use fieldproof_route::Start;
use fieldproof_synthetic as synthetic;
use rayon::prelude::*;

use crate::draw::mapped;
use crate::rules::{Rules, Verdict};
use crate::untidy::{KINDS, generate};

/// The map keeps the rules, and so do a round trip to each field and a tour of all.
pub fn check(survey: Survey, least_percent: usize) -> Verdict<Map> {
    let map = Map::build(survey, Turning::default()).map_err(|error| error.to_string())?;
    let (rules, all) = (Rules::new(&map), (0..map.fields.len()).collect::<Vec<_>>());
    if 100 * all.len() < least_percent * (all.len() + map.skipped.len()) {
        return Err(format!("it skips {:?}", map.skipped));
    }
    rules.whole_map()?;
    for fields in all.chunks(1).chain([&all[..]]) {
        rules.mission(fields, &Start::Home).map_err(|why| format!("to {fields:?}: {why}"))?;
    }
    Ok(map)
}

fn check_untidy(seeds: Range<u64>) {
    let farms: Vec<_> = seeds.flat_map(|seed| KINDS.map(|kind| (kind, seed))).collect();
    let fault = |&(kind, seed)| {
        check(generate(kind, seed), 90).err().map(|why| format!("{} {seed}: {why}", kind.0))
    };
    let faults: Vec<String> = farms.par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn untidy_farms_are_mapped_and_keep_the_rules() {
    check_untidy(0..4);
}

#[test]
#[ignore = "takes a minute; ci/full runs it"]
fn many_untidy_farms_are_mapped_and_keep_the_rules() {
    check_untidy(4..25);
}

#[test]
fn the_built_in_farm_has_all_its_fields_and_its_splits() {
    for seed in 1..=3 {
        let map = check(synthetic::farm(seed), 100).unwrap_or_else(|why| panic!("{seed}: {why}"));
        let of = |split| map.fields.iter().filter(move |field| field.split == split);
        assert_eq!(
            [Split::Train, Split::Validation, Split::Test].map(|it| of(it).count()),
            [43, 6, 10]
        );
        assert!(of(Split::Test).filter(|field| field.lane_share < 0.5).count() >= 2, "{seed}");
    }
}

#[test]
fn the_map_is_the_same_for_any_count_of_threads() {
    let hedges = KINDS.into_iter().find(|kind| kind.0 == "hedges").unwrap();
    for survey in [synthetic::farm_of(4, 12), generate(hedges, 1)] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let map = pool.install(|| mapped(survey.clone()));
            (map.fields, map.graph, map.home)
        });
        assert!(one == five);
    }
}
