//! Coordinate systems in each spelling, against the places that pyproj 3.7.2 gives.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::read_to_string;

use flate2::read::GzDecoder;

use super::formats::{layer, zip};
use super::*;

const WITHIN_M: f64 = 5.0;

/// A square round a position, as GeoJSON if the system is a code and else as a Shapefile.
fn import_square(system: &str, [x, y]: [f64; 2], side: f64) -> Result<Survey, String> {
    let ring = square([x - side / 2.0, y - side / 2.0], side);
    let bytes = if system.contains('[') {
        zip(&[layer("a", &[(b" A", vec![ring])]), vec![("a.prj".into(), system.into())]].concat())
    } else {
        json!({"type": "Polygon", "crs": system, "coordinates": [ring]}).to_string().into()
    };
    import::read_bytes("farm", &bytes).map_err(|error| error.to_string())
}

#[derive(Debug, Default)]
struct Tally {
    right: usize,
    refused: usize,
    wrong: usize,
    worst_m: f64,
}

/// The most by which the positions of a line of `ci/coordinate_places.py` miss their places.
fn worst_miss_m(system: &str, side: f64, positions: &[&str]) -> Result<f64, String> {
    positions.iter().try_fold(0.0, |worst_m: f64, position| {
        let numbers: Vec<f64> = position.split(' ').map(|word| word.parse().unwrap()).collect();
        let survey = import_square(system, [numbers[0], numbers[1]], side)?;
        Ok(worst_m.max(miss_m(&survey, [numbers[2], numbers[3]])))
    })
}

/// `FIELDPROOF_PLACES` may name a larger file of places.
#[test]
fn each_system_lands_where_proj_puts_it_or_is_refused_by_name() {
    let path = std::env::var("FIELDPROOF_PLACES").unwrap_or("tests/import/places.tsv.gz".into());
    let text = read_to_string(GzDecoder::new(File::open(path).unwrap())).unwrap();
    let mut tallies = BTreeMap::<&str, Tally>::new();
    for line in text.lines() {
        let columns: Vec<_> = line.split('\t').collect();
        let [code, usage, spelling, system, side, ref positions @ ..] = columns[..] else {
            panic!()
        };
        let tally = tallies.entry(spelling).or_default();
        let name: String = system.split('"').nth(1).unwrap_or(code).chars().take(60).collect();
        match worst_miss_m(system, side.parse().unwrap(), positions) {
            Ok(miss_m) if miss_m <= WITHIN_M => {
                (tally.right, tally.worst_m) = (tally.right + 1, tally.worst_m.max(miss_m));
            }
            Err(message) if usage == "rare" && message.contains(&name) => {
                println!("refused: {code} as {spelling}: {message}");
                tally.refused += 1;
            }
            outcome => {
                println!("wrong: {code} as {spelling}: {outcome:?}");
                tally.wrong += 1;
            }
        }
    }
    println!("{tallies:#?}");
    assert_eq!(tallies.len(), 5);
    for Tally { right, refused, wrong, .. } in tallies.into_values() {
        assert!(wrong == 0 && right > 300 && refused * 100 <= right);
    }
}

const WGS84: &str = r#"GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["Degree",0.017453292519943295]]"#;
const BESSEL: &str = r#"GEOGCS["Estate",DATUM["Estate_1890",SPHEROID["Bessel",6377397.155,299.1528128]],PRIMEM["Greenwich",0],UNIT["Degree",0.017453292519943295]]"#;
const MERCATOR: &str =
    r#"PROJECTION["Mercator"],PARAMETER["standard_parallel_1",0],UNIT["Meter",1]"#;
const TRANSVERSE: &str = r#"PROJECTION["Transverse_Mercator"],PARAMETER["central_meridian",9],PARAMETER["scale_factor",0.9996],PARAMETER["false_easting",500000],UNIT["Meter",1]"#;

#[track_caller]
fn assert_lands(system: &str, at: [f64; 2], side: f64, place: [f64; 2]) {
    let miss_m = miss_m(&import_square(system, at, side).unwrap(), place);
    assert!(miss_m < 0.1, "{miss_m} m in {system}");
}

#[track_caller]
fn assert_system_refused(system: &str, words: &str) {
    let message = import_square(system, [6e5, 5.5e6], 100.0).unwrap_err();
    assert!(message.contains(words), "{message}");
}

#[test]
fn web_mercator_is_known_by_its_name_its_extension_or_its_code() {
    let extension = r#"EXTENSION["PROJ4","+proj=merc +a=6378137 +b=6378137 +nadgrids=@null"]"#;
    for system in [
        format!(r#"PROJCS["WGS_84_Pseudo_Mercator",{WGS84},{MERCATOR}]"#),
        format!(r#"PROJCS["Tiles",{WGS84},{MERCATOR},{extension}]"#),
        "urn:ogc:def:crs:ESRI::102100".into(),
        "EPSG:102113".into(),
    ] {
        assert_lands(&system, [1113194.908, 6446275.841], 100.0, [10.0, 50.0]);
    }
    let on_ellipsoid = format!(r#"PROJCS["World",{WGS84},{MERCATOR}]"#);
    assert_lands(&on_ellipsoid, [1113194.908, 6413524.594], 100.0, [10.0, 50.0]);
}

#[test]
fn the_vertical_part_of_a_compound_system_is_ignored() {
    let utm = format!(r#"PROJCS["UTM",{WGS84},{TRANSVERSE}]"#);
    let height = r#"["Height",VDATUM["Sea"],PARAMETER["Direction",1],UNIT["Foot",0.3048]]"#;
    let compound = format!(r#"COMPD_CS["Both",{utm},VERT_CS{height}]"#);
    for system in [&format!("{utm},VERTCS{height}\r\n"), &compound, "EPSG:5555"] {
        assert_lands(system, [500276.528, 6682594.828], 100.0, [9.005, 60.28]);
    }
}

#[test]
fn a_datum_is_known_by_gdals_name_alone() {
    let system = r#"GEOGCS["Britain",DATUM["Ordnance_Survey_of_Great_Britain_1936",SPHEROID["Airy",6377563.396,299.3249646]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]"#;
    assert_lands(system, [-1.0, 53.0], 0.001, [-1.0015673, 53.0003229]);
}

#[test]
fn longitudes_in_grads_count_from_the_paris_meridian() {
    let system = r#"GEOGCS["Paris",DATUM["D_NTF",SPHEROID["Clarke",6378249.2,293.466021293627]],PRIMEM["Paris",2.33722917],UNIT["Grad",0.0157079632679489]]"#;
    for system in [system, &system.replace("2.33722917", "2.5969213"), "EPSG:4807"] {
        assert_lands(system, [1.0, 53.0], 0.001, [3.2365575, 47.6999448]);
    }
}

#[test]
fn an_unknown_datum_needs_its_own_shift() {
    let custom = format!(r#"PROJCS["Estate grid",{BESSEL},{TRANSVERSE}]"#);
    assert_system_refused(&custom, "Estate_1890 is unknown");
    assert_system_refused(&custom.replace("Estate_1890", "D_WGS_1984"), "wrong ellipsoid");
    let stated = custom.replace("8128]", "8128],TOWGS84[590,70,410,0,0,-2.5,7]");
    let terms = [
        ("X-axis translation", 590.0),
        ("Y-axis translation", 70.0),
        ("Z-axis translation", 410.0),
        ("Z-axis rotation", 2.5),
        ("Scale difference", 1.000007),
    ];
    let terms = terms.map(|(name, value)| format!(r#"PARAMETER["{name}",{value}]"#)).join(",");
    let shift =
        format!(r#"ABRIDGEDTRANSFORMATION["",METHOD["Coordinate Frame rotation"],{terms}]"#);
    for system in [stated, format!("BOUNDCRS[SOURCECRS[{custom}],TARGETCRS[{WGS84}],{shift}]")] {
        assert_lands(&system, [6e5, 5.5e6], 100.0, [10.3842673, 49.6482298]);
    }
}

#[test]
fn a_coordinate_system_that_is_not_understood_is_refused() {
    for name in ["SR-ORG:25832", "urn:ogc:def:crs:IAU_2015::32632", "ESRI:25832", "IGNF:LAMB93"] {
        assert_system_refused(name, &format!("\"{name}\" is not a known system"));
    }
    let utm = format!(r#"PROJCS["UTM",{WGS84},{TRANSVERSE}]"#);
    assert_system_refused(&utm.replace("Transverse_Mercator", "Bonne"), "Bonne");
    assert_system_refused(&utm.replace("scale_factor", "stretch"), "stretch");
    assert_system_refused(r#"LOCAL_CS["Site",UNIT["metre",1]]"#, "Site");
    let reversed = import_square("EPSG:5514", [1144001.0, 544005.0], 100.0).unwrap_err();
    assert!(reversed.contains("axes swapped"), "{reversed}");
}
