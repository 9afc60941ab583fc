//! Folders and zips that hold several formats.

use super::formats::{Files, fields, zip};
use super::*;

/// Checks that the Shapefile's fields come once, from a folder and from a zip with more files.
fn check(more: &[(&str, Vec<u8>)], check: impl Fn(&Survey)) {
    let more = more.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.clone()));
    let (files, folder): (Files, _) =
        (fields().into_iter().chain(more).collect(), tempfile::tempdir().unwrap());
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    for survey in [import::read(folder.path()).unwrap(), read(zip(&files))] {
        assert_eq!(
            (&names(&survey)[..2], &areas_m2(&survey)[..2]),
            (&["Æble", "B"][..], &[9900, 2500][..])
        );
        assert!(survey.skipped.is_empty(), "{:?}", survey.skipped);
        check(&survey);
    }
}

fn pole() -> Vec<u8> {
    collection(&[feature(json!({"fieldproof": "obstacle"}), spot([50.0; 2]))]).into()
}

#[test]
fn a_second_format_with_the_same_file_stem_is_ignored_as_a_copy() {
    check(&[("FIELDS.geojson", pole())], |survey| {
        assert!(survey.obstacles.is_empty());
        assert_noted(survey, "second format: 1 (FIELDS.geojson)");
    });
}

#[test]
fn a_second_format_with_another_file_stem_is_read() {
    let [lon, lat] = degrees([50.0; 2]);
    let table = format!("fieldproof,wkt\nobstacle,POINT ({lon} {lat})");
    let kml = format!(
        "<Folder><name>Obstacles</name><Placemark><Point><coordinates>{lon},{lat}</coordinates></Point></Placemark></Folder>"
    );
    let kmz = zip(&[("doc.kml".into(), kml.into())]);
    let more = [
        ("a.json", pole()),
        ("b.csv", table.into()),
        ("c.kmz", kmz),
        ("d.zip", zip(&[("e.geojson".into(), pole())])),
    ];
    check(&more, |survey| assert_eq!(survey.obstacles.len(), 4));
}

#[test]
fn a_copy_of_a_field_is_dropped_though_it_is_a_little_smaller() {
    let named = |name, x, side| feature(json!({"name": name}), polygon(&[square([x, 0.0], side)]));
    let export = collection(&[named("B", 300.0, 49.9), named("C", 500.0, 50.0)]);
    check(&[("export.geojson", export.into())], |survey| {
        assert_eq!(names(survey), ["Æble", "B", "C"]);
        assert_noted(survey, "copies of fields in files of a second format: 1");
    });
}

#[test]
fn other_files_in_a_folder_are_ignored_and_unsupported_maps_are_noted() {
    let others = [
        ("plan.json", "{}"),
        ("yields.csv", "a,b\n1,2"),
        ("README", "A point (or two)"),
        ("Fields.shp.xml", "<metadata/>"),
        ("photo.jpg", ""),
        ("fences.dxf", ""),
    ];
    check(&others.map(|(name, text)| (name, text.into())), |survey| {
        assert_noted(survey, "fields or obstacles: 2 (fences.dxf, yields.csv)");
    });
}

#[test]
fn each_format_has_a_map_extension() {
    for name in ["a.GPKG", "a.fgb", "a.parquet", "a.geojsonl", "a.csv", "TASKDATA.XML", "a.kmz"] {
        assert!(import::has_map_extension(name), "{name}");
    }
    for name in ["North", "Top.1", "a.html", "a.gpkg/North"] {
        assert!(!import::has_map_extension(name), "{name}");
    }
}
