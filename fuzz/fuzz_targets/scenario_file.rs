//! Whatever reads as a scenario reads back the same once it is saved, and is laid without a panic.
#![no_main]

use std::sync::{Arc, LazyLock};

use fieldproof::drive::{Request, Run, ScenarioFile, scenario_text};
use fieldproof::fleet::{Course, Params};
use fieldproof::map::{Map, synthetic};
use fieldproof::route::EdgeCosts;

static COURSE: LazyLock<Arc<Course>> = LazyLock::new(|| {
    let params = Params::default();
    let map = Map::build(synthetic::farm_of(1, 4), params.turning()).unwrap();
    let request = Request { fields: vec![0, 1], visits: None };
    Run::new(&map, &params).planned(&EdgeCosts::lengths(&map), &request).unwrap().course
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(file) = ScenarioFile::parse("", &String::from_utf8_lossy(bytes)) {
        let saved = scenario_text(&file.scenario).unwrap();
        assert_eq!(ScenarioFile::parse("", &saved).unwrap().scenario, file.scenario);
        assert!(file.lay(&COURSE).ok().is_none_or(|laid| laid.delay_s().is_finite()));
    }
});
