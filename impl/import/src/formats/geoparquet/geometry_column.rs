//! Which column of a Parquet file holds the geometry, and in which system.

use parquet::basic::{LogicalType, Type};
use parquet::file::metadata::FileMetaData;
use parquet::schema::types::ColumnDescriptor;
use serde_json::Value;

use crate::crs::Crs;
use crate::feature::excerpt;
use crate::limits;

/// The most bytes of metadata. The description of a system takes a few thousand.
const LONGEST_METADATA: usize = 1 << 20;
const NO_CRS: &str = "GeoParquet without a `crs`";

pub struct GeometryColumn {
    pub name: String,
    /// The coordinate system, unless the file says that it is undefined.
    pub system: Option<Crs>,
}

impl GeometryColumn {
    /// Finds the column by the metadata `geo`, or else by Parquet's own types of geometry.
    pub fn of(file: &FileMetaData) -> Result<Option<Self>, String> {
        let Some(geo) = entry(file, "geo") else { return Self::by_type(file) };
        let geo = json(geo)?;
        let name = geo["primary_column"].as_str().unwrap_or("geometry");
        let column = &geo["columns"][name];
        let encoding = column["encoding"].as_str().unwrap_or("WKB");
        if !encoding.eq_ignore_ascii_case("WKB") {
            return Err(format!(
                "its geometry has the encoding {}; save it as WKB, with `ogr2ogr -lco GEOMETRY_ENCODING=WKB`",
                excerpt(encoding)
            ));
        }
        let mut columns = file.schema_descr().columns().iter();
        let is_it = |it: &ColumnDescriptor| it.name() == name && is_flat(it);
        if !columns.any(|it| is_it(it) && it.physical_type() == Type::BYTE_ARRAY) {
            return Err(format!("its column of geometry, {}, is missing", excerpt(name)));
        }
        let system = column.get("crs").map_or(Ok(Some(Crs::assumed(NO_CRS))), system)?;
        Ok(Some(Self { name: name.into(), system }))
    }

    fn by_type(file: &FileMetaData) -> Result<Option<Self>, String> {
        for column in file.schema_descr().columns().iter().filter(|it| is_flat(it)) {
            let crs = match column.logical_type_ref() {
                Some(LogicalType::Geometry(kind)) => kind.crs.as_deref(),
                Some(LogicalType::Geography(kind)) => kind.crs.as_deref(),
                _ => continue,
            };
            let stored = crs.and_then(|crs| entry(file, crs.strip_prefix("projjson:")?));
            let system = match stored.or(crs) {
                None | Some("") => Some(Crs::assumed(NO_CRS)),
                Some("srid:0") => None,
                Some(crs) if crs.starts_with('{') => system(&json(crs)?)?,
                Some(crs) => system(&crs.replace("srid:", "EPSG:").into())?,
            };
            return Ok(Some(Self { name: column.name().into(), system }));
        }
        Ok(None)
    }
}

fn entry<'a>(file: &'a FileMetaData, key: &str) -> Option<&'a str> {
    file.key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref()
}

fn json(text: &str) -> Result<Value, String> {
    limits::check_count("bytes of metadata", text.len(), LONGEST_METADATA)?;
    serde_json::from_str(text).map_err(|error| format!("its metadata is not valid JSON: {error}"))
}

/// The coordinate system of some PROJJSON, or of the WKT or the name that early writers give.
fn system(crs: &Value) -> Result<Option<Crs>, String> {
    let code = |pointer: &str| {
        let id = crs.pointer(pointer)?;
        let code = id["code"].as_str().map_or(id["code"].to_string(), String::from);
        Some(format!("{}:{code}", id["authority"].as_str()?))
    };
    // In a compound system, the horizontal one comes first.
    let coded = ["/components/0/id", "/id", "/ids/0", "/source_crs/id"].into_iter().find_map(code);
    match crs.as_str().or(coded.as_deref()) {
        Some(name) => Crs::named(name).map(Some),
        None if crs.is_null() => Ok(None),
        None => {
            let name = excerpt(crs["name"].as_str().unwrap_or_default());
            Err(format!("its system \"{name}\" has no EPSG code; save the file in WGS84"))
        }
    }
}

/// Whether a column is neither nested nor repeated.
pub fn is_flat(column: &ColumnDescriptor) -> bool {
    column.path().parts().len() == 1 && column.max_rep_level() == 0
}
