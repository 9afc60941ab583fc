//! A GeoPackage: the tables of features in an SQLite database, each in a system of its own.

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rusqlite::types::ValueRef;

use crate::crs::Crs;
use crate::feature::{Feature, excerpt};
use crate::files::Input;
use crate::limits::{self, Budget};
use crate::notes::Notes;
use crate::well_known;

/// SQLite takes a step or two for a cell, so only a database that loops needs as many.
const MAX_STEPS: usize = 20 * limits::PROPERTIES;
const STEPS_PER_CHECK: usize = 1000;

struct Table {
    name: String,
    geometry_column: String,
    system_id: i64,
}

pub fn read(Input { file, files, budget, notes }: Input) -> Result<Vec<Feature>, String> {
    if files.beside(file, "gpkg-wal").is_some_and(|log| !log.bytes.is_empty()) {
        return Err("its last changes are still in the .gpkg-wal beside it; open it in the program that edits it, and close that".into());
    }
    let database = open(&file.bytes).map_err(damaged)?;
    if columns(&database, "gpkg_contents").map_err(damaged)?.is_empty() {
        let advice = "convert it with `ogr2ogr -f GPKG`";
        return Err(format!("it is an SQLite database but no GeoPackage; {advice}"));
    }
    let tables = tables(&database).map_err(damaged)?;
    if tables.is_empty() {
        notes.count("Ignored files with only rasters or tables without geometry", &file.stem());
    }
    let mut all = Vec::new();
    for table in tables {
        let mut features = table.features(&database, budget)?;
        if !features.is_empty() {
            let crs = system(&database, &table, notes).map_err(|cause| table.fault(cause))?;
            crs.to_wgs84(&mut features, notes)?;
        }
        all.extend(features);
    }
    Ok(all)
}

fn damaged(error: rusqlite::Error) -> String {
    format!("the GeoPackage is cut short or damaged: {}", excerpt(&error.to_string()))
}

/// A copy in memory, in which nothing that the file defines can run.
fn open(bytes: &[u8]) -> rusqlite::Result<Connection> {
    // SQLite opens nothing in memory whose header asks for a write-ahead log.
    const JOURNAL_VERSIONS: std::ops::Range<usize> = 18..20;
    let mut bytes = bytes.to_vec();
    bytes.get_mut(JOURNAL_VERSIONS).unwrap_or_default().fill(1);
    let mut database = Connection::open_in_memory()?;
    database.deserialize_read_exact("main", &bytes[..], bytes.len(), true)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_DEFENSIVE, true)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    let mut steps = 0;
    let is_endless = move || {
        steps += STEPS_PER_CHECK;
        steps > MAX_STEPS
    };
    database.progress_handler(STEPS_PER_CHECK as i32, Some(is_endless))?;
    database.pragma_update(None, "cell_size_check", true)?;
    Ok(database)
}

/// The stored columns of a table. A view or a virtual table has none.
fn columns(database: &Connection, table: &str) -> rusqlite::Result<Vec<String>> {
    let is_stored = "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name = ? COLLATE NOCASE";
    if !database.prepare(is_stored)?.exists([table])? {
        return Ok(Vec::new());
    }
    let mut names = database.prepare("SELECT name FROM pragma_table_info(?)")?;
    names.query_map([table], |row| row.get(0))?.collect()
}

/// The tables of features, without rasters and tables that have no geometry.
fn tables(database: &Connection) -> rusqlite::Result<Vec<Table>> {
    if columns(database, "gpkg_geometry_columns")?.is_empty() {
        return Ok(Vec::new());
    }
    let mut query = database.prepare(
        "SELECT substr(table_name, 1, 999), substr(column_name, 1, 999), srs_id FROM gpkg_geometry_columns",
    )?;
    let table = |row: &rusqlite::Row| {
        Ok(Table { name: row.get(0)?, geometry_column: row.get(1)?, system_id: row.get(2)? })
    };
    query.query_map([], table)?.collect()
}

impl Table {
    fn fault(&self, cause: impl std::fmt::Display) -> String {
        format!("layer {}: {cause}", excerpt(&self.name))
    }

    fn features(&self, database: &Connection, budget: &mut Budget) -> Result<Vec<Feature>, String> {
        let of_table = |error| self.fault(damaged(error));
        let columns = columns(database, &self.name).map_err(of_table)?;
        let geometry = columns.iter().position(|it| it.eq_ignore_ascii_case(&self.geometry_column));
        let missing = "it is a view, or its table or geometry is missing; copy the file with `ogr2ogr -f GPKG`";
        let geometry = geometry.ok_or_else(|| self.fault(missing))?;
        let quoted = |name: &String| format!("\"{}\"", name.replace('"', "\"\""));
        let list = Vec::from_iter(columns.iter().map(quoted)).join(",");
        let query = format!("SELECT {list} FROM {} NOT INDEXED", quoted(&self.name));
        let mut query = database.prepare(&query).map_err(of_table)?;
        let (mut rows, mut features) = (query.query([]).map_err(of_table)?, Vec::new());
        while let Some(row) = rows.next().map_err(of_table)? {
            let mut feature = Feature::new(features.len() + 1, &self.name);
            for (index, key) in columns.iter().enumerate().filter(|(index, _)| *index != geometry) {
                let value = match row.get_ref(index).map_err(of_table)? {
                    ValueRef::Text(text) => String::from_utf8_lossy(text),
                    ValueRef::Integer(number) => number.to_string().into(),
                    ValueRef::Real(number) => number.to_string().into(),
                    ValueRef::Null | ValueRef::Blob(_) => continue,
                };
                budget.take_bytes(value.len())?;
                feature.set(key, &value);
            }
            let parts = match row.get_ref(geometry).map_err(of_table)? {
                ValueRef::Null | ValueRef::Blob([]) => Ok(Vec::new()),
                ValueRef::Blob(bytes) => well_known::from_geopackage(bytes, budget),
                _ => Err("its geometry is text or a number".into()),
            };
            feature.parts = parts.map_err(|cause| feature.fault(cause))?;
            budget.take(&feature)?;
            features.push(feature);
        }
        Ok(features)
    }
}

fn system(database: &Connection, table: &Table, notes: &mut Notes) -> Result<Crs, String> {
    let text = |column: &str| {
        let query =
            format!("SELECT CAST({column} AS TEXT) FROM gpkg_spatial_ref_sys WHERE srs_id = ?");
        database.query_row(&query, [table.system_id], |row| row.get::<_, String>(0)).ok()
    };
    let is_undefined = |text: &String| text.to_lowercase().starts_with("undefined");
    let code = format!("EPSG:{}", text("organization_coordsys_id").unwrap_or_default());
    let is_epsg = text("organization").is_some_and(|name| name.eq_ignore_ascii_case("epsg"));
    let mut definitions = ["definition", "definition_12_063"].into_iter().filter_map(text);
    match definitions.find(|wkt| !is_undefined(wkt)) {
        Some(wkt) if is_epsg => Crs::named(&code).or_else(|_| Crs::from_wkt(&wkt)),
        None if is_epsg => Crs::named(&code),
        _ if text("srs_name").is_some_and(|name| is_undefined(&name)) => {
            Ok(Crs::undefined(&table.name, notes))
        }
        Some(wkt) => Crs::from_wkt(&wkt),
        None if table.system_id <= 0 => Ok(Crs::undefined(&table.name, notes)),
        None => Err(format!("the file does not define its coordinate system {}", table.system_id)),
    }
}
