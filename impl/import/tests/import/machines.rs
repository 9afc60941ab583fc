//! What terminals and guidance programs write: ISOXML, and the KML of AgOpenGPS.

use fieldproof_map::survey::{Cover, ObstacleKind};

use super::formats::zip;
use super::*;

fn points(kind: u8, corners: &[Metres]) -> String {
    let point = |[lon, lat]: [f64; 2]| format!("<PNT A='{kind}' C='{lat}' D='{lon}'/>\n");
    path(corners).into_iter().map(point).collect()
}

/// Open, as version 3 has it.
fn ring(kind: u8, at: Metres, side: f64) -> String {
    format!("<LSG A='{kind}'>{}</LSG>", points(2, &square(at, side)[..4]))
}

fn area(kind: u8, at: Metres, side: f64) -> String {
    format!("<PLN A='{kind}'>{}</PLN>", ring(1, at, side))
}

fn task_data(content: &str) -> String {
    format!(
        "<?xml version='1.0'?><ISO11783_TaskData VersionMajor='4'>{content}</ISO11783_TaskData>"
    )
}

pub fn isoxml() -> String {
    let boundary =
        format!("<PLN A='1'>{}{}</PLN>", ring(1, [0.0; 2], 100.0), ring(2, [10.0; 2], 10.0));
    let areas =
        String::from_iter((2..=12).map(|kind| area(kind, [f64::from(kind) * 7.0, 50.0], 5.0)));
    let line = |kind: u8| {
        let y = 60.0 + f64::from(kind) * 3.0;
        format!("<LSG A='{kind}' C='2000'>{}</LSG>", points(2, &[[10.0, y], [60.0, y]]))
    };
    let lines = String::from_iter((3..=9).map(line));
    let spots =
        String::from_iter((1..=11).map(|kind| points(kind, &[[f64::from(kind) * 5.0, 30.0]])));
    let other = area(1, [200.0, 0.0], 50.0);
    task_data(&format!(
        "<PFD A='PFD1' C='R &amp; D'>{boundary}{areas}{lines}{spots}<GGP><GPN>{}{other}</GPN></GGP></PFD>\
         <PFD A='PFD2' C='Bare'/><TSK><TZN>{other}</TZN></TSK>",
        line(9)
    ))
}

#[test]
fn isoxml_has_fields_and_hazards_among_its_other_shapes() {
    use ObstacleKind::{Barrier, Structure, Trees, Water};
    let survey = read(isoxml());
    assert_eq!((names(&survey), areas_m2(&survey)), (vec!["R & D"], vec![9900]));
    let obstacles = Vec::from_iter(survey.obstacles.iter().map(|it| (it.kind, area_m2(&it.shape))));
    let areas = [(Water, 25), (Structure, 25), (Structure, 25), (Trees, 25)];
    assert_eq!(
        obstacles,
        [&areas[..], &[(Barrier, 103), (Structure, 103), (Structure, 1)]].concat()
    );
    assert!(matches!(&survey.areas[..], [road] if matches!(road.cover, Cover::Yard(_))));
    assert_eq!(survey.skipped[0].field, "Bare");
    assert_noted(&survey, "headland");
}

#[test]
fn a_partfield_may_have_its_rings_in_one_polygon_or_in_several() {
    let (a, b, hole) =
        (ring(1, [0.0; 2], 100.0), ring(1, [200.0, 0.0], 50.0), ring(2, [210.0, 10.0], 10.0));
    for between in ["", "</PLN><PLN A='1'>"] {
        let text =
            format!("<PFD A='PFD1' B='7'><PLN A='1'>{a}{between}{b}{between}{hole}</PLN></PFD>");
        let survey = read(task_data(&text));
        assert_eq!((names(&survey), areas_m2(&survey)), (vec!["7.1", "7.2"], vec![10000, 2400]));
    }
}

#[test]
fn isoxml_may_keep_its_fields_in_other_files() {
    let external =
        |name, x| format!("<XFC><PFD C='{name}'>{}</PFD></XFC>", area(1, [x, 0.0], 50.0));
    let main = task_data("<XFR A='PFD00001' B='1'/><XFR A='CTR00001' B='1'/>");
    let files = [
        ("TaskData.xml", main.clone()),
        ("pfd00001.XML", external("A", 0.0)),
        ("PFD00002.XML", external("Old", 99.0)),
        ("TLG00001.XML", "<TIM/>".into()),
    ];
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    for name in ["", "TaskData.xml"] {
        assert_eq!(names(&import::read(folder.path().join(name)).unwrap()), ["A"]);
    }
    let packed = zip(&files.map(|(name, text)| (format!("TASKDATA\\{name}"), text.into())));
    assert_eq!(names(&read(packed)), ["A"]);
    assert_refused(main, &["PFD00001.XML", "missing"]);
}

#[test]
fn an_error_in_isoxml_names_its_line() {
    assert_refused(isoxml().replacen("C='50.0008", "C='50,0008", 1), &["line 3", "50,0008"]);
    assert_refused(
        isoxml().replacen("<PNT ", "<PNT J='PNT00001' ", 1),
        &["line 1", "binary file PNT00001"],
    );
    assert_refused(isoxml().replace("</ISO11783_TaskData>", ""), &["cut short"]);
}

fn placemark(name: &str, at: Metres, side: f64) -> String {
    let tuples =
        String::from_iter(path(&square(at, side)).iter().map(|[x, y]| format!("{x},{y},0 ")));
    format!(
        "<Placemark><name>{name}</name><Polygon><outerBoundaryIs><LinearRing><coordinates>{tuples}</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark>"
    )
}

fn folder(name: &str, content: &str) -> String {
    format!("<Folder><name>{name}</name>{content}</Folder>")
}

#[test]
fn agopengps_has_one_field_with_its_inner_boundaries_closed() {
    let field = |name, x: f64| {
        let boundaries = placemark(name, [x, 0.0], 100.0) + &placemark("", [x + 10.0, 10.0], 10.0);
        let records = ["AB_Lines", "Curve_Lines", "Recorded Path", "Flags", "Sections"];
        let records = records.map(|name| folder(name, &placemark("Strip", [x + 50.0, 0.0], 20.0)));
        [folder("Boundaries", &boundaries), records.concat()]
    };
    let ([boundaries, records], south) = (field("North", 0.0), field("South", 200.0).concat());
    let all = folder("North", &(boundaries.clone() + &records)) + &folder("South", &south);
    for (file, content, fields) in [
        ("a.kml", boundaries.clone() + &records, &["North"][..]),
        ("a.kml", records + &boundaries, &["North"]),
        ("Field.kml", boundaries, &["North"]),
        ("AllFields.kml", all, &["North", "South"]),
    ] {
        let text = format!("<kml><Document>{content}</Document></kml>");
        let survey = import::read_bytes(file, text.as_bytes()).unwrap();
        assert_eq!(
            (names(&survey), areas_m2(&survey)),
            (fields.to_vec(), vec![9900; fields.len()])
        );
        let closed =
            Vec::from_iter(survey.obstacles.iter().map(|it| (it.kind, area_m2(&it.shape))));
        assert_eq!(closed, vec![(ObstacleKind::Closed, 100); fields.len()]);
    }
}

#[test]
fn kml_of_other_programs_may_have_the_folder_names_of_agopengps() {
    let fields = placemark("A", [0.0; 2], 100.0) + &placemark("B", [200.0, 0.0], 100.0);
    for name in ["Boundaries", "Sections"] {
        let survey = import::read_bytes("Field.kml", folder(name, &fields).as_bytes()).unwrap();
        assert_eq!(names(&survey), ["A", "B"]);
    }
}
