//! Collects an audit from what Lean lists.

use std::collections::BTreeSet;
use std::process::Command;

use lean_export::Inventory;
use lean_export::inventory::{self, Claim, Place, module_path};

use super::entries::{Definition, Open, Rule, Theorem, bare};
use super::report::Audit;
use crate::gate::mirrors::{functions_of, mirror_of, mirror_path};
use crate::gate::step::Gate;
use crate::project::Project;
use crate::statements::{Statements, source};

const STANDARD_AXIOMS: [&str; 3] = ["propext", "Classical.choice", "Quot.sound"];

impl<'p> Audit<'p> {
    /// The report on a project whose gate has just run.
    pub fn new(project: &'p Project, gate: Gate) -> Self {
        let (spec, wording) = (project.spec(), &project.manifest.wording);
        let empty = Inventory::default();
        let inventory = gate.inventory.as_ref().unwrap_or(&empty);
        let mut claims: Vec<&Claim> = inventory.claims.iter().collect();
        claims.sort_by_key(|claim| order(project, &claim.place));
        let (proved, unproved): (Vec<&Claim>, Vec<&Claim>) =
            claims.into_iter().partition(|claim| why_open(claim).is_none());
        let rules = rules(project, inventory, &proved);
        let mut hashes = project.hashes();
        hashes.insert("proofs".into(), spec.files.filter(|path| spec.is_proof(path)).digest());
        hashes.insert("goldens".into(), project.golden.digest());
        let commit = commit(project);
        let changes = commit.as_ref().and_then(|_| git(project, &["status", "--porcelain"]));
        let purposes = inventory.docs.iter().filter_map(|(module, doc)| {
            Some((spec.short(module).into(), prose(doc.trim().split_once('\n')?.1)))
        });
        let definitions = inventory.definitions.iter().map(|used| Definition {
            name: spec.short(&used.name).into(),
            doc: prose(&used.doc),
            text: source(spec, &used.place),
            source: located(&used.place),
        });
        Self {
            format: fieldproof_files::format::REPORT,
            ok: gate.ok,
            version: env!("CARGO_PKG_VERSION"),
            dirty: changes.map(|changes| !changes.is_empty()),
            commit,
            toolchain: spec.files.text("lean-toolchain").unwrap_or_default().trim().into(),
            hashes,
            theorems: proved.iter().map(|claim| theorem(project, claim, &rules)).collect(),
            open: unproved.into_iter().map(open).chain(lost(project, inventory)).collect(),
            rules,
            definitions: definitions.collect(),
            trusted: &wording.trusted,
            not_proved: &wording.not_proved,
            purposes: purposes.collect(),
            wording,
            campaigns: Vec::new(),
            since: None,
            gate,
        }
    }
}

fn located(place: &Place) -> String {
    format!("spec/{}:{}", module_path(&place.module), place.line)
}

/// Model by model as in the registry, and then as in the file.
fn order(project: &Project, place: &Place) -> (Option<usize>, String, usize) {
    let is_of = |model| place.module.split('.').any(|part| part == model);
    let model = project.registry().functions.iter().position(|function| is_of(function.model));
    (model, place.module.clone(), place.line)
}

/// A docstring as one paragraph, without the line that cites rules.
fn prose(doc: &str) -> String {
    doc.split("Rules: `").next().unwrap_or(doc).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Why a claim does not count as proved, if it does not.
fn why_open(claim: &Claim) -> Option<String> {
    if !claim.proved {
        return Some(format!("It is stated, and not proved. {}", prose(&claim.doc)));
    }
    let axiom = claim.axioms.iter().find(|axiom| !STANDARD_AXIOMS.contains(&axiom.as_str()))?;
    Some(format!("Its proof rests on the axiom {axiom}."))
}

fn theorem(project: &Project, claim: &Claim, all_rules: &[Rule]) -> Theorem {
    let (spec, helpers) = (project.spec(), project.manifest.wording.helper_models);
    let is_named = |rule: &&Rule| claim.rules.iter().any(|name| spec.short(name) == rule.name);
    let rules: Vec<&Rule> = all_rules.iter().filter(is_named).collect();
    let own = rules.iter().filter(|rule| !helpers.contains(&&*rule.module));
    let goldens = BTreeSet::from_iter(own.flat_map(|rule| rule.goldens.clone()));
    Theorem {
        name: bare(&claim.name).into(),
        module: bare(&claim.place.module).into(),
        domain: claim.domain.clone(),
        counterexample: claim.doc.starts_with("Counterexample"),
        claim: prose(&claim.doc),
        statement: claim.statement.clone(),
        hypotheses: claim.hypotheses.clone(),
        witnessed: claim.witnessed,
        axioms: claim.axioms.clone(),
        source: located(&claim.place),
        rules: rules.iter().map(|rule| rule.name.clone()).collect(),
        rust: rules.iter().filter_map(|rule| rule.rust.clone()).collect(),
        goldens: goldens.into_iter().collect(),
        definitions: claim.definitions.iter().map(|name| spec.short(name).into()).collect(),
        fingerprint: claim.fingerprint.clone(),
    }
}

fn open(claim: &Claim) -> Open {
    Open {
        name: bare(&claim.name).into(),
        module: bare(&claim.place.module).into(),
        domain: Some(claim.domain.clone()),
        statement: claim.statement.clone(),
        reason: why_open(claim).unwrap_or_default(),
    }
}

/// The pinned theorems that Lean does not list.
fn lost(project: &Project, inventory: &Inventory) -> impl Iterator<Item = Open> {
    let pinned = Statements::pinned(&project.golden).unwrap_or_default().theorems.into_iter();
    let gone = pinned
        .filter(|(name, _)| !inventory.claims.iter().any(|claim| bare(&claim.name) == bare(name)));
    gone.map(|(name, pin)| Open {
        module: name.split('.').next().unwrap_or_default().into(),
        name: bare(&name).into(),
        domain: None,
        statement: pin.statement,
        reason: "It is pinned, but it was removed or the proofs do not build.".into(),
    })
}

fn rules(project: &Project, inventory: &Inventory, proved: &[&Claim]) -> Vec<Rule> {
    let (spec, folder) = (project.spec(), project.manifest.mirrors.folder);
    let mut sorted: Vec<&inventory::Rule> = inventory.rules.iter().collect();
    sorted.sort_by_key(|rule| order(project, &rule.place));
    let theorems = |rule: &inventory::Rule| -> Vec<String> {
        let about = proved.iter().filter(|claim| claim.rules.contains(&rule.name));
        about.map(|claim| bare(&claim.name).into()).collect()
    };
    let describe = |rule: &&inventory::Rule| {
        let path = mirror_path(spec, &module_path(&rule.place.module));
        let mirror = mirror_of(project, rule);
        let functions = functions_of(project, inventory, rule);
        let module = path.trim_start_matches("src/").trim_end_matches(".rs").replace('/', "::");
        let users =
            sorted.iter().filter(|it| it.name != rule.name && it.reaches.contains(&rule.name));
        let covering = users.filter(|user| !theorems(user).is_empty());
        Rule {
            name: spec.short(&rule.name).into(),
            module: bare(&rule.place.module).into(),
            doc: prose(&rule.doc),
            text: source(spec, &rule.place),
            source: located(&rule.place),
            rust: mirror.as_ref().map(|(name, _)| format!("{module}::{name}")),
            rust_source: mirror.map(|(_, line)| format!("{folder}/{path}:{line}")),
            goldens: functions.iter().map(|it| format!("golden/{}.jsonl", it.name)).collect(),
            theorems: theorems(rule),
            covered_through: covering.map(|user| spec.short(&user.name).into()).collect(),
        }
    };
    sorted.iter().map(describe).collect()
}

fn git(project: &Project, arguments: &[&str]) -> Option<String> {
    let root = project.checkout.as_ref()?;
    let output = Command::new("git").args(arguments).current_dir(root).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

/// A copy that merely lies inside some repository has no commit.
fn commit(project: &Project) -> Option<String> {
    git(project, &["ls-files", "--error-unmatch", "spec/lean-toolchain"])?;
    git(project, &["rev-parse", "HEAD"])
}
