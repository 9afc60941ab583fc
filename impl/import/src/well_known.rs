//! Geometry as well-known binary (WKB) and well-known text (WKT). Heights and measures are dropped.

use geo::Coord;
use geozero::error::GeozeroError;
use geozero::{GeomProcessor, GeozeroGeometry, wkb};

use crate::feature::{Part, excerpt, is_listed};
use crate::limits::{self, Budget};

const STRAIGHT: &str = "Point LineString Polygon MultiPoint MultiLineString MultiPolygon \
    GeometryCollection";
const CURVES: &str = "CircularString CompoundCurve CurvePolygon MultiCurve MultiSurface";
const MESHES: &str = "PolyhedralSurface TIN Triangle";

/// The parts of WKB by ISO, or as PostGIS extends it.
pub fn from_wkb(mut bytes: &[u8], budget: &mut Budget) -> Result<Vec<Part>, String> {
    let is_extended = matches!(bytes, [0, flags, ..] | [1, _, _, _, flags, ..] if *flags != 0);
    let process = if is_extended { wkb::process_ewkb_geom } else { wkb::process_wkb_geom };
    let mut builder = Builder::new(budget);
    let done = process(&mut bytes, &mut builder);
    builder.finish(done)
}

/// The parts of WKB after the header that a GeoPackage gives it.
pub fn from_geopackage(bytes: &[u8], budget: &mut Budget) -> Result<Vec<Part>, String> {
    const ENVELOPE_BYTES: [usize; 5] = [0, 32, 48, 48, 64];
    let body = match bytes {
        [b'G', b'P', _, flags, _, _, _, _, rest @ ..] => {
            ENVELOPE_BYTES.get(usize::from(flags >> 1 & 7)).and_then(|size| rest.get(*size..))
        }
        _ => None,
    };
    from_wkb(body.ok_or("the header of its geometry is damaged")?, budget)
}

pub fn from_wkt(text: &str, budget: &mut Budget) -> Result<Vec<Part>, String> {
    // The parser builds all before it hands over a vertex, and recurses into each collection.
    budget.check_vertices(1 + text.matches(',').count())?;
    let (mut plane, mut dimensions, mut depth) = (String::new(), None, 0_usize);
    let invalid = |cause: &str| format!("\"{}\" is not valid WKT: {cause}", excerpt(text));
    for piece in text.split_inclusive(['(', ')', ',']) {
        let (words, end) = piece.split_at(piece.trim_end_matches(['(', ')', ',']).len());
        depth = (depth + usize::from(end == "(")).saturating_sub(usize::from(end == ")"));
        limits::check_nesting(depth.saturating_sub(3), limits::GEOMETRY_NESTING)?;
        let words: Vec<_> = words.split_whitespace().take(5).collect();
        match (words.first().and_then(|word| type_name(word)), &words[..]) {
            (Some(name), _) if !is_listed(name, STRAIGHT) => return Err(unread_type(name)),
            (Some(name), [.., last]) if last.eq_ignore_ascii_case("empty") => {
                plane.extend([name, " EMPTY"])
            }
            (Some(name), _) => plane += name,
            // The parser takes a height only after a `Z`, which PostGIS leaves out.
            (None, [x, y, more @ ..]) => {
                if more.len() > 2 || *dimensions.get_or_insert(more.len()) != more.len() {
                    return Err(invalid("its positions differ in length"));
                }
                plane.extend([x, " ", y]);
            }
            (None, _) => plane.extend(words),
        }
        plane += end;
    }
    let mut builder = Builder::new(budget);
    match geozero::wkt::Wkt(plane).process_geom(&mut builder) {
        Err(GeozeroError::Geometry(cause)) => Err(invalid(&cause)),
        done => builder.finish(done),
    }
}

/// The type that a word such as `POLYGON` or `PolygonZM` names.
fn type_name(word: &str) -> Option<&'static str> {
    let word = word.trim_end_matches(['z', 'Z', 'm', 'M']);
    let mut names = [STRAIGHT, CURVES, MESHES].into_iter().flat_map(str::split_whitespace);
    names.find(|name| name.eq_ignore_ascii_case(word))
}

/// Whether some text has a type of geometry, a bracket and two numbers in a row.
pub fn holds_wkt(text: &str) -> bool {
    let pieces = || text.split('(').filter(|piece| !piece.trim().is_empty());
    pieces().zip(pieces().skip(1)).any(|(before, after)| {
        let words = before.rsplit(|c: char| !c.is_ascii_alphabetic());
        let mut words = words.filter(|word| !word.is_empty()).take(2);
        let numbers =
            after.split([' ', '\t', '\r', '\n', ',', ')']).filter(|word| !word.is_empty());
        words.any(|word| type_name(word).is_some())
            && numbers.take(2).filter(|word| word.parse::<f64>().is_ok()).count() == 2
    })
}

/// The refusal of a curve or a mesh.
pub fn unread_type(name: &str) -> String {
    let option = if is_listed(name, MESHES) { "MULTIPOLYGON" } else { "CONVERT_TO_LINEAR" };
    format!("it is a {name}, which is not read; convert the file with `ogr2ogr -nlt {option}`")
}

/// Collects the parts of a geometry, and counts each vertex before it is kept.
struct Builder<'a> {
    parts: Vec<Part>,
    budget: &'a mut Budget,
    /// Whether the next vertex goes on the last path, and is no point of its own.
    is_in_path: bool,
    is_in_polygon: bool,
    depth: usize,
}

type Step = geozero::error::Result<()>;

impl<'a> Builder<'a> {
    fn new(budget: &'a mut Budget) -> Self {
        Self { parts: Vec::new(), budget, is_in_path: false, is_in_polygon: false, depth: 0 }
    }

    fn count(&mut self) -> Step {
        self.budget.take_vertices(1).map_err(GeozeroError::Feature)
    }

    fn finish(self, done: Step) -> Result<Vec<Part>, String> {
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
