//! The steps of the gate that judge a user's own parameters and map.

use fieldproof_fleet::Params;
use fieldproof_gate::gate::{Finding, Step};
use fieldproof_inputs::params::Refused;
use fieldproof_map::Map;
use fieldproof_runs::hypotheses::{CONTRACT_THEOREMS, all, lapsed_theorems};
use heck::ToUpperCamelCase;

use crate::Project;
use crate::statements::Statements;

/// The steps of the gate for parameters that the checks accept.
pub fn steps(params: &Params, map: &Map) -> Vec<Step> {
    let judged = all(params, map).into_iter().map(|hypothesis| {
        let findings = hypothesis.warning().map(Finding::general).into_iter().collect();
        Step::new(hypothesis.name, hypothesis.figures, findings)
    });
    let accepted = Step::new("parameters", "each module's check accepts them".into(), Vec::new());
    [accepted].into_iter().chain(judged).collect()
}

/// The one step for parameters that a check refuses.
pub fn refused(refused: &Refused, project: &Project) -> Step {
    let step = |name, theorems: &[&str]| {
        let message = format!("{refused}. Nothing else was judged.{}", lapsed_theorems(theorems));
        Step::new(name, String::new(), vec![Finding::general(message)])
    };
    if refused.module == Some("guard") {
        return step("contract", CONTRACT_THEOREMS);
    }
    let Statements { theorems, .. } = Statements::pinned(&project.golden).unwrap_or_default();
    let module = refused.module.map(|table| format!("{}.", table.to_upper_camel_case()));
    // Within its own module the predicate prints without the module's name.
    let assuming = theorems.iter().filter(|(name, pinned)| {
        module.as_ref().is_some_and(|module| {
            pinned.statement.split([' ', '\n', '(']).any(|word| {
                word.strip_prefix(module) == Some("WellFormed")
                    || word == "WellFormed" && name.starts_with(module)
            })
        })
    });
    let names: Vec<&str> = assuming.filter_map(|(name, _)| name.rsplit('.').next()).collect();
    step("parameters", &names)
}
