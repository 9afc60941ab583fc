//! From the coordinates of a file to WGS84 degrees. `docs/reference/coordinates.md` has the rules.

mod code;
mod datum;
mod node;
mod parameters;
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
    /// For messages: what says which system it is.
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

    /// The same projection with positions in another unit.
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

    /// The units in a whole turn of longitude, unless the system is projected.
    pub fn whole_turn(&self) -> Option<f64> {
        self.method().is_none().then(|| 360.0 / self.unit())
    }

    fn unit(&self) -> f64 {
        self.projector.as_ref().map_or(1.0, |projector| projector.system.unit)
    }

    fn method(&self) -> Option<&str> {
        self.projector.as_ref()?.method()
    }

    /// Converts each coordinate, or says which cannot be in this system.
    pub fn to_wgs84(&self, features: &mut [Feature], notes: &mut Notes) -> Result<(), String> {
        self.check_as_a_whole(features)?;
        let conversion = self.projector.as_ref().map(|projector| projector.near(middle(features)));
        let conversion = conversion.transpose().map_err(|cause| refusal(&self.claim, cause))?;
        if let Some(caveat) = conversion.as_ref().and_then(Conversion::caveat) {
            notes.count(caveat, &self.claim);
        }
        for feature in features {
            let convert =
                |at: &mut Coord| self.convert(conversion.as_ref(), *at).map(|to| *at = to);
            let converted =
                feature.parts.iter_mut().flat_map(Part::coords_mut).try_for_each(convert);
            converted.map_err(|cause| feature.fault(cause))?;
        }
        Ok(())
    }

    fn convert(&self, conversion: Option<&Conversion>, at: Coord) -> Result<Coord, String> {
        let fault = |cause: &str| format!("the position {:?}, {:?} {cause}", at.x, at.y);
        if !(at.x.is_finite() && at.y.is_finite()) {
            return Err(fault("is not a pair of finite numbers"));
        }
        if let (None, Some(cause)) = (self.method(), not_degrees(at * self.unit())) {
            return Err(fault(&format!("{cause}, but degrees are expected of {}", self.claim)));
        }
        let Some(conversion) = conversion else { return Ok(at) };
        let degrees = conversion.wgs84(at).filter(|degrees| not_degrees(*degrees).is_none());
        degrees.ok_or_else(|| fault(&format!("lies outside {}", self.claim)))
    }

    /// Finds the faults that show only in that each feature has them, since one alone is a stray.
    fn check_as_a_whole(&self, features: &[Feature]) -> Result<(), String> {
        let Some(method) = self.method() else { return Ok(()) };
        let starts = || features.iter().filter_map(|one| Some((one, *one.coords().next()?)));
        let Some((first, at)) = starts().next() else { return Ok(()) };
        let is_degrees = |(feature, start): (&Feature, Coord)| {
            let is_near = |at: &Coord| (at.x - start.x).abs().max((at.y - start.y).abs()) < 1.0;
            start.x.abs().max(start.y.abs()) <= 360.0 && feature.coords().all(is_near)
        };
        let is_zoned = ["utm", "tmerc", "etmerc", "lcc", "sterea", "somerc"];
        let cause = if starts().all(is_degrees) {
            "looks like degrees, which are not the unit of"
        } else if is_zoned.contains(&method) && starts().all(|(_, at)| self.is_distorted(at))
            || method == "krovak" && !starts().any(|(_, at)| self.is_in(at, KROVAK_DEG))
        {
            "may have its axes swapped: it lies far outside the zone of"
        } else {
            return Ok(());
        };
        Err(first.fault(format!("the position {:?}, {:?} {cause} {}", at.x, at.y, self.claim)))
    }

    fn is_in(&self, at: Coord, [from, to]: [[f64; 2]; 2]) -> bool {
        let degrees = self.projector.as_ref().and_then(|projector| projector.unproject(at));
        degrees.is_some_and(|degrees| Rect::new(from, to).intersects(&degrees))
    }

    /// Whether a step on the grid is so far from its true length that no survey would use it.
    fn is_distorted(&self, at: Coord) -> bool {
        let Some(projector) = &self.projector else { return false };
        let on_earth = |at| projector.unproject(at).map(|at| geocentric(at.x, at.y));
        let ends =
            (on_earth(at), on_earth(at + Coord { x: 100.0 / projector.system.unit, y: 0.0 }));
        matches!(ends, (Some(a), Some(b)) if (a.distance(b) - 100.0).abs() > 6.0)
    }
}

/// Longitudes run to 360 in some files that cross the antimeridian.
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

/// The median of the coordinates, which strays do not move.
fn middle(features: &[Feature]) -> Coord {
    let median = |of: fn(&Coord) -> f64| {
        let mut values: Vec<_> = features.iter().flat_map(Feature::coords).map(of).collect();
        values.sort_unstable_by(f64::total_cmp);
        values.get(values.len() / 2).copied().unwrap_or_default()
    };
    Coord { x: median(|at| at.x), y: median(|at| at.y) }
}
