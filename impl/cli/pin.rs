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

use crate::options::{Common, open};
use crate::output::{self, Outcome, count};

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
        let files = self.files.iter().map(|path| self.read(path));
        let mut lines = files.collect::<Result<Vec<_>>>()?.concat();
        ensure!(!lines.is_empty(), "there is no case to pin");
        let oracle = common.oracle(&project)?;
        for line in &mut lines {
            let (function, answer) = (line.case.function, oracle.answer(&line.case)?);
            let given = line.answer.replace(answer.clone());
            if let Some(given) = given.filter(|given| compare(function, &answer, given).is_some()) {
                let given = given.json(function, Style::Decimal);
                output::note(&format!("Lean does not give {given}, so its own answer is saved."));
            }
        }
        let file = project.save(&lines)?;
        output::report(common.json, &json!({ "file": file, "cases": lines.len() }), || {
            let answers = lines.iter().filter_map(|line| {
                Some(line.answer.as_ref()?.json(line.case.function, Style::Decimal))
            });
            answers.chain([format!("Saved {} in {file}.", count(lines.len(), "case"))]).collect()
        })?;
        Ok(Outcome::Success)
    }

    fn read(&self, path: &Path) -> Result<Vec<Line<'static>>> {
        let (name, source) = open(path)?;
        if !self.crash {
            let cases = golden::read(registry(), &name, source)?;
            return Ok(cases.into_iter().map(|case| case.line).collect());
        }
        let mut bytes = Vec::new();
        let read = source.take(MAX_CRASH_BYTES).read_to_end(&mut bytes);
        read.with_context(|| format!("cannot read {name}"))?;
        let case = fuzz::decode(registry(), &bytes)
            .with_context(|| format!("{name} is not an input of a model's fuzz target"))?;
        Ok(vec![Line { case, answer: None, notes: Vec::new() }.noting("why", "a fuzzer found it")])
    }
}
