//! Reads the records of a log from start to end, as far as they can be read.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use fieldproof_fleet::Params;
use fieldproof_inputs::params;
use mcap::McapError;

use crate::framing::Framing;
use crate::records::{FORMAT, Header, Record, TOPICS};

/// The records of a log after its header. After an error it goes on with what can still be read.
pub struct Reader<R> {
    /// What holds for the whole log.
    pub header: Header,
    /// The parameters that the header holds.
    pub params: Params,
    pub(crate) framing: Framing<R>,
}

impl Reader<BufReader<File>> {
    /// Opens a file, and reads its header.
    pub fn open(path: &Path) -> Result<Self> {
        let reader = File::open(path).map(BufReader::new).map_err(Into::into).and_then(Self::new);
        reader.with_context(|| format!("cannot read the log {}", path.display()))
    }
}

impl<R: Read> Reader<R> {
    /// Reads the header of a log.
    pub fn new(source: R) -> Result<Self> {
        let mut framing = Framing::new(source);
        let header = match framing.next_record() {
            Ok(Some(Record::Header(header))) => header,
            Err(cause) if matches!(cause.downcast_ref(), Some(McapError::BadMagic)) => {
                bail!("it is not an MCAP file")
            }
            Err(cause) => return Err(cause.context("its header cannot be read")),
            Ok(None) if framing.is_cut => bail!("it is cut off before the end of its header"),
            Ok(_) => bail!("it does not start with a message on {}", TOPICS[0].0),
        };
        fieldproof_files::format::check(header.format, FORMAT)?;
        let params = params::parse_stored("its parameters", &header.params)?;
        Ok(Self { header, params, framing })
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let record = self.framing.next_record().transpose()?;
        Some(record.with_context(|| format!("before byte {}", self.framing.read_bytes)))
    }
}
