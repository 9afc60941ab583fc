//! One log of missions that are driven at the same time.
//!
//! The file has them in their order. The mission whose turn it is writes to it, and each later one
//! keeps its records in a file without a name, of which a kill leaves nothing behind.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use fieldproof_files::{Block, Spool};
use fieldproof_fleet::Job;

use crate::recorder::{Recorder, Sink};
use crate::records::Record;
use crate::setting::Setting;
use crate::writer::{Flush, Writer};

/// A mission hands its records on when they take this much.
const BLOCK_BYTES: usize = 1 << 16;

/// The log of a fleet. Its bytes do not depend on threads, slots or the order of driving.
pub struct FleetLog {
    turn: Mutex<Turn>,
    spool: Spool,
}

/// The file, and the mission that may write to it.
struct Turn {
    writer: Writer,
    mission: usize,
}

/// The observer that records one mission of a [`FleetLog`].
pub type MissionLog<'a> = Recorder<MissionSink<'a>>;

/// Holds the records of one mission until it is its turn to write.
pub struct MissionSink<'a> {
    log: &'a FleetLog,
    mission: usize,
    spooled: Vec<Block>,
    /// For each record its time, kind, length and message.
    block: Vec<u8>,
    /// Whether each earlier mission is written, so that records go straight to the file.
    has_turn: bool,
    failure: Option<anyhow::Error>,
}

impl FleetLog {
    /// A log that replaces an earlier file when it is closed.
    pub fn create(path: &Path, setting: &Setting) -> Result<Self> {
        let writer = Writer::new(path, setting, Flush::Growing)?;
        let turn = Mutex::new(Turn { writer, mission: 0 });
        Ok(Self { turn, spool: Spool::beside(path)? })
    }

    /// The observer of a mission. Missions count from 0.
    pub fn observer(&self, mission: usize, job: &Job) -> MissionLog<'_> {
        let (spooled, block) = Default::default();
        let sink =
            MissionSink { log: self, mission, spooled, block, has_turn: false, failure: None };
        let mut recorder = Recorder::new(sink, mission as u64);
        recorder.start_job(job);
        recorder
    }

    /// Ends the mission whose turn it is, with its observer if it was driven.
    pub fn close(&self, observer: Option<MissionLog>) -> Result<()> {
        let Turn { writer, mission } = &mut *lock(&self.turn);
        if let Some(Recorder { mut sink, .. }) = observer {
            if let Some(cause) = sink.failure.take().or_else(|| sink.write_to(writer).err()) {
                writer.fail(cause);
            }
            writer.flush_now();
        }
        *mission += 1;
        writer.check()
    }

    /// Closes the file. A run that was interrupted before its first record leaves none.
    pub fn finish(self, interrupted: bool) -> Result<()> {
        let Turn { mut writer, .. } =
            self.turn.into_inner().unwrap_or_else(PoisonError::into_inner);
        if interrupted && writer.is_empty() { writer.check() } else { writer.close(interrupted) }
    }
}

impl MissionSink<'_> {
    fn write_or_spool(&mut self) -> Result<()> {
        // A busy writer is waited for. Once it is behind, it would else never catch up.
        let mut turn = lock(&self.log.turn);
        if turn.mission == self.mission {
            self.has_turn = true;
            return self.write_to(&mut turn.writer);
        }
        drop(turn);
        let packed = lz4::block::compress(&self.block, None, true)?;
        self.block.clear();
        self.spooled.push(self.log.spool.put(&packed)?);
        Ok(())
    }

    fn write_to(&mut self, writer: &mut Writer) -> Result<()> {
        for block in self.spooled.drain(..) {
            let packed = self.log.spool.take(block)?;
            write_block(&lz4::block::decompress(&packed, None)?, writer)?;
        }
        write_block(&self.block, writer)?;
        self.block.clear();
        Ok(())
    }
}

fn write_block(mut block: &[u8], writer: &mut Writer) -> Result<()> {
    while let Some((&time_s, rest)) = block.split_first_chunk() {
        let (&[kind, length @ ..], rest) = rest.split_first_chunk::<9>().context("a cut record")?;
        let (message, rest) = rest.split_at(u64::from_le_bytes(length) as usize);
        writer.take(f64::from_le_bytes(time_s), Record::decode(kind, message)?);
        block = rest;
    }
    Ok(())
}

impl Sink for MissionSink<'_> {
    fn take(&mut self, time_s: f64, record: Record) {
        if self.failure.is_some() {
            return;
        }
        if self.has_turn {
            return lock(&self.log.turn).writer.take(time_s, record);
        }
        self.block.extend(time_s.to_le_bytes());
        self.block.extend([0; 9]);
        let start = self.block.len();
        self.block[start - 9] = record.encode(&mut self.block);
        let length = (self.block.len() - start) as u64;
        self.block[start - 8..start].copy_from_slice(&length.to_le_bytes());
        if self.block.len() >= BLOCK_BYTES {
            self.failure = self.write_or_spool().err();
        }
    }

    fn fail(&mut self, cause: anyhow::Error) {
        self.failure.get_or_insert(cause);
    }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
