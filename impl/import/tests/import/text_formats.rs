//! CSV with WKT, sequences of GeoJSON, and members of GeoJSON that the standard does not define.

use super::formats::zip;
use super::*;

fn wkt(x: f64, height: &str) -> String {
    let ring = path(&square([x, 0.0], 100.0)).into_iter().map(|[x, y]| format!("{x} {y}{height}"));
    format!("POLYGON (({}))", Vec::from_iter(ring).join(", "))
}

pub fn csv() -> String {
    format!("WKT,name\n\"{}\",Å\n\"{}\",B\n", wkt(0.0, ""), wkt(200.0, ""))
}

#[test]
fn csv_reads_as_spreadsheets_and_databases_save_it() {
    let (a, b) = (wkt(0.0, ""), wkt(200.0, ""));
    let measured = wkt(200.0, " 1 2").replace("POLYGON ", "MultiPolygon ZM(") + ")";
    for text in [
        csv(),
        csv().replace('\n', "\r\n\r\n,\r\n"),
        format!("Our fields, 2024\n\n{}", csv()),
        format!("sep=;\nname;outline\nÅ;{a}\nB;{b}"),
        format!("Fields;;\nname;area;geom\nÅ;1,0;\"SRID=4326;{a}\"\nB;1,0;{b}"),
        format!("name\tthe_geom\nÅ\tSRID=4326;{}\nB\t{measured}\n", wkt(0.0, " 300")),
        format!("name,middle,outline\nÅ,POINT (11 50),\"{a}\"\nB,POINT (11 50),\"{b}\""),
        format!("name,wkt\nNone,\nNil,POLYGON EMPTY\nÅ,\"{a}\"\nname,wkt\nB,\"{b}\""),
    ] {
        let marked = format!("\u{feff}{text}");
        let utf16 = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        let packed = zip(&[("a.CSV".into(), text.clone().into())]);
        for survey in [read(&text), read(&marked), read(utf16), read(packed)] {
            assert_eq!(
                (names(&survey), areas_m2(&survey)),
                (vec!["Å", "B"], vec![10000; 2]),
                "{text}"
            );
        }
    }
}

#[test]
fn csv_in_metres_must_name_its_system() {
    let metres =
        "POLYGON ((499950 5538580.7, 500050 5538580.7, 500050 5538680.7, 499950 5538680.7))";
    assert_refused(format!("wkt\n\"{metres}\""), &["feature 1", "metres", "SRID="]);
    assert!(miss_m(&read(format!("wkt\n\"SRID=25832;{metres}\"")), [9.0, 50.0]) < 0.01);
}

#[test]
fn an_error_in_csv_names_its_line() {
    for (row, cause) in [
        ("\"POLYGON ((1 2, 3))\",C", "not valid WKT"),
        ("\"LINESTRING (1 2, 3 4 5 6)\",C", "differ in length"),
        ("\"CURVEPOLYGON ((1 2, 3 4))\",C", "CurvePolygon"),
        ("POINT (1 2),C,D", "more cells"),
        ("POINT (1 2),\"C\nPOINT (1 2),D", "quote"),
        (&"GEOMETRYCOLLECTION (".repeat(9999), "nesting"),
    ] {
        assert_refused(
            format!("{}\n{row}", csv()).replace('\n', "\r\n"),
            &["line 5", "feature 3", cause],
        );
    }
    assert_refused(csv().replace('"', ""), &["double quotes"]);
    let long = "0 0,".repeat(import::limits::VERTICES);
    assert_refused(format!("{}\"LINESTRING ({long}x)\"", csv()), &["vertices"]);
}

#[test]
fn geojson_may_be_a_sequence() {
    let [a, b] = [(0, "A"), (1, "B")].map(|(place, name)| plot(place, json!({"name": name})));
    for text in [format!("{a}\r\n\r\n{b}"), format!("\u{1e}{a:#}\n\u{1e}{b:#}\n")] {
        assert_eq!(names(&read(&text)), ["A", "B"]);
        assert_eq!(names(&read(zip(&[("a.geojsonl".into(), text.into())]))), ["A", "B"]);
    }
    assert_refused(format!("{a}\n{b}\n{{\"type\": \"Fea"), &["line 3"]);
    let in_system = |code: &str| json!({"crs": code, "features": [a]});
    assert_refused(
        format!("{}{}", in_system("EPSG:4326"), in_system("EPSG:4277")),
        &["feature 2", "`crs`"],
    );
}

#[test]
fn foreign_members_of_geojson_may_hold_anything() {
    let field = plot(0, json!({"name": "A"})).to_string();
    for members in [
        r#""copyright": "a", "attribution": "b","#,
        r#""attribution": "b", "attribution": "b", "name": {}, "name": 1, "format": [], "format": 0.5,"#,
        r#""attribution": null, "copyright": "b", "elements": 1, "elements": 2,"#,
    ] {
        let field = field.replacen('{', &format!("{{{members}"), 1);
        let survey = read(format!(r#"{{{members} "features": [{field}]}}"#));
        assert_eq!((names(&survey), survey.credit.as_deref()), (vec!["A"], Some("b")));
    }
}
