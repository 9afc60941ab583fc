//! The state of a vehicle before its first step.

use fieldproof_cases::{Checked, Draw, record};
use fieldproof_checked::Refusal;
use fieldproof_checked::chain::monitor::Reading;
use fieldproof_checked::chain::{self, Params, State};
use fieldproof_checked::gear::Direction;

use super::monitor::in_motion;
use crate::registry::gear::GEARS;
use crate::tag::Local;

record! { struct First { reading: Reading, gear: Direction } }

pub(crate) struct ChainStart;

impl Checked for ChainStart {
    const NAME: &str = "chain_start";
    const RULES: &[&str] = &["Chain.start"];
    const EXAMPLES: &[(&str, &str)] = &[(
        "at rest, with the wheels turned",
        r#"{"reading":{"time":0,"pose":{"position":{"x":5,"y":7},"heading":{"x":0.6,"y":0.8}},"speed":0,"steering":0.1},"gear":"forward"}"#,
    )];
    const GOLDEN_DEPTH: u64 = 1;
    const GOLDEN_SPECIALS: &[f64] = &[f64::NAN, -0.0];
    type Tag = Local;
    type Params = Params;
    type In = First;
    type Out = State;

    fn call(p: &Params, i: &First) -> Result<State, Refusal> {
        Ok(chain::start(p, i.reading, i.gear))
    }

    fn typical(draw: &mut Draw, p: &Params) -> First {
        First { reading: in_motion(draw, &p.guard).1, gear: draw.pick(GEARS) }
    }
}
