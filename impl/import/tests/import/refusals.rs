//! Files that are damaged or too large.

use fieldproof_import::export::FORMAT;
use fieldproof_import::limits;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::formats::{fields, kml, zip};
use super::machines::isoxml;
use super::tables::{geopackage, sample};
use super::text_formats::csv;
use super::*;

#[test]
fn a_file_that_holds_no_map_is_refused() {
    assert_refused(" ", &["empty"]);
    assert_refused("a,b\n1,2", &["not GeoJSON, KML"]);
    assert_refused(r#"{"rings": []}"#, &["JSON but not GeoJSON"]);
    for raw in ["<osm/>", r#"{"version": 0.6, "elements": []}"#] {
        assert_refused(raw, &["OpenStreetMap", "export it as GeoJSON"]);
    }
    assert_refused(collection(&[]), &["no field"]);
    assert_refused(&zip(&fields())[..99], &["zip cannot be read"]);
    assert_eq!(import::read("no/such.shp").unwrap_err().file, "no/such.shp");
}

#[test]
fn an_unsupported_format_is_named_with_the_command_that_converts_it() {
    for (bytes, what, command) in [
        (&b"  0\r\nSECTION\r\n"[..], "DXF", "ogr2ogr -a_srs"),
        (b"<?xml version='1.0'?><ogr:FeatureCollection>", "GML", "ogr2ogr farm.gpkg farm"),
        (b"!table\n", "MapInfo", "ogr2ogr"),
        (b"\0\0\0\x0d\n\tOSMHeader", "OpenStreetMap", "multipolygons"),
        (br#"{"type": "Topology"}"#, "TopoJSON", "ogr2ogr"),
        (br#"{"geometryType": "esriGeometryPolygon", "features": []}"#, "Esri JSON", "ogr2ogr"),
        (b"7z\xbc\xaf", "7z", "7z x farm"),
        (b"Rar!", "RAR", "unrar"),
        (b"\x1f\x8b", "gzip", "gunzip"),
        (b"II*\0", "raster", "gdal_polygonize"),
        (b"\x01\x02", "not GeoJSON", "ogr2ogr"),
        (&zip(&[("xl/workbook.xml".into(), vec![])]), "spreadsheet", "CSV"),
        (&zip(&[("a.gdb/a1.gdbtable".into(), vec![])]), "Geodatabase", "farm.gpkg a.gdb`"),
    ] {
        assert_refused(bytes, &[what, command]);
    }
}

#[test]
fn input_past_a_size_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let huge = folder.path().join("huge.kml");
    std::fs::File::create(&huge).unwrap().set_len(limits::BYTES + 1).unwrap();
    assert!(import::read(huge).unwrap_err().cause.contains("128 MiB"));
    let mut bomb = zip(&[("a.kml".into(), kml().into())]);
    let entry = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    assert_refused(bomb, &["a.kml", "128 MiB"]);

    let nested = r#"{"type": "GeometryCollection", "geometries": ["#.repeat(99) + &"]}".repeat(99);
    assert_refused(nested, &["nesting"]);
    assert_refused("<Folder>".repeat(99), &["nesting"]);
    let brackets = vec![("fields.prj".into(), "A[".repeat(100_000).into())];
    assert_refused(zip(&[fields(), brackets].concat()), &["fields.prj", "brackets"]);
    let many = "null,".repeat(limits::FEATURES);
    assert_refused(format!(r#"{{"features": [{many} null]}}"#), &["200000 features"]);
    let long = "[0,0],".repeat(limits::VERTICES);
    assert_refused(
        format!(r#"{{"type": "LineString", "coordinates": [{long}[0,0]]}}"#),
        &["vertices"],
    );
}

#[test]
fn an_oversized_feature_is_refused_before_it_is_built() {
    // The last member is broken, so a reader that got there would name another fault.
    let rings = "[],".repeat(limits::VERTICES);
    assert_refused(format!(r#"{{"type": "Polygon", "coordinates": [{rings} 0]}}"#), &["vertices"]);
    let tuples = "0,0 ".repeat(limits::VERTICES);
    assert_refused(
        format!("<Placemark><Point><coordinates>{tuples} x</coordinates>"),
        &["vertices"],
    );
    let keys = || 0..=limits::FEATURE_PROPERTIES;
    let properties = Value::Object(keys().map(|key| (key.to_string(), json!(1))).collect());
    assert_refused(collection(&[plot(0, properties)]), &["feature 1", "properties in one"]);
    let data = keys().map(|key| format!("<SimpleData name='{key}'>1</SimpleData>"));
    assert_refused(format!("<Placemark>{}<a/>", String::from_iter(data)), &["properties in one"]);
    let many = vec![Value::Null; limits::FEATURES + 1];
    let nested = json!({"type": "GeometryCollection", "geometries": many});
    assert_refused(nested.to_string(), &["200000 features"]);
    assert_refused(json!({"features": [], "crs": many}).to_string(), &["bytes in `crs`"]);
}

#[test]
fn ignored_features_do_not_count_against_the_vertex_limit() {
    let long = "[0,0],".repeat(limits::VERTICES);
    let marked = feature(
        json!({"fieldproof": "Ignore"}),
        json!({"type": "LineString", "coordinates": "here"}),
    );
    let text = collection(&[marked, plot(0, json!({"name": "A"}))]);
    let survey = read(text.replace("\"here\"", &format!("[{long}[0,0]]")));
    assert_eq!((names(&survey), survey.notes.len()), (vec!["A"], 1));
}

#[test]
fn only_exported_maps_have_their_format_version_checked() {
    let file =
        |properties| json!({"format": FORMAT + 1, "features": [plot(0, properties)]}).to_string();
    let cause = format!("reads formats 1 to {FORMAT}, not {}", FORMAT + 1);
    assert_refused(file(json!({"fieldproof": "field"})), &[&cause]);
    assert_eq!(names(&read(file(json!({"name": "A"})))), ["A"]);
}

#[test]
fn too_much_area_or_too_many_self_crossings_are_refused() {
    let large = |row, side| feature(row, polygon(&[square([0.0, 0.0], side)]));
    assert_refused(collection(&[large(json!({}), 15e3)]), &["the fields", "km²"]);
    let wood = large(json!({"natural": "wood"}), 11e3);
    assert_refused(collection(&[large(json!({}), 11e3), wood]), &["other ground", "km²"]);
    let star = (0..999).map(|n| fieldproof_map::geometry::unit(f64::from(n) * 3.0) * 100.0);
    let star = feature(json!({}), polygon(&[star.map(Into::into).collect()]));
    assert!(farm(&[plot(2, json!({})), star]).skipped[0].reason.contains("crosses itself"));
}

#[test]
fn a_damaged_map_file_gives_a_survey_or_a_message() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let geojson = collection(&[plot(0, json!({"barrier": "fence", "landuse": "meadow"}))]);
    let lone = |name: &str, text: String| vec![(name.to_owned(), text.into_bytes())];
    let texts = [
        lone("a.kml", kml()),
        lone("a.json", geojson),
        lone("a.xml", isoxml()),
        lone("a.csv", csv()),
    ];
    let samples =
        ["snappy.parquet", "zstd.parquet", "indexed.fgb"].map(|name| (name, sample(name)));
    let binaries = samples
        .into_iter()
        .chain([("a.gpkg", geopackage())])
        .map(|(name, bytes)| vec![(name.into(), bytes)]);
    for whole in texts.into_iter().chain(binaries).chain([fields()]) {
        let mut refused = 0;
        for _ in 0..ROUNDS {
            let mut files = whole.clone();
            let (_, bytes) = &mut files[random.random_range(0..whole.len())];
            for _ in 0..random.random_range(1..4) {
                let [to, from] = [(); 2].map(|()| random.random_range(0..bytes.len()));
                bytes[to] = if random.random() { bytes[from] } else { random.random() };
            }
            refused += usize::from(import::read_bytes("farm", &zip(&files)).is_err());
        }
        assert!((1..ROUNDS).contains(&refused));
    }
}

const ROUNDS: usize = 500;
