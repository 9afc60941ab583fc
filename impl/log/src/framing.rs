//! Finds the records in the bytes of an MCAP file.
//!
//! It needs no index, so a file that was cut off reads like a whole one. Each length is checked
//! before memory is taken for it, and a chunk's checksum before any of its records is given.

use std::collections::BTreeMap;
use std::io::{self, Read};

use anyhow::{Context, Result, anyhow, bail, ensure};
use mcap::McapError;
use mcap::records::op;
use mcap::sans_io::{LinearReadEvent, LinearReader, LinearReaderOptions};

use crate::records::{MAX_MESSAGE_BYTES, Record, TOPICS};

/// The largest chunk, packed or unpacked. Writers make chunks of a few MiB.
const MAX_CHUNK_BYTES: usize = 64 << 20;
/// A file may unpack to one such chunk and so many times its size, which bounds the work on it.
const MAX_RATIO: u64 = 1000;
const READ_BYTES: usize = 1 << 16;

pub(crate) struct Framing<R> {
    source: R,
    /// The parser is dropped at the end of the file, or where the next record cannot be found.
    parser: Option<LinearReader>,
    pub read_bytes: u64,
    unpacked_bytes: u64,
    /// The last bytes that were read.
    tail: [u8; 8],
    /// Whether the file has ended before an MCAP file does.
    pub is_cut: bool,
    /// The unpacked records of the current chunk, and where the next one starts.
    chunk: Vec<u8>,
    at: usize,
    /// The kind of record on each channel that has one.
    kinds: BTreeMap<u16, u8>,
}

impl<R: Read> Framing<R> {
    pub fn new(source: R) -> Self {
        let options = LinearReaderOptions::default()
            .with_emit_chunks(true)
            .with_validate_data_section_crc(true)
            .with_validate_summary_section_crc(true)
            .with_check_finishes_after_end_magic(true)
            .with_record_length_limit(MAX_CHUNK_BYTES);
        let parser = Some(LinearReader::new_with_options(options));
        let (read_bytes, unpacked_bytes, tail, is_cut, chunk, at, kinds) = Default::default();
        Self { source, parser, read_bytes, unpacked_bytes, tail, is_cut, chunk, at, kinds }
    }

    pub fn next_record(&mut self) -> Result<Option<Record>> {
        while self.at < self.chunk.len() || self.parser.is_some() {
            let record =
                if self.at < self.chunk.len() { self.in_chunk()? } else { self.in_file()? };
            if record.is_some() {
                return Ok(record);
            }
        }
        Ok(None)
    }

    fn in_chunk(&mut self) -> Result<Option<Record>> {
        // If its length is wrong, nothing after it can be found.
        let mut rest = Fields(&self.chunk[std::mem::replace(&mut self.at, usize::MAX)..]);
        let ([opcode], body) = (rest.array()?, rest.long_bytes()?);
        self.at = self.chunk.len() - rest.0.len();
        record(opcode, body, &mut self.kinds)
    }

    fn in_file(&mut self) -> Result<Option<Record>> {
        let Some(parser) = &mut self.parser else { return Ok(None) };
        let last = match parser.next_event() {
            Some(Ok(LinearReadEvent::Record { opcode: op::CHUNK, data })) => {
                let chunk = unpack(data, self.read_bytes, &mut self.unpacked_bytes);
                (self.chunk, self.at) = (chunk.context("a chunk is damaged")?, 0);
                return Ok(None);
            }
            // A power cut can leave zeros in place of the end.
            Some(Ok(LinearReadEvent::Record { opcode: 0, data: [] })) => {
                only_zeros(&mut self.source).inspect(|_| self.is_cut = true).map(|()| None)
            }
            Some(Ok(LinearReadEvent::Record { opcode, data })) => {
                return record(opcode, data, &mut self.kinds);
            }
            Some(Ok(LinearReadEvent::ReadRequest(needed))) => {
                let room = parser.insert(needed.min(READ_BYTES));
                match self.source.read(room) {
                    Ok(count) => {
                        for &byte in &room[count.saturating_sub(8)..count] {
                            self.tail.rotate_left(1);
                            self.tail[7] = byte;
                        }
                        parser.notify_read(count);
                        self.read_bytes += count as u64;
                        return Ok(None);
                    }
                    Err(cause) if cause.kind() == io::ErrorKind::Interrupted => return Ok(None),
                    Err(cause) => Err(cause.into()),
                }
            }
            // A damaged length must not pass for a cut.
            Some(Err(McapError::UnexpectedEof))
                if self.read_bytes > 8 && self.tail == mcap::MAGIC =>
            {
                Err(anyhow!("a record runs past the end of the file"))
            }
            Some(Err(McapError::UnexpectedEof)) => {
                self.is_cut = true;
                Ok(None)
            }
            Some(Err(cause)) => Err(cause.into()),
            None => Ok(None),
        };
        self.parser = None;
        last
    }
}

fn only_zeros(rest: &mut impl Read) -> Result<()> {
    let mut block = Vec::new();
    while rest.take(READ_BYTES as u64).read_to_end(&mut block)? > 0 {
        ensure!(block.drain(..).fold(0, |bits, byte| bits | byte) == 0, "a record is blank");
    }
    Ok(())
}

/// The record in a message on one of our topics. A channel is noted, and the rest passed over.
fn record(opcode: u8, body: &[u8], kinds: &mut BTreeMap<u16, u8>) -> Result<Option<Record>> {
    let mut fields = Fields(body);
    if opcode == op::CHANNEL {
        let (id, _schema) = (u16::from_le_bytes(fields.array()?), fields.array::<2>()?);
        let topic = fields.text()?;
        if let Some(kind) = TOPICS.iter().position(|known| known.0.as_bytes() == topic) {
            kinds.insert(id, kind as u8);
        }
    } else if opcode == op::MESSAGE
        && let Some(&kind) = kinds.get(&u16::from_le_bytes(fields.array()?))
    {
        let (_sequence_and_times, topic) = (fields.array::<20>()?, TOPICS[kind as usize].0);
        ensure!(fields.0.len() <= MAX_MESSAGE_BYTES, "a message on {topic} is too large");
        let record = Record::decode(kind, fields.0);
        return record.map(Some).with_context(|| format!("a message on {topic}"));
    }
    Ok(None)
}

/// The records of a chunk, whose size is added to the count of what was unpacked.
fn unpack(chunk: &[u8], read_bytes: u64, unpacked_bytes: &mut u64) -> Result<Vec<u8>> {
    let mut fields = Fields(chunk);
    let (_times, size) = (fields.array::<16>()?, u64::from_le_bytes(fields.array()?));
    let checksum = u32::from_le_bytes(fields.array()?);
    let (compression, packed) = (fields.text()?, fields.long_bytes()?);
    let max_mib = MAX_CHUNK_BYTES >> 20;
    ensure!(size <= MAX_CHUNK_BYTES as u64, "it claims more than {max_mib} MiB");
    let max_bytes = MAX_CHUNK_BYTES as u64 + MAX_RATIO * read_bytes;
    let is_modest = *unpacked_bytes + size <= max_bytes;
    ensure!(is_modest, "the log would unpack to more than {MAX_RATIO} times its size");
    *unpacked_bytes += size;
    let source: Box<dyn Read> = match compression {
        b"" => Box::new(packed),
        b"zstd" => Box::new(zstd::Decoder::with_buffer(packed)?),
        b"lz4" => Box::new(lz4::Decoder::new(packed)?),
        other => bail!("{:.20} is no known compression", other.escape_ascii().to_string()),
    };
    let mut records = Vec::new();
    source.take(size + 1).read_to_end(&mut records)?;
    ensure!(records.len() as u64 == size, "it does not have the size that it claims");
    // A writer that takes no checksum writes 0.
    ensure!(checksum == 0 || checksum == crc32fast::hash(&records), "its checksum is wrong");
    Ok(records)
}

/// The rest of an MCAP record. The library's own parser takes memory for any length that is claimed.
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn bytes(&mut self, count: u64) -> Result<&'a [u8]> {
        let taken = usize::try_from(count).ok().and_then(|count| self.0.split_off(..count));
        taken.context("a record is shorter than it claims")
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.bytes(N as u64)?.try_into()?)
    }

    fn text(&mut self) -> Result<&'a [u8]> {
        let count = u32::from_le_bytes(self.array()?);
        self.bytes(count.into())
    }

    fn long_bytes(&mut self) -> Result<&'a [u8]> {
        let count = u64::from_le_bytes(self.array()?);
        self.bytes(count)
    }
}
