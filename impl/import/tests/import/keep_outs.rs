//! What a file calls a keep-out is never a field, and an export keeps each rule.

use fieldproof_import::export::Features;
use fieldproof_map::survey::Roads;
use fieldproof_map::{Map, Turning};

use super::*;

#[test]
fn a_property_that_calls_a_polygon_a_keep_out_makes_it_one() {
    for properties in [
        json!({"role": "obstacles"}),
        json!({"fieldproof": "Keep-Out"}),
        json!({"Type": "EXCLUSION_ZONE"}),
        json!({"name": "No-go 3"}),
        json!({"kind": "obstacle", "width": "wide"}),
        json!({"class": "keepOutArea", "landuse": "farmland"}),
        json!({"is_obstacle": true}),
        json!({"no_go": 1}),
        json!({"exclusion_type": "wetland"}),
        json!({"obstacle_id": 7}),
        json!({"types": ["obstacle"]}),
        json!({"meta": {"category": "obstacle"}}),
        json!({"note": "Exclusion zone around the old well, do not drive here"}),
        json!({"fieldproof": "verge", "access": "no"}),
        json!({"fieldproof": "lane", "access": "public"}),
    ] {
        let survey = farm(&[plot(0, json!({"name": "A"})), plot(1, properties.clone())]);
        assert_eq!((names(&survey), survey.obstacles.len()), (vec!["A"], 1), "{properties}");
        assert!(!survey.obstacles[0].yields_to_lanes);
    }
    let both = plot(0, json!({"fieldproof": "field", "keepout": "yes"}));
    assert_refused(collection(&[both]), &["feature 1", "keepout"]);
    let both = plot(0, json!({"role": "field", "type": "exclusion"}));
    assert_refused(collection(&[both]), &["feature 1", "exclusion"]);
}

#[test]
fn a_field_that_only_mentions_obstacles_stays_a_field() {
    let fields = [
        json!({"obstacles": 2}),
        json!({"obstacle": "no"}),
        json!({"excluded_area": 0.3}),
        json!({"notes": "no obstacles"}),
        json!({"notes": "Mind the obstacle in the corner by the old oak"}),
        json!({"name": "Nogoyá"}),
        json!({"name": "Obstacle course", "fieldproof": "field"}),
    ];
    let plots: Vec<Value> = (0..).zip(&fields).map(|(place, it)| plot(place, it.clone())).collect();
    let survey =
        import::read_bytes("new-obstacles.geojson", collection(&plots).as_bytes()).unwrap();
    assert_eq!(survey.fields.len(), fields.len());
}

#[test]
fn a_folder_that_is_called_a_keep_out_makes_its_polygons_keep_outs() {
    let placemark = |x: f64| {
        let corners = path(&square([x, 0.0], 50.0)).into_iter().map(|[x, y]| format!("{x},{y} "));
        let ring = format!(
            "<LinearRing><coordinates>{}</coordinates></LinearRing>",
            String::from_iter(corners)
        );
        format!(
            "<Placemark><Polygon><outerBoundaryIs>{ring}</outerBoundaryIs></Polygon></Placemark>"
        )
    };
    let folder = |name: &str, inner: String| format!("<Folder><name>{name}</name>{inner}</Folder>");
    let nested = folder("Exclusion zones 2024", folder("North", folder("Ponds", placemark(100.0))));
    let survey = read(format!("<kml>{}{nested}</kml>", placemark(0.0)));
    assert_eq!((survey.fields.len(), survey.obstacles.len()), (1, 1));

    let disk = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(disk.path().join("no-go/wet")).unwrap();
    for (place, file) in (0..).zip(["fields.geojson", "no-go/wet/a.geojson", "Obstacles.geojson"]) {
        std::fs::write(disk.path().join(file), collection(&[plot(place, json!({}))])).unwrap();
    }
    let survey = import::read(disk.path()).unwrap();
    assert_eq!((survey.fields.len(), survey.obstacles.len()), (1, 2));
}

#[test]
fn the_boundaries_of_other_programs_are_fields() {
    let survey =
        farm(&[plot(0, json!({"role": "boundary"})), plot(1, json!({"role": "boundary"}))]);
    assert_eq!((survey.fields.len(), survey.boundary.is_some()), (2, false));
}

#[test]
fn an_export_reads_back_with_its_access_rules_speed_limits_and_keep_outs() {
    let across = |x: f64, properties| feature(properties, line(&[[x, -90.0], [x, -5.0]]));
    let along = |y: f64, properties| feature(properties, line(&[[-40.0, y], [200.0, y]]));
    let survey = farm(&[
        plot(0, json!({})),
        along(-10.0, json!({"fieldproof": "lane", "oneway": -1, "max_speed": 2})),
        along(-30.0, json!({"highway": "tertiary"})),
        along(-50.0, json!({"highway": "track", "access": "no"})),
        across(130.0, json!({"waterway": "stream"})),
        across(150.0, json!({"fieldproof": "obstacle"})),
        feature(json!({"fieldproof": "gate", "width": 3}), spot([150.0, -10.0])),
        feature(json!({"fieldproof": "closed"}), spot([170.0, -10.0])),
        feature(json!({"fieldproof": "slow", "max_speed": "3.6 km/h"}), spot([0.0, 0.0])),
        feature(json!({"fieldproof": "boundary"}), polygon(&[square([-100.0, -100.0], 400.0)])),
    ]);
    let rules = |map: &Map| {
        let survey = &map.survey;
        let lanes = survey.lanes.iter().map(|it| {
            (
                it.access,
                it.is_oneway,
                it.is_measured,
                it.max_speed_mps,
                it.centre[0].x < it.centre[1].x,
            )
        });
        let standing = map.land.obstacles.all().iter().map(|it| (it.kind, area_m2(&it.shape) / 4));
        let slow = survey.slow_zones.iter().map(|it| it.max_speed_mps);
        format!(
            "{:?}",
            (
                Vec::from_iter(lanes),
                std::collections::BTreeSet::from_iter(standing),
                Vec::from_iter(slow),
                map.gaps.len()
            )
        )
    };
    let map =
        |survey| Map::build(Survey { roads: Roads::Use, ..survey }, Turning::default()).unwrap();
    let first = map(survey);
    assert_eq!(first.gaps.len(), 2);
    assert_eq!(rules(&map(read(Features::of_map(&first).finish()))), rules(&first));
}

#[test]
fn an_export_of_format_1_keeps_the_gaps_of_openstreetmap_and_no_others() {
    let rounded = |geometry: Value| {
        let mut geometry = geometry;
        fn round(value: &mut Value) {
            match value.as_f64() {
                Some(degrees) => *value = json!((degrees * 1e8).round() / 1e8),
                None => value.as_array_mut().into_iter().flatten().for_each(round),
            }
        }
        round(&mut geometry["coordinates"]);
        geometry
    };
    let water = |x: f64| {
        let properties = json!({"fieldproof": "obstacle", "kind": "water", "height": 0.0});
        feature(properties, rounded(polygon(&[square([x, -20.0], 15.0)])))
    };
    let yields = |width_m: f64| {
        let lane = json!({"fieldproof": "lane", "width": width_m, "surface": "dirt"});
        let features = [
            plot(0, json!({"fieldproof": "field"})),
            feature(lane, rounded(line(&[[0.0, -10.0], [99.0, -10.0]]))),
            water(20.0),
            feature(json!({"fieldproof": "ignore", "product": "loop"}), spot([0.0, 0.0])),
            water(60.0),
        ];
        let text = json!({"type": "FeatureCollection", "format": 1, "features": features});
        Vec::from_iter(read(text.to_string()).obstacles.iter().map(|it| it.yields_to_lanes))
    };
    assert_eq!([yields(3.5), yields(4.0)], [[true, false], [false, false]]);
}

#[test]
fn too_many_junctions_are_refused() {
    let lanes = (0..250).map(|step| 4.0 * f64::from(step)).flat_map(|m| {
        [[[m, -1.0], [m, 1e3]], [[-1.0, m], [1e3, m]]]
            .map(|it| feature(json!({"fieldproof": "lane"}), line(&it)))
    });
    let features: Vec<Value> = lanes.chain([plot(0, json!({}))]).collect();
    assert_refused(collection(&features), &["lanes meet at more than 50000 places"]);
}
