//! `fieldproof verify`

use anyhow::Result;
use clap::Args;
use fieldproof::Project;
use fieldproof::gate::{self, Step};

use crate::options::Common;
use crate::{Outcome, output};

#[derive(Args)]
pub struct Verify {
    /// Also replay the proofs through leanchecker, and the goldens on Lean's software doubles
    #[arg(long)]
    deep: bool,
}

pub fn describe(step: &Step) -> String {
    match step.ok {
        true => format!("ok    {:<12}{}", step.name, step.detail),
        false => format!("FAIL  {}\n      {}", step.name, step.detail.replace('\n', "\n      ")),
    }
}

impl Verify {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let mut printed = Ok(());
        let gate = gate::verify(&Project::here()?, &common.settings()?, self.deep, |step| {
            step.findings.iter().for_each(|finding| {
                output::annotate(&format!("fieldproof verify: {}", step.name), finding)
            });
            if !common.json && printed.is_ok() {
                printed = output::print(&describe(step));
            }
        });
        printed?;
        output::report(common.json, &gate, || vec![gate.verdict()])?;
        Ok(Outcome::well_if(gate.ok))
    }
}
