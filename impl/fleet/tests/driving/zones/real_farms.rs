//! Small and large vehicles on real farms.

use fieldproof_import as import;
use fieldproof_map::Survey;
use fieldproof_map::survey::Roads;

use super::*;

#[test]
fn a_rover_and_a_tractor_complete_each_field_that_their_maps_offer() {
    let Some(data) = std::env::var_os("FIELDPROOF_TEST_DATA") else {
        return eprintln!("skipped: FIELDPROOF_TEST_DATA is not set");
    };
    for name in ["cook", "denmark", "bayreuth"] {
        let path = std::path::Path::new(&data).join(format!("farms/{name}.geojson"));
        let survey = Survey { roads: Roads::Use, ..import::read(path).unwrap() };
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
