//! Collects the parts of a geometry, and counts each vertex before it is kept.

use geo::Coord;
use geozero::GeomProcessor;
use geozero::error::GeozeroError;

use super::unread_type;
use crate::feature::Part;
use crate::limits::{self, Budget};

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

fn refuse(name: &str) -> Step {
    Err(GeozeroError::Feature(unread_type(name)))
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
        limits::check_count("levels of nesting", self.depth, limits::GEOMETRY_NESTING)
            .map_err(GeozeroError::Feature)
    }

    fn geometrycollection_end(&mut self, _: usize) -> Step {
        self.depth -= 1;
        Ok(())
    }

    fn circularstring_begin(&mut self, _: usize, _: usize) -> Step {
        refuse("CircularString")
    }

    fn compoundcurve_begin(&mut self, _: usize, _: usize) -> Step {
        refuse("CompoundCurve")
    }

    fn curvepolygon_begin(&mut self, _: usize, _: usize) -> Step {
        refuse("CurvePolygon")
    }

    fn multicurve_begin(&mut self, _: usize, _: usize) -> Step {
        refuse("MultiCurve")
    }

    fn multisurface_begin(&mut self, _: usize, _: usize) -> Step {
        refuse("MultiSurface")
    }

    fn polyhedralsurface_begin(&mut self, _: usize, _: usize) -> Step {
        refuse("PolyhedralSurface")
    }

    fn tin_begin(&mut self, _: usize, _: usize) -> Step {
        refuse("TIN")
    }

    fn triangle_begin(&mut self, _: bool, _: usize, _: usize) -> Step {
        refuse("Triangle")
    }
}
