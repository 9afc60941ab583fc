//! The datum of a system in WKT. One that is not known and states no shift is refused.

use super::node::Node;
use super::shift::Shift;
use super::system::Datum;
use super::table::{self, normalised};

const PARIS_DEG: f64 = 2.337_229_17;

/// The datum of a geographic system, given the degrees in its unit and any `BOUNDCRS` round it.
pub fn read(crs: &Node, unit_deg: f64, bound: Option<&Node>) -> Result<Datum, String> {
    let node =
        crs.child(&["DATUM", "GEODETICDATUM", "TRF", "ENSEMBLE"]).ok_or("it has no datum")?;
    let (name, radii_m, meridian_deg) =
        (node.word(0), radii_m(node)?, meridian_deg(crs, unit_deg)?);
    if let (Some(terms), Some(radii_m)) = (stated_shift(node, bound)?, radii_m) {
        let shifts = vec![Shift::everywhere(terms)];
        let mut datum =
            Datum { code: "", radii_m, meridian_deg: meridian_deg.unwrap_or(0.0), shifts };
        if datum.is_global() && terms == [0.0; 7] {
            datum.shifts.clear();
        }
        return Ok(datum);
    }
    let by_code = node.code().and_then(|code| table::datum(&code));
    let by_system = crs.code().and_then(|code| Some(table::system(&code)?.datum));
    let mut known =
        by_system.into_iter().chain(by_code).chain(table::datums_called(name)).peekable();
    known.peek().ok_or_else(|| format!("its datum {name} is unknown"))?;
    let datum = known
        .filter(|datum| radii_m.is_none_or(|radii_m| datum.has_radii(radii_m)))
        .min_by_key(|datum| meridian_deg.is_some_and(|deg| (deg - datum.meridian_deg).abs() > 1e-3))
        .ok_or_else(|| format!("its datum {name} has the wrong ellipsoid"))?;
    let meridian_deg = meridian_deg.unwrap_or(datum.meridian_deg);
    Ok(Datum { radii_m: radii_m.unwrap_or(datum.radii_m), meridian_deg, ..datum })
}

fn radii_m(datum: &Node) -> Result<Option<[f64; 2]>, String> {
    let Some(ellipsoid) = datum.child(&["SPHEROID", "ELLIPSOID"]) else { return Ok(None) };
    let equator_m = ellipsoid.number(1)? * ellipsoid.unit().unwrap_or(1.0);
    let inverse = ellipsoid.number(2)?;
    let flattening = if inverse == 0.0 { 0.0 } else { 1.0 / inverse };
    let radii_m = [equator_m, equator_m * (1.0 - flattening)];
    if !radii_m.iter().all(|radius_m| (6.3e6..6.4e6).contains(radius_m)) {
        return Err("its ellipsoid is not of the Earth".into());
    }
    Ok(Some(radii_m))
}

fn meridian_deg(crs: &Node, unit_deg: f64) -> Result<Option<f64>, String> {
    let Some(meridian) = crs.child(&["PRIMEM", "PRIMEMERIDIAN"]) else { return Ok(None) };
    let angle = meridian.number(1)?;
    let is_paris = (angle - PARIS_DEG).abs() < 1e-4;
    // GDAL and ESRI write Paris in degrees even where the unit is the grad.
    let implied = if is_paris { 1.0 } else { unit_deg };
    Ok(Some(angle * meridian.unit().map_or(implied, f64::to_degrees)))
}

/// The Helmert terms of a `TOWGS84` or a `BOUNDCRS`. One that needs a grid file counts as none.
fn stated_shift(datum: &Node, bound: Option<&Node>) -> Result<Option<[f64; 7]>, String> {
    let mut terms = [0.0; 7];
    if let Some(stated) = datum.child(&["TOWGS84"]) {
        let count = if stated.word(3).is_empty() { 3 } else { 7 };
        for (index, term) in terms[..count].iter_mut().enumerate() {
            *term = stated.number(index)?;
        }
        return Ok(Some(terms));
    }
    let Some((method, stated)) = bound.and_then(transformation_to_wgs84) else { return Ok(None) };
    let turn = match method {
        _ if method.starts_with("coordinateframe") => -1.0,
        _ if method.starts_with("positionvector") || method.starts_with("geocentrictrans") => 1.0,
        _ => return Ok(None),
    };
    for parameter in stated.all(&["PARAMETER"]) {
        let value = parameter.number(1)?;
        let (index, term) = match normalised(parameter.word(0)).as_str() {
            "xaxistranslation" => (0, value),
            "yaxistranslation" => (1, value),
            "zaxistranslation" => (2, value),
            "xaxisrotation" => (3, value * turn),
            "yaxisrotation" => (4, value * turn),
            "zaxisrotation" => (5, value * turn),
            "scaledifference" => (6, (value - 1.0) * 1e6),
            _ => return Err(format!("its shift has the parameter {}", parameter.word(0))),
        };
        terms[index] = term;
    }
    Ok(Some(terms))
}

fn transformation_to_wgs84<'a>(bound: &'a Node) -> Option<(String, &'a Node<'a>)> {
    let target = read(bound.child(&["TARGETCRS"])?.children.first()?, 1.0, None).ok()?;
    let stated = bound.child(&["ABRIDGEDTRANSFORMATION"])?;
    let method = normalised(stated.child(&["METHOD"])?.word(0));
    (target.is_global() && target.shifts.is_empty()).then_some((method, stated))
}
