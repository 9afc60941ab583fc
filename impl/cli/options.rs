//! The options, and the files, that several commands take.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use fieldproof::Project;
use fieldproof::checks::registry;
use fieldproof::harness::port::Port;
use fieldproof::harness::{Function, Oracle, Subject};
use fieldproof::lean::Settings;
pub use fieldproof::store::open;

use crate::output::{self, Outcome};

#[derive(Args)]
#[command(next_help_heading = "Options of each command")]
pub struct Common {
    /// Print the report as JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Let an output replace a file that is not an earlier output of its kind, but never an input
    #[arg(long, global = true)]
    pub force: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Fail if the pinned Lean is missing, and do not install it
    #[arg(long, global = true, env = "FIELDPROOF_NO_INSTALL", value_parser = clap::builder::FalseyValueParser::new())]
    no_install: bool,
}

impl Common {
    pub fn settings(&self) -> Result<Settings> {
        Ok(Settings { install: !self.no_install, notice: output::note, ..Settings::from_env()? })
    }

    pub fn oracle(&self, project: &Project) -> Result<Oracle> {
        Ok(Oracle(project.lean(&self.settings()?)?.model()?))
    }
}

/// What to compare.
#[derive(Args)]
pub struct Compared {
    /// The checked functions [default: all]
    #[arg(value_name = "FN")]
    names: Vec<String>,
    /// Test this program in place of the Rust. It answers cases as `eval` does
    #[arg(long, value_name = "CMD")]
    pub against: Option<String>,
    /// How long that program may be silent
    #[arg(long, value_name = "T", default_value = "10s", value_parser = duration)]
    timeout: Duration,
}

impl Compared {
    pub fn functions(&self) -> Result<Vec<&'static Function<'static>>> {
        registry().select(&self.names).map_err(anyhow::Error::msg)
    }

    pub fn subject(&self, project: &Project, stop: &Arc<AtomicBool>) -> Result<Subject> {
        let Some(command) = &self.against else {
            project.require_own_mirrors()?;
            return Ok(Subject::Rust);
        };
        Ok(Subject::Port(Port::new(command, self.timeout, stop.clone())?))
    }
}

/// Seconds, or a time with units such as `10m` or `1h 30m`.
pub fn duration(text: &str) -> Result<Duration> {
    let time = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds)?,
        Err(_) => humantime::parse_duration(text)?,
    };
    anyhow::ensure!(!time.is_zero(), "the time must be above 0");
    Ok(time)
}

/// A flag that the first Ctrl-C sets. The second one ends the process.
pub fn stop_flag() -> Result<Arc<AtomicBool>> {
    let stop = Arc::new(AtomicBool::new(false));
    let flag = stop.clone();
    ctrlc::set_handler(move || {
        if flag.swap(true, Ordering::Relaxed) {
            std::process::exit(Outcome::Interrupted as i32);
        }
    })?;
    Ok(stop)
}

/// Reads a report that `--json` wrote.
pub fn read_report<T: serde::de::DeserializeOwned>(path: &Path, of: &str) -> Result<T> {
    let (name, source) = open(path)?;
    fieldproof::store::read_report(source)
        .with_context(|| format!("{name} is not a JSON report of `{of}`"))
}
