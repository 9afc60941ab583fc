//! `fieldproof params`

use std::path::Path;

use anyhow::Result;
use fieldproof::drive::params;

use crate::options::Common;
use crate::output::{self, Outcome};

pub fn print(file: Option<&Path>, common: &Common) -> Result<Outcome> {
    let params = file.map(params::read_stored).transpose()?.unwrap_or_default();
    output::report(common.json, &params::named(&params), || {
        params::to_toml(&params).lines().map(String::from).collect()
    })?;
    Ok(Outcome::Success)
}
