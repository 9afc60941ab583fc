//! The lines that `fieldproof skills` reads: a script, or the requests of a planner.

use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Result, ensure};
use fieldproof::fleet::DriveObserver;
use fieldproof::harness::cases::Lines;
use fieldproof::skills::{Line, Listener, Session, Unreadable};

use crate::options;

/// The wait for a line is broken this often, to look for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct Script {
    name: String,
    is_file: bool,
    lines: Receiver<(usize, Result<String, String>)>,
    /// The first line of a file that is no request at all. A planner hears of such a line and can
    /// mend it, but a file that has one is bad input.
    pub bad_line: Option<String>,
}

impl Script {
    /// Opens a file, or else standard input. A thread of its own reads it, so that Ctrl-C works
    /// while a planner thinks.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let path = path.unwrap_or(Path::new("-"));
        ensure!(!path.is_dir(), "{} is a folder, not a script", path.display());
        let ((name, source), is_file) = (options::open(path)?, path != Path::new("-"));
        let mut read = Lines::new(source).peekable();
        ensure!(!path.is_file() || read.peek().is_some(), "{name} is empty");
        let (sender, lines) = mpsc::sync_channel(1);
        std::thread::spawn(move || read.try_for_each(|line| sender.send(line)));
        Ok(Self { name, is_file, lines, bad_line: None })
    }

    /// Executes each line, and brings the vehicle to rest.
    pub fn execute(
        &mut self,
        session: &mut Session<impl DriveObserver>,
        listener: &mut impl Listener,
    ) -> Result<()> {
        loop {
            listener.before_step()?;
            let (number, text) = match self.lines.recv_timeout(POLL_INTERVAL) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return session.finish(listener),
            };
            let place = format!("{}, line {number}", self.name);
            let mut answer = |line: Result<Line>| {
                if let Some(cause) = line.as_ref().err().filter(|it| it.is::<Unreadable>()) {
                    let bad_line = self.is_file.then(|| format!("{place}: {cause:#}"));
                    self.bad_line = self.bad_line.take().or(bad_line);
                }
                session.answer(line, &place, listener)
            };
            match text {
                // Where lines end in a bare CR, a comment must not hide those that follow.
                Ok(text) => text.split('\r').try_for_each(|text| answer(Line::parse(text)))?,
                Err(cause) => answer(Err(Unreadable(cause).into()))?,
            }
        }
    }
}
