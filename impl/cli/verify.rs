//! `fieldproof verify`

use anyhow::Result;
use clap::Args;
use fieldproof::description::ParamsFile;
use fieldproof::farm::Farm;
use fieldproof::gate::{self, Finding, Step, hypotheses};
use fieldproof::project::{self, Project};

use crate::options::Common;
use crate::output::{self, Outcome};

const MAP_HELP: &str =
    "Also judge this map, or with `--params` the built-in farm, against the theorems' hypotheses";

#[derive(Args)]
#[command(mut_arg("map", |file| file.help(MAP_HELP)))]
pub struct Verify {
    /// Also replay the proofs through leanchecker, and the goldens on Lean's software doubles
    #[arg(long)]
    deep: bool,
    #[command(flatten)]
    params: ParamsFile,
    #[command(flatten)]
    farm: Farm,
}

/// A step shows this many divergences in full and the rest by title, since one mistake causes many.
const DIVERGENCES_SHOWN: usize = 2;

pub fn describe(step: &Step) -> String {
    if step.ok {
        return format!("ok    {:<12}{}", step.name, step.detail);
    }
    let mut found: Vec<String> = step.findings.iter().map(Finding::to_string).collect();
    if ["replay", "campaign"].contains(&&*step.name) && found.len() > DIVERGENCES_SHOWN {
        for text in &mut found[DIVERGENCES_SHOWN..] {
            text.truncate(text.find('\n').unwrap_or(text.len()));
        }
        found.push("`verify --json` gives each of these in full.".into());
    }
    format!("FAIL  {}\n      {}", step.name, found.join("\n").replace('\n', "\n      "))
}

impl Verify {
    /// The steps on the user's own parameters and map, if there are any.
    fn own_steps(&self, project: &Project) -> Result<Vec<Step>> {
        if self.params.path.is_none() && self.farm == Farm::default() {
            return Ok(Vec::new());
        }
        match self.params.read() {
            Ok(params) => Ok(hypotheses::steps(&params, &self.farm.map(params.turning())?)),
            Err(error) => Ok(vec![hypotheses::refused(&error.downcast()?, project)]),
        }
    }

    pub fn run(self, common: &Common) -> Result<Outcome> {
        let project = project::here()?;
        // First, so that a mistake in a file shows before the proofs are built.
        let own_steps = self.own_steps(&project)?;
        let mut printed = Ok(());
        let mut show = |step: &Step| {
            let title = format!("fieldproof verify: {}", step.name);
            step.findings.iter().for_each(|finding| output::annotate(&title, finding));
            if !common.json && printed.is_ok() {
                printed = output::print(&describe(step));
            }
        };
        let mut gate = gate::verify(&project, &common.settings()?, self.deep, &mut show);
        for step in own_steps {
            show(&step);
            gate.push(step);
        }
        printed?;
        output::report(common.json, &gate, || vec![gate.verdict()])?;
        Ok(Outcome::success_if(gate.ok))
    }
}
