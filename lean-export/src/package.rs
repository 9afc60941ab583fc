//! The description of a project's Lean sources.

use crate::files::Files;

/// A Lake package of models and proofs, with the entry points that serve the models.
#[derive(Clone, Debug, Default)]
pub struct Package {
    /// The name of the package in its lakefile.
    pub name: String,
    /// The root module and namespace, which imports all others. The proofs are below its `Proofs`.
    pub library: String,
    /// The files of the package, with its `lean-toolchain`.
    pub files: Files,
    /// Modules below `Bridge/`. `Bridge.Entries` must define `Bridge.entries`.
    pub entry_points: Files,
    /// The modules of entry points that are compiled with less optimisation, to save time.
    pub large_entry_points: Vec<String>,
}

impl Package {
    /// The path of a file below the library's folder, if it is there.
    pub fn in_library<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&self.library)?.strip_prefix('/')
    }

    /// Whether a path of the package is a proof.
    pub fn is_proof(&self, path: &str) -> bool {
        self.in_library(path).is_some_and(|path| path.starts_with("Proofs"))
    }

    /// Whether a path of the package is a model, and not a proof or a file of Lake.
    pub fn is_model(&self, path: &str) -> bool {
        self.in_library(path).is_some() && path.ends_with(".lean") && !self.is_proof(path)
    }

    /// A Lean name without the library's namespace.
    pub fn short<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(&self.library).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name)
    }
}
