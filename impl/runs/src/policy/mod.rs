//! The policy that a user names: a built-in one, or a trained actor in an ONNX file.

#[cfg(feature = "onnx")]
mod actor;

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use fieldproof_fleet::{BuiltIn, Params, Policy};
use serde::de::value;
use serde::{Deserialize, Serialize};

use crate::names;

/// Where the policy of a run comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum PolicySource {
    /// A policy that needs no training.
    BuiltIn(BuiltIn),
    /// An ONNX file, as `docs/reference/training.md` describes it.
    File(PathBuf),
    /// The calling program answers itself, as Python and C may.
    #[serde(skip)]
    Caller,
}

impl Default for PolicySource {
    fn default() -> Self {
        Self::BuiltIn(BuiltIn::default())
    }
}

/// A policy that is ready to drive.
pub struct LoadedPolicy {
    policy: Box<dyn Policy + Send>,
    /// The first error of a trained network.
    failure: Arc<OnceLock<String>>,
}

impl FromStr for PolicySource {
    type Err = anyhow::Error;

    /// The name of a built-in policy in any letter case, or else a path.
    fn from_str(text: &str) -> Result<Self> {
        let word = value::StringDeserializer::<value::Error>::new(text.trim().to_lowercase());
        let path = PathBuf::from(text);
        match BuiltIn::deserialize(word) {
            Ok(built_in) => Ok(Self::BuiltIn(built_in)),
            Err(_) if path.exists() || path.extension().is_some() => Ok(Self::File(path)),
            Err(unknown) => bail!("{unknown}, or an ONNX file"),
        }
    }
}

impl fmt::Display for PolicySource {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BuiltIn(built_in) => names::name(built_in).fmt(formatter),
            Self::File(path) => path.file_name().unwrap_or_default().display().fmt(formatter),
            Self::Caller => "the caller's".fmt(formatter),
        }
    }
}

impl PolicySource {
    /// The policy's file, if it has one.
    pub fn file(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }

    /// The policy for a vehicle, unless its file does not suit that vehicle.
    pub fn load(&self, params: &Params) -> Result<LoadedPolicy> {
        match self {
            Self::BuiltIn(it) => {
                Ok(LoadedPolicy { policy: Box::new(*it), failure: Arc::default() })
            }
            Self::File(path) => trained(path, params)
                .with_context(|| format!("cannot drive the policy {}", path.display())),
            Self::Caller => bail!("only the calling program has this policy"),
        }
    }
}

#[cfg(feature = "onnx")]
fn trained(path: &std::path::Path, params: &Params) -> Result<LoadedPolicy> {
    let actor = actor::Actor::read(path, params)?;
    Ok(LoadedPolicy { failure: Arc::clone(&actor.failure), policy: Box::new(actor) })
}

#[cfg(not(feature = "onnx"))]
fn trained(_: &std::path::Path, _: &Params) -> Result<LoadedPolicy> {
    bail!("this build reads no ONNX files; install fieldproof with `--features onnx`")
}

impl LoadedPolicy {
    /// The policy that a fleet asks for actions.
    pub fn policy(&self) -> &dyn Policy {
        &*self.policy
    }

    /// An error if the policy could not answer at some time, so that the results are not its own.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| bail!("the policy failed to run: {cause}"))
    }
}
