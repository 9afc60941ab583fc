//! `fieldproof replay`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use fieldproof::log::{self, Difference, Divergence, Reader, Replayed};
use fieldproof::shadow::Models;

use crate::options::Common;
use crate::output::{self, Outcome, count};
use crate::shadow;

/// The most divergences, and the most problems, that the text lists. JSON has more.
const MAX_LINES: usize = 40;

#[derive(Args)]
pub struct Replay {
    /// An MCAP file that `--log` wrote
    log: PathBuf,
    /// Let Lean answer each call of a checked function too
    #[arg(long, conflicts_with = "drive")]
    lean: bool,
    /// Drive the simulator again with the log's control requests and objects, and compare each state
    #[arg(long)]
    drive: bool,
    /// The farm to drive on [default: the one that the log names]
    #[arg(long, value_name = "FILE", requires = "drive")]
    map: Option<PathBuf>,
}

impl Replay {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let reader = Reader::open(&self.log)?;
        let lean = self.lean.then(|| shadow::models(common)).transpose()?;
        let spinner = output::spinner("Replaying");
        let report = if self.drive {
            let mut farm = reader.header.farm();
            if self.map.is_some() {
                (farm.file, farm.farm_seed) = (self.map, None);
            }
            let is_named = farm.file.is_some() || farm.farm_seed.is_some();
            let map = (is_named.then_some(farm).context("the log names no farm"))
                .and_then(|farm| farm.map(reader.params.turning()))
                .context("cannot open the farm to drive on, which --map can name")?;
            log::drive_again(reader, &map.land)
        } else {
            log::replay(reader, lean.map(|(_, Models(oracle))| oracle))?
        };
        drop(spinner);
        output::report(common.json, &report, || lines(&report))?;
        Ok(Outcome::success_if(report.ok))
    }
}

fn lines(report: &Replayed) -> Vec<String> {
    let divergences = report.divergences.iter().map(|divergence| match divergence {
        Divergence::Recorded(Difference { place, field, recorded, recomputed }) => {
            let recorded = recorded.escape_debug();
            format!("{place}: {field} is {recorded} in the log, and {recomputed} now")
        }
        Divergence::Lean(it) => {
            format!("mission {}, step {}: {}", it.run, it.step, it.divergence)
        }
    });
    let mut lines: Vec<String> = report.problems.iter().take(MAX_LINES).cloned().collect();
    lines.extend(divergences.take(MAX_LINES));
    if report.problems.len().max(report.divergences.len()) > MAX_LINES {
        lines.push("There is more, which --json lists.".into());
    }
    let after = report.last.map_or("before its first decision".into(), |it| format!("after {it}"));
    lines.extend(report.cut_off.then(|| format!("The log is cut off {after}.")));
    lines.extend(report.interrupted.then(|| format!("The drive was interrupted {after}.")));
    if report.written_by != env!("CARGO_PKG_VERSION") {
        let version = format!("{:.20}", report.written_by);
        lines.push(format!("Version {version:?} wrote the log."));
    }
    if report.unchecked > 0 {
        lines.push(format!("{} could not be checked.", count(report.unchecked, "decision")));
    }
    if report.lean_calls > 0 {
        let of_lean = report.divergences.iter().filter(|it| matches!(it, Divergence::Lean(_)));
        lines.push(shadow::verdict(report.lean_calls, of_lean.count()));
    }
    let states = (report.states > 0).then(|| format!(" and {}", count(report.states, "state")));
    lines.push(format!(
        "{}: {}{} of {} computed again, with {} and {}.",
        if report.ok { "ok" } else { "FAILED" },
        count(report.decisions, "decision"),
        states.unwrap_or_default(),
        count(report.missions, "mission"),
        count(report.differing, "differing record"),
        count(report.problem_count, "problem"),
    ));
    lines
}
