//! What defines a coordinate system, and the arithmetic between it and WGS84.

use geo::Coord;
use proj4rs::Proj;
use proj4rs::errors::Error;

use super::shift::{self, Shift};

const WGS84_RADII_M: [f64; 2] = [6_378_137.0, 6_356_752.314];

pub struct Datum {
    /// The authority code, which is empty for a datum that only its file defines.
    pub code: &'static str,
    /// The ellipsoid's radii at the equator and at a pole.
    pub radii_m: [f64; 2],
    /// The prime meridian, east of Greenwich.
    pub meridian_deg: f64,
    pub shifts: Vec<Shift>,
}

impl Datum {
    /// Whether the ellipsoid has some radii, with a tolerance for rounded or revised ones.
    pub fn has_radii(&self, radii_m: [f64; 2]) -> bool {
        self.radii_m.iter().zip(radii_m).all(|(own_m, other_m)| (own_m - other_m).abs() < 2.0)
    }

    /// Whether the datum is centred on the Earth as WGS84 is, to judge by its ellipsoid.
    pub fn is_global(&self) -> bool {
        self.has_radii(WGS84_RADII_M)
    }

    fn ellipsoid(&self) -> String {
        format!("+a={} +b={}", self.radii_m[0], self.radii_m[1])
    }
}

pub struct System {
    pub datum: Datum,
    /// The projection as PROJ terms, without a unit or a datum. It may have its own ellipsoid.
    pub projection: Option<String>,
    /// The size of the unit: in metres with a projection, and in degrees without.
    pub unit: f64,
}

/// A system that is ready for use. It works in degrees from Greenwich on its own datum.
pub struct Projector {
    pub system: System,
    /// The projection, and the angles that it is of.
    ends: Option<[Proj; 2]>,
}

impl Projector {
    pub fn new(system: System) -> Result<Self, Error> {
        let ends = |terms: &String| {
            let has_ellipsoid = ["+a=", "+R=", "+ellps="].iter().any(|key| terms.contains(key));
            let ellipsoid = if has_ellipsoid { String::new() } else { system.datum.ellipsoid() };
            let own = format!("{terms} {ellipsoid} +to_meter={}", system.unit);
            pair(&own, "+proj=longlat +ellps=WGS84")
        };
        Ok(Self { ends: system.projection.as_ref().map(ends).transpose()?, system })
    }

    /// PROJ's name for the projection, if there is one.
    pub fn method(&self) -> Option<&str> {
        self.ends.as_ref().map(|[own, _]| own.projname())
    }

    pub fn unproject(&self, at: Coord) -> Option<Coord> {
        let degrees = match &self.ends {
            Some([own, angles]) => transformed(own, angles, at)?,
            None => at * self.system.unit,
        };
        Some(Coord { x: degrees.x + self.system.datum.meridian_deg, y: degrees.y })
    }

    pub fn project(&self, degrees: Coord) -> Option<Coord> {
        let degrees = Coord { x: degrees.x - self.system.datum.meridian_deg, y: degrees.y };
        match &self.ends {
            Some([own, angles]) => transformed(angles, own, degrees),
            None => Some(degrees / self.system.unit),
        }
    }

    /// The conversion for a farm at a position of this system.
    pub fn near(&self, at: Coord) -> Result<Conversion<'_>, Error> {
        let datum = &self.system.datum;
        let ends = |helmert| {
            let own = format!("+proj=longlat {} +towgs84={helmert}", datum.ellipsoid());
            pair(&own, "+proj=longlat +datum=WGS84")
        };
        let shift = shift::best(&datum.shifts, &|degrees| self.project(degrees), at);
        let helmert = shift.and_then(|shift| shift.helmert.as_ref());
        Ok(Conversion { projector: self, shift: helmert.map(ends).transpose()? })
    }
}

/// Converts between a system and WGS84 by one datum shift, so that a farm keeps its shape.
pub struct Conversion<'a> {
    projector: &'a Projector,
    shift: Option<[Proj; 2]>,
}

impl Conversion<'_> {
    pub fn wgs84(&self, at: Coord) -> Option<Coord> {
        let degrees = self.projector.unproject(at)?;
        self.shift.as_ref().map_or(Some(degrees), |[own, wgs84]| transformed(own, wgs84, degrees))
    }

    pub fn position(&self, wgs84: Coord) -> Option<Coord> {
        let shifted = |[own, from]: &[Proj; 2]| transformed(from, own, wgs84);
        self.projector.project(self.shift.as_ref().map_or(Some(wgs84), shifted)?)
    }

    /// What a user should know of how well the system is tied to WGS84.
    pub fn caveat(&self) -> Option<&'static str> {
        if self.shift.is_some() {
            return Some("Layers on a national datum, true in shape but maybe metres out of place");
        }
        (!self.projector.system.datum.is_global()).then_some(
            "Layers on a datum with no known shift there, true in shape but maybe hundreds of \
             metres out of place",
        )
    }
}

fn pair(a: &str, b: &str) -> Result<[Proj; 2], Error> {
    Ok([Proj::from_proj_string(a)?, Proj::from_proj_string(b)?])
}

/// Transforms a position from one system to another, with angles in degrees.
fn transformed(from: &Proj, to: &Proj, at: Coord) -> Option<Coord> {
    let unit = |end: &Proj| if end.is_latlong() { 1_f64.to_radians() } else { 1.0 };
    let mut place = (at.x * unit(from), at.y * unit(from), 0.0);
    proj4rs::transform::transform(from, to, &mut place).ok()?;
    (place.0 + place.1).is_finite().then(|| Coord { x: place.0, y: place.1 } / unit(to))
}
