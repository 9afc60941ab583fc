//! Systems, datums and shifts, from the table that `ci/coordinate_table.py` writes.
//!
//! Its data is that of PROJ 9.5.1: the EPSG Dataset 11.022, which IOGP owns, and Esri's systems.
//! Tabs separate the columns, and the first says what a row is:
//!
//! - `system`: code, names, datum, unit in metres or degrees, projection, numbers of shifts
//! - `datum`: code, names, both radii and the prime meridian, numbers of a custom system's shifts
//! - `compound`: code, horizontal system
//! - `vertical`: number, metres upwards in its unit
//! - `shift`: box, accuracy, `land` or `sea`, Helmert terms or `none`

use std::io::read_to_string;
use std::sync::LazyLock;

use flate2::read::GzDecoder;

use super::shift::Shift;
use super::system::{Datum, System};
use crate::feature::is_listed;

type Row = Vec<&'static str>;

static TEXT: LazyLock<String> = LazyLock::new(|| {
    read_to_string(GzDecoder::new(&include_bytes!("table.tsv.gz")[..])).expect("tests unpack it")
});
static SYSTEMS: LazyLock<Vec<Row>> = LazyLock::new(|| rows("system\t").collect());
static DATUMS: LazyLock<Vec<Row>> = LazyLock::new(|| rows("datum\t").collect());
static SHIFTS: LazyLock<Vec<Row>> = LazyLock::new(|| rows("shift\t").collect());

fn rows(kind: &'static str) -> impl Iterator<Item = Row> {
    TEXT.lines().filter_map(move |line| Some(line.strip_prefix(kind)?.split('\t').collect()))
}

fn numbers<const N: usize>(text: &str) -> [f64; N] {
    let mut words = text.split(' ');
    [(); N].map(|()| words.next().and_then(|word| word.parse().ok()).unwrap_or(f64::NAN))
}

/// A name without the case and punctuation in which its spellings differ.
pub fn normalised(name: &str) -> String {
    let mut name = name.to_lowercase();
    if name.starts_with("d_") {
        name.drain(..2);
    }
    name.retain(|c| c.is_ascii_alphanumeric() || c == '+');
    name.trim_end_matches("ensemble").to_owned()
}

fn called(rows: &'static [Row], name: &str) -> impl Iterator<Item = &'static Row> {
    let name = normalised(name);
    rows.iter().filter(move |row| is_listed(&name, row[1]))
}

/// The horizontal system of a code such as `EPSG:25832`.
pub fn system(code: &str) -> Option<System> {
    match SYSTEMS.iter().find(|row| row[0] == code) {
        Some(row) => system_of(row),
        None => system(rows("compound\t").find(|row| row[0] == code)?[1]),
    }
}

/// The system of a name. The table has names only where they may change the datum's shifts.
pub fn system_called(name: &str) -> Option<System> {
    system_of(called(&SYSTEMS, name).next()?)
}

fn system_of(row: &Row) -> Option<System> {
    let projection = (!row[4].is_empty()).then(|| row[4].to_owned());
    let datum = Datum { shifts: shifts(row[5]), ..datum(row[2])? };
    Some(System { datum, projection, unit: row[3].parse().ok()? })
}

pub fn datum(code: &str) -> Option<Datum> {
    DATUMS.iter().find(|row| row[0] == code).map(datum_of)
}

/// The datums of a name. ESRI gives one name to those that differ only in their prime meridian.
pub fn datums_called(name: &str) -> impl Iterator<Item = Datum> {
    called(&DATUMS, name).map(datum_of)
}

fn datum_of(row: &Row) -> Datum {
    let [equator_m, pole_m, meridian_deg] = numbers(row[2]);
    Datum { code: row[0], radii_m: [equator_m, pole_m], meridian_deg, shifts: shifts(row[3]) }
}

fn shifts(list: &str) -> Vec<Shift> {
    let shift = |row: &Row| Shift {
        box_deg: numbers(row[0]),
        accuracy_m: row[1].parse().ok().filter(|accuracy_m| *accuracy_m >= 0.0),
        is_offshore: row[2] == "sea",
        helmert: (row[3] != "none").then(|| row[3].to_owned()),
    };
    let rows = list.split(' ').filter_map(|number| SHIFTS.get(number.parse::<usize>().ok()?));
    rows.map(shift).collect()
}

/// The metres upwards in one unit of a vertical EPSG system.
pub fn vertical_unit_m(code: u16) -> Option<f64> {
    rows("vertical\t").find(|row| row[0].parse() == Ok(code))?[1].parse().ok()
}
