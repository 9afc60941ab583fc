//! The pages of a column, unpacked here since the crate sets no bound on what they unpack to.

use std::io::{self, Read};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::serialized_reader::SerializedPageReader;

use super::deltas;
use crate::feature::excerpt;
use crate::limits::{self, Budget};

pub const DAMAGED: &str = "the Parquet file is cut short or damaged";

pub fn damaged(error: ParquetError) -> String {
    format!("{DAMAGED}: {}", excerpt(&error.to_string()))
}

pub fn reader(
    file: &Bytes,
    chunk: &ColumnChunkMetaData,
    rows: usize,
    budget: &mut Budget,
) -> Result<ColumnReader, String> {
    let start = chunk.dictionary_page_offset().unwrap_or(chunk.data_page_offset());
    if ![start, chunk.compressed_size()].iter().all(|it| (0..=file.len() as i64).contains(it)) {
        return Err(DAMAGED.into());
    }
    let as_stored = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED);
    let as_stored = as_stored.build().map_err(damaged)?;
    let mut pages = Vec::new();
    let stored = SerializedPageReader::new(Arc::new(file.clone()), &as_stored, rows, None);
    for page in stored.map_err(damaged)? {
        let mut page = page.map_err(damaged)?;
        unpack(&mut page, chunk.compression(), budget)?;
        // The decoders make room for as many values as a page states.
        let (count, is_optional) = (page.num_values(), chunk.column_descr().max_def_level() > 0);
        limits::check_count("values in a page", count as usize, limits::FEATURES)?;
        let values = values(&page, is_optional).ok_or(DAMAGED)?;
        if !deltas::are_bounded(values, page.encoding(), count.into()) {
            return Err(DAMAGED.into());
        }
        pages.push(page);
    }
    Ok(get_column_reader(chunk.column_descr_ptr(), Box::new(Pages(pages.into_iter()))))
}

/// What follows the levels that say which rows have a value.
fn values(page: &Page, is_optional: bool) -> Option<&[u8]> {
    match page {
        Page::DataPage { buf, def_level_encoding: Encoding::RLE, .. } if is_optional => {
            let (length, rest) = buf.split_first_chunk()?;
            rest.get(u32::from_le_bytes(*length) as usize..)
        }
        Page::DataPage { buf, num_values, .. } if is_optional => {
            buf.get(num_values.div_ceil(8) as usize..)
        }
        _ => page.buffer().get(plain_bytes(page)..),
    }
}

/// Version 2 leaves the levels at the start of a page unpacked.
fn plain_bytes(page: &Page) -> usize {
    let Page::DataPageV2 { def_levels_byte_len, rep_levels_byte_len, .. } = page else { return 0 };
    *def_levels_byte_len as usize + *rep_levels_byte_len as usize
}

fn unpack(page: &mut Page, codec: Compression, budget: &mut Budget) -> Result<(), String> {
    let is_packed = !matches!(page, Page::DataPageV2 { is_compressed: false, .. });
    let codec = if is_packed { codec } else { Compression::UNCOMPRESSED };
    let (levels, values) = page.buffer().split_at_checked(plain_bytes(page)).ok_or(DAMAGED)?;
    let mut bytes = unpacked(values, codec, budget.bytes_left())?;
    budget.take_bytes(size_of::<Page>() + levels.len() + bytes.len())?;
    bytes.splice(..0, levels.iter().copied());
    let (Page::DataPage { buf, .. }
    | Page::DataPageV2 { buf, .. }
    | Page::DictionaryPage { buf, .. }) = page;
    *buf = bytes.into();
    Ok(())
}

/// Decompresses a page, but stops one byte past `max_bytes`, which the budget then refuses.
fn unpacked(packed: &[u8], codec: Compression, max_bytes: usize) -> Result<Vec<u8>, String> {
    let fault = |error: io::Error| format!("{DAMAGED}: {error}");
    let source: Box<dyn Read> = match codec {
        _ if packed.is_empty() => Box::new(packed),
        Compression::UNCOMPRESSED => Box::new(packed),
        Compression::GZIP(_) => Box::new(flate2::read::MultiGzDecoder::new(packed)),
        Compression::BROTLI(_) => Box::new(brotli_decompressor::Decompressor::new(packed, 1 << 12)),
        Compression::ZSTD(_) => Box::new(zstd::Decoder::with_buffer(packed).map_err(fault)?),
        Compression::SNAPPY => {
            if snap::raw::decompress_len(packed).is_ok_and(|it| it > max_bytes) {
                return Err(limits::too_large());
            }
            return snap::raw::Decoder::new().decompress_vec(packed).map_err(|it| fault(it.into()));
        }
        _ => {
            let advice = "save it with `ogr2ogr -lco COMPRESSION=ZSTD`";
            return Err(format!("it is packed with {codec}, which is not read; {advice}"));
        }
    };
    let mut bytes = Vec::new();
    source.take(max_bytes as u64 + 1).read_to_end(&mut bytes).map_err(fault)?;
    Ok(bytes)
}

struct Pages(std::vec::IntoIter<Page>);

impl Iterator for Pages {
    type Item = Result<Page, ParquetError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(Ok)
    }
}

impl PageReader for Pages {
    fn get_next_page(&mut self) -> Result<Option<Page>, ParquetError> {
        Ok(self.0.next())
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>, ParquetError> {
        Ok(self.0.as_slice().first().map(|page| PageMetadata {
            num_rows: None,
            num_levels: Some(page.num_values() as usize),
            is_dict: page.is_dictionary_page(),
        }))
    }

    fn skip_next_page(&mut self) -> Result<(), ParquetError> {
        self.0.next();
        Ok(())
    }
}
