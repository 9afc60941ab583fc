//! Small and large vehicles on real farms.

use super::*;

#[test]
#[ignore = "needs FIELDPROOF_TEST_DATA"]
fn a_rover_and_a_tractor_complete_each_field_that_their_maps_offer() {
    for survey in crate::common::real_farms() {
        let name = &survey.title;
        for (params, least_share) in [(rover(), 0.9), (tractor(), 0.6)] {
            let map = Map::build(survey.clone(), params.turning()).unwrap();
            assert!(map.fields.len() as f64 >= least_share * survey.fields.len() as f64, "{name}");
            let jobs = (0..map.fields.len()).map(|field| job(&map, &params, field));
            let fleet = fieldproof_fleet::Fleet::new(&map.land, &params).unwrap();
            for score in fleet.drive_all(jobs, &BuiltIn::Zero).unwrap() {
                assert_eq!(score.unwrap().reason(), None, "{name}");
            }
        }
    }
}
