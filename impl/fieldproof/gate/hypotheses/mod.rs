//! Judges a user's own parameters and map against what the theorems assume.

mod rewards;
mod vehicle;

use fieldproof_fleet::Params;
use fieldproof_map::Map;
use heck::ToUpperCamelCase;

use self::rewards::{checkpoints, crop, failures, progress};
use self::vehicle::{OF_THE_CONTRACT, clearances, contract, gear, link, width};
use crate::Project;
use crate::drive::params::Refused;
use crate::statements::Statements;
use fieldproof_gate::gate::{Finding, Step};

/// One thing that theorems assume, as it stands for some parameters and fields.
#[derive(Clone, Debug)]
pub struct Hypothesis {
    /// The name of its step.
    pub name: &'static str,
    /// Whether it is met.
    pub holds: bool,
    /// The figures that decide it.
    pub figures: String,
    /// What follows if it is not met.
    pub otherwise: &'static str,
    /// The theorems that do not apply then.
    pub theorems: &'static [&'static str],
}

impl Hypothesis {
    /// What a user should know, if it is not met.
    pub fn warning(&self) -> Option<String> {
        let Self { figures, otherwise, theorems, .. } = self;
        (!self.holds).then(|| format!("{figures}, so {otherwise}.{}", void(theorems)))
    }
}

fn void(theorems: &[&str]) -> String {
    match theorems {
        [] => String::new(),
        _ => format!(" These theorems no longer apply: {}.", theorems.join(", ")),
    }
}

/// Each hypothesis beyond the modules' own checks.
pub fn all(params: &Params, map: &Map) -> Vec<Hypothesis> {
    let of_vehicle =
        [contract(params, map), link(params), width(params), clearances(params, map), gear(params)];
    let of_rewards =
        [failures(params), crop(params), progress(params), checkpoints(params, &map.fields)];
    of_vehicle.into_iter().chain(of_rewards).collect()
}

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
    if refused.module == Some("guard") {
        let message = format!("{refused}. Nothing else was judged.{}", void(OF_THE_CONTRACT));
        return Step::new("contract", String::new(), vec![Finding::general(message)]);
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
    let message = format!("{refused}. Nothing else was judged.{}", void(&names));
    Step::new("parameters", String::new(), vec![Finding::general(message)])
}
