//! Runs the steps of the gate.

use std::sync::atomic::AtomicBool;

use anyhow::Result;
use fieldproof_harness::campaign::Campaign;
use fieldproof_harness::golden::{recompute, replay};
use fieldproof_harness::{Oracle, Subject};
use lean_export::{Doubles, Inventory, Lean, Settings};
use rayon::prelude::*;

use super::finding::{Finding, unchecked};
use super::step::{Gate, Step};
use super::{axioms, mirrors};
use crate::export::{self, GoldenFile};
use crate::project::Project;
use crate::statements::Statements;

/// The cases for each function in the gate's campaign. Its seed is fixed, so a commit has one verdict.
const CAMPAIGN_CASES: u64 = 20_000;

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
        let (checked, findings) = outcome.unwrap_or_else(|error| {
            (String::new(), Finding::of_error(&error, &project.spec().files))
        });
        let step = Step::new(name, checked, findings);
        done(&step);
        steps.push(step);
    };
    let passed = |checked: String| (checked, Vec::new());

    step("build", Ok(built_from(project)));
    // What these three steps find or build is kept for the later ones.
    let (mut lean, mut oracle, mut inventory) = (None, None, None);
    let found = project.lean(settings).map(|found| lean.insert(found)).map_err(Into::into);
    step("lean", found.map(|lean| passed(format!("Lean {}", lean.version()))));
    let lean = || needs(lean.as_ref(), "Lean");
    let built = lean().and_then(|lean| Ok(oracle.insert(Oracle(lean.model()?)).0.names().len()));
    step("models", built.map(|count| passed(format!("{count} entry points, built natively"))));
    let listed = lean().and_then(|lean| Ok(count_theorems(inventory.insert(lean.inventory()?))));
    step("proofs", listed.map(passed));

    step("axioms", Ok(axioms::check(project.spec(), inventory.as_ref())));
    let listed = needs(inventory.as_ref(), "the proofs");
    step("statements", listed.and_then(|inventory| pinned(project, inventory)));
    step("mirrors", Ok(mirrors::check(project, oracle, inventory.as_ref())));
    let oracle = || needs(oracle, "the models");
    step("goldens", oracle().and_then(|oracle| fresh(project, oracle)));
    step("replay", replayed(project));
    step("campaign", oracle().and_then(|oracle| campaign(project, oracle)));
    if deep {
        step("leanchecker", lean().and_then(rechecked));
        step("software", oracle().and_then(|oracle| in_software(project, oracle)));
    }
    Gate { ok: steps.iter().all(|step| step.ok), steps, inventory }
}

fn needs<T>(value: Option<T>, what: &str) -> Result<T> {
    value.ok_or_else(|| anyhow::Error::msg(unchecked(what)))
}

fn count_theorems(inventory: &Inventory) -> String {
    let proved = inventory.claims.iter().filter(|claim| claim.proved).count();
    let open = inventory.claims.len() - proved;
    format!("{proved} headline theorems build, and {open} claims are open")
}

fn built_from(project: &Project) -> (String, Vec<Finding>) {
    let (compiled, on_disk) = (&project.manifest.mirrors.compiled.0, &project.mirrors.0);
    let folder = project.manifest.mirrors.folder;
    let finding = |path, cause| Finding::in_file(&format!("{folder}/{path}"), None, cause);
    let changed = compiled.iter().filter(|(path, bytes)| on_disk.get(*path) != Some(bytes));
    let cause = "this program was built from another version of it; rebuild";
    let changed = changed.map(|(path, _)| finding(path, cause));
    let unknown = on_disk.keys().filter(|path| !compiled.contains_key(*path));
    let cause = "this program was built without it; list it in `SOURCES`, and rebuild";
    let findings = changed.chain(unknown.map(|path| finding(path, cause)));
    let checked = match &project.checkout {
        Some(_) => format!("this program was built from this checkout's {folder}"),
        None => "no checkout here: this program's own models, goldens and mirrors".into(),
    };
    (checked, findings.collect())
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
    let advice = "If Lean is as you want it, run `fieldproof export` and review the change.";
    findings.extend((!findings.is_empty()).then(|| Finding::general(advice)));
    findings
}

fn pinned(project: &Project, inventory: &Inventory) -> Outcome {
    let (file, _) = export::statements(project, &Statements::of(inventory, project.spec()))?;
    Ok((format!("{} statements are as pinned", file.cases), advise_export(stale(project, &file))))
}

fn fresh(project: &Project, oracle: Oracle) -> Outcome {
    let files = export::goldens(project, oracle)?;
    let mut findings = advise_export(files.iter().flat_map(|file| stale(project, file)).collect());
    let is_stray =
        |path: &&String| path.ends_with(".jsonl") && files.iter().all(|it| it.path != **path);
    let strays = project.golden.0.keys().filter(is_stray);
    let cause = "no checked function has this name; remove the file, or move it to golden/saved/";
    findings.extend(strays.map(|path| Finding::in_file(&project.golden_name(path), None, cause)));
    Ok((format!("{} files are as Lean writes them", files.len()), findings))
}

fn replayed(project: &Project) -> Outcome {
    let functions = project.registry().all();
    let result = replay(project.cases(&functions)?.into_iter().map(Ok), &Subject::Rust)?;
    let checked = format!("Rust gives the bits of {} stored cases", result.passed);
    Ok((checked, result.divergences.iter().map(Finding::of_golden).collect()))
}

fn campaign(project: &Project, oracle: Oracle) -> Outcome {
    let campaign = Campaign::new(project.registry().all(), CAMPAIGN_CASES);
    let report = campaign.run(oracle, &AtomicBool::new(false), drop)?;
    let checked = format!("Lean and Rust agree on {} generated cases", report.cases);
    Ok((checked, report.divergences.iter().map(Finding::of_campaign).collect()))
}

fn rechecked(lean: &Lean) -> Outcome {
    lean.replay_proofs()?;
    Ok(("the kernel accepts each declaration again".into(), Vec::new()))
}

fn in_software(project: &Project, oracle: Oracle) -> Outcome {
    let cases = project.cases(&project.registry().all())?;
    let software = Oracle(oracle.0.on(Doubles::Software));
    let differing = cases.par_iter().map(|golden| {
        let changed = recompute(std::slice::from_ref(golden), software)?.changed.pop();
        let fields = changed.map(|changed| changed.fields.join(", "));
        let cause = fields.map(|fields| format!("software doubles give another answer: {fields}"));
        Ok(cause.map(|cause| Finding::in_file(&golden.file, Some(golden.number), cause)))
    });
    let mut findings = differing.filter_map(Result::transpose).collect::<Result<Vec<_>>>()?;
    findings.dedup_by(|later, first| later.file == first.file);
    Ok((format!("Lean's software doubles give the bits of {} stored cases", cases.len()), findings))
}
