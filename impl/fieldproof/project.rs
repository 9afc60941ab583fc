//! This project, as the gate and the audit see it.

use std::path::Path;

use anyhow::{Context, Result};
use fieldproof_checks::{ENTRY_POINTS, LARGE_ENTRY_POINTS, registry, trust};
use fieldproof_gate::manifest::{Manifest, Mirrors, Statement, Wording};
use lean_export::{Files, Package};

include!(concat!(env!("OUT_DIR"), "/embedded.rs"));

/// The models, goldens and mirrors of this project.
pub type Project = fieldproof_gate::Project<'static>;

/// The checkout that holds `folder`, as it is on disk, or else the copies that this program embeds.
pub fn find(folder: &Path) -> Result<Project> {
    Project::find(manifest(), folder)
}

/// The project of the current folder.
pub fn here() -> Result<Project> {
    find(&std::env::current_dir().context("cannot read the current folder")?)
}

fn manifest() -> Manifest<'static> {
    let statements = |pairs: &[(&'static str, &'static str)]| {
        pairs.iter().map(|&(subject, detail)| Statement { subject, detail }).collect()
    };
    Manifest {
        registry: registry(),
        spec: Package {
            name: "fieldproof".into(),
            library: "Fieldproof".into(),
            files: Files::of(SPEC),
            entry_points: Files::embedded(&ENTRY_POINTS),
            large_entry_points: LARGE_ENTRY_POINTS.iter().map(|&module| module.into()).collect(),
        },
        golden: GOLDEN,
        marks: &["spec/Fieldproof", "impl/fieldproof"],
        mirrors: Mirrors {
            folder: "impl/checked",
            compiled: Files::of(fieldproof_checked::SOURCES),
            // The planner's inner loop has the results of `Planner.subsetRows`, and not its lines.
            without_model: &["src/planner/table.rs"],
        },
        wording: Wording {
            product: "vehicle",
            trusted: statements(trust::TRUSTED),
            not_proved: statements(trust::NOT_PROVED),
            glossary: statements(trust::WORDS),
            featured_rule: Some(trust::FEATURED_RULE),
            helper_models: &["Number"],
        },
    }
}
