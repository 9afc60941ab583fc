//! The option `--shadow`, with which Lean recomputes each checked call of a drive.

use anyhow::Result;
use clap::Args;
use fieldproof::cases::divergence::Diverged;
use fieldproof::drive::Shadow;
use fieldproof::gate::Finding;
use fieldproof::project::{self, Project};
use fieldproof::shadow::Models;

use crate::options::Common;
use crate::output::{self, count};

#[derive(Args)]
pub struct ShadowOptions {
    /// Compare each call of a checked function with its Lean model
    #[arg(long)]
    shadow: bool,
    /// Do not save the shadow's divergences for the gate
    #[arg(long, requires = "shadow")]
    no_save: bool,
}

/// The models of the project in this folder, if they were asked for.
pub struct Lean {
    loaded: Option<(Project, Models)>,
    saves: bool,
}

impl ShadowOptions {
    pub fn load(&self, common: &Common) -> Result<Lean> {
        let loaded = self.shadow.then(|| models(common)).transpose()?;
        Ok(Lean { loaded, saves: !self.no_save })
    }
}

pub fn models(common: &Common) -> Result<(Project, Models)> {
    let project = project::here()?;
    project.require_own_mirrors()?;
    common.oracle(&project).map(|oracle| (project, Models(oracle)))
}

impl Lean {
    pub fn shadow(&self) -> Option<&dyn Shadow> {
        self.loaded.as_ref().map(|(_, models)| models as _)
    }

    /// Saves each divergence as a case for the gate.
    pub fn save(&self, divergences: &mut [Diverged]) {
        let Some((project, _)) = &self.loaded else { return };
        for divergence in divergences.iter_mut().map(|diverged| &mut diverged.divergence) {
            output::save_divergence(self.saves.then_some(project), divergence, "a drive");
            output::annotate("fieldproof run", &Finding::of_campaign(divergence));
        }
    }
}

/// The line of a report on what Lean compared.
pub fn verdict(calls: u64, divergences: usize) -> String {
    format!("Lean checked {}: {}.", count(calls, "call"), count(divergences, "divergence"))
}
