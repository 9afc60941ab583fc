//! Each model has its mirror, its entry points and its declarations, and each of those its model.

use fieldproof_cases::Function;
use fieldproof_harness::Oracle;
use heck::{ToShoutySnakeCase, ToSnakeCase};
use lean_export::inventory::{Rule, module_path};
use lean_export::{Inventory, Package};

use super::finding::{Finding, unchecked};
use crate::project::Project;

/// The path, within the crate of mirrors, of the mirror of a model's file.
pub(crate) fn mirror_path(spec: &Package, model: &str) -> String {
    let parts = spec.in_library(model).unwrap_or(model).trim_end_matches(".lean").split('/');
    format!("src/{}.rs", parts.map(|part| part.to_snake_case()).collect::<Vec<_>>().join("/"))
}

/// The name and the line of a rule's mirror.
pub(crate) fn mirror_of(project: &Project, rule: &Rule) -> Option<(String, usize)> {
    let path = mirror_path(project.spec(), &module_path(&rule.place.module));
    let bare = rule.name.rsplit('.').next()?;
    let (function, constant) = (bare.to_snake_case(), bare.to_shouty_snake_case());
    let declarations = [
        (format!("fn {function}("), &function),
        (format!("fn {function}<"), &function),
        (format!("const {constant}:"), &constant),
    ];
    let lines = (1..).zip(project.mirrors.text(&path)?.lines());
    lines.filter(|(_, line)| !line.trim_start().starts_with("//")).find_map(|(number, line)| {
        let (_, name) = declarations.iter().find(|(start, _)| line.contains(start))?;
        Some((name.to_string(), number))
    })
}

/// The checked functions whose goldens run a rule.
pub(crate) fn functions_of<'r>(
    project: &Project<'r>,
    inventory: &Inventory,
    rule: &Rule,
) -> Vec<&'r Function<'r>> {
    let users = inventory.rules.iter().filter(|user| user.reaches.contains(&rule.name));
    let users: Vec<&str> = users.map(|user| project.spec().short(&user.name)).collect();
    let functions = project.registry().functions.iter();
    functions.filter(|function| function.rules.iter().any(|root| users.contains(root))).collect()
}

pub(super) fn check(
    project: &Project,
    oracle: Option<Oracle>,
    inventory: Option<&Inventory>,
) -> (String, Vec<Finding>) {
    let (spec, registry, mut findings) = (project.spec(), project.registry(), files(project));
    let mut found = |cause| findings.push(Finding::general(cause));
    let (Some(oracle), Some(inventory)) = (oracle, inventory) else {
        found(unchecked("the models and the proofs"));
        return (String::new(), findings);
    };
    for name in oracle.0.names().iter().filter(|name| registry.find(name).is_err()) {
        found(format!("the Lean entry point `{name}` is not in the registry"));
    }
    let is_defined = |name: &str| inventory.rules.iter().any(|rule| spec.short(&rule.name) == name);
    for function in &registry.functions {
        for name in function.rules.iter().filter(|name| !is_defined(name)) {
            found(format!("`{}` runs {name}, which no model defines", function.name));
        }
    }
    for rule in &inventory.rules {
        let (model, name) = (module_path(&rule.place.module), spec.short(&rule.name));
        let found = |cause| Finding::in_spec(&model, Some(rule.place.line), cause);
        if mirror_of(project, rule).is_none() {
            let (folder, mirror) = (project.manifest.mirrors.folder, mirror_path(spec, &model));
            findings.push(found(format!("`{name}` has no mirror in {folder}/{mirror}")));
        }
        if functions_of(project, inventory, rule).is_empty() {
            findings.push(found(format!("no checked function runs `{name}`")));
        }
    }
    let count = inventory.rules.len();
    (format!("each of the {count} definitions of the models has a mirror and goldens"), findings)
}

/// A finding for each model without a file of mirrors, and for each such file without a model.
fn files(project: &Project) -> Vec<Finding> {
    let (spec, mirrors) = (project.spec(), &project.manifest.mirrors);
    let (mut findings, mut unmatched) = (Vec::new(), project.mirrors.0.clone());
    for model in spec.files.0.keys().filter(|path| spec.is_model(path)) {
        let mirror = mirror_path(spec, model);
        if unmatched.remove(&mirror).is_none() {
            let cause = format!("this model has no mirror {}/{mirror}", mirrors.folder);
            findings.push(Finding::in_spec(model, None, cause));
        }
    }
    let is_exempt = |path: &str| path == "src/lib.rs" || mirrors.without_model.contains(&path);
    for path in unmatched.keys().filter(|path| path.starts_with("src/") && !is_exempt(path)) {
        let cause = format!("this module has no model in spec/{}", spec.library);
        findings.push(Finding::in_file(&format!("{}/{path}", mirrors.folder), None, cause));
    }
    findings
}
