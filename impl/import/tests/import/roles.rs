//! What makes a feature a field, a lane or an obstacle.

use fieldproof_map::survey::ObstacleKind::{Barrier, Closed, Structure, Trees, Water};
use fieldproof_map::survey::{Access, Cover, Surface};

use super::*;

fn across(y: f64, properties: Value) -> Value {
    feature(properties, line(&[[0.0, y], [100.0, y]]))
}

fn lanes(survey: &Survey) -> Vec<(f64, Surface)> {
    survey.lanes.iter().map(|lane| (lane.width_m, lane.surface)).collect()
}

fn covers(survey: &Survey) -> Vec<Cover> {
    survey.areas.iter().map(|area| area.cover).collect()
}

#[test]
fn the_property_fieldproof_gives_each_role() {
    let survey = farm(&[
        plot(0, json!({"FieldProof": "FIELD", "Name": "Top", "landuse": "forest"})),
        plot(1, json!({"fieldproof": "obstacle", "kind": "Trees", "height": 12})),
        plot(2, json!({"fieldproof": "yard", "surface": "paved"})),
        plot(3, json!({"role": "Verge"})),
        plot(4, json!({"fieldproof": "closed"})),
        plot(5, json!({"fieldproof": "ignore"})),
        across(-10.0, json!({"fieldproof": "lane", "WIDTH": "3,5 m", "surface": "grass"})),
        feature(json!({"fieldproof": "home", "heading": 180}), spot([0.0, -10.0])),
    ]);
    assert_eq!((names(&survey), lanes(&survey)), (vec!["Top"], vec![(3.5, Surface::Grass)]));
    assert_eq!((survey.obstacles[0].kind, survey.obstacles[0].height_m), (Trees, 12.0));
    assert_eq!(covers(&survey), [Cover::Yard(Surface::Paved), Cover::Verge]);
    assert_eq!((survey.obstacles[1].kind, survey.obstacles[1].height_m), (Closed, 0.0));
    let home = survey.home.unwrap();
    assert!(home.at.distance(Point::new(0.0, -10.0)) < 1e-3);
    assert!((home.yaw.unwrap().to_degrees() + 90.0).abs() < 1e-3);
}

#[test]
fn a_mistyped_property_is_refused() {
    let check = |row, word| assert_refused(collection(&[across(0.0, row)]), &["feature 1", word]);
    check(json!({"fieldproof": "feild"}), "feild");
    check(json!({"fieldproof": "lane", "width": -1}), "`width`");
    check(json!({"fieldproof": "lane", "surface": "ice"}), "`surface`");
    check(json!({"fieldproof": "lane", "oneway": "maybe"}), "`oneway`");
    check(json!({"fieldproof": "lane", "max_speed": "fast"}), "`max_speed`");
    check(json!({"fieldproof": "slow"}), "`max_speed`");
    check(json!({"fieldproof": "boundary"}), "ends where it starts");
    check(json!({"fieldproof": "home", "heading": "NaN"}), "`heading`");
}

#[test]
fn openstreetmap_tags_give_roles() {
    let survey = farm(&[
        plot(0, json!({"tags": {"landuse": "orchard"}})),
        plot(1, json!({"landuse": "farmyard"})),
        plot(2, json!({"landuse": "residential"})),
        plot(3, json!({"building": "barn"})),
        plot(4, json!({"osm_id": 5, "tourism": "camp_site"})),
        across(-10.0, json!({"highway": "track", "tracktype": "grade2"})),
        across(-20.0, json!({"highway": "service", "width": "10 ft", "surface": "ground"})),
        across(-30.0, json!({"highway": "footway"})),
        across(-50.0, json!({"highway": "motorway"})),
        across(-60.0, json!({"highway": "track", "access": "no"})),
        across(-70.0, json!({"waterway": "stream"})),
        across(-80.0, json!({"waterway": "stream", "tunnel": "culvert"})),
        feature(json!({"natural": "tree"}), spot([0.0, -90.0])),
        across(-100.0, json!({"barrier": "fence"})),
        feature(json!({"barrier": "gate"}), spot([50.0, -100.0])),
    ]);
    assert_eq!(areas_m2(&survey), [10000]);
    assert_eq!(
        lanes(&survey),
        [(3.5, Surface::Gravel), (3.048, Surface::Dirt), (3.5, Surface::Dirt)]
    );
    assert_eq!((survey.lanes[2].access, survey.crossings.len()), (Access::No, 1));
    assert_eq!(covers(&survey), [Cover::Yard(Surface::Gravel)]);
    let obstacles = survey.obstacles.iter().map(|one| (one.kind, area_m2(&one.shape)));
    let expected = [
        (Closed, 10000),
        (Structure, 10000),
        (Closed, 1302),
        (Water, 203),
        (Trees, 6),
        (Barrier, 30),
    ];
    assert_eq!(Vec::from_iter(obstacles), expected);
    assert_noted(&survey, "of no use to the vehicle: 3");
}

#[test]
fn tags_that_a_converter_packed_away_give_roles() {
    let classed = |id: u32, class: &str| json!({"osm_id": id, "fclass": class});
    let packed = json!({"osm_id": 6, "other_tags": r#""highway"=>"track","surface"=>"asphalt""#});
    let survey = farm(&[
        plot(0, classed(1, "farmland")),
        plot(1, classed(2, "forest")),
        plot(2, classed(3, "building")),
        plot(3, classed(4, "glacier")),
        across(-20.0, classed(5, "track_grade2")),
        across(-40.0, packed),
    ]);
    assert_eq!(names(&survey), ["1"]);
    assert_eq!(
        survey.obstacles.iter().map(|obstacle| obstacle.kind).collect::<Vec<_>>(),
        [Trees, Structure]
    );
    assert_eq!(lanes(&survey), [(3.5, Surface::Gravel), (3.5, Surface::Paved)]);
}

#[test]
fn a_fence_round_a_meadow_does_not_fill_it() {
    let survey = farm(&[plot(0, json!({"landuse": "meadow", "barrier": "fence"}))]);
    assert_eq!((areas_m2(&survey), area_m2(&survey.obstacles[0].shape)), (vec![10000], 120));
}

#[test]
fn columns_that_only_look_like_openstreetmap_tags_lose_no_field() {
    let survey = farm(&[
        plot(0, json!({"LANDUSE": "Wheat", "role": "tenant", "building": "N"})),
        plot(1, json!({"LANDUSE": "Grass", "highway": "US-195", "kind": "x", "width": "wide"})),
        plot(2, json!({"LANDUSE": "Meadow"})),
        plot(3, json!({"name": "New", "tags": "organic"})),
    ]);
    assert_eq!(survey.fields.len(), 4);
    assert_noted(&survey, "landuse=wheat");
    assert_noted(&survey, "taken as fields: 2 (New)");
    assert_refused(collection(&[plot(0, json!({"landuse": "forest"}))]), &["no field", "forest"]);
}

#[test]
fn surroundings_far_from_the_fields_are_clipped_away() {
    let forest = json!({"landuse": "forest"});
    let survey = farm(&[
        plot(0, json!({})),
        plot(100, json!({})),
        feature(forest.clone(), polygon(&[square([-40e3, 200.0], 80e3)])),
        plot(50, forest),
        across(9e3, json!({"highway": "track"})),
        feature(json!({"natural": "tree"}), spot([0.0, 9e3])),
        feature(json!({"highway": "primary"}), line(&[[-50e3, -20.0], [50e3, -20.0]])),
    ]);
    // The vehicle has to cross what lies between the fields, however far that is from each.
    let [cut, between] = [0, 1].map(|index| area_m2(&survey.obstacles[index].shape));
    assert!(survey.obstacles.len() == 2 && (12_000_000..16_000_000).contains(&cut), "{cut}");
    assert_eq!(between, 10_000);
    let [lane] = &survey.lanes[..] else { panic!("{:?}", survey.lanes) };
    let length_m = point(lane.centre[0]).distance(point(lane.centre[1]));
    assert!((14_100.0..14_600.0).contains(&length_m), "{length_m}");
    assert_noted(&survey, "far from the farm or have no extent: 2");
}
