//! From files to surveys. The helpers here draw small farms in metres.

mod antimeridian;
mod coordinates;
mod folders;
mod formats;
mod keep_outs;
mod machines;
mod refusals;
mod repair;
mod roles;
mod systems;
mod tables;
mod text_formats;

use fieldproof_import as import;
use fieldproof_map::frame::Frame;
use fieldproof_map::geometry::point;
use fieldproof_map::{Point, Survey};
use geo::{Area, Centroid, Polygon};
use serde_json::{Value, json};

type Metres = [f64; 2];

fn degrees(at: Metres) -> [f64; 2] {
    Frame::at(11.0, 50.0).to_wgs84(Point::from(at))
}

fn path(points: &[Metres]) -> Vec<[f64; 2]> {
    points.iter().copied().map(degrees).collect()
}

/// The corners of a square, anticlockwise and closed.
fn square([x, y]: Metres, side: f64) -> Vec<Metres> {
    vec![[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]
}

fn polygon(rings: &[Vec<Metres>]) -> Value {
    json!({"type": "Polygon", "coordinates": Vec::from_iter(rings.iter().map(|ring| path(ring)))})
}

fn line(points: &[Metres]) -> Value {
    json!({"type": "LineString", "coordinates": path(points)})
}

fn spot(at: Metres) -> Value {
    json!({"type": "Point", "coordinates": degrees(at)})
}

fn feature(properties: Value, geometry: Value) -> Value {
    json!({"type": "Feature", "properties": properties, "geometry": geometry})
}

/// A square of 100 m, the given number of places along a row.
fn plot(place: u32, properties: Value) -> Value {
    feature(properties, polygon(&[square([f64::from(place) * 120.0, 0.0], 100.0)]))
}

fn collection(features: &[Value]) -> String {
    json!({"type": "FeatureCollection", "features": features}).to_string()
}

fn read(text: impl AsRef<[u8]>) -> Survey {
    import::read_bytes("farm", text.as_ref()).unwrap()
}

fn farm(features: &[Value]) -> Survey {
    read(collection(features))
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &[&str]) {
    let message = import::read_bytes("farm", bytes.as_ref()).unwrap_err().to_string();
    assert!(message.starts_with("farm"), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[track_caller]
fn assert_noted(survey: &Survey, words: &str) {
    assert!(survey.notes.iter().any(|note| note.contains(words)), "{:#?}", survey.notes);
}

fn names(survey: &Survey) -> Vec<&str> {
    survey.fields.iter().map(|field| field.name.as_str()).collect()
}

fn area_m2(shape: &Polygon) -> u32 {
    shape.unsigned_area().round() as u32
}

fn areas_m2(survey: &Survey) -> Vec<u32> {
    survey.fields.iter().map(|field| area_m2(&field.boundary)).collect()
}

/// From the middle of the first field to a longitude and a latitude.
fn miss_m(survey: &Survey, [lon, lat]: [f64; 2]) -> f64 {
    point(survey.fields[0].boundary.centroid().unwrap().0).distance(survey.frame.to_map(lon, lat))
}
