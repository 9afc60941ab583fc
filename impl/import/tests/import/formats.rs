//! The formats in which a map is stored.

use std::io::{Cursor, Write};

use fieldproof_map::survey::ObstacleKind;
use shapefile::{PointZ, PolygonRing, PolygonZ, ShapeWriter};

use super::*;

pub type Files = Vec<(String, Vec<u8>)>;
type Rings = Vec<Vec<[f64; 2]>>;

const BRITISH_GRID: &str = r#"PROJCS["British_National_Grid",GEOGCS["GCS_OSGB_1936",DATUM["D_OSGB_1936",SPHEROID["Airy_1830",6377563.396,299.3249646]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",400000.0],PARAMETER["False_Northing",-100000.0],PARAMETER["Central_Meridian",-2.0],PARAMETER["Scale_Factor",0.9996012717],PARAMETER["Latitude_Of_Origin",49.0],UNIT["Meter",1.0]]"#;
const WASHINGTON_FEET: &str = r#"PROJCS["NAD_1983_StatePlane_Washington_South_FIPS_4602_Feet",GEOGCS["GCS_North_American_1983",DATUM["D_North_American_1983",SPHEROID["GRS_1980",6378137.0,298.257222101]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],PROJECTION["Lambert_Conformal_Conic"],PARAMETER["False_Easting",1640416.667],PARAMETER["False_Northing",0.0],PARAMETER["Central_Meridian",-120.5],PARAMETER["Standard_Parallel_1",47.3333333333333],PARAMETER["Standard_Parallel_2",45.8333333333333],PARAMETER["Latitude_Of_Origin",45.3333333333333],UNIT["US survey foot",0.304800609601219]]"#;

/// A `.shp` of polygons with heights, its `.shx`, and a `.dbf` in which `*` starts a deleted row.
pub fn layer(stem: &str, rows: &[(&[u8], Rings)]) -> Files {
    let (mut shp, mut shx) = (Cursor::new(Vec::new()), Cursor::new(Vec::new()));
    let mut writer = ShapeWriter::with_shx(&mut shp, &mut shx);
    let mut dbf = vec![0; 65];
    (dbf[0], dbf[4], dbf[8], dbf[10]) = (3, rows.len() as u8, 65, 21);
    dbf[32..36].copy_from_slice(b"NAME");
    (dbf[43], dbf[48], dbf[64]) = (b'C', 20, b'\r');
    for (row, rings) in rows {
        let point = |[x, y]: &[f64; 2]| PointZ::new(*x, *y, 300.0, 1.0);
        let rings = rings.iter().map(|ring| PolygonRing::Outer(ring.iter().map(point).collect()));
        writer.write_shape(&PolygonZ::with_rings(rings.collect())).unwrap();
        dbf.extend(row.iter().chain(&[b' '; 21]).take(21));
    }
    drop(writer);
    let files = [("shp", shp.into_inner()), ("SHX", shx.into_inner()), ("Dbf", dbf)];
    files.map(|(extension, bytes)| (format!("{stem}.{extension}"), bytes)).into()
}

pub fn zip(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_str(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn rings(squares: &[(Metres, f64)]) -> Rings {
    squares.iter().map(|(at, side)| path(&square(*at, *side))).collect()
}

pub fn fields() -> Files {
    let holed = rings(&[([10.0, 10.0], 10.0), ([0.0, 0.0], 100.0)]);
    let plain = |x| rings(&[([x, 0.0], 50.0)]);
    let mut files =
        layer("Fields", &[(b" \xc6ble", holed), (b"*Gone", plain(200.0)), (b" B", plain(300.0))]);
    files.push(("fields.cpg".into(), b"ANSI 1252\r\n".into()));
    files
}

#[test]
fn a_shapefile_reads_the_same_by_any_of_its_files_its_folder_or_a_zip() {
    let (folder, mut files) = (tempfile::tempdir().unwrap(), fields());
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    files.iter_mut().for_each(|(name, _)| *name = format!("export/2024/{name}"));
    files.push(("__MACOSX/export/2024/._Fields.shp".into(), b"litter".into()));
    std::fs::write(folder.path().join("all.ZIP"), zip(&files)).unwrap();
    for name in ["Fields.shp", "Fields.Dbf", "", "all.ZIP"] {
        let survey = import::read(folder.path().join(name)).unwrap();
        assert_eq!((names(&survey), areas_m2(&survey)), (vec!["Æble", "B"], vec![9900, 2500]));
    }
}

#[test]
fn a_shapefile_needs_only_its_shapes() {
    let survey = read(zip(&fields()[..1]));
    assert_eq!(names(&survey), ["F01", "F02", "F03"]);
    assert_noted(&survey, "without a .dbf");
    assert_noted(&survey, "without a .prj");
    assert_noted(&read(zip(&fields()[..3])), "letters lost");
    assert_refused(zip(&fields()[1..]), &["no .shp"]);
    let mut files = fields();
    files[2].1[4] = 2;
    assert_refused(zip(&files), &["Fields.Dbf", "2 rows for 3 shapes"]);
    files[0].1.truncate(700);
    assert_refused(zip(&files), &["Fields.shp", "feature 2", "cut short"]);
}

#[test]
fn a_dbf_has_the_code_page_of_its_cpg_or_else_of_its_header() {
    for (driver, cpg, row, name) in [
        (87, "", &b" M\xfchle"[..], "Mühle"),
        (87, "", " Mühle".as_bytes(), "Mühle"),
        (88, "", b" M\xfchle", "Mühle"),
        (2, "", b" M\x81hle", "Mühle"),
        (31, "", b" \x9d\xa5ka", "Łąka"),
        (201, "", b" \xcb\xf3\xe3", "Луг"),
        (204, "", b" \xd0ilas", "Šilas"),
        (19, "", b" \x94\xa8", "畑"),
        (0, "", " Łąka".as_bytes(), "Łąka"),
        (87, "OEM 850", b" M\x81hle", "Mühle"),
        (87, "88592", b" \xa3\xb1ka", "Łąka"),
        (87, "ISO 8859-2", b" \xa3\xb1ka", "Łąka"),
        (87, "cp1257", b" \xd0ilas", "Šilas"),
        (201, "65001", " Луг".as_bytes(), "Луг"),
    ] {
        let mut files = layer("a", &[(row, rings(&[([0.0; 2], 50.0)]))]);
        files[2].1[29] = driver;
        files.push(("a.cpg".into(), cpg.into()));
        assert_eq!(names(&read(zip(&files))), [name], "{driver} {cpg}");
    }
}

#[test]
fn the_index_of_a_shapefile_gives_the_order_of_its_shapes() {
    let (large, small) = (rings(&[([0.0; 2], 100.0)]), rings(&[([200.0, 0.0], 50.0)]));
    let mut files = layer("a", &[(b" A", large), (b" B", small)]);
    files[1].1[100..].rotate_left(8);
    let survey = read(zip(&files));
    assert_eq!((names(&survey), areas_m2(&survey)), (vec!["A", "B"], vec![2500, 10000]));
}

#[test]
fn the_shapefiles_of_a_zip_make_one_survey() {
    let barn = layer("Buildings", &[(b" Barn", rings(&[([120.0, 0.0], 10.0)]))]);
    let survey = read(zip(&[fields(), barn].concat()));
    assert_eq!((survey.fields.len(), survey.obstacles.len()), (2, 1));
}

#[test]
fn a_prj_may_have_feet_or_a_national_datum() {
    // pyproj shifts NAD83 here by a little over a metre, which the import leaves out.
    for (prj, [x, y], place, within_m) in [
        (BRITISH_GRID, [305079.390, 611695.207], [-3.5, 55.39], 0.02),
        (WASHINGTON_FEET, [1601448.473, 456473.867], [-120.655, 46.585], 1.5),
    ] {
        let mut files = layer("a", &[(b" A", vec![square([x - 50.0, y - 50.0], 100.0)])]);
        assert_refused(zip(&files), &["a.shp", "feature 1", "metres", ".prj"]);
        files.push(("A.PRJ".into(), prj.into()));
        assert!(miss_m(&read(zip(&files)), place) < within_m);
    }
}

pub fn kml() -> String {
    let ring = |at, side| {
        let tuples = path(&square(at, side)).into_iter().map(|[x, y]| format!("{x}, {y},0\n\t"));
        format!("<LinearRing><coordinates>{}</coordinates></LinearRing>", String::from_iter(tuples))
    };
    let outer = |x| format!("<outerBoundaryIs>{}</outerBoundaryIs>", ring([x, 0.0], 100.0));
    let (a, b, c, d) = (outer(0.0), outer(200.0), outer(400.0), outer(600.0));
    let (hole, [lon, lat]) = (ring([10.0, 10.0], 10.0), degrees([-20.0, 0.0]));
    let pin = format!("<Point><coordinates>{lon},{lat}</coordinates></Point>");
    format!(
        r#"<?xml version="1.0" encoding="ISO-8859-1"?>
        <kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>All</name><Style id="s"/>
        <Folder><name>North</name><Folder>
          <Placemark><name>R &amp; D &#229;</name><Polygon>{a}<innerBoundaryIs>{hole}</innerBoundaryIs></Polygon></Placemark>
          <Placemark><name><![CDATA[Två]]></name><MultiGeometry>{pin}<Polygon>{b}</Polygon><Polygon>{c}</Polygon></MultiGeometry></Placemark>
        </Folder></Folder>
        <Placemark><ExtendedData><Data name="FieldProof"><value>Obstacle</value></Data>
          <SchemaData><SimpleData name="kind">water</SimpleData></SchemaData></ExtendedData><Polygon>{d}</Polygon></Placemark>
        <Placemark><name>Home</name>{pin}</Placemark>
        </Document></kml>"#
    )
}

#[test]
fn kml_is_read_with_its_folders_multigeometries_and_extended_data() {
    let latin1: Vec<u8> = kml().chars().map(|letter| letter as u8).collect();
    for survey in [read(&latin1), read(zip(&[("doc.kml".into(), latin1.clone())]))] {
        assert_eq!(names(&survey), ["R & D å", "Två.1", "Två.2"]);
        assert_eq!(areas_m2(&survey), [9900, 10000, 10000]);
        assert_eq!(survey.obstacles[0].kind, ObstacleKind::Water);
        assert!(survey.home.is_some());
    }
    assert_refused(kml().replacen(",0\n", ",x\n", 1), &["line 9", "feature 1 (R & D", ",x"]);
    assert_refused(kml().replace("</kml>", ""), &["cut short"]);
    assert_refused("<gpx/>", &["GPX", "ogr2ogr"]);
}

#[test]
fn geojson_may_be_a_feature_or_a_geometry_in_any_unicode() {
    let shape = polygon(&[square([0.0, 0.0], 100.0)]);
    let nested = json!({"type": "GeometryCollection", "geometries": [shape]});
    for text in [shape, nested, plot(0, json!(null))].map(|json| format!("\u{feff} {json}")) {
        assert_eq!(areas_m2(&read(&text)), [10000]);
        let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(areas_m2(&read(utf16)), [10000]);
    }
}
