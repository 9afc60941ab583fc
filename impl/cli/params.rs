//! `fieldproof params`

use anyhow::Result;
use clap::Args;
use fieldproof::description::ParamsFile;
use fieldproof::drive::params;
use fieldproof::fleet::Params;

use crate::options::Common;
use crate::{Outcome, output};

#[derive(Args)]
pub struct Print {
    #[command(flatten)]
    file: ParamsFile,
}

impl Print {
    pub fn run(self, common: &Common) -> Result<Outcome> {
        let file = self.file.path.as_deref();
        let params = file.map_or_else(|| Ok(Params::default()), params::read_stored)?;
        output::report(common.json, &params::named(&params), || {
            params::to_toml(&params).lines().map(String::from).collect()
        })?;
        Ok(Outcome::Well)
    }
}
