//! The projection of a system in WKT, as the terms of a PROJ string.

use std::collections::BTreeMap;

use super::node::Node;
use super::table::normalised;
use crate::feature::is_listed;

const WEB_MERCATOR: &str = "merc +a=6378137 +b=6378137";
/// Parts of the names by which alone some files tell Web Mercator from Mercator on the ellipsoid.
const WEB_NAMES: &[&str] = &["pseudomercator", "webmercator", "popularvisuali", "googlemaps"];

/// PROJ's terms for each method, with its spellings.
const METHODS: &[(&str, &str)] = &[
    ("tmerc", "transversemercator gausskruger transversemercatorcomplex transversemercator3d"),
    ("tmerc +axis=wsu", "transversemercatorsouthorientated"),
    ("lcc", "lambertconformalconic lambertconformalconic1sp lambertconformalconic2sp"),
    ("lcc", "lambertconicconformal1sp lambertconicconformal2sp lambertconicconformal1spvariantb"),
    ("lcc", "lambertconicconformal2spmichigan"),
    ("lcc", "lambertconformalconic2spbelgium lambertconicconformal2spbelgium"),
    ("aea", "albers albersconicequalarea albersequalarea"),
    ("laea", "lambertazimuthalequalarea"),
    ("laea +R_A", "lambertazimuthalequalareaspherical"),
    ("sterea", "obliquestereographic doublestereographic"),
    ("stere", "stereographic polarstereographic polarstereographicvarianta"),
    ("stere", "polarstereographicvariantb stereographicnorthpole stereographicsouthpole"),
    ("omerc", "hotineobliquemercatorazimuthcenter hotineobliquemercatorvariantb obliquemercator"),
    ("omerc", "rectifiedskeworthomorphiccenter"),
    ("omerc +no_uoff", "hotineobliquemercator hotineobliquemercatorazimuthnaturalorigin"),
    ("omerc +no_uoff", "hotineobliquemercatorvarianta rectifiedskeworthomorphicnaturalorigin"),
    ("somerc", "swissobliquecylindrical"),
    ("merc", "mercator mercator1sp mercator2sp mercatorvarianta mercatorvariantb"),
    (WEB_MERCATOR, "mercatorauxiliarysphere popularvisualisationpseudomercator"),
    ("krovak", "krovak krovaknorthorientated"),
    ("cass", "cassini cassinisoldner"),
    ("cass +hyperbolic", "hyperboliccassinisoldner"),
    ("poly", "polyconic americanpolyconic"),
    ("nzmg", "newzealandmapgrid"),
    ("col_urban", "colombiaurban igacplanocartesiano"),
    ("labrd", "labordeobliquemercator"),
    ("aeqd", "azimuthalequidistant modifiedazimuthalequidistant"),
    ("aeqd +guam", "guamprojection"),
    ("eqc", "equidistantcylindrical equidistantcylindricalspherical equirectangular platecarree"),
    ("eqdc", "equidistantconic"),
    ("cea", "cylindricalequalarea lambertcylindricalequalarea behrmann"),
    ("cea +R_A", "lambertcylindricalequalareaspherical"),
    ("ortho", "local localorthographic"),
    ("eqearth", "equalearth"),
    ("sinu", "sinusoidal"),
    ("moll", "mollweide"),
    ("robin", "robinson"),
];

/// The parameters of a projection under PROJ's keys, in metres and degrees.
type Parameters = BTreeMap<&'static str, f64>;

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

/// The PROJ terms of a projected system, given the size of its unit and of its base's unit.
pub fn read(crs: &Node, unit_m: f64, unit_deg: f64) -> Result<String, String> {
    if let Some(extension) = crs.all(&["EXTENSION"]).find(|node| node.word(0) == "PROJ4") {
        return extended(extension.word(1));
    }
    let holder = crs.child(&["CONVERSION"]).unwrap_or(crs);
    let name = holder.child(&["PROJECTION", "METHOD"]).ok_or("it has no projection")?.word(0);
    let unsupported = || format!("its projection {name} is not supported");
    let spelling = normalised(name);
    let known = METHODS.iter().find(|(_, names)| is_listed(&spelling, names));
    let mut method = known.ok_or_else(unsupported)?.0;
    let is_web = WEB_NAMES.iter().any(|part| normalised(crs.word(0)).contains(part))
        || crs.code().is_some_and(|code| code == "EPSG:3857");
    if method == "merc" && is_web {
        method = WEB_MERCATOR;
    }
    let mut values = parameters(holder, unit_m, unit_deg)?;
    let method = adapt(method, &spelling, &mut values).ok_or_else(unsupported)?;
    let terms = values.iter().map(|(key, value)| format!(" +{key}={value}"));
    Ok(format!("+proj={method}{}", String::from_iter(terms)))
}

/// The parameters of a node. One without a unit has the unit of the system or of its base.
fn parameters(holder: &Node, unit_m: f64, unit_deg: f64) -> Result<Parameters, String> {
    let mut parameters = Parameters::new();
    for parameter in holder.all(&["PARAMETER"]) {
        let name = normalised(parameter.word(0));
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

/// Gives a method the keys that PROJ has for it, unless the values are beyond it.
fn adapt(method: &'static str, spelling: &str, values: &mut Parameters) -> Option<&'static str> {
    let is = |values: &Parameters, key, wanted: f64| {
        values.get(key).is_none_or(|value| (value - wanted).abs() < 1e-5)
    };
    let mut rename = |from, to| values.remove(from).map(|value| values.insert(to, value));
    match method.split(' ').next()? {
        "merc" | "eqc" | "cea" | "stere" => rename("lat_1", "lat_ts"),
        "omerc" => rename("lon_0", "lonc"),
        "labrd" => rename("alpha", "azi"),
        _ => None,
    };
    match method {
        // ESRI turns the axes of South Africa's grids by a negative scale.
        "tmerc" if values.get("k_0").is_some_and(|scale| *scale < 0.0) => {
            values.entry("k_0").and_modify(|scale| *scale = -*scale);
            return (is(values, "x_0", 0.0) && is(values, "y_0", 0.0)).then_some("tmerc +axis=wsu");
        }
        "lcc" => {
            let first = *values.get("lat_1").or(values.get("lat_0"))?;
            values.insert("lat_1", first);
            values.entry("lat_2").or_insert(first);
        }
        "stere" if spelling != "stereographic" => {
            let lat = *values.get("lat_ts").or(values.get("lat_0"))?;
            values.extend([("lat_ts", lat), ("lat_0", 90_f64.copysign(lat))]);
        }
        // Old versions of GDAL write the true parallel of Mercator as its origin.
        "merc" if !is(values, "lat_0", 0.0) => {
            let lat = values.remove("lat_0")?;
            values.entry("lat_ts").or_insert(lat);
        }
        "omerc" if is(values, "alpha", 90.0) && is(values, "gamma", 90.0) => {
            let lon = values.remove("lonc")?;
            values.insert("lon_0", lon);
            return Some("somerc");
        }
        "cea" if spelling == "behrmann" => {
            values.entry("lat_ts").or_insert(30.0);
        }
        "krovak" => {
            let is_usual = is(values, "alpha", 30.288_14) && is(values, "lat_1", 78.5);
            return match ["x_scale", "y_scale", "gamma"].map(|key| values.remove(key)) {
                _ if !is_usual => None,
                [None, None, None] | [Some(-1.0), Some(1.0), Some(90.0)] => Some(method),
                [Some(1.0), Some(1.0), Some(0.0)] => Some("krovak +axis=swu"),
                _ => None,
            };
        }
        _ => {}
    }
    let is_turned = !method.starts_with("omerc") && !is(values, "gamma", 0.0);
    let is_scaled = !is(values, "x_scale", 1.0) || !is(values, "y_scale", 1.0);
    (!is_turned && !is_scaled && is(values, "sphere", 0.0)).then_some(method)
}

/// GDAL adds a PROJ string where WKT 1 falls short. The unit and the datum are those of the WKT.
fn extended(definition: &str) -> Result<String, String> {
    const KEPT: &str = "proj zone south lat_0 lat_1 lat_2 lat_ts lon_0 lonc alpha gamma no_uoff \
                        k k_0 x_0 y_0 a b rf R ellps axis";
    const DROPPED: &str = "datum towgs84 nadgrids pm units to_meter wktext no_defs over type";
    let mut kept = Vec::new();
    for term in definition.split_whitespace() {
        let key = term.trim_start_matches('+').split('=').next().unwrap_or_default();
        if is_listed(key, KEPT) {
            kept.push(term);
        } else if !is_listed(key, DROPPED) {
            return Err(format!("its PROJ term {term} is not supported"));
        }
    }
    Ok(kept.join(" "))
}
