//! Each model has its mirror, its entry points and its declarations, and each of those its model.

use fieldproof_harness::{Function, Oracle, registry};
use heck::{ToShoutySnakeCase, ToSnakeCase};
use lean_export::inventory::{Rule, module_path};
use lean_export::{Inventory, is_model};

use super::{Finding, unchecked};
use crate::Project;
use crate::statements::short;

/// The one file that has no model of its own: the inner loop of the planner's mirror, which has
/// the results of `Planner.subsetRows` and not its lines.
const INNER_LOOP: &str = "src/planner/table.rs";

/// The path below `impl/checked/` of the mirror of a model's file.
pub(crate) fn mirror_path(model: &str) -> String {
    let parts = model.trim_start_matches("Fieldproof/").trim_end_matches(".lean").split('/');
    format!("src/{}.rs", parts.map(|part| part.to_snake_case()).collect::<Vec<_>>().join("/"))
}

/// The name and the line of a rule's mirror.
pub(crate) fn mirror_of(project: &Project, rule: &Rule) -> Option<(String, usize)> {
    let source = project.mirrors.text(&mirror_path(&module_path(&rule.place.module)))?;
    let bare = rule.name.rsplit('.').next()?;
    let (function, constant) = (bare.to_snake_case(), bare.to_shouty_snake_case());
    (1..).zip(source.lines()).find_map(|(number, line)| {
        let declares =
            |start: String| line.contains(&start) && !line.trim_start().starts_with("//");
        let is_function =
            declares(format!("fn {function}(")) || declares(format!("fn {function}<"));
        let name = if is_function {
            &function
        } else {
            declares(format!("const {constant}:")).then_some(&constant)?
        };
        Some((name.clone(), number))
    })
}

/// The checked functions whose goldens run a rule.
pub(crate) fn functions_of(inventory: &Inventory, rule: &Rule) -> Vec<&'static Function> {
    let runs = |function: &&Function| {
        let mut roots =
            inventory.rules.iter().filter(|root| function.rules.contains(&short(&root.name)));
        roots.any(|root| root.reaches.contains(&rule.name))
    };
    registry::all().iter().filter(runs).collect()
}

pub(super) fn check(
    project: &Project,
    oracle: Option<Oracle>,
    inventory: Option<&Inventory>,
) -> (String, Vec<Finding>) {
    let mut findings = files(project);
    let (Some(oracle), Some(inventory)) = (oracle, inventory) else {
        findings.push(Finding::general(unchecked("the models and the proofs")));
        return (String::new(), findings);
    };
    for name in oracle.0.names().iter().filter(|name| registry::find(name).is_err()) {
        findings.push(Finding::general(format!(
            "the Lean entry point `{name}` is not in the registry"
        )));
    }
    for function in registry::all() {
        let lost = function
            .rules
            .iter()
            .filter(|&&name| !inventory.rules.iter().any(|rule| short(&rule.name) == name));
        findings.extend(lost.map(|name| {
            Finding::general(format!("`{}` runs {name}, which no model defines", function.name))
        }));
    }
    for rule in &inventory.rules {
        let model = module_path(&rule.place.module);
        let found = |cause| Finding::in_file(format!("spec/{model}"), Some(rule.place.line), cause);
        if mirror_of(project, rule).is_none() {
            findings.push(found(format!(
                "`{}` has no mirror in impl/checked/{}",
                short(&rule.name),
                mirror_path(&model)
            )));
        }
        if functions_of(inventory, rule).is_empty() {
            findings.push(found(format!("no checked function runs `{}`", short(&rule.name))));
        }
    }
    (
        format!(
            "each of the {} definitions of the models has a mirror and goldens",
            inventory.rules.len()
        ),
        findings,
    )
}

fn files(project: &Project) -> Vec<Finding> {
    let models: Vec<&String> = project.spec.0.keys().filter(|path| is_model(path)).collect();
    let lone_models = models
        .iter()
        .filter(|model| !project.mirrors.0.contains_key(&mirror_path(model)))
        .map(|model| {
            let cause = format!("this model has no mirror impl/checked/{}", mirror_path(model));
            Finding::in_file(format!("spec/{model}"), None, cause)
        });
    let is_module =
        |path: &str| path.starts_with("src/") && !["src/lib.rs", INNER_LOOP].contains(&path);
    let modules = project.mirrors.0.keys().filter(|path| is_module(path));
    let lone_mirrors =
        modules.filter(|path| !models.iter().any(|model| mirror_path(model) == **path));
    let lone_mirrors = lone_mirrors.map(|path| {
        Finding::in_file(
            format!("impl/checked/{path}"),
            None,
            "this module has no model in spec/Fieldproof",
        )
    });
    lone_models.chain(lone_mirrors).collect()
}
