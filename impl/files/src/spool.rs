//! Keeps bytes on disk until it is their turn to go into an output.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

const PAGE_BYTES: usize = 1 << 14;

/// A file without a name, of which a kill leaves nothing. It grows only to the most that ever waits.
pub struct Spool(Mutex<Pages>);

struct Pages {
    file: File,
    count: u64,
    free: Vec<u64>,
}

/// Bytes that wait in a spool.
pub struct Block {
    pages: Vec<u64>,
    length: usize,
}

impl Spool {
    /// A spool on the disk of an output, since the temporary folder may be in memory.
    pub fn beside(output: &Path) -> Result<Self> {
        let file = crate::draft::folder_of(output).and_then(|it| Ok(tempfile::tempfile_in(it)?));
        let file = file.with_context(|| format!("cannot write {}", output.display()))?;
        Ok(Self(Mutex::new(Pages { file, count: 0, free: Vec::new() })))
    }

    /// Writes bytes to the spool, and returns the block that holds them.
    pub fn put(&self, bytes: &[u8]) -> io::Result<Block> {
        let Pages { file, count, free } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let pages = bytes.chunks(PAGE_BYTES).map(|part| {
            let page = free.pop().unwrap_or(*count);
            *count = (*count).max(page + 1);
            file.seek(start_of(page))?;
            file.write_all(part).map(|()| page)
        });
        Ok(Block { pages: pages.collect::<io::Result<_>>()?, length: bytes.len() })
    }

    /// Gives back the bytes of a block, and frees its pages.
    pub fn take(&self, block: Block) -> io::Result<Vec<u8>> {
        let Pages { file, free, .. } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut bytes = vec![0; block.length];
        for (part, &page) in bytes.chunks_mut(PAGE_BYTES).zip(&block.pages) {
            file.seek(start_of(page))?;
            file.read_exact(part)?;
        }
        free.extend(block.pages);
        Ok(bytes)
    }
}

fn start_of(page: u64) -> SeekFrom {
    SeekFrom::Start(page * PAGE_BYTES as u64)
}
