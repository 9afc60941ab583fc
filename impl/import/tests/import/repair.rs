//! The repair of invalid outlines, and the naming of fields.

use geo::{BooleanOps, CoordsIter, Validation};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn bare(geometry: Value) -> Value {
    feature(json!({}), geometry)
}

#[test]
fn invalid_rings_with_only_one_meaning_are_repaired() {
    let [a, b, c, d] = [[0.0, 0.0], [100.0, 0.0], [100.0, 100.0], [0.0, 100.0]];
    let (whole, hole) = (vec![a, b, c, d, a], square([10.0, 10.0], 20.0));
    let pocket = vec![a, [50.0, 0.0], [40.0, 20.0], [60.0, 20.0], [50.0, 0.0], b, c, d];
    for (what, rings, areas, corners) in [
        ("clockwise and open", vec![vec![d, c, b, a]], vec![10000], 4),
        ("repeated vertices", vec![vec![a, a, b, b, c, d, a, a]], vec![10000], 4),
        ("twice round", vec![whole.repeat(2)], vec![10000], 4),
        ("a spike", vec![vec![a, b, [300.0, -50.0], b, c, d]], vec![10000], 4),
        ("a thin spike", vec![vec![a, b, [300.0, 0.0], [100.0, 0.004], c, d]], vec![10000], 5),
        ("a bow tie", vec![vec![a, c, b, d]], vec![2500, 2500], 3),
        ("touching itself", vec![pocket], vec![9800], 5),
        ("the hole first", vec![hole.clone(), whole.clone()], vec![9600], 4),
        (
            "holes that overlap",
            vec![whole.clone(), hole, square([20.0, 20.0], 20.0)],
            vec![9300],
            4,
        ),
        ("a hole over the edge", vec![whole.clone(), square([90.0, 40.0], 20.0)], vec![9800], 8),
        ("a ring apart", vec![whole, square([200.0, 0.0], 20.0)], vec![10000, 400], 4),
        ("small", vec![square(a, 4.0)], vec![16], 4),
    ] {
        let survey = farm(&[bare(polygon(&rings))]);
        assert_eq!(areas_m2(&survey), areas, "{what}");
        let boundary = &survey.fields[0].boundary;
        assert!(boundary.is_valid() && boundary.exterior().coords_count() <= corners + 1, "{what}");
    }
}

#[test]
fn an_outline_that_runs_past_its_start_is_one_field() {
    for tail_m in [4.0, 6.0, 12.0] {
        let track =
            vec![[-tail_m, 0.0], [100.0, 0.0], [100.0, 100.0], [0.0, 100.0], [0.0, -tail_m]];
        for geometry in [line(&track), polygon(std::slice::from_ref(&track))] {
            let survey = farm(&[feature(json!({"name": "A"}), geometry)]);
            assert_eq!((names(&survey), areas_m2(&survey)), (vec!["A"], vec![10000]));
            assert_noted(&survey, "crosses itself: 1 (A)");
        }
    }
}

#[test]
fn the_smaller_field_keeps_shared_ground() {
    let at = |at, side| bare(polygon(&[square(at, side)]));
    let survey = farm(&[at([0.0, 0.0], 100.0), at([10.0, 10.0], 20.0), at([90.0, 40.0], 50.0)]);
    assert_eq!(areas_m2(&survey), [9100, 400, 2500]);
    assert_noted(&survey, "overlap to a smaller field: 1 (F01)");
}

#[test]
fn an_unusable_outline_is_skipped_with_its_reason() {
    let survey = farm(&[
        plot(0, json!({})),
        plot(0, json!({})),
        bare(json!(null)),
        bare(polygon(&[vec![[0.0, -9.0], [100.0, -9.0], [100.0, -8.5], [0.0, -8.5]]])),
        bare(polygon(&[vec![[0.0, -20.0], [100.0, -20.0]]])),
        feature(json!({"fieldproof": "field"}), spot([0.0, -30.0])),
        bare(line(&square([-50.0, -50.0], 300.0))),
    ]);
    assert_eq!(names(&survey), ["F01"]);
    let reasons = ["such as F01", "no geometry", "sliver", "no area", "a point", "such as F01"];
    assert_eq!(survey.skipped.len(), reasons.len());
    for (skipped, reason) in survey.skipped.iter().zip(reasons) {
        assert!(skipped.reason.contains(reason), "{skipped:?}");
    }
}

#[test]
fn a_line_that_returns_to_its_start_is_a_field() {
    let mut track = square([0.0, 0.0], 100.0);
    track[4] = [0.0, 6.0];
    let survey = farm(&[bare(line(&track)), bare(line(&track[..4]))]);
    assert_eq!(areas_m2(&survey), [10000]);
    assert_noted(&survey, "open lines without a role: 1");
}

#[test]
fn field_names_come_from_a_name_column_an_id_column_or_a_number() {
    let check = |rows: Value, expected: &[&str]| {
        let rows = rows.as_array().unwrap().iter().cloned();
        let plots: Vec<_> = (0..).zip(rows).map(|(place, row)| plot(place, row)).collect();
        assert_eq!(names(&farm(&plots)), expected);
    };
    check(json!([{"NAME": "Top"}, {"name": "top"}, {"name": "top-2"}]), &["Top", "top-3", "top-2"]);
    check(json!([{"name": " "}, {"Field Name": "F01"}, {}]), &["F01-2", "F01", "F03"]);
    check(json!([{"name": " a\n\u{1b}b\u{202e} "}, {"name": 7.0}]), &["a b", "7"]);
    check(json!([{"Field": "A", "Ind_Field": 2}, {"Field": "A", "Ind_Field": 1}]), &["2", "1"]);
    check(json!([{"id": 1, "Marknr": "6-0"}, {"id": 2, "Marknr": "6-1"}]), &["6-0", "6-1"]);
    check(json!([{"name": "A\u{30a}"}, {"name": "å"}]), &["Å", "å-2"]);
    check(json!([{"osm_id": 8, "name": "Au"}, {"osm_id": 9}]), &["Au", "9"]);
    check(json!([{"field_area": 1, "id": 0}, {"field_area": 2, "id": 0}]), &["F01", "F02"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// On a coarse grid, rings share vertices and sides, and cross at each turn.
    #[test]
    fn random_rings_give_valid_fields_that_do_not_overlap(
        shapes in prop::collection::vec(
            prop::collection::vec(prop::collection::vec([0..8, 0..8], 0..9), 1..3), 1..6),
    ) {
        let ring = |ring: &Vec<[i32; 2]>| ring.iter().map(|at| at.map(|n| f64::from(n) * 20.0)).collect();
        let shape = |rings: &Vec<_>| bare(polygon(&Vec::from_iter(rings.iter().map(ring))));
        let features: Vec<_> = shapes.iter().map(shape).chain([plot(2, json!({}))]).collect();
        let survey = farm(&features);
        for (index, field) in survey.fields.iter().enumerate() {
            prop_assert!(field.boundary.is_valid(), "{:?}", field.boundary.validation_errors());
            for other in &survey.fields[..index] {
                prop_assert_ne!(&field.name, &other.name);
                prop_assert!(field.boundary.intersection(&other.boundary).unsigned_area() < 0.01);
            }
        }
        let skipped = survey.skipped.iter().map(|one| &*one.field);
        let told: std::collections::BTreeSet<_> = skipped.chain(names(&survey)).map(|name| &name[..3]).collect();
        prop_assert_eq!(told.len(), features.len());
    }
}
