//! GeoPackage, GeoParquet and FlatGeobuf. `samples/make.py` writes the files.

use std::io::Read;

use rusqlite::Connection;

use super::formats::zip;
use super::*;

pub fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/import/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

pub fn geopackage() -> Vec<u8> {
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(sample("gpkg.zip"))).unwrap();
    let mut bytes = Vec::new();
    archive.by_index(0).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

/// The sample after some statements, without the triggers that need GDAL's functions.
fn edited(statements: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, geopackage()).unwrap();
    let database = Connection::open(&file).unwrap();
    let triggers = "SELECT group_concat('DROP TRIGGER \"' || name || '\";', '') FROM sqlite_schema WHERE type = 'trigger'";
    let drops: String = database.query_row(triggers, [], |row| row.get(0)).unwrap();
    database
        .execute_batch(&format!("PRAGMA foreign_keys = OFF; BEGIN; {drops} COMMIT; {statements}"))
        .unwrap();
    drop(database);
    std::fs::read(file).unwrap()
}

#[track_caller]
fn assert_is_the_sample(survey: &Survey) {
    let mut fields = Vec::from_iter(names(survey).into_iter().zip(areas_m2(survey)));
    fields.sort();
    assert_eq!(fields, [("B.1", 3600), ("B.2", 2500), ("Ä", 9900)]);
    assert_eq!(Vec::from_iter(survey.obstacles.iter().map(|it| it.height_m)), [2.5]);
    let pond = point(survey.obstacles[0].shape.centroid().unwrap().0);
    let [lon, lat] = degrees([150.0, 50.0]);
    assert!(pond.distance(survey.frame.to_map(lon, lat)) < 0.01);
}

#[test]
fn each_binary_format_reads_by_its_content_alone_or_in_a_zip() {
    let files = [
        "snappy.parquet",
        "zstd.parquet",
        "gzip.parquet",
        "brotli.parquet",
        "deltas.parquet",
        "indexed.fgb",
        "stream.fgb",
    ];
    for (name, bytes) in
        files.map(|name| (name, sample(name))).into_iter().chain([("a.gpkg", geopackage())])
    {
        println!("{name}");
        assert_is_the_sample(&read(&bytes));
        for name in [name, "download", "misnamed.json"] {
            assert_is_the_sample(&read(zip(&[(format!("maps/{name}"), bytes.clone())])));
        }
    }
}

#[test]
fn rows_without_geometry_are_skipped_by_name() {
    for bytes in [sample("snappy.parquet"), geopackage()] {
        let skipped = Vec::from_iter(read(bytes).skipped.into_iter().map(|it| it.field));
        assert_eq!(skipped, ["Null", "Empty"]);
    }
}

#[test]
fn a_layer_with_an_undefined_system_must_be_in_degrees() {
    assert_noted(&read(sample("gzip.parquet")), "without a coordinate system");
    assert_refused(
        sample("undefined.parquet"),
        &["feature 1 (Ä)", "metres", "without a coordinate system"],
    );
    let system = |id, table| {
        edited(&format!(
            "UPDATE gpkg_geometry_columns SET srs_id = {id} WHERE table_name = '{table}'"
        ))
    };
    for id in [0, -1] {
        assert_refused(system(id, "fields"), &["feature 1 (Ä) of fields", "metres"]);
        assert_is_the_sample(&read(system(id, "obstacles")));
    }
    assert_refused(system(7, "obstacles"), &["layer obstacles", "does not define"]);
}

#[test]
fn a_geopackage_may_have_odd_names_rasters_a_log_or_only_wkt_for_its_system() {
    for statements in [
        r#"ALTER TABLE fields RENAME TO "a""; --"; UPDATE gpkg_geometry_columns SET table_name = 'a"; --' WHERE table_name = 'fields'"#,
        r#"ALTER TABLE fields ADD "x"" y" TEXT"#,
        "ALTER TABLE fields ADD endless AS (zeroblob(999999999))",
        "CREATE TABLE photo (tile_data); INSERT INTO gpkg_contents (table_name, data_type) VALUES ('photo', 'tiles')",
        "PRAGMA journal_mode = WAL",
        "UPDATE gpkg_spatial_ref_sys SET organization = 'NONE' WHERE srs_id = 25832",
    ] {
        println!("{statements}");
        assert_is_the_sample(&read(edited(statements)));
    }
}

#[test]
fn a_geopackage_with_changes_in_its_write_ahead_log_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.gpkg"), geopackage()).unwrap();
    std::fs::write(folder.path().join("a.gpkg-wal"), "frames").unwrap();
    for name in ["a.gpkg", ""] {
        assert!(import::read(folder.path().join(name)).unwrap_err().cause.contains(".gpkg-wal"));
    }
}

#[test]
fn a_view_in_a_geopackage_is_never_run() {
    let endless = |table| {
        edited(&format!(
            "DROP TABLE {table}; CREATE VIEW {table} AS WITH RECURSIVE n(geom) AS (SELECT 1 UNION ALL SELECT geom FROM n) SELECT * FROM n"
        ))
    };
    assert_refused(endless("obstacles"), &["layer obstacles", "a view", "ogr2ogr"]);
    assert_refused(endless("gpkg_contents"), &["no GeoPackage"]);
    assert_refused(endless("gpkg_spatial_ref_sys"), &["does not define"]);
}

#[test]
fn wkb_is_refused_for_its_type_or_its_size() {
    let pond = |wkb: &str| edited(&format!("UPDATE obstacles SET geom = x'47500001e6100000{wkb}'"));
    for (code, name) in [("08", "CircularString"), ("0a", "CurvePolygon"), ("0c", "MultiSurface")] {
        assert_refused(
            pond(&format!("01{code}00000000000000")),
            &["(Pond) of obstacles", name, "CONVERT_TO_LINEAR"],
        );
    }
    assert_refused(pond("0102000000ffffffff"), &["(Pond)", "cut short"]);
    assert_refused(pond(&"010700000001000000".repeat(99)), &["nesting"]);
    let rings = "00".repeat(4 * import::limits::VERTICES);
    assert_refused(pond(&format!("0103000000ffffffff{rings}")), &["vertices"]);
}

#[test]
fn a_page_of_parquet_is_limited_whatever_it_states() {
    assert_refused(sample("bomb.parquet"), &["column shape", "128 MiB"]);
    let (whole, list_of_three) = (sample("deltas.parquet"), [0x80, 1, 4, 3]);
    let starts =
        Vec::from_iter((0..whole.len()).filter(|at| whole[*at..].starts_with(&list_of_three)));
    assert_eq!(starts.len(), 3);
    for start in starts {
        let mut bytes = whole.clone();
        bytes[start + 3..][..7].copy_from_slice(&[0xff, 0xff, 0xff, 0xff, 0xff, 0x7f, 0]);
        assert_refused(bytes, &["column", "damaged"]);
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for bytes in [sample("zstd.parquet"), sample("indexed.fgb"), sample("stream.fgb"), geopackage()]
    {
        for length in (16..bytes.len() - 4096 * usize::from(bytes.len() > 50_000))
            .step_by(bytes.len() / 300 + 1)
        {
            assert_refused(&bytes[..length], &["cut short"]);
        }
    }
}
