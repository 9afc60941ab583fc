//! What is proved, about what, and on which assumptions. It is read from Lean's environment.

mod evidence;
mod page;
mod report;
mod trust;

use std::process::Command;

use fieldproof_harness::registry;
use lean_export::inventory::{self, Claim, Place, module_path};
use lean_export::{Files, Inventory};

pub use evidence::{ChangedRule, Changes, Earlier, Evidence};
pub use page::PAGE;
pub use report::{Audit, Definition, Open, Rule, Theorem};
pub use trust::{NOT_PROVED, Statement, TRUSTED};

use crate::Project;
use crate::gate::Gate;
use crate::gate::counterparts::{functions_of, mirror_of, mirror_path};
use crate::statements::{Statements, short, source};

const STANDARD_AXIOMS: [&str; 3] = ["propext", "Classical.choice", "Quot.sound"];

impl Audit {
    /// The report on a project whose gate has just run.
    pub fn new(project: &Project, gate: Gate) -> Self {
        let empty = Inventory::default();
        let inventory = gate.inventory.as_ref().unwrap_or(&empty);
        let mut claims: Vec<&Claim> = inventory.claims.iter().collect();
        claims.sort_by_key(|claim| order(&claim.place));
        let (proved, unproved): (Vec<&Claim>, Vec<&Claim>) =
            claims.into_iter().partition(|claim| doubt(claim).is_none());
        let rules = rules(project, inventory, &proved);
        let mut hashes = project.hashes();
        hashes.insert(
            "proofs".into(),
            project.spec.filter(|path| path.starts_with("Fieldproof/Proofs/")).digest(),
        );
        hashes.insert("goldens".into(), project.golden.digest());
        let commit = commit(project);
        Self {
            format: fieldproof_harness::REPORT_FORMAT,
            ok: gate.ok,
            version: env!("CARGO_PKG_VERSION"),
            dirty: commit
                .as_ref()
                .and_then(|_| git(project, &["status", "--porcelain"]))
                .map(|changes| !changes.is_empty()),
            commit,
            toolchain: project.spec.text("lean-toolchain").unwrap_or_default().trim().into(),
            hashes,
            theorems: proved.iter().map(|claim| theorem(claim, &rules)).collect(),
            open: unproved.into_iter().map(open).chain(lost(project, inventory)).collect(),
            rules,
            definitions: inventory
                .definitions
                .iter()
                .map(|used| definition(used, &project.spec))
                .collect(),
            trusted: TRUSTED,
            not_proved: NOT_PROVED,
            campaigns: Vec::new(),
            since: None,
            gate,
        }
    }

    /// The models that have theorems, in order.
    pub fn models(&self) -> Vec<&str> {
        let mut models: Vec<&str> =
            self.theorems.iter().map(|theorem| theorem.module.as_str()).collect();
        models.dedup();
        models
    }

    /// What a model is for: the comment that opens it, without the heading.
    fn purpose(&self, model: &str) -> Option<String> {
        let doc = self.gate.inventory.as_ref()?.docs.get(&format!("Fieldproof.{model}"))?;
        Some(prose(doc.trim().split_once('\n')?.1))
    }

    /// How many theorems have a domain, in one model or in all.
    pub fn count(&self, model: Option<&str>, domain: &str) -> usize {
        let counted = |theorem: &&Theorem| {
            theorem.domain == domain && model.is_none_or(|model| model == theorem.module)
        };
        self.theorems.iter().filter(counted).count()
    }
}

/// The domains, from the strongest to the one without arithmetic.
pub const DOMAINS: [&str; 3] = ["binary64", "exact", "discrete"];

fn bare(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

fn located(place: &Place) -> String {
    format!("spec/{}:{}", module_path(&place.module), place.line)
}

/// Model by model as in the registry, and then as in the file.
fn order(place: &Place) -> (Option<usize>, String, usize) {
    let is_of = |model| place.module.split('.').any(|part| part == model);
    let model = registry::all().iter().position(|function| is_of(function.model()));
    (model, place.module.clone(), place.line)
}

/// A docstring as one paragraph, without the line that cites rules.
fn prose(doc: &str) -> String {
    doc.split("Rules: `").next().unwrap_or(doc).split_whitespace().collect::<Vec<_>>().join(" ")
}

fn doubt(claim: &Claim) -> Option<String> {
    let axiom = claim.axioms.iter().find(|axiom| !STANDARD_AXIOMS.contains(&axiom.as_str()));
    match axiom {
        _ if !claim.proved => Some(format!("It is stated, and not proved. {}", prose(&claim.doc))),
        axiom => axiom.map(|axiom| format!("Its proof rests on the axiom {axiom}.")),
    }
}

fn theorem(claim: &Claim, all_rules: &[Rule]) -> Theorem {
    let rules: Vec<&Rule> = all_rules
        .iter()
        .filter(|rule| claim.rules.iter().any(|name| short(name) == rule.name))
        .collect();
    // A helper such as `clamp` runs in nearly each file, which would say nothing.
    let own = rules.iter().filter(|rule| rule.module != "Number");
    let mut goldens: Vec<String> = own.flat_map(|rule| rule.goldens.clone()).collect();
    goldens.sort_unstable();
    goldens.dedup();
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
        goldens,
        definitions: claim.definitions.iter().map(|name| short(name).into()).collect(),
        fingerprint: claim.fingerprint.clone(),
    }
}

fn open(claim: &Claim) -> Open {
    Open {
        name: bare(&claim.name).into(),
        module: bare(&claim.place.module).into(),
        domain: Some(claim.domain.clone()),
        statement: claim.statement.clone(),
        reason: doubt(claim).unwrap_or_default(),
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
    let mut sorted: Vec<&inventory::Rule> = inventory.rules.iter().collect();
    sorted.sort_by_key(|rule| order(&rule.place));
    let theorems = |rule: &inventory::Rule| -> Vec<String> {
        proved
            .iter()
            .filter(|claim| claim.rules.contains(&rule.name))
            .map(|claim| bare(&claim.name).into())
            .collect()
    };
    let describe = |rule: &&inventory::Rule| {
        let (path, mirror) =
            (mirror_path(&module_path(&rule.place.module)), mirror_of(project, rule));
        let module = path.trim_start_matches("src/").trim_end_matches(".rs").replace('/', "::");
        let users = sorted
            .iter()
            .filter(|user| user.name != rule.name && user.reaches.contains(&rule.name));
        Rule {
            name: short(&rule.name).into(),
            module: bare(&rule.place.module).into(),
            doc: prose(&rule.doc),
            text: source(&project.spec, &rule.place),
            source: located(&rule.place),
            rust: mirror.as_ref().map(|(name, _)| format!("{module}::{name}")),
            rust_source: mirror.map(|(_, line)| format!("impl/checked/{path}:{line}")),
            goldens: functions_of(inventory, rule)
                .iter()
                .map(|function| format!("golden/{}.jsonl", function.name))
                .collect(),
            theorems: theorems(rule),
            covered_through: users
                .filter(|user| !theorems(user).is_empty())
                .map(|user| short(&user.name).into())
                .collect(),
        }
    };
    sorted.iter().map(describe).collect()
}

fn definition(used: &inventory::Definition, spec: &Files) -> Definition {
    Definition {
        name: short(&used.name).into(),
        doc: prose(&used.doc),
        text: source(spec, &used.place),
        source: located(&used.place),
    }
}

fn git(project: &Project, arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .current_dir(project.checkout.as_ref()?)
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

/// A copy that merely lies inside some repository has no commit.
fn commit(project: &Project) -> Option<String> {
    git(project, &["ls-files", "--error-unmatch", "spec/lean-toolchain"])?;
    git(project, &["rev-parse", "HEAD"])
}
