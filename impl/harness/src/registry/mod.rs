//! Each checked function, declared once.

mod automaton;
mod extremes;
mod function;
mod number;
mod params_check;
mod planner;
mod residual;
mod reward;
mod shaping;
mod shield;
mod table;

use std::sync::LazyLock;

use fieldproof_checked as checked;

pub use function::Function;
pub(crate) use function::{Aim, Branch, Checked};
pub(crate) use params_check::ParamsCheck;

use crate::cases::excerpt;

/// All checked functions, model by model.
pub fn all() -> &'static [Function] {
    static ALL: LazyLock<Vec<Function>> = LazyLock::new(|| {
        vec![
            Function::of::<number::Min>(),
            Function::of::<number::Max>(),
            Function::of::<number::Clamp>(),
            Function::of::<ParamsCheck<checked::shield::Params>>(),
            Function::of::<shield::Fence>(),
            Function::of::<shield::CornerCap>(),
            Function::of::<shield::StopDistance>(),
            Function::of::<shield::StopCap>(),
            Function::of::<shield::ShieldCurvature>(),
            Function::of::<shield::Shield>(),
            Function::of::<shield::Envelope>(),
            Function::of::<ParamsCheck<checked::residual::Params>>(),
            Function::of::<residual::Residual>(),
            Function::of::<automaton::Automaton>(),
            Function::of::<automaton::PhaseOneHot>(),
            Function::of::<ParamsCheck<checked::shaping::Params>>(),
            Function::of::<shaping::CostToGo>(),
            Function::of::<shaping::Potential>(),
            Function::of::<shaping::Shaping>(),
            Function::of::<ParamsCheck<checked::reward::Params>>(),
            Function::of::<reward::DenseTerms>(),
            Function::of::<reward::Bound>(),
            Function::of::<reward::Events>(),
            Function::of::<reward::Reward>(),
            Function::of::<planner::Fits>(),
            Function::of::<planner::Plan>(),
            Function::of::<planner::CheckPlan>(),
        ]
    });
    &ALL
}

/// The function of a name, in any letter case.
pub fn find(name: &str) -> Result<&'static Function, String> {
    all().iter().find(|function| function.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = all().iter().map(|function| function.name).collect();
        format!("unknown function `{}`; there are {}", excerpt(name), names.join(", "))
    })
}

/// The functions of some names, each once, or all if there are no names.
pub fn select(names: &[String]) -> Result<Vec<&'static Function>, String> {
    let named =
        names.iter().map(|name| Ok(find(name)?.name)).collect::<Result<Vec<_>, String>>()?;
    Ok(all().iter().filter(|function| named.is_empty() || named.contains(&function.name)).collect())
}
