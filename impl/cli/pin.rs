//! `fieldproof pin`

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use fieldproof::checks::registry;
use fieldproof::harness::cases::{Line, Style};
use fieldproof::harness::divergence::compare;
use fieldproof::harness::{fuzz, golden};
use fieldproof::project;
use serde_json::json;

use crate::Outcome;
use crate::options::{Common, open};
use crate::output::{self, count};

/// No case takes this many of a fuzzer's bytes.
const MAX_CRASH_BYTES: u64 = 1 << 20;

#[derive(Args)]
pub struct Pin {
    /// Files of cases, one JSON line each; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// The files are what the fuzz target of a model crashed on
    #[arg(long)]
    crash: bool,
}

impl Pin {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let project = project::here()?;
        let mut lines =
            self.files.iter().map(|path| self.read(path)).collect::<Result<Vec<_>>>()?.concat();
        ensure!(!lines.is_empty(), "there is no case to pin");
        let oracle = common.oracle(&project)?;
        for line in &mut lines {
            let (function, answer) = (line.case.function, oracle.answer(&line.case)?);
            if let Some(given) = line
                .answer
                .replace(answer.clone())
                .filter(|given| compare(function, &answer, given).is_some())
            {
                output::note(&format!(
                    "Lean does not give {}, so its own answer is saved.",
                    given.json(function, Style::Decimal)
                ));
            }
        }
        let file = project.save(&lines)?;
        output::report(common.json, &json!({ "file": file, "cases": lines.len() }), || {
            let answers = lines.iter().filter_map(|line| {
                Some(line.answer.as_ref()?.json(line.case.function, Style::Decimal))
            });
            answers.chain([format!("Saved {} in {file}.", count(lines.len(), "case"))]).collect()
        })?;
        Ok(Outcome::Well)
    }

    fn read(&self, path: &Path) -> Result<Vec<Line<'static>>> {
        let (name, source) = open(path)?;
        if !self.crash {
            return Ok(golden::read(registry(), &name, source)?
                .into_iter()
                .map(|golden| golden.line)
                .collect());
        }
        let mut bytes = Vec::new();
        source
            .take(MAX_CRASH_BYTES)
            .read_to_end(&mut bytes)
            .with_context(|| format!("cannot read {name}"))?;
        let case = fuzz::decode(registry(), &bytes)
            .with_context(|| format!("{name} is not an input of a model's fuzz target"))?;
        Ok(vec![Line { case, answer: None, notes: Vec::new() }.noting("why", "a fuzzer found it")])
    }
}
