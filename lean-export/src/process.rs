//! Runs programs that write to the cache, one process at a time.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use crate::error::{Error, at};

/// The sole right to write to a folder of the cache.
pub(crate) struct Lock(File);

impl Lock {
    /// Creates `folder`, and waits until no other process holds its lock.
    pub(crate) fn acquire(folder: &Path, notice: fn(&str)) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(at(folder))?;
        let path = folder.join("lock");
        let file = File::options().read(true).append(true).create(true).open(&path);
        let file = file.map_err(at(&path))?;
        if file.try_lock().is_err() {
            notice(&format!("Waiting for another run that uses {}", folder.display()));
            file.lock().map_err(at(&path))?;
        }
        Ok(Self(file))
    }

    /// Runs a program to its end and returns its standard output.
    pub(crate) fn run(&self, task: &str, command: &mut Command) -> Result<String, Error> {
        // As its empty input the program shares the lock, and keeps it if this process is killed.
        let output = self.0.try_clone().and_then(|lock| command.stdin(lock).output());
        let output = output.map_err(at(Path::new(command.get_program())))?;
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        if output.status.success() {
            return Ok(stdout);
        }
        let all = format!("{stdout}{}", String::from_utf8_lossy(&output.stderr));
        let messages: Vec<&str> = all.lines().filter(|line| !line.starts_with("trace:")).collect();
        let output =
            if messages.is_empty() { output.status.to_string() } else { messages.join("\n") };
        Err(Error::Failed { task: task.to_owned(), output })
    }
}
