//! Each checked function, declared once.

mod action;
mod automaton;
mod chain;
mod chunk;
mod command_path;
mod extremes;
mod gear;
mod guard;
mod launch_hold;
mod number;
mod planner;
mod residual;
mod reward;
mod shaping;
mod shield;
mod table;

use std::sync::LazyLock;

use fieldproof_cases::{Function, Registry};
use fieldproof_checked as checked;

use crate::params::ParamsCheck;

/// All checked functions. A new one goes last: a fuzzer's saved input names its function by index.
pub fn registry() -> &'static Registry<'static> {
    static ALL: LazyLock<Registry> = LazyLock::new(|| Registry {
        functions: vec![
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
            Function::of::<reward::FailureMargins>(),
            Function::of::<ParamsCheck<checked::launch_hold::Params>>(),
            Function::of::<launch_hold::LaunchHold>(),
            Function::of::<ParamsCheck<checked::gear::Params>>(),
            Function::of::<gear::Gear>(),
            Function::of::<action::ToCommand>(),
            Function::of::<action::ToAction>(),
            Function::of::<action::Clip>(),
            Function::of::<command_path::Resend>(),
            Function::of::<command_path::CommandPath>(),
            Function::of::<chunk::Chunk>(),
            Function::of::<ParamsCheck<checked::guard::Params>>(),
            Function::of::<guard::StopRegion>(),
            Function::of::<guard::Guard>(),
            Function::of::<chain::Monitor>(),
            Function::of::<chain::ChainParams>(),
            Function::of::<chain::ChainStart>(),
            Function::of::<chain::Chain>(),
        ],
    });
    &ALL
}
