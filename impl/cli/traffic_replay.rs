//! The command `fieldproof run` that replays a violation which `fieldproof traffic` found.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;
use fieldproof::description::{Baseline, ConditionKind, ConditionOptions};
use fieldproof::farm::Farm;
use fieldproof::fleet::traffic::{Hit, Scenario};
use fieldproof::fleet::{BuiltIn, Params};
use fieldproof::names::name;

/// A violation, as `run` takes it.
pub struct Replay {
    pub scenario: Scenario,
    pub params: Params,
    pub policy: BuiltIn,
    pub conditions: ConditionOptions,
    pub seed: u64,
    /// The field of the mission, unless the scenario has its own route.
    pub field: Option<String>,
}

impl Replay {
    pub fn of_attack(Hit { violation, time_s, attack, params, .. }: &Hit) -> Self {
        let description = format!("An attack with {} within {time_s} s", violation.in_words());
        let scenario = Scenario { description, ..attack.scenario.clone() };
        let (kind, soil_water) = (ConditionKind::Shifted, Some(attack.conditions.soil_water));
        let conditions = ConditionOptions { kind, soil_water, noise: true, grip: 0 };
        let seed = attack.conditions.hardware_seed;
        Self { scenario, params: *params, policy: attack.policy, conditions, seed, field: None }
    }

    /// The command line, once the parameters and the scenario are in these files.
    pub fn command(
        &self,
        [vehicle, objects]: &[PathBuf; 2],
        farm: &Farm,
        baseline: Baseline,
    ) -> Result<String> {
        let ConditionOptions { kind, soil_water, noise, grip } = self.conditions;
        let home = farm.home.map(|it| Vec::from_iter(it.numbers().iter().map(f64::to_string)));
        let flag = |name: &str, is_set: bool| is_set.then(|| name.to_owned());
        let words = [
            option("scenario", Some(objects.display())),
            option("params", Some(vehicle.display())),
            option("map", farm.file.as_ref().map(|it| it.display())),
            option("farm-seed", farm.farm_seed),
            option("home", home.map(|numbers| numbers.join(","))),
            option("roads", farm.roads.map(|roads| roads.word())),
            option("dem", farm.dem.as_ref().map(|it| it.display())),
            flag("--unguarded", baseline.unguarded),
            flag("--unshielded", baseline.unshielded),
            option("policy", Some(name(self.policy))),
            option("conditions", Some(name(kind))),
            option("soil-water", soil_water),
            flag("--noise", noise),
            option("grip", (grip > 0).then_some(grip)),
            option("seed", Some(self.seed)),
            flag("--", self.field.as_ref().is_some_and(|field| field.starts_with('-'))),
            self.field.clone(),
        ];
        let quote = |word: &String| match word.split_once('=').filter(|_| word.starts_with("--")) {
            Some((option, value)) => Ok(format!("{option}={}", shlex::try_quote(value)?)),
            None => Ok(shlex::try_quote(word)?.into_owned()),
        };
        let quoted = words.iter().flatten().map(quote).collect::<Result<Vec<_>>>()?;
        Ok(format!("fieldproof run {}", quoted.join(" ")))
    }
}

fn option(name: &str, value: Option<impl Display>) -> Option<String> {
    value.map(|value| format!("--{name}={value}"))
}
