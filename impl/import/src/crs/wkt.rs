//! A system from its text in WKT 1, ESRI's dialect of it, or WKT 2.
//!
//! The text defines the system. A code or a name tells only where it is used, and so its shifts.

use super::node::Node;
use super::system::{Datum, System};
use super::table::{self, normalised};
use super::{datum, projection};

const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEOGRAPHIC: &[&str] =
    &["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS", "BASEGEOGCRS", "BASEGEODCRS"];
const HOLDERS: &[&str] = &["COMPD_CS", "COMPOUNDCRS", "BOUNDCRS", "SOURCECRS"];

/// The horizontal system, or why there is none.
pub fn read(text: &str) -> Result<System, String> {
    // ESRI writes a vertical system after the horizontal one, with nothing round the two.
    let wrapped = format!("COMPD_CS[{}]", text.trim_matches(['\u{feff}', '\0', ' ', '\r', '\n']));
    horizontal(&Node::parse(&wrapped).ok_or("it is not well-known text")?, None)
}

fn horizontal(holder: &Node, bound: Option<&Node>) -> Result<System, String> {
    let bound = if holder.key == "BOUNDCRS" { Some(holder) } else { bound };
    if let Some(crs) = holder.child(PROJECTED) {
        projected(crs, bound)
    } else if let Some(crs) = holder.child(GEOGRAPHIC) {
        geographic(crs, bound)
    } else {
        horizontal(holder.child(HOLDERS).ok_or("it is neither projected nor geographic")?, bound)
    }
}

fn geographic(crs: &Node, bound: Option<&Node>) -> Result<System, String> {
    if crs.child(&["CS"]).is_some_and(|cs| normalised(cs.word(0)) != "ellipsoidal") {
        return Err("its coordinates are no longitude and latitude".into());
    }
    if crs.child(&["DERIVINGCONVERSION"]).is_some() || !axes(crs)?.is_empty() {
        return Err("its axes are turned".into());
    }
    let unit = degrees_in_unit(crs).ok_or("it has no unit")?;
    Ok(System { datum: as_listed(crs, datum::read(crs, unit, bound)?), projection: None, unit })
}

fn projected(crs: &Node, bound: Option<&Node>) -> Result<System, String> {
    let base = crs.child(GEOGRAPHIC).ok_or("it has no datum")?;
    let unit = crs.unit().ok_or("it has no unit")?;
    let unit_deg = degrees_in_unit(base).unwrap_or(1.0);
    let datum = as_listed(crs, datum::read(base, unit_deg, bound)?);
    let mut terms = projection::read(crs, unit, unit_deg)?;
    if !terms.contains("+axis=") {
        terms = format!("{terms} {}", axes(crs)?);
    }
    Ok(System { datum, projection: Some(terms), unit })
}

/// Gives a datum the shifts of the system in the table that has the same code or name, if any.
fn as_listed(crs: &Node, datum: Datum) -> Datum {
    let by_code = crs.code().and_then(|code| table::system(&code));
    let listed = by_code.or_else(|| table::system_called(crs.word(0)));
    let Some(System { datum: listed, .. }) = listed else { return datum };
    // ESRI calls a datum on another meridian by the name of its twin on that of Greenwich.
    let is_twin = !datum.code.is_empty()
        && listed.meridian_deg != 0.0
        && (listed.meridian_deg - datum.meridian_deg).abs() < 1e-6
        && listed.has_radii(datum.radii_m);
    let shifts = if listed.code == datum.code || is_twin { listed.shifts } else { datum.shifts };
    Datum { shifts, ..datum }
}

/// A degree is written to as few as nine digits, which must not move a farm.
fn degrees_in_unit(crs: &Node) -> Option<f64> {
    let unit = crs.unit()?.to_degrees();
    Some([1.0, 0.9].into_iter().find(|exact| (unit - exact).abs() < 1e-6).unwrap_or(unit))
}

/// The PROJ term for the axes. Files hold east before north in either order.
fn axes(crs: &Node) -> Result<&'static str, String> {
    let directions: Vec<_> =
        crs.all(&["AXIS"]).take(2).map(|axis| normalised(axis.word(1))).collect();
    let [first, second] = &directions[..] else { return Ok("") };
    match [first.as_str(), second] {
        ["east", "north"] | ["north", "east"] => Ok(""),
        ["west", "south"] => Ok("+axis=wsu"),
        ["south", "west"] => Ok("+axis=swu"),
        // At a pole, both run along meridians.
        _ if first == second => Ok(""),
        _ => Err(format!("its axes point {first} and {second}")),
    }
}
