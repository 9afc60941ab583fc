//! A Shapefile: the shapes of a `.shp`, with the table, the index and the system beside it.

use std::io::Cursor;

use encoding_rs::WINDOWS_1252;
use geo::Coord;
use shapefile::dbase::encoding::EncodingRs;
use shapefile::dbase::{self, FieldIndex, FieldValue};
use shapefile::record::traits::HasXY;
use shapefile::{PolygonRing, Shape, ShapeReader};

use super::code_page::CodePage;
use crate::Error;
use crate::crs::Crs;
use crate::feature::{Feature, Part};
use crate::files::{Input, Member};
use crate::limits::{self, Budget};

pub fn read(Input { file, files, budget, notes }: Input) -> Result<Vec<Feature>, Error> {
    let beside = |extension| files.beside(file, extension).filter(|file| !file.bytes.is_empty());
    let layer = file.stem();
    let mut features = file.blame(shapes(file, beside("shx"), budget))?;
    features.iter_mut().for_each(|feature| feature.group.clone_from(&layer));
    match beside("dbf") {
        Some(dbf) => {
            let cpg = beside("cpg").map(|cpg| cpg.text());
            let code_page = CodePage::of(cpg.as_deref(), &dbf.bytes);
            dbf.blame(add_table(&mut features, &dbf.bytes, code_page))?;
        }
        None => notes.count("Layers without a .dbf, and so without names or roles", &layer),
    }
    let crs = match beside("prj") {
        Some(prj) => prj.blame(Crs::from_wkt(&prj.text()))?,
        None => {
            notes.count("Layers without a .prj, taken as WGS84", &layer);
            Crs::assumed("a Shapefile without its .prj")
        }
    };
    file.blame(crs.to_wgs84(&mut features, notes))?;
    Ok(features)
}

fn shapes(shp: &Member, shx: Option<&Member>, budget: &mut Budget) -> Result<Vec<Feature>, String> {
    let source = Cursor::new(&shp.bytes);
    let reader = match shx {
        Some(shx) => ShapeReader::with_shx(source, Cursor::new(&shx.bytes)),
        None => ShapeReader::new(source),
    };
    let mut reader = reader.map_err(|error| format!("it or its .shx is no Shapefile: {error}"))?;
    let mut features = Vec::new();
    // An editor moves a shape that has grown to the end, where the crate's iterator would stop.
    let shapes: Box<dyn Iterator<Item = _>> = match shx {
        Some(_) => Box::new((0..).map_while(|index| reader.read_nth_shape(index))),
        None => Box::new(reader.iter_shapes()),
    };
    for shape in shapes {
        let mut feature = Feature::new(features.len() + 1, "");
        let shape = shape.map_err(|error| format!("it is cut short or damaged: {error}"));
        feature.parts = shape.and_then(parts).map_err(|cause| feature.fault(cause))?;
        budget.take_vertices(feature.parts.len().max(feature.coords().count()))?;
        budget.take(&feature)?;
        features.push(feature);
    }
    Ok(features)
}

fn parts(shape: Shape) -> Result<Vec<Part>, String> {
    fn path(points: &[impl HasXY]) -> Vec<Coord> {
        points.iter().map(|at| Coord { x: at.x(), y: at.y() }).collect()
    }
    fn points(points: &[impl HasXY]) -> Vec<Part> {
        path(points).into_iter().map(Part::Point).collect()
    }
    fn lines(lines: &[Vec<impl HasXY>]) -> Vec<Part> {
        lines.iter().map(|line| Part::Line(path(line))).collect()
    }
    fn rings(rings: &[PolygonRing<impl HasXY>]) -> Vec<Part> {
        vec![Part::Rings(rings.iter().map(|ring| path(ring.points())).collect())]
    }
    Ok(match shape {
        Shape::NullShape => Vec::new(),
        Shape::Point(at) => points(&[at]),
        Shape::PointM(at) => points(&[at]),
        Shape::PointZ(at) => points(&[at]),
        Shape::Multipoint(shape) => points(shape.points()),
        Shape::MultipointM(shape) => points(shape.points()),
        Shape::MultipointZ(shape) => points(shape.points()),
        Shape::Polyline(shape) => lines(shape.parts()),
        Shape::PolylineM(shape) => lines(shape.parts()),
        Shape::PolylineZ(shape) => lines(shape.parts()),
        Shape::Polygon(shape) => rings(shape.rings()),
        Shape::PolygonM(shape) => rings(shape.rings()),
        Shape::PolygonZ(shape) => rings(shape.rings()),
        Shape::Multipatch(_) => return Err("it is a multipatch; save it as a polygon".into()),
    })
}

/// Gives each feature its row, and takes out those whose row is marked as deleted.
fn add_table(features: &mut Vec<Feature>, dbf: &[u8], code_page: CodePage) -> Result<(), String> {
    let damaged = |error: dbase::Error| format!("the table is cut short or damaged: {error}");
    // Some writers leave the date in the header at 0, which the reader would refuse.
    let mut dbf = dbf.to_vec();
    dbf.get_mut(1..4).unwrap_or_default().fill(1);
    // The crate knows few code pages. Windows-1252 has a letter for each byte, so it loses none.
    let bytewise = EncodingRs::from(WINDOWS_1252);
    let decoded = |text: &str| code_page.decode(&WINDOWS_1252.encode(text).0);
    let mut table = dbase::File::open_with_encoding(Cursor::new(dbf), bytewise).map_err(damaged)?;
    if table.num_records() != features.len() {
        return Err(format!("it has {} rows for {} shapes", table.num_records(), features.len()));
    }
    let keys: Vec<_> = table.fields().iter().map(|column| decoded(column.name())).collect();
    limits::check_count("cells", keys.len() * features.len(), limits::PROPERTIES)?;
    for (index, mut feature) in std::mem::take(features).into_iter().enumerate() {
        let Some(mut row) = table.record(index) else { break };
        if row.is_deleted().map_err(damaged)? {
            continue;
        }
        for (column, key) in keys.iter().enumerate() {
            // A date or a memo that cannot be read is no reason to lose a field.
            let value = row.read_field(FieldIndex(column)).ok().and_then(text);
            feature.set(key, &decoded(&value.unwrap_or_default()));
        }
        features.push(feature);
    }
    Ok(())
}

fn text(value: FieldValue) -> Option<String> {
    match value {
        FieldValue::Character(text) => text,
        FieldValue::Numeric(number) => Some(number?.to_string()),
        FieldValue::Float(number) => Some(number?.to_string()),
        FieldValue::Integer(number) => Some(number.to_string()),
        FieldValue::Double(number) => Some(number.to_string()),
        FieldValue::Logical(truth) => Some(truth?.to_string()),
        _ => None,
    }
}
