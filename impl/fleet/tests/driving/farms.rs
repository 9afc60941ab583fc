//! The reference driver completes each field of whole farms.

use fieldproof_fleet::{BuiltIn, Fleet, Job, Params, simulated_costs};
use fieldproof_map::{Map, Survey, Turning};
use fieldproof_route::Grip;
use fieldproof_sim::Conditions;
use fieldproof_synthetic as synthetic;

use crate::common::mission;

/// Drives each field alone, and gives the count of the fields.
fn completes_each_field(survey: Survey, conditions: Conditions) -> usize {
    let (map, params) = (Map::build(survey, Turning::default()).unwrap(), Params::default());
    let edge_costs = simulated_costs(&map, &params, &conditions, Grip::Unknown).unwrap();
    let job = |field| Job {
        conditions,
        seed: field as u64,
        ..Job::new(mission(&map, &edge_costs, &[field], Grip::Unknown))
    };
    let outcomes = Fleet::new(&map.land, &params)
        .unwrap()
        .drive_all((0..map.fields.len()).map(job), &BuiltIn::Zero);
    for (field, outcome) in map.fields.iter().zip(outcomes.unwrap()) {
        let (score, place) = (outcome.unwrap(), (&map.survey.title, &field.name));
        assert!(score.success && score.cross_track_m.max < 0.6, "{place:?}: {score:?}");
        // Without a policy the shield acts only for obstacles.
        let mut rule_steps = score.totals.rule_steps;
        assert_eq!(std::mem::take(&mut rule_steps[4]), score.totals.interventions, "{place:?}");
        assert_eq!(rule_steps, [0; 7], "{place:?}");
    }
    map.fields.len()
}

#[test]
fn the_reference_driver_completes_all_59_fields_of_six_farms() {
    for seed in synthetic::DEFAULT_SEED..synthetic::DEFAULT_SEED + 6 {
        assert_eq!(completes_each_field(synthetic::farm(seed), Conditions::DRY), 59);
    }
}

#[test]
fn the_reference_driver_completes_all_59_fields_on_wet_soil_with_noise_and_other_hardware() {
    let conditions = Conditions { soil_water: 1.15, sensor_noise: 1.0, ..Conditions::shifted(7) };
    assert_eq!(completes_each_field(synthetic::farm(synthetic::DEFAULT_SEED), conditions), 59);
}

mod with_test_data {
    use super::*;
    use crate::common::real_farms;

    #[test]
    #[ignore = "needs FIELDPROOF_TEST_DATA"]
    fn nine_in_ten_fields_of_real_farms_are_scouted() {
        for survey in real_farms() {
            let fields = survey.fields.len() + survey.skipped.len();
            assert!(10 * completes_each_field(survey, Conditions::DRY) >= 9 * fields);
        }
    }
}
