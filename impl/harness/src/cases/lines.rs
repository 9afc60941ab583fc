//! The numbered lines of a file or a stream.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The longest line that is read. It holds a table of a million points.
pub const MAX_LINE_BYTES: u64 = 64 << 20;

/// Each line that is not blank, with its number from 1. One that is too long ends them.
pub struct Lines<R> {
    reader: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    number: usize,
    failed: bool,
}

impl<R: Read> Lines<R> {
    /// Reads UTF-8, or the encoding of a byte order mark.
    pub fn new(source: R) -> Self {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
        Self { reader: BufReader::with_capacity(1 << 16, decoded), number: 0, failed: false }
    }

    /// Whether the next line may have to be waited for.
    pub fn may_block(&self) -> bool {
        !self.reader.buffer().trim_ascii_start().contains(&b'\n')
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = (usize, Result<String, String>);

    fn next(&mut self) -> Option<Self::Item> {
        let mut line = Vec::new();
        while !self.failed && line.trim_ascii().is_empty() {
            line.clear();
            self.number += 1;
            let cause =
                match (&mut self.reader).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line) {
                    Ok(0) => return None,
                    Ok(length) if length as u64 <= MAX_LINE_BYTES => continue,
                    Ok(_) => format!("the line is longer than {} MiB", MAX_LINE_BYTES >> 20),
                    Err(error) => error.to_string(),
                };
            self.failed = true;
            return Some((self.number, Err(cause)));
        }
        let text = String::from_utf8(line).map_err(|_| "the line is not UTF-8".into());
        (!self.failed).then_some((self.number, text))
    }
}
