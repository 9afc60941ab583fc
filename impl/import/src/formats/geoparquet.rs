//! GeoParquet, as fiboa uses it too: a table with a column of WKB. Nested columns are left out.

mod deltas;
mod geometry_column;
mod pages;

use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use parquet::basic::ConvertedType;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::ParquetError;
use parquet::file::metadata::ParquetMetaDataReader;
use parquet::schema::types::ColumnDescriptor;

use self::geometry_column::{GeometryColumn, is_flat};
use self::pages::{DAMAGED, damaged};
use crate::crs::Crs;
use crate::feature::{Feature, excerpt};
use crate::files::Input;
use crate::{limits, well_known};

pub fn read(input: Input) -> Result<Vec<Feature>, String> {
    // The crate's decoders index by lengths that a page states.
    catch_unwind(AssertUnwindSafe(|| features(input))).unwrap_or(Err(DAMAGED.into()))
}

fn features(Input { file, budget, notes, .. }: Input) -> Result<Vec<Feature>, String> {
    let (bytes, name) = (Bytes::copy_from_slice(&file.bytes), file.stem());
    let metadata = ParquetMetaDataReader::new().parse_and_finish(&bytes).map_err(damaged)?;
    let Some(geometry) = GeometryColumn::of(metadata.file_metadata())? else {
        notes.count("Ignored files with only rasters or tables without geometry", &name);
        return Ok(Vec::new());
    };
    let (mut features, mut cells) = (Vec::new(), 0);
    for group in metadata.row_groups() {
        let first = features.len();
        let rows = usize::try_from(group.num_rows()).map_err(|_| DAMAGED)?;
        limits::check_count("features", first.saturating_add(rows), limits::FEATURES)?;
        cells += rows * group.num_columns();
        limits::check_count("cells", cells, limits::PROPERTIES)?;
        limits::check_properties(group.num_columns())?;
        features.extend((1..=rows).map(|row| Feature::new(first + row, &name)));
        let mut chunks =
            Vec::from_iter(group.columns().iter().filter(|it| is_flat(it.column_descr())));
        // The geometry comes last, so that a fault in it has the name of its feature.
        chunks.sort_by_key(|chunk| chunk.column_descr().name() == geometry.name);
        for chunk in chunks {
            let column = chunk.column_descr();
            let of_column = |cause| format!("column {}: {cause}", excerpt(column.name()));
            let mut reader = pages::reader(&bytes, chunk, rows, budget).map_err(of_column)?;
            for feature in &mut features[first..] {
                let cell = next_cell(&mut reader, column).map_err(damaged).map_err(of_column)?;
                let Some(cell) = cell.filter(|cell| !cell.is_empty()) else { continue };
                budget.take_bytes(cell.len())?;
                if column.name() == geometry.name {
                    feature.parts = well_known::from_wkb(&cell, budget)
                        .map_err(|cause| feature.fault(cause))?;
                } else if let Ok(text) = str::from_utf8(&cell) {
                    feature.set(column.name(), text);
                }
            }
        }
        features[first..].iter().try_for_each(|feature| budget.take(feature))?;
    }
    let crs = geometry.system.unwrap_or_else(|| Crs::undefined(&name, notes));
    crs.to_wgs84(&mut features, notes)?;
    Ok(features)
}

/// The bytes of the next cell, with a number as text.
fn next_cell(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
) -> Result<Option<Vec<u8>>, ParquetError> {
    let is_decimal = column.converted_type() == ConvertedType::DECIMAL;
    let whole = |number: i128| match format!("{number}e-{}", column.type_scale()).parse::<f64>() {
        Ok(scaled) if is_decimal => scaled.to_string(),
        _ => number.to_string(),
    };
    let big_endian = |bytes: &[u8]| {
        let sign = -i128::from(bytes.first().is_some_and(|byte| *byte >= 0x80));
        whole(bytes.iter().fold(sign, |number, byte| number << 8 | i128::from(*byte)))
    };
    let text = match reader {
        ColumnReader::ByteArrayColumnReader(it) if !is_decimal => {
            return Ok(next(it)?.map(|cell| cell.data().to_vec()));
        }
        ColumnReader::ByteArrayColumnReader(it) => next(it)?.map(|cell| big_endian(cell.data())),
        ColumnReader::FixedLenByteArrayColumnReader(it) if is_decimal => {
            next(it)?.map(|cell| big_endian(cell.data()))
        }
        ColumnReader::BoolColumnReader(it) => next(it)?.map(|truth| truth.to_string()),
        ColumnReader::Int32ColumnReader(it) => next(it)?.map(|number| whole(number.into())),
        ColumnReader::Int64ColumnReader(it) => next(it)?.map(|number| whole(number.into())),
        ColumnReader::FloatColumnReader(it) => next(it)?.map(|number| number.to_string()),
        ColumnReader::DoubleColumnReader(it) => next(it)?.map(|number| number.to_string()),
        _ => None,
    };
    Ok(text.filter(|text| text != "NaN").map(String::into_bytes))
}

fn next<T: DataType>(reader: &mut ColumnReaderImpl<T>) -> Result<Option<T::T>, ParquetError> {
    let mut values = Vec::new();
    match reader.read_records(1, Some(&mut Vec::new()), None, &mut values)? {
        (1, ..) => Ok(values.pop()),
        _ => Err(ParquetError::EOF("rows are missing".into())),
    }
}
