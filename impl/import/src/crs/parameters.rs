//! The parameters of a projection in WKT, under PROJ's keys, in metres and degrees.

use std::collections::BTreeMap;

use super::node::Node;
use super::table::plain;
use crate::feature::is_listed;

pub type Parameters = BTreeMap<&'static str, f64>;

/// Each key with its spellings. PROJ has none for `lat_f`, `x_scale`, `y_scale` and `sphere`.
const KEYS: &[(&str, &str)] = &[
    ("lat_0", "latitudeoforigin latitudeofcenter latitudeofnaturalorigin"),
    ("lat_0", "latitudeofprojectioncentre"),
    ("lat_f", "latitudeoffalseorigin"),
    ("lat_1", "standardparallel1 latitudeof1ststandardparallel latitudeofstandardparallel"),
    ("lat_1", "pseudostandardparallel1 latitudeofpseudostandardparallel"),
    ("lat_2", "standardparallel2 latitudeof2ndstandardparallel"),
    ("lon_0", "centralmeridian longitudeofcenter longitudeoforigin longitudeofnaturalorigin"),
    ("lon_0", "longitudeoffalseorigin longitudeofprojectioncentre"),
    ("alpha", "azimuth azimuthofinitialline azimuthatprojectioncentre colatitudeofconeaxis"),
    ("gamma", "rectifiedgridangle anglefromrectifiedtoskewgrid xyplanerotation"),
    ("k_0", "scalefactor scalefactoratnaturalorigin scalefactoroninitialline"),
    ("k_0", "scalefactoratprojectioncentre scalefactoronpseudostandardparallel"),
    ("k_0", "ellipsoidscalingfactor"),
    ("x_0", "falseeasting eastingatfalseorigin eastingatprojectioncentre"),
    ("y_0", "falsenorthing northingatfalseorigin northingatprojectioncentre"),
    ("h_0", "height projectionplaneoriginheight"),
    ("x_scale", "xscale"),
    ("y_scale", "yscale"),
    ("sphere", "auxiliaryspheretype"),
];

/// A parameter without a unit of its own has that of the system or of its base.
pub fn read(holder: &Node, unit_m: f64, unit_deg: f64) -> Result<Parameters, String> {
    let mut parameters = Parameters::new();
    for parameter in holder.all(&["PARAMETER"]) {
        let name = plain(parameter.word(0));
        let known = KEYS.iter().find(|(_, names)| is_listed(&name, names));
        let (key, _) =
            known.ok_or_else(|| format!("its parameter {} is unknown", parameter.word(0)))?;
        let unit = match *key {
            "x_0" | "y_0" | "h_0" => parameter.unit().unwrap_or(unit_m),
            "k_0" | "x_scale" | "y_scale" | "sphere" => parameter.unit().unwrap_or(1.0),
            _ => parameter.unit().map_or(unit_deg, f64::to_degrees),
        };
        // The rounding of a unit must not push a pole past 90 degrees.
        parameters.insert(key, (parameter.number(1)? * unit * 1e11).round() / 1e11);
    }
    // A cone with one parallel may have its false origin elsewhere.
    let natural = parameters.remove("lat_f").and_then(|lat| parameters.insert("lat_0", lat));
    parameters.extend(natural.map(|lat| ("lat_1", lat)));
    Ok(parameters)
}
