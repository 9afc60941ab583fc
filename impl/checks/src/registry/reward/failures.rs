//! The check that failing never earns more. Of the shaping's parameters it reads only the discount.

use fieldproof_cases::params::Parameters;
use fieldproof_cases::shape::Field;
use fieldproof_cases::{Boundary, Checked, Draw, record};
use fieldproof_checked::reward::{self, Margins, Params};
use fieldproof_checked::{Refusal, WellFormed, shaping};

use crate::tag::Local;

record! { struct Discount { discount: f64 } }
record! { Margins { same_step, any_step } }

/// The reward's parameters, with presets of their own. Near a discount of 1, going on moves by many
/// ULPs for each of the discount, and steps over a tie. These put both ties at a discount of 0.5.
#[derive(Clone, Copy)]
pub(in crate::registry) struct Weights(WellFormed<Params>);

impl Parameters<Local> for Weights {
    const FIELDS: &[Field<'static>] = WellFormed::<Params>::FIELDS;
    const DEFAULTS: Self = Self(reward::defaults());
    const PRESETS: &[&[(&str, f64)]] =
        &[&[("floor", -556.125)], &[("floor", -599.5), ("time_cost", 100.0)]];

    fn values(&self) -> Vec<f64> {
        self.0.values()
    }

    fn with(self, overrides: &[f64]) -> Result<Self, Refusal> {
        self.0.with(overrides).map(Self)
    }

    fn defaults_of(draw: &Draw) -> Self {
        Self(Parameters::defaults_of(draw))
    }
}

/// The discount at which the worst steps without end are worth `value`.
fn discount_for(Weights(p): &Weights, value: f64) -> f64 {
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
    ];
    const REFUSALS: &[&str] = &["discount", "variant", "a penalty", "a good step"];
    type Tag = Local;
    type Params = Weights;
    type In = Discount;
    type Out = Margins;

    fn call(Weights(p): &Weights, i: &Discount) -> Result<Margins, Refusal> {
        let shaping = shaping::Params { discount: i.discount, ..*shaping::defaults() };
        reward::check_failures(p, &shaping::check(shaping)?)
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Discount {
        Discount { discount: draw.uniform(0.985, 0.997) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("going on is worth the penalty", |draw, p, i| {
            i.discount = draw.near(discount_for(p, -1200.0));
        }),
        ("going on is worth the best failing step", |draw, p, i| {
            // Without a horizon, going on is worth one step, and the margin gives the rest.
            if let Some(margins) = draw.ask::<Self>(p, &Discount { discount: 0.0 }) {
                let best = p.0.floor - p.0.shield_cost - margins.any_step;
                i.discount = draw.near(discount_for(p, best));
            }
        }),
    ];
}
