//! From the coordinates of a file to WGS84 degrees. `docs/reference/coordinates.md` has the rules.

mod code;
mod datum;
mod node;
mod projection;
mod shift;
mod system;
mod table;
mod wkt;

use fieldproof_geometry::frame::geocentric;
use geo::{Coord, Intersects, Rect};

pub use self::system::Conversion;
use self::system::{Projector, System};
pub use self::table::vertical_unit_m;
use crate::feature::{Feature, Part, excerpt};
use crate::limits;
use crate::notes::Notes;

/// Where Krovak's grid is used. Files differ on its axes, and the wrong ones show no distortion.
const KROVAK_DEG: [[f64; 2]; 2] = [[10.0, 46.0], [26.0, 53.0]];

/// A coordinate reference system.
pub struct Crs {
    /// What messages call the system, or the reason for which it is assumed.
    claim: String,
    /// None where WGS84 is assumed.
    projector: Option<Projector>,
}

impl Crs {
    /// WGS84, for a reason that messages give.
    pub fn assumed(claim: &str) -> Self {
        Self { claim: claim.to_owned(), projector: None }
    }

    /// WGS84 for a layer that states no system. It is refused unless its coordinates can be degrees.
    pub fn undefined(layer: &str, notes: &mut Notes) -> Self {
        notes.count("Layers without a coordinate system, taken as WGS84", layer);
        Self::assumed("a layer without a coordinate system")
    }

    /// The system with a name such as `EPSG:25832` or `ESRI:102100`, also spelt as a URN or a link.
    pub fn named(name: &str) -> Result<Self, String> {
        if name.contains('[') {
            return Self::from_wkt(name);
        }
        let claim = excerpt(name);
        let system = code::in_name(name).and_then(|code| table::system(&code));
        let unknown = || format!("\"{claim}\" is not a known system; save the file in WGS84");
        Self::defined(system.ok_or_else(unknown)?, &claim)
    }

    /// The system that the text of a `.prj` defines.
    pub fn from_wkt(wkt: &str) -> Result<Self, String> {
        // The parser recurses into each bracket.
        limits::check_count("brackets", wkt.matches(['[', '(']).count(), limits::BRACKETS)?;
        let name = excerpt(wkt.split('"').nth(1).unwrap_or(wkt));
        Self::defined(wkt::read(wkt).map_err(|cause| refusal(&name, cause))?, &name)
    }

    fn defined(system: System, claim: &str) -> Result<Self, String> {
        let projector = Projector::new(system).map_err(|cause| refusal(claim, cause))?;
        Ok(Self { claim: claim.to_owned(), projector: Some(projector) })
    }

    /// Changes the unit of a projected system's positions. A geographic system stays as it is.
    pub fn with_unit(self, unit_m: f64) -> Result<Self, String> {
        match self.projector {
            Some(Projector { system, .. }) if system.projection.is_some() => {
                Self::defined(System { unit: unit_m, ..system }, &self.claim)
            }
            _ => Ok(self),
        }
    }

    /// The conversion for a farm at a longitude and a latitude.
    pub fn conversion_at(&self, degrees: Coord) -> Result<Conversion<'_>, String> {
        let outside = || format!("the farm lies outside {}", self.claim);
        let projector = self.projector.as_ref().ok_or_else(outside)?;
        let at = projector.project(degrees).ok_or_else(outside)?;
        projector.near(at).map_err(|cause| refusal(&self.claim, cause))
    }

    /// The degrees in a unit of the system, unless it is projected.
    pub fn unit_deg(&self) -> Option<f64> {
        let Some(Projector { system, .. }) = &self.projector else { return Some(1.0) };
        system.projection.is_none().then_some(system.unit)
    }

    /// Converts each coordinate, or says which cannot be in this system.
    pub fn to_wgs84(&self, features: &mut [Feature], notes: &mut Notes) -> Result<(), String> {
        let mut conversion = None;
        if let Some(projector) = &self.projector {
            self.check_as_a_whole(projector, features)?;
            let near = projector.near(middle(features)).map_err(|it| refusal(&self.claim, it))?;
            near.caveat().into_iter().for_each(|caveat| notes.count(caveat, &self.claim));
            conversion = Some(near);
        }
        for feature in features {
            let converted =
                feature.parts.iter_mut().flat_map(Part::coords_mut).try_for_each(|at| {
                    self.convert(conversion.as_ref(), *at).map(|degrees| *at = degrees)
                });
            converted.map_err(|cause| feature.fault(cause))?;
        }
        Ok(())
    }

    fn convert(&self, conversion: Option<&Conversion>, at: Coord) -> Result<Coord, String> {
        let fault = |cause: &str| format!("the position {:?}, {:?} {cause}", at.x, at.y);
        if !(at.x.is_finite() && at.y.is_finite()) {
            return Err(fault("is not a pair of finite numbers"));
        }
        if let Some(cause) = self.unit_deg().and_then(|unit| not_degrees(at * unit)) {
            return Err(fault(&format!("{cause}, but degrees are expected of {}", self.claim)));
        }
        let Some(conversion) = conversion else { return Ok(at) };
        let degrees = conversion.wgs84(at).filter(|degrees| not_degrees(*degrees).is_none());
        degrees.ok_or_else(|| fault(&format!("lies outside {}", self.claim)))
    }

    /// Finds the errors that show only when each feature has them, since one alone is an outlier.
    fn check_as_a_whole(&self, projector: &Projector, features: &[Feature]) -> Result<(), String> {
        let Some(method) = projector.method() else { return Ok(()) };
        let starts = || features.iter().filter_map(|one| Some((one, *one.coords().next()?)));
        let Some((first, at)) = starts().next() else { return Ok(()) };
        let is_degrees = |(feature, start): (&Feature, Coord)| {
            let is_near = |at: &Coord| (at.x - start.x).abs().max((at.y - start.y).abs()) < 1.0;
            start.x.abs().max(start.y.abs()) <= 360.0 && feature.coords().all(is_near)
        };
        let is_zoned = ["utm", "tmerc", "etmerc", "lcc", "sterea", "somerc"];
        let krovak_area = Rect::new(KROVAK_DEG[0], KROVAK_DEG[1]);
        let is_in_krovak =
            |at| projector.unproject(at).is_some_and(|it| krovak_area.intersects(&it));
        let cause = if starts().all(is_degrees) {
            "looks like degrees, which are not the unit of"
        } else if is_zoned.contains(&method) && starts().all(|(_, at)| is_distorted(projector, at))
            || method == "krovak" && !starts().any(|(_, at)| is_in_krovak(at))
        {
            "may have its axes swapped: it lies far outside the zone of"
        } else {
            return Ok(());
        };
        Err(first.fault(format!("the position {:?}, {:?} {cause} {}", at.x, at.y, self.claim)))
    }
}

/// Whether a step on the grid is so far from its true length that no survey would use it.
fn is_distorted(projector: &Projector, at: Coord) -> bool {
    let on_earth = |at| projector.unproject(at).map(|at| geocentric(at.x, at.y));
    let ends = (on_earth(at), on_earth(at + Coord { x: 100.0 / projector.system.unit, y: 0.0 }));
    matches!(ends, (Some(a), Some(b)) if (a.distance(b) - 100.0).abs() > 6.0)
}

/// Why a position cannot be degrees. Longitudes run to 360 in some files across the antimeridian.
fn not_degrees(at: Coord) -> Option<&'static str> {
    match (at.x.abs(), at.y.abs()) {
        (..=360.0, ..=90.0) => None,
        (..=90.0, ..=180.0) => Some("has a latitude past 90 (longitude must come first)"),
        (..=360.0, ..=360.0) => Some("has a latitude past 90"),
        _ => Some("looks like metres or feet"),
    }
}

fn refusal(claim: &str, cause: impl ToString) -> String {
    format!("\"{claim}\" cannot be used ({}); save the file in WGS84", excerpt(&cause.to_string()))
}

/// The median of the coordinates, which outliers do not move.
fn middle(features: &[Feature]) -> Coord {
    let median = |of: fn(&Coord) -> f64| {
        let mut values: Vec<_> = features.iter().flat_map(Feature::coords).map(of).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or_default()
    };
    Coord { x: median(|at| at.x), y: median(|at| at.y) }
}
