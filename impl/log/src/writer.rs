//! Writes records and their views to an MCAP file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use fieldproof_files::{Draft, Kind};
use mcap::records::MessageHeader;
use mcap::write::NoSeek;
use prost::Message;

use crate::course::MAX_POINTS;
use crate::proto::google::protobuf::Timestamp;
use crate::recorder::Sink;
use crate::records::{self, MAX_MESSAGE_BYTES, Record};
use crate::setting::Setting;
use crate::views::{self, View, Views};

/// The kind of a log's file, whose first record names us as the library that wrote it.
pub const LOG: Kind = Kind::by_start("log", |start| {
    // After the magic come the opcode and the lengths of the record, the empty profile and the name.
    let record = start.strip_prefix(&*String::from_utf8_lossy(mcap::MAGIC));
    record.and_then(|it| it.get(1 + 8 + 4 + 4..)).is_some_and(|it| it.starts_with("fieldproof "))
});

const SECOND_NS: u64 = 1_000_000_000;
/// Viewers keep the seconds of a time in 32 bits.
const LATEST_S: f64 = 4e9;
const CHUNK_BYTES: u64 = 4 << 20;

/// When the buffered records go to the file.
#[derive(Clone, Copy)]
pub(crate) enum Flush {
    /// After so many decisions, and after each event.
    Every(u64),
    /// After 100 decisions, or a 256th of those so far. The index of the chunks, which stays in
    /// memory, then hardly grows with the run.
    Growing,
}

/// The file of a log, which its first record opens. It has a name, so a kill leaves what it holds.
pub struct Writer {
    path: PathBuf,
    /// An earlier file that the log grows beside, and replaces when it is closed.
    earlier: Option<PathBuf>,
    header: records::Header,
    views: Views,
    file: Option<mcap::Writer<NoSeek<BufWriter<File>>>>,
    pub(crate) flush: Flush,
    failure: Option<anyhow::Error>,
    records: u64,
    decisions: u64,
    flushed_decisions: u64,
    /// The offset from the pilot's clock to the log's, on which missions follow each other.
    offset_ns: u64,
    /// The time of the last message. It never falls, so a tool that sorts by time keeps the order.
    time_ns: u64,
    bytes: Vec<u8>,
}

impl Writer {
    pub(crate) fn new(path: &Path, setting: &Setting, flush: Flush) -> Result<Self> {
        // So that a file that cannot be written is refused before any work is done.
        drop(Draft::new(path, &[])?);
        Ok(Self {
            path: path.into(),
            earlier: None,
            header: setting.header()?,
            views: Views::new(setting.params, setting.frame.clone()),
            file: None,
            flush,
            failure: None,
            records: 0,
            decisions: 0,
            flushed_decisions: 0,
            offset_ns: 0,
            time_ns: 0,
            bytes: Vec::new(),
        })
    }

    /// An error if anything so far could not be written.
    pub(crate) fn check(&self) -> Result<()> {
        let Some(cause) = &self.failure else { return Ok(()) };
        anyhow::bail!("cannot write the log {}: {cause:#}", self.path.display())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.file.is_none()
    }

    pub(crate) fn flush_now(&mut self) {
        self.flushed_decisions = self.decisions;
        if let Some(Err(cause)) = self.file.as_mut().map(mcap::Writer::flush) {
            self.fail(cause.into());
        }
    }

    /// Writes the last record and the index, waits for the disk, and replaces the earlier file.
    pub(crate) fn close(&mut self, interrupted: bool) -> Result<()> {
        // The header counts, even if it is this record that opens the file.
        self.take(0.0, Record::End(records::End { records: self.records.max(1), interrupted }));
        self.check()?;
        let close = |mut file: mcap::Writer<NoSeek<BufWriter<File>>>| -> Result<()> {
            file.finish()?;
            file.into_inner().into_inner().into_inner()?.sync_all()?;
            Ok(self.earlier.iter().try_for_each(|earlier| fs::rename(&self.path, earlier))?)
        };
        let closed = self.file.take().map_or(Ok(()), close);
        closed.with_context(|| format!("cannot write the log {}", self.path.display()))
    }

    fn open(&mut self) -> Result<()> {
        if fs::metadata(&self.path).is_ok_and(|file| file.is_file() && file.len() > 0) {
            // A link stays a link.
            self.path = beside(self.earlier.insert(self.path.canonicalize()?))?;
        }
        let draft = Draft::new(&self.path, &[])?;
        if let Some(earlier) = &self.earlier {
            draft.file().set_permissions(fs::metadata(earlier)?.permissions())?;
        }
        // Without seeking, a chunk reaches the file whole, with its true length.
        let options = mcap::WriteOptions::new()
            .library(concat!("fieldproof ", env!("CARGO_PKG_VERSION")))
            .disable_seeking(true)
            .chunk_size(Some(CHUNK_BYTES))
            .compression(Some(mcap::Compression::Zstd))
            .compression_level(1)
            .compression_threads(0);
        let mut file = options.create(NoSeek::new(BufWriter::new(draft.file().try_clone()?)))?;
        let shown = View::Fix as usize + usize::from(self.views.frame.is_some());
        for ((topic, schema), id) in records::TOPICS.iter().chain(&views::TOPICS[..shown]).zip(1..)
        {
            let schema = file.add_schema(schema.name, "protobuf", schema.data)?;
            file.add_channel_with_id(id, schema, topic, "protobuf", &BTreeMap::new())?;
        }
        self.file = Some(file);
        self.put(&Record::Header(self.header.clone()))?;
        self.flush_now();
        if self.failure.is_some() { Ok(()) } else { draft.place() }
    }

    fn write(&mut self, time_s: f64, record: &Record) -> Result<()> {
        // Microseconds, so that tenths of a second come out whole. NaN counts as 0.
        let own_ns = (time_s.clamp(0.0, LATEST_S) * 1e6).round() as u64 * 1000;
        if matches!(record, Record::Mission(_)) && self.decisions > 0 {
            self.offset_ns = (self.time_ns + SECOND_NS).saturating_sub(own_ns);
        }
        self.time_ns = self.time_ns.max(own_ns + self.offset_ns).min(LATEST_S as u64 * SECOND_NS);
        if self.file.is_none() {
            self.open()?;
        }
        self.put(record)?;
        self.decisions += u64::from(matches!(record, Record::Decision(_)));
        let waiting = self.decisions - self.flushed_decisions;
        let is_due = match self.flush {
            Flush::Every(decisions) => waiting >= decisions || matches!(record, Record::Event(_)),
            Flush::Growing => waiting >= (self.decisions / 256).max(100),
        };
        if is_due {
            self.flush_now();
        }
        Ok(())
    }

    fn put(&mut self, record: &Record) -> Result<()> {
        let Self { file, views, bytes, time_ns, .. } = self;
        let file = file.as_mut().context("it is closed")?;
        let (seconds, nanos) = ((*time_ns / SECOND_NS) as i64, (*time_ns % SECOND_NS) as i32);
        let timestamp = Timestamp { seconds, nanos };
        let mut write = |topic: usize, message: &[u8]| {
            let max_mib = MAX_MESSAGE_BYTES >> 20;
            ensure!(message.len() <= MAX_MESSAGE_BYTES, "a message is above {max_mib} MiB");
            let (channel_id, log_time) = (topic as u16 + 1, *time_ns);
            let header =
                MessageHeader { channel_id, sequence: 0, log_time, publish_time: log_time };
            Ok(file.write_to_known_channel(&header, message)?)
        };
        bytes.clear();
        match record {
            Record::Scan(ranges) => views.scan(timestamp, ranges.len()).encode(bytes)?,
            Record::Course(piece) => {
                ensure!(piece.points <= MAX_POINTS, "a course has more than {MAX_POINTS} points");
            }
            _ => {}
        }
        write(record.encode(bytes).into(), bytes)?;
        for (view, message) in views.of(timestamp, record) {
            write(records::TOPICS.len() + view as usize, &message)?;
        }
        self.records += 1;
        Ok(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if self.file.is_some() {
            let _ = self.close(true);
        }
    }
}

/// `drive.partial-1.mcap` for `drive.mcap`, or the next name that no other log has left behind.
fn beside(earlier: &Path) -> Result<PathBuf> {
    let mut names =
        (1..u32::MAX).map(|count| earlier.with_extension(format!("partial-{count}.mcap")));
    names.find(|name| !name.exists()).context("no name is free")
}

impl Sink for Writer {
    fn take(&mut self, time_s: f64, record: Record) {
        if self.failure.is_none()
            && let Err(cause) = self.write(time_s, &record)
        {
            self.fail(cause);
        }
    }

    fn fail(&mut self, cause: anyhow::Error) {
        self.failure.get_or_insert(cause);
    }
}
