//! Collects the parts of a geometry, and counts each vertex before it is kept.

use geo::Coord;
use geozero::GeomProcessor;
use geozero::error::GeozeroError;

use crate::feature::{Part, is_listed};
use crate::limits::{self, Budget};

pub const CURVES: &str = "CircularString CompoundCurve CurvePolygon MultiCurve MultiSurface";
pub const MESHES: &str = "PolyhedralSurface TIN Triangle";

/// The refusal of a curve or a mesh.
pub fn unread_type(name: &str) -> String {
    let option = if is_listed(name, MESHES) { "MULTIPOLYGON" } else { "CONVERT_TO_LINEAR" };
    format!("it is a {name}, which is not read; convert the file with `ogr2ogr -nlt {option}`")
}

pub struct Builder<'a> {
    parts: Vec<Part>,
    budget: &'a mut Budget,
    /// Whether the next vertex goes on the last path, and is no point of its own.
    is_in_path: bool,
    is_in_polygon: bool,
    depth: usize,
}

type Step = geozero::error::Result<()>;

impl<'a> Builder<'a> {
    pub fn new(budget: &'a mut Budget) -> Self {
        Self { parts: Vec::new(), budget, is_in_path: false, is_in_polygon: false, depth: 0 }
    }

    fn count(&mut self) -> Step {
        self.budget.take_vertices(1).map_err(GeozeroError::Feature)
    }

    pub fn finish(self, done: Step) -> Result<Vec<Part>, String> {
        match done {
            Ok(()) => Ok(self.parts),
            Err(GeozeroError::Feature(cause)) => Err(cause),
            Err(_) => Err("its geometry is cut short or damaged".into()),
        }
    }
}

/// Methods of [`GeomProcessor`] that each refuse a type of geometry.
macro_rules! refuse {
    ($($method:ident($($argument:ty),*) => $name:literal,)*) => {
        $(fn $method(&mut self, $(_: $argument),*) -> Step {
            Err(GeozeroError::Feature(unread_type($name)))
        })*
    };
}

impl GeomProcessor for Builder<'_> {
    fn xy(&mut self, x: f64, y: f64, _: usize) -> Step {
        self.count()?;
        let path = match self.parts.last_mut().filter(|_| self.is_in_path) {
            Some(Part::Polygon(rings)) => rings.last_mut(),
            Some(Part::Line(path)) => Some(path),
            _ => None,
        };
        match path {
            Some(path) => path.push(Coord { x, y }),
            // This is how WKB writes an empty point.
            None if x.is_nan() && y.is_nan() => {}
            None => self.parts.push(Part::Point(Coord { x, y })),
        }
        Ok(())
    }

    fn empty_point(&mut self, _: usize) -> Step {
        self.count()
    }

    fn linestring_begin(&mut self, _: bool, _: usize, _: usize) -> Step {
        self.is_in_path = true;
        match self.parts.last_mut() {
            Some(Part::Polygon(rings)) if self.is_in_polygon => rings.push(Vec::new()),
            _ => self.parts.push(Part::Line(Vec::new())),
        }
        self.count()
    }

    fn linestring_end(&mut self, _: bool, _: usize) -> Step {
        self.is_in_path = false;
        Ok(())
    }

    fn polygon_begin(&mut self, _: bool, _: usize, _: usize) -> Step {
        self.is_in_polygon = true;
        self.parts.push(Part::Polygon(Vec::new()));
        self.count()
    }

    fn polygon_end(&mut self, _: bool, _: usize) -> Step {
        self.is_in_polygon = false;
        Ok(())
    }

    fn geometrycollection_begin(&mut self, _: usize, _: usize) -> Step {
        self.depth += 1;
        limits::check_nesting(self.depth, limits::GEOMETRY_NESTING).map_err(GeozeroError::Feature)
    }

    fn geometrycollection_end(&mut self, _: usize) -> Step {
        self.depth -= 1;
        Ok(())
    }

    refuse! {
        circularstring_begin(usize, usize) => "CircularString",
        compoundcurve_begin(usize, usize) => "CompoundCurve",
        curvepolygon_begin(usize, usize) => "CurvePolygon",
        multicurve_begin(usize, usize) => "MultiCurve",
        multisurface_begin(usize, usize) => "MultiSurface",
        polyhedralsurface_begin(usize, usize) => "PolyhedralSurface",
        tin_begin(usize, usize) => "TIN",
        triangle_begin(bool, usize, usize) => "Triangle",
    }
}
