//! The check that failing never pays. Of the shaping's parameters it reads the discount alone.

use fieldproof_checked::reward::{self, Margins, Params};
use fieldproof_checked::{Refusal, WellFormed, shaping};

use crate::cases::wire::record;
use crate::generate::draw::Draw;
use crate::registry::{Aim, Checked};

record! { struct Discount { discount: f64 } }
record! { Margins { same_step, any_step } }

/// The discount at which the worst steps without end are worth `value`.
fn discount_for(p: &Params, value: f64) -> f64 {
    1.0 - (p.floor - p.shield_cost) / value
}

pub(in crate::registry) struct FailureMargins;

impl Checked for FailureMargins {
    const NAME: &str = "failure_margins";
    const RULES: &[&str] = &["Reward.checkFailures"];
    const EXAMPLES: &[(&str, &str)] = &[
        ("the defaults leave 100 and 13.25", r#"{"discount":0.995}"#),
        ("a longer horizon makes a penalty pay", r#"{"discount":0.999}"#),
        ("a larger bonus for a field", r#"{"discount":0.995,"params":{"scouted_bonus":64}}"#),
        ("a larger bonus for an entry", r#"{"discount":0.995,"params":{"entry_bonus":60}}"#),
        (
            "a failure never earns the stop at home",
            r#"{"discount":0.995,"params":{"home_bonus":500}}"#,
        ),
        ("the bounded variant", r#"{"discount":0.995,"params":{"variant":"bounded"}}"#),
        (
            "the best failing step ties with going on",
            r#"{"discount":0.5,"params":{"floor":-556.125}}"#,
        ),
        (
            "the penalty ties with going on, and the best step is below the knee",
            r#"{"discount":0.5,"params":{"floor":-599.5,"time_cost":100}}"#,
        ),
    ];
    const REFUSALS: &[&str] = &["discount", "variant", "a penalty", "a good step"];
    type Params = WellFormed<Params>;
    type In = Discount;
    type Out = Margins;

    fn call(p: &Self::Params, i: &Discount) -> Result<Margins, Refusal> {
        let shaping = shaping::Params { discount: i.discount, ..*shaping::defaults() };
        reward::check_failures(p, &shaping::check(shaping)?)
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Discount {
        Discount { discount: draw.uniform(0.985, 0.997) }
    }

    fn aims() -> Vec<Aim<Self>> {
        let aim = Aim::<Self>::new;
        vec![
            aim("going on is worth the penalty", |draw, p, i| {
                i.discount = draw.near(discount_for(p, -1200.0));
            }),
            aim("going on is worth the best failing step", |draw, p, i| {
                // Without a horizon, going on is worth one step, and the margin gives the rest.
                if let Some(margins) = draw.ask::<Self>(p, &Discount { discount: 0.0 }) {
                    let best = p.floor - p.shield_cost - margins.any_step;
                    i.discount = draw.near(discount_for(p, best));
                }
            }),
        ]
    }
}
