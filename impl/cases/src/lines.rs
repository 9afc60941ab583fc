//! The numbered lines of a file or a stream.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::memchr;

/// The longest line that is read. It holds a table of a million points.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// Each line that is not blank, with its number from 1. Reading stops at one that is too long.
pub struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    number: usize,
    ended: bool,
}

impl<R: Read> Lines<R> {
    /// Reads UTF-8, or the encoding of a byte order mark.
    pub fn new(source: R) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self { reader: BufReader::with_capacity(1 << 16, decoded), number: 0, ended: false }
    }

    /// Whether the next line may have to be waited for.
    pub fn may_block(&self) -> bool {
        memchr(b'\n', self.reader.buffer().trim_ascii_start()).is_none()
    }

    /// The next line with its newline, or nothing at the end of the source.
    fn read(&mut self) -> Result<Vec<u8>, String> {
        if let Some(end) = memchr(b'\n', self.reader.buffer()) {
            let line = self.reader.buffer()[..=end].to_vec();
            self.reader.consume(line.len());
            return Ok(line);
        }
        let mut line = Vec::new();
        match (&mut self.reader).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line) {
            Ok(length) if length as u64 <= MAX_LINE_BYTES => Ok(line),
            Ok(_) => Err(format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20)),
            Err(error) => Err(error.to_string()),
        }
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = (usize, Result<String, String>);

    fn next(&mut self) -> Option<Self::Item> {
        while !self.ended {
            self.number += 1;
            let line = self.read();
            self.ended = line.as_ref().map_or(true, Vec::is_empty);
            if !line.as_ref().is_ok_and(|line| line.trim_ascii().is_empty()) {
                let text =
                    |line| String::from_utf8(line).map_err(|_| "the line is not UTF-8".into());
                return Some((self.number, line.and_then(text)));
            }
        }
        None
    }
}
