//! The policy that a user names: a built-in one, or a trained actor in an ONNX file.

#[cfg(feature = "onnx")]
mod actor;

use std::path::PathBuf;
use std::str::FromStr;

#[cfg(feature = "onnx")]
pub use actor::Actor;
use anyhow::{Context, Result};
use fieldproof_fleet::{BuiltIn, Params, Policy};
use serde::Deserialize;
use serde::de::value;

use crate::evaluation;

/// A policy before it is opened.
#[derive(Clone, Debug, PartialEq)]
pub enum Named {
    /// One that needs no training.
    BuiltIn(BuiltIn),
    /// An ONNX file, as `docs/reference/training.md` describes it.
    File(PathBuf),
}

/// A policy that is ready to drive.
pub enum Opened {
    /// One that needs no training.
    BuiltIn(BuiltIn),
    /// A trained one.
    #[cfg(feature = "onnx")]
    Actor(Box<Actor>),
}

impl FromStr for Named {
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

impl Named {
    /// The word, or the name of the file.
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(built_in) => evaluation::name(built_in),
            Self::File(path) => path.file_name().unwrap_or_default().display().to_string(),
        }
    }

    /// The file that it reads, if any.
    pub fn file(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }

    /// The policy for a vehicle, unless its file does not suit that vehicle.
    pub fn open(&self, params: &Params) -> Result<Opened> {
        match self {
            Self::BuiltIn(built_in) => Ok(Opened::BuiltIn(*built_in)),
            Self::File(path) => trained(path, params)
                .with_context(|| format!("cannot drive the policy {}", path.display())),
        }
    }
}

#[cfg(feature = "onnx")]
fn trained(path: &std::path::Path, params: &Params) -> Result<Opened> {
    Ok(Opened::Actor(Box::new(Actor::read(path, params)?)))
}

#[cfg(not(feature = "onnx"))]
fn trained(_: &std::path::Path, _: &Params) -> Result<Opened> {
    anyhow::bail!("this build reads no ONNX files; install fieldproof with `--features onnx`")
}

impl Opened {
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
