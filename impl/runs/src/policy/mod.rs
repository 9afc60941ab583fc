//! The policy that a user names: a built-in one, or a trained actor in an ONNX file.

#[cfg(feature = "onnx")]
mod actor;

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

#[cfg(feature = "onnx")]
pub use actor::Actor;
use anyhow::{Context, Result};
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
pub enum LoadedPolicy {
    /// A policy that needs no training.
    BuiltIn(BuiltIn),
    /// A trained network.
    #[cfg(feature = "onnx")]
    Actor(Box<Actor>),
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
            Err(unknown) => anyhow::bail!("{unknown}, or an ONNX file"),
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
    /// The file that it reads, if any.
    pub fn file(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }

    /// The policy for a vehicle, unless its file does not suit that vehicle.
    pub fn load(&self, params: &Params) -> Result<LoadedPolicy> {
        match self {
            Self::BuiltIn(built_in) => Ok(LoadedPolicy::BuiltIn(*built_in)),
            Self::File(path) => trained(path, params)
                .with_context(|| format!("cannot drive the policy {}", path.display())),
            Self::Caller => anyhow::bail!("only the calling program has this policy"),
        }
    }
}

#[cfg(feature = "onnx")]
fn trained(path: &std::path::Path, params: &Params) -> Result<LoadedPolicy> {
    Ok(LoadedPolicy::Actor(Box::new(Actor::read(path, params)?)))
}

#[cfg(not(feature = "onnx"))]
fn trained(_: &std::path::Path, _: &Params) -> Result<LoadedPolicy> {
    anyhow::bail!("this build reads no ONNX files; install fieldproof with `--features onnx`")
}

impl LoadedPolicy {
    /// What the fleet asks for actions.
    pub fn policy(&self) -> &dyn Policy {
        match self {
            Self::BuiltIn(built_in) => built_in,
            #[cfg(feature = "onnx")]
            Self::Actor(actor) => &**actor,
        }
    }

    /// An error if the policy could not answer at some time, so that the results are not its own.
    pub fn check(&self) -> Result<()> {
        match self {
            Self::BuiltIn(_) => Ok(()),
            #[cfg(feature = "onnx")]
            Self::Actor(actor) => actor.check(),
        }
    }
}
