//! Runs another program on a batch of cases, and finds the case on which it fails.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::RecvTimeoutError::{Disconnected, Timeout};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use fieldproof_cases::{Answer, Case, Lines, Style, excerpt, parse_reply};
use fieldproof_files::words::printable;
#[cfg(unix)]
use rustix::process::{Pid, Signal, kill_process_group};

use crate::error::Error;

/// The most cases that one run of the program gets. It need not flush until its input ends.
pub const BATCH_CASES: usize = 4096;

/// How often a wait looks at the clock and the stop flag.
const POLL: Duration = Duration::from_millis(1);

/// Into how many parts a failing batch is cut. Each failing try may cost a whole timeout, so there
/// are few levels.
const SEARCH_PARTS: usize = 16;

/// A program that answers cases as `fieldproof eval` does.
#[derive(Clone)]
pub struct Port {
    command: String,
    words: Vec<String>,
    timeout: Duration,
    stop: Arc<AtomicBool>,
}

/// The answers of one run of the program, and what went wrong with it.
struct Run {
    answers: Vec<Answer>,
    failure: Option<String>,
}

/// How a hang begins in an [`Answer::Crash`].
pub(crate) const HANG: &str = "it hung";

impl Port {
    /// `command` is split as a shell splits words. A program that is silent for `timeout` has hung.
    /// Setting `stop` ends a run early.
    pub fn new(command: &str, timeout: Duration, stop: Arc<AtomicBool>) -> Result<Self, Error> {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        let words = words
            .ok_or_else(|| Error::Input(format!("`{command}` is empty or has an open quote")))?;
        Ok(Self { command: command.into(), words, timeout, stop })
    }

    /// The command as it was given.
    pub fn command(&self) -> &str {
        &self.command
    }

    pub(crate) fn answers(&self, cases: &[Case]) -> Result<Vec<Answer>, Error> {
        let cannot_run = |error| Error::Input(format!("cannot run `{}`: {error}", self.command));
        let mut answers = Vec::new();
        for batch in cases.chunks(BATCH_CASES).take_while(|_| !self.stop.load(Ordering::Relaxed)) {
            let found = self.blame(batch, self.run(batch).map_err(cannot_run)?)?;
            let whole = are_whole(&found, batch);
            answers.extend(found);
            if !whole {
                break;
            }
        }
        Ok(answers)
    }

    /// The answers of a run, which end with a crash at the case that made it fail. That need not be
    /// the first one unanswered, since a program loses what it has not flushed.
    fn blame(&self, cases: &[Case], run: Run) -> Result<Vec<Answer>, Error> {
        let Run { mut answers, failure: Some(failure) } = run else { return Ok(run.answers) };
        answers.truncate(cases.len() - 1);
        if cases.len() > 1 {
            let (mut found, start) = (answers.clone(), Instant::now());
            let (first, rest) = cases[answers.len()..].split_at(1);
            let parts = rest.chunks(rest.len().div_ceil(SEARCH_PARTS).max(1));
            for part in [first].into_iter().chain(parts) {
                let answers = self.answers(part)?;
                let whole = are_whole(&answers, part);
                found.extend(answers);
                if !whole {
                    return Ok(found);
                }
            }
            // It was only slow, and had not flushed.
            if failure.starts_with(HANG) && start.elapsed() > self.timeout {
                return Ok(found);
            }
        }
        let alone = if cases.len() > 1 { " (no single case does it alone)" } else { "" };
        answers.push(Answer::Crash(format!("{failure}{alone}")));
        Ok(answers)
    }

    fn run(&self, cases: &[Case]) -> io::Result<Run> {
        // Files in place of pipes: the program can then block on neither.
        let input = input_file(cases)?;
        let mut messages = tempfile::tempfile()?;
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(input).stderr(messages.try_clone()?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = Running(command.stdout(Stdio::piped()).spawn()?);
        let mut answers = Vec::new();
        let failure = self.collect(&mut child.0, cases, &mut answers).err();
        drop(child);
        let failure = failure.filter(|_| !self.stop.load(Ordering::Relaxed));
        Ok(Run { answers, failure: failure.map(|cause| cause + &last_error_line(&mut messages)) })
    }

    /// Collects the answers until the program ends, or says how it failed.
    fn collect(
        &self,
        child: &mut Child,
        cases: &[Case],
        answers: &mut Vec<Answer>,
    ) -> Result<(), String> {
        let lines = read_lines(child.stdout.take().ok_or("it has no output")?);
        let mut heard = Instant::now();
        let status = loop {
            match lines.recv_timeout(POLL) {
                Ok(lines) => {
                    for line in lines {
                        answers.push(reply(line, cases.get(answers.len()))?);
                    }
                    heard = Instant::now();
                }
                // What it left running would keep its output open.
                Err(Timeout) if matches!(child.try_wait(), Ok(Some(_))) => kill(child),
                Err(Timeout) => {}
                Err(Disconnected) => match child.try_wait() {
                    Ok(Some(status)) => break status,
                    Ok(None) => thread::sleep(POLL),
                    Err(error) => return Err(error.to_string()),
                },
            }
            if heard.elapsed() > self.timeout || self.stop.load(Ordering::Relaxed) {
                return Err(format!("{HANG}: nothing came for {:?} (see --timeout)", self.timeout));
            }
        };
        if !status.success() {
            Err(format!("it ended with {status}"))
        } else if answers.len() < cases.len() {
            Err(format!("it answered too few lines: {} of {}", answers.len(), cases.len()))
        } else {
            Ok(())
        }
    }
}

/// The cases, in a file that is open at its start.
fn input_file(cases: &[Case]) -> io::Result<File> {
    let (mut file, mut line) =
        (BufWriter::with_capacity(1 << 16, tempfile::tempfile()?), String::new());
    for case in cases {
        line.clear();
        case.print_line(None, Style::Bits, &mut line);
        line.push('\n');
        file.write_all(line.as_bytes())?;
    }
    file.rewind()?;
    Ok(file.into_inner()?)
}

/// Reads on a thread of its own, which hands over all the lines that have come at once.
fn read_lines(output: ChildStdout) -> mpsc::Receiver<Vec<Result<String, String>>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    thread::spawn(move || {
        let (mut lines, mut ready) = (Lines::new(output), Vec::new());
        while let Some((_, line)) = lines.next() {
            ready.push(line);
            if lines.may_block() && sender.send(std::mem::take(&mut ready)).is_err() {
                return;
            }
        }
        let _ = sender.send(ready);
    });
    receiver
}

fn reply(line: Result<String, String>, case: Option<&Case>) -> Result<Answer, String> {
    let line = line.map_err(|cause| format!("it printed rubbish: {cause}"))?;
    let case = case.ok_or("it printed more lines than it got cases")?;
    parse_reply(case.function, &line)
        .map_err(|cause| format!("it printed `{}`: {cause}", excerpt(&line)))
}

fn are_whole(answers: &[Answer], cases: &[Case]) -> bool {
    answers.len() == cases.len() && !matches!(answers.last(), Some(Answer::Crash(_)))
}

/// The last line of the program's error output, as an ending for a message.
fn last_error_line(messages: &mut File) -> String {
    let mut tail = Vec::new();
    let start = messages.metadata().map_or(0, |file| file.len().saturating_sub(4096));
    if messages.seek(io::SeekFrom::Start(start)).is_ok() {
        let _ = messages.take(4096).read_to_end(&mut tail);
    }
    let tail = String::from_utf8_lossy(&tail);
    let line = tail.lines().rfind(|line| !line.trim().is_empty());
    line.map(|line| format!("; it last said `{:.300}`", printable(line.trim()))).unwrap_or_default()
}

/// Ends the program, and whatever it started.
fn kill(child: &mut Child) {
    #[cfg(unix)]
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    let _ = child.kill();
    let _ = child.wait();
}

/// Ends the program when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        kill(&mut self.0);
    }
}
