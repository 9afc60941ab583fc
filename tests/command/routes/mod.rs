//! Routes are read back with readers that are not ours, and compared with their plans.

mod qgroundcontrol;

use std::collections::HashMap;
use std::sync::LazyLock;

use fieldproof::farm::Farm;
use fieldproof::farm::route_file::{Format, render};
use fieldproof::map::frame::Frame;
use fieldproof::map::geometry::{angle, coord, wrap};
use fieldproof::map::{Map, Point, Turning};
use fieldproof::route::tour::{Planner, Search};
use fieldproof::route::{EdgeCosts, Limits, Mission, Path, PathPoint, Start};
use geo::{Bearing, Distance, Euclidean, Geodesic, LineString};
use yaml_rust2::YamlLoader;

use crate::common::{Folder, ROOT};
use crate::run::small_farm;

const NAME: &str = "=1+\"1\", <a> & b: #c\u{1}\n\u{ffff}é";
const NAME_AS_READ: &str = "=1+\"1\", <a> & b: #c   é";

fn planned(map: &Map, fields: &[usize], start: &Start) -> Path {
    let mission = Mission::new(map, &EdgeCosts::lengths(map), fields, start).unwrap();
    let plan = mission.plan(Planner::Best, &Search::default()).unwrap();
    Path::new(&map.land, &mission.legs(&plan).unwrap(), &Limits::default()).unwrap()
}

/// The example farm, moved across the antimeridian and so far north that its grid turns visibly.
static TOUR: LazyLock<(Map, Path)> = LazyLock::new(|| {
    let file = Farm::of_file(format!("{ROOT}/examples/farm.geojson"));
    let mut map = file.map(Turning::default()).unwrap();
    map.survey.accepts_assumed = true;
    (map.survey.frame, map.fields[0].name) = (Frame::at(180.0, 85.0), NAME.into());
    let (pose, track) = (map.home.pose.advance(0.0, 8.0), Vec::new());
    let path = planned(&map, &[0, 1, 2, 3, 4, 5], &Start::Pose { pose, back_off_m: 5.0, track });
    assert!(path.points[0].backwards && path.cusps().count() > 0);
    (map, path)
});

fn text(format: Format) -> String {
    render(&TOUR.0, &TOUR.1, format).unwrap().text
}

fn on_map(lon: f64, lat: f64) -> Point {
    assert!((-180.0..180.0).contains(&lon));
    TOUR.0.survey.frame.to_map(lon, lat)
}

/// Along the geodesic to a place just ahead of the nose.
fn true_bearing_deg(point: &PathPoint) -> f64 {
    let [here, ahead] = [point.at, point.at + point.heading];
    let on_earth = |at| geo::Point::from(TOUR.0.survey.frame.to_wgs84(at));
    Geodesic.bearing(on_earth(here), on_earth(ahead))
}

/// The index of the path's point at each waypoint. They are in order, from the first point to the
/// last, and the lines between them keep within 0.25 m of the path.
fn matched(path: &Path, waypoints: &[Point]) -> Vec<usize> {
    let mut points = path.points.iter().enumerate();
    let mut find = |at: &Point| points.find(|(_, it)| it.at.distance(*at) < 0.002).unwrap().0;
    let indices: Vec<usize> = waypoints.iter().map(&mut find).collect();
    assert_eq!((indices[0], indices[indices.len() - 1]), (0, path.points.len() - 1));
    for (ends, places) in indices.windows(2).zip(waypoints.windows(2)) {
        let line: LineString = places.iter().copied().map(coord).collect();
        for point in &path.points[ends[0]..ends[1]] {
            assert!(Euclidean.distance(&geo::Point(coord(point.at)), &line) <= 0.25);
        }
    }
    indices
}

#[test]
fn a_csv_has_each_point() {
    let (text, path) = (text(Format::Csv), &TOUR.1);
    let rows = csv::Reader::from_reader(text.as_bytes()).into_deserialize();
    let rows: Vec<HashMap<String, String>> = rows.map(Result::unwrap).collect();
    assert_eq!(rows.len(), path.points.len());
    let mut most_turned_deg = 0.0_f64;
    for (index, (row, point)) in rows.iter().zip(&path.points).enumerate() {
        let number = |column: &str| row[column].parse::<f64>().unwrap();
        assert!(on_map(number("lon"), number("lat")).distance(point.at) < 0.001);
        let off_deg =
            |other: f64| wrap((number("bearing_deg") - other).to_radians()).abs().to_degrees();
        assert!(off_deg(true_bearing_deg(point)) < 0.002, "{row:?}");
        most_turned_deg = most_turned_deg.max(off_deg(90.0 - angle(point.heading).to_degrees()));
        for (column, value) in [
            ("arc_m", point.arc_m),
            ("curvature", point.curvature),
            ("speed_mps", point.speed_mps),
            ("limit_mps", point.limit_mps),
            ("half_width_left_m", point.half_width_left_m),
            ("half_width_right_m", point.half_width_right_m),
        ] {
            assert!((number(column) - value).abs() < 0.001, "{column} of {row:?}");
        }
        assert_eq!(row["direction"] == "reverse", point.backwards);
        assert!(path.legs[number("leg") as usize - 1].points.contains(&index));
    }
    assert!(most_turned_deg > 0.01);
    assert!(rows.iter().any(|row| row["goal"] == format!("scout {NAME_AS_READ}")));
}

#[test]
fn a_gpx_has_a_segment_for_each_stretch() {
    let (file, path) = (gpx::read(text(Format::Gpx).as_bytes()).unwrap(), &TOUR.1);
    let mut first = 0;
    for (segment, last) in
        file.tracks[0].segments.iter().zip(path.cusps().chain([path.points.len() - 1]))
    {
        assert_eq!(segment.points.len(), last - first + 1);
        for (read, point) in segment.points.iter().zip(&path.points[first..]) {
            assert!(on_map(read.point().x(), read.point().y()).distance(point.at) < 0.001);
            assert_eq!(read.type_.as_deref() == Some("reverse"), path.points[first].backwards);
        }
        first = last;
    }
    assert_eq!((first + 1, file.waypoints.len()), (path.points.len(), path.legs.len()));
    assert!(file.waypoints.iter().any(|it| it.name == Some(format!("scout {NAME_AS_READ}"))));
}

#[test]
fn waypoints_for_nav2_are_split_at_the_cusps() {
    let (file, path) = (&YamlLoader::load_from_str(&text(Format::Nav2)).unwrap()[0], &TOUR.1);
    let waypoints = file["waypoints"].as_vec().unwrap();
    let numbers = |key: &'static str| waypoints.iter().map(move |it| it[key].as_f64().unwrap());
    let places = numbers("longitude").zip(numbers("latitude")).map(|(lon, lat)| on_map(lon, lat));
    let indices = matched(path, &places.collect::<Vec<_>>());
    assert!(indices.windows(2).all(|pair| pair[1] - pair[0] <= 20));
    for (yaw, &index) in numbers("yaw").zip(&indices) {
        assert!(
            wrap((90.0 - true_bearing_deg(&path.points[index])).to_radians() - yaw).abs() < 1e-4
        );
    }
    let mut end = 0;
    for stretch in file["stretches"].as_vec().unwrap() {
        let [first, last] =
            ["first", "last"].map(|key| indices[stretch[key].as_i64().unwrap() as usize]);
        let backwards = stretch["direction"].as_str() == Some("reverse");
        assert!(
            first == end && path.points[first..last].iter().all(|it| it.backwards == backwards)
        );
        end = last;
    }
    assert_eq!(end, path.points.len() - 1);
    assert!(
        waypoints.iter().any(|it| it["goal"].as_str() == Some(&format!("scout {NAME_AS_READ}")))
    );
}

#[test]
fn a_route_that_stays_at_home_has_one_place() {
    let (map, path) = (&TOUR.0, planned(&TOUR.0, &[], &Start::Home));
    let lat = format!("{:.6}", map.survey.frame.to_wgs84(map.home.pose.at())[1] - 5e-7);
    for format in [Format::Csv, Format::Gpx, Format::QGroundControl, Format::Nav2] {
        assert!(render(map, &path, format).unwrap().text.contains(&lat), "{format:?}");
    }
}

#[test]
fn the_extension_names_the_format() {
    let folder = Folder::empty();
    folder.run("plan --map missing --route a.kml").exits(2).says(&["a.kml", ".gpx"]);
    small_farm(&folder);
    let routes = "--route a.CSV --route b.Gpx --route c.PLAN --route d.yml --route e.YAML";
    folder
        .run(&format!("plan --map farm.geojson --cost length --accept-assumed {routes}"))
        .exits(0)
        .says(&["mission items"]);
    for (file, start) in
        [("a.CSV", "lon,"), ("b.Gpx", "<?xml"), ("c.PLAN", "{"), ("d.yml", "stretches:")]
    {
        assert!(folder.read(file).starts_with(start), "{file}");
    }
    assert_eq!(folder.read("d.yml"), folder.read("e.YAML"));
}
