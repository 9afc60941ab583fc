//! `fieldproof completions`

use anyhow::Result;
use clap::Args;
use clap_complete::Shell;

use crate::{Outcome, output};

#[derive(Args)]
pub struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Result<Outcome> {
        // The generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "fieldproof", &mut script);
        output::print(str::from_utf8(&script)?.trim_end())?;
        Ok(Outcome::Well)
    }
}
