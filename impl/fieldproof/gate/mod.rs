//! The gate: whether the Rust about to be merged still computes what the proved models say.
//!
//! Each step runs if it can, so that one run shows each cause. A step that cannot run has failed.

pub(crate) mod counterparts;
mod finding;
mod guard;
pub mod hypotheses;

use std::sync::atomic::AtomicBool;

use anyhow::Result;
use fieldproof_harness::campaign::Campaign;
use fieldproof_harness::golden::{recompute, replay};
use fieldproof_harness::{Oracle, Subject, registry};
use lean_export::{Doubles, Inventory, Lean, Settings};
use rayon::prelude::*;
use serde::Serialize;

pub use finding::Finding;
#[doc(hidden)]
pub use guard::forbidden_words;

use crate::Project;
use crate::export::{self, GoldenFile};
use crate::project::compiled_mirrors;
use crate::statements::Statements;

/// The cases for each function in the gate's campaign. Its seed is fixed, so a commit has one verdict.
const CAMPAIGN_CASES: u64 = 20_000;

/// The verdict of the gate.
#[derive(Serialize)]
pub struct Gate {
    /// Whether each step passed.
    pub ok: bool,
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// What Lean listed, if the proofs built.
    #[serde(skip)]
    pub inventory: Option<Inventory>,
}

impl Gate {
    /// Adds a further step.
    pub fn push(&mut self, step: Step) {
        self.ok &= step.ok;
        self.steps.push(step);
    }

    /// One sentence, with the names of the steps that failed.
    pub fn verdict(&self) -> String {
        let failed: Vec<&str> =
            self.steps.iter().filter(|step| !step.ok).map(|step| step.name).collect();
        if self.ok {
            "The gate is green.".into()
        } else {
            format!("The gate is red. Failed: {}.", failed.join(", "))
        }
    }
}

/// One check of the gate.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    /// A short name.
    pub name: &'static str,
    /// Whether it ran and found nothing.
    pub ok: bool,
    /// What it checked, or each thing that it found.
    pub detail: String,
    /// What it found, with places.
    pub findings: Vec<Finding>,
}

impl Step {
    pub(crate) fn new(name: &'static str, checked: String, findings: Vec<Finding>) -> Self {
        let found: Vec<String> = findings.iter().map(Finding::to_string).collect();
        let detail = if found.is_empty() { checked } else { found.join("\n") };
        Self { name, ok: found.is_empty(), detail, findings }
    }
}

/// What a step checked, and what it found.
type Outcome = Result<(String, Vec<Finding>)>;

/// Runs the gate, and tells `done` of each step as it ends. `deep` adds the slow steps, which trust
/// neither Lean's build nor the processor's arithmetic.
pub fn verify(
    project: &Project,
    settings: &Settings,
    deep: bool,
    mut done: impl FnMut(&Step),
) -> Gate {
    let mut steps = Vec::new();
    let mut step = |name, outcome: Outcome| {
        let (checked, findings) = outcome
            .unwrap_or_else(|error| (String::new(), Finding::of_error(&error, &project.spec)));
        let step = Step::new(name, checked, findings);
        done(&step);
        steps.push(step);
    };
    let passed = |checked: String| (checked, Vec::new());

    step("build", Ok(built_from(project)));
    let (lean, outcome) = split(project.lean(settings), |lean| format!("Lean {}", lean.version()));
    step("lean", outcome.map(passed));
    let lean = || needs(lean.as_ref(), "Lean");

    let model = lean().and_then(|lean| Ok(Oracle(lean.model()?)));
    let (oracle, outcome) =
        split(model, |oracle| format!("{} entry points, built natively", oracle.0.names().len()));
    step("models", outcome.map(passed));
    let listing = lean().and_then(|lean| Ok(lean.inventory()?));
    let (inventory, outcome) = split(listing, count_theorems);
    step("proofs", outcome.map(passed));

    step("axioms", Ok(guard::check(&project.spec, inventory.as_ref())));
    step(
        "statements",
        needs(inventory.as_ref(), "the proofs").and_then(|inventory| pinned(project, inventory)),
    );
    step("mirrors", Ok(counterparts::check(project, oracle, inventory.as_ref())));
    let oracle = || needs(oracle, "the models");
    step("goldens", oracle().and_then(|oracle| fresh(project, oracle)));
    step("replay", replayed(project));
    step("campaign", oracle().and_then(campaign));
    if deep {
        step("leanchecker", lean().and_then(rechecked));
        step("software", oracle().and_then(|oracle| in_software(project, oracle)));
    }
    Gate { ok: steps.iter().all(|step| step.ok), steps, inventory }
}

/// Parts what later steps need from what this step reports.
fn split<T>(
    result: Result<T, impl Into<anyhow::Error>>,
    describe: impl Fn(&T) -> String,
) -> (Option<T>, Result<String>) {
    match result {
        Ok(value) => {
            let description = describe(&value);
            (Some(value), Ok(description))
        }
        Err(error) => (None, Err(error.into())),
    }
}

fn unchecked(without: &str) -> String {
    format!("not checked: it needs {without}")
}

fn needs<T>(value: Option<T>, what: &str) -> Result<T> {
    value.ok_or_else(|| anyhow::Error::msg(unchecked(what)))
}

fn count_theorems(inventory: &Inventory) -> String {
    let proved = inventory.claims.iter().filter(|claim| claim.proved).count();
    format!(
        "{proved} headline theorems build, and {} claims are open",
        inventory.claims.len() - proved
    )
}

fn built_from(project: &Project) -> (String, Vec<Finding>) {
    let (compiled, on_disk) = (compiled_mirrors().0, &project.mirrors.0);
    let changed = compiled.iter().filter(|(path, bytes)| on_disk.get(*path) != Some(bytes));
    let changed = changed
        .map(|(path, _)| (path, "this program was built from another version of it; rebuild"));
    let unknown = on_disk.keys().filter(|path| !compiled.contains_key(*path));
    let unknown = unknown
        .map(|path| (path, "this program was built without it; list it in `SOURCES`, and rebuild"));
    let findings = changed
        .chain(unknown)
        .map(|(path, cause)| Finding::in_file(format!("impl/checked/{path}"), None, cause));
    let checked = match &project.checkout {
        Some(_) => "this program was built from this checkout's impl/checked",
        None => "no checkout here: this program's own models, goldens and mirrors",
    };
    (checked.into(), findings.collect())
}

fn stale(project: &Project, file: &GoldenFile) -> Vec<Finding> {
    let name = project.golden_name(&file.path);
    let changed = file.changed.first().map(|first| {
        let (count, fields) = (file.changed.len(), first.fields.join(", "));
        let cause = format!(
            "Lean gives another answer than the stored one to {count} of its cases, first {fields}"
        );
        Finding::in_file(&name, Some(first.line), cause)
    });
    let notes = file.notes.iter().map(|note| Finding::in_file(&name, None, note));
    changed.into_iter().chain(notes).collect()
}

fn advise_export(mut findings: Vec<Finding>) -> Vec<Finding> {
    if !findings.is_empty() {
        findings.push(Finding::general(
            "If Lean is as you want it, run `fieldproof export` and review the change.",
        ));
    }
    findings
}

fn pinned(project: &Project, inventory: &Inventory) -> Outcome {
    let (file, _) = export::statements(project, &Statements::of(inventory, &project.spec))?;
    Ok((format!("{} statements are as pinned", file.cases), advise_export(stale(project, &file))))
}

fn fresh(project: &Project, oracle: Oracle) -> Outcome {
    let files = export::vectors(project, oracle)?;
    let mut findings = advise_export(files.iter().flat_map(|file| stale(project, file)).collect());
    let strays =
        project.golden.0.keys().filter(|path| {
            path.ends_with(".jsonl") && !files.iter().any(|file| file.path == **path)
        });
    let cause = "no checked function has this name; remove the file, or move it to golden/saved/";
    findings.extend(strays.map(|path| Finding::in_file(project.golden_name(path), None, cause)));
    Ok((format!("{} files are as Lean writes them", files.len()), findings))
}

fn replayed(project: &Project) -> Outcome {
    let functions: Vec<_> = registry::all().iter().collect();
    let result = replay(project.cases(&functions)?.into_iter().map(Ok), &Subject::Rust)?;
    let checked = format!("Rust gives the bits of {} stored cases", result.passed);
    Ok((checked, result.divergences.iter().map(Finding::of_golden).collect()))
}

fn campaign(oracle: Oracle) -> Outcome {
    let report = Campaign::new(registry::all().iter().collect(), CAMPAIGN_CASES).run(
        oracle,
        &AtomicBool::new(false),
        drop,
    )?;
    let checked = format!("Lean and Rust agree on {} generated cases", report.cases);
    Ok((checked, report.divergences.iter().map(Finding::of_campaign).collect()))
}

fn rechecked(lean: &Lean) -> Outcome {
    lean.replay_proofs()?;
    Ok(("the kernel accepts each declaration again".into(), Vec::new()))
}

fn in_software(project: &Project, oracle: Oracle) -> Outcome {
    let cases = project.cases(&registry::all().iter().collect::<Vec<_>>())?;
    let software = Oracle(oracle.0.on(Doubles::Software));
    let differing = cases.par_iter().map(|golden| {
        let changed = recompute(std::slice::from_ref(golden), software)?.changed.pop();
        let cause = changed.map(|changed| {
            format!("software doubles give another answer: {}", changed.fields.join(", "))
        });
        Ok(cause.map(|cause| Finding::in_file(&*golden.file, Some(golden.number), cause)))
    });
    let mut findings = differing.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
    findings.dedup_by(|later, first| later.file == first.file);
    Ok((format!("Lean's software doubles give the bits of {} stored cases", cases.len()), findings))
}
