//! FlatGeobuf: a header, an index that is skipped, and the features.
//!
//! Only the verified tables of the crate are used, as its reader trusts the lengths in a file.

use flatgeobuf::packed_r_tree::PackedRTree;
use flatgeobuf::{ColumnType, Feature as Stored, Geometry, GeometryType, Header};
use geo::Coord;

use crate::crs::Crs;
use crate::feature::{Feature, Part, Path};
use crate::files::Input;
use crate::limits::{self, Budget};
use crate::well_known;

const MAGIC_BYTES: usize = 8;
const DAMAGED: &str = "it is cut short or damaged";

pub fn read(Input { file, budget, notes, .. }: Input) -> Result<Vec<Feature>, String> {
    let mut rest = file.bytes.get(MAGIC_BYTES..).unwrap_or_default();
    let header =
        prefixed(&mut rest).and_then(|it| flatgeobuf::size_prefixed_root_as_header(it).ok());
    let header = header.ok_or("the header of the FlatGeobuf is cut short or damaged")?;
    // A file that was written as a stream states none.
    let stated = usize::try_from(header.features_count()).unwrap_or(usize::MAX);
    limits::check_count("features", stated, limits::FEATURES)?;
    if stated > 0 && header.index_node_size() > 1 {
        let index = ..PackedRTree::index_size(stated, header.index_node_size());
        rest.split_off(index).ok_or("the index of the FlatGeobuf is cut short")?;
    }
    let name = header.name().filter(|name| !name.is_empty()).map_or(file.stem(), String::from);
    let mut features = Vec::new();
    while !rest.is_empty() || features.len() < stated {
        let mut feature = Feature::new(features.len() + 1, &name);
        let stored =
            prefixed(&mut rest).and_then(|it| flatgeobuf::size_prefixed_root_as_feature(it).ok());
        let stored = stored.ok_or_else(|| feature.fault(DAMAGED))?;
        add_cells(&mut feature, stored, header).map_err(|cause| feature.fault(cause))?;
        if let Some(shape) = stored.geometry() {
            let parts = parts(shape, header.geometry_type(), budget);
            feature.parts = parts.map_err(|cause| feature.fault(cause))?;
        }
        budget.take(&feature)?;
        features.push(feature);
    }
    let crs = system(&header).unwrap_or_else(|| Ok(Crs::undefined(&name, notes)))?;
    crs.to_wgs84(&mut features, notes)?;
    Ok(features)
}

/// Splits off a length prefix and the bytes that it counts.
fn prefixed<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(*rest.first_chunk()?) as usize;
    rest.split_off(..length.checked_add(4)?)
}

fn system(header: &Header) -> Option<Result<Crs, String>> {
    let crs = header.crs()?;
    let code = (crs.code() != 0).then(|| crs.code().to_string());
    let code = code.or(crs.code_string().map(String::from));
    let named = code.map(|code| Crs::named(&format!("{}:{code}", crs.org().unwrap_or("EPSG"))));
    match named {
        Some(Ok(_)) => named,
        _ => crs.wkt().filter(|wkt| !wkt.is_empty()).map(Crs::from_wkt).or(named),
    }
}

fn add_cells(feature: &mut Feature, stored: Stored, header: Header) -> Result<(), String> {
    let columns = stored.columns().or(header.columns());
    let mut cells = stored.properties().map_or(&[][..], |cells| cells.bytes());
    while let Some(index) = take(&mut cells).map(u16::from_le_bytes).map(usize::from) {
        let column = columns.filter(|all| index < all.len()).ok_or(DAMAGED)?.get(index);
        feature.set(column.name(), &cell(column.type_(), &mut cells).ok_or(DAMAGED)?);
        limits::check_properties(feature.keys().len())?;
    }
    Ok(())
}

fn take<const N: usize>(cells: &mut &[u8]) -> Option<[u8; N]> {
    cells.split_off(..N)?.try_into().ok()
}

fn cell(kind: ColumnType, cells: &mut &[u8]) -> Option<String> {
    Some(match kind {
        ColumnType::Bool => (take(cells)? != [0]).to_string(),
        ColumnType::Byte => i8::from_le_bytes(take(cells)?).to_string(),
        ColumnType::UByte => u8::from_le_bytes(take(cells)?).to_string(),
        ColumnType::Short => i16::from_le_bytes(take(cells)?).to_string(),
        ColumnType::UShort => u16::from_le_bytes(take(cells)?).to_string(),
        ColumnType::Int => i32::from_le_bytes(take(cells)?).to_string(),
        ColumnType::UInt => u32::from_le_bytes(take(cells)?).to_string(),
        ColumnType::Long => i64::from_le_bytes(take(cells)?).to_string(),
        ColumnType::ULong => u64::from_le_bytes(take(cells)?).to_string(),
        ColumnType::Float => f32::from_le_bytes(take(cells)?).to_string(),
        ColumnType::Double => f64::from_le_bytes(take(cells)?).to_string(),
        ColumnType::Binary => prefixed(cells).map(|_| String::new())?,
        _ => String::from_utf8_lossy(&prefixed(cells)?[4..]).into(),
    })
}

/// The parts of a geometry. The verifier has bounded how deep geometries lie within each other.
fn parts(shape: Geometry, usual: GeometryType, budget: &mut Budget) -> Result<Vec<Part>, String> {
    let kind = if shape.type_() == GeometryType::Unknown { usual } else { shape.type_() };
    Ok(match kind {
        GeometryType::Point | GeometryType::MultiPoint => {
            let points = paths(shape, budget)?.into_iter().flatten();
            points.filter(|at| !(at.x.is_nan() && at.y.is_nan())).map(Part::Point).collect()
        }
        GeometryType::LineString | GeometryType::MultiLineString => {
            paths(shape, budget)?.into_iter().map(Part::Line).collect()
        }
        GeometryType::Polygon => vec![Part::Polygon(paths(shape, budget)?)],
        GeometryType::MultiPolygon | GeometryType::GeometryCollection => {
            let members = shape.parts().into_iter().flatten();
            let members = members.map(|member| parts(member, GeometryType::Polygon, budget));
            members.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect()
        }
        GeometryType::Unknown => return Err("its geometry has no type".into()),
        _ => return Err(kind.variant_name().map_or(DAMAGED.into(), well_known::unread_type)),
    })
}

fn paths(geometry: Geometry, budget: &mut Budget) -> Result<Vec<Path>, String> {
    let (xy, ends) = (geometry.xy().unwrap_or_default(), geometry.ends().unwrap_or_default());
    let count = xy.len() / 2;
    budget.take_vertices(count + ends.len().max(1))?;
    let (mut start, mut paths) = (0, Vec::new());
    for end in ends.iter().map(|end| end as usize).chain(ends.is_empty().then_some(count)) {
        if !(start..=count).contains(&end) {
            return Err(DAMAGED.into());
        }
        let vertex = |at: usize| Coord { x: xy.get(2 * at), y: xy.get(2 * at + 1) };
        paths.push((start..end).map(vertex).collect());
        start = end;
    }
    Ok(paths)
}
