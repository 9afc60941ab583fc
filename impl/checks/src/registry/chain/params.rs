//! The parameters of all stages as one flat record, in which `guard_sight` is the guard's `sight`.

use fieldproof_cases::params::{Overrides, Parameters, apply};
use fieldproof_cases::shape::{Field, Shape};
use fieldproof_cases::wire::{Put, Wire, next};
use fieldproof_cases::{Checked, Draw};
use fieldproof_checked::chain::{self, Params};
use fieldproof_checked::{Refusal, WellFormed, gear, guard, launch_hold, residual, shield};

use crate::params::one_override;
use crate::tag::Local;

/// How the names of each stage start, and its fields.
const STAGES: [(&str, &[Field]); 5] = [
    ("residual_", WellFormed::<residual::Params>::FIELDS),
    ("launch_hold_", WellFormed::<launch_hold::Params>::FIELDS),
    ("shield_", WellFormed::<shield::Params>::FIELDS),
    ("gear_", WellFormed::<gear::Params>::FIELDS),
    ("guard_", WellFormed::<guard::Params>::FIELDS),
];

const COUNT: usize = STAGES[0].1.len()
    + STAGES[1].1.len()
    + STAGES[2].1.len()
    + STAGES[3].1.len()
    + STAGES[4].1.len();

/// The prefix and the field at an index of the flat record.
const fn field(mut index: usize) -> (&'static str, Field<'static>) {
    let mut stage = 0;
    while index >= STAGES[stage].1.len() {
        index -= STAGES[stage].1.len();
        stage += 1;
    }
    (STAGES[stage].0, STAGES[stage].1[index])
}

/// Each whole name, padded with spaces. A shape is a constant, so they are joined at compile time.
const NAMES: &[[u8; 40]; COUNT] = &{
    let (mut names, mut index) = ([[b' '; 40]; COUNT], 0);
    while index < COUNT {
        let (prefix, (name, _)) = field(index);
        let (start, rest) = names[index].split_at_mut(prefix.len());
        start.copy_from_slice(prefix.as_bytes());
        rest.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
        index += 1;
    }
    names
};

impl Parameters<Local> for Params {
    const FIELDS: &[Field<'static>] = &{
        let (mut fields, mut index) = ([("", Shape::Double); COUNT], 0);
        while index < COUNT {
            let Ok(name) = str::from_utf8(&NAMES[index]) else { panic!("a name is text") };
            fields[index] = (name.trim_ascii_end(), field(index).1.1);
            index += 1;
        }
        fields
    };
    const DEFAULTS: Self = chain::defaults();
    const PRESETS: &[&[(&str, f64)]] = &[&[
        ("launch_hold_standstill_speed", 0.15),
        ("shield_max_curvature", 0.1),
        ("gear_standstill_speed", 0.25),
        ("guard_delay", 0.25),
        ("guard_max_speed", 2.0),
    ]];

    fn values(&self) -> Vec<f64> {
        let mut values = Vec::with_capacity(COUNT);
        self.residual.put(&mut values);
        self.launch_hold.put(&mut values);
        self.shield.put(&mut values);
        self.gear.put(&mut values);
        self.guard.put(&mut values);
        values
    }

    fn with(self, overrides: &[f64]) -> Result<Self, Refusal> {
        let wire = &mut &apply(overrides, self.values())[..];
        chain::check(
            Wire::take(wire),
            Wire::take(wire),
            Wire::take(wire),
            Wire::take(wire),
            Wire::take(wire),
        )
    }

    fn defaults_of(draw: &Draw) -> Self {
        Self {
            residual: Parameters::defaults_of(draw),
            launch_hold: Parameters::defaults_of(draw),
            shield: Parameters::defaults_of(draw),
            gear: Parameters::defaults_of(draw),
            guard: Parameters::defaults_of(draw),
        }
    }
}

/// The check of all stages, and its answer: the value of each field.
#[derive(Clone)]
pub(crate) struct ChainParams(Vec<f64>);

impl Put<Local> for ChainParams {
    fn put(&self, wire: &mut Vec<f64>) {
        wire.extend(&self.0);
    }
}

impl Wire<Local> for ChainParams {
    const SHAPE: Shape<'static> = Shape::Record(Params::FIELDS);

    fn take(wire: &mut &[f64]) -> Self {
        Self((0..COUNT).map(|_| next(wire)).collect())
    }
}

/// Each stage has goldens for its own check. These show that all five run, and in which order.
impl Checked for ChainParams {
    const NAME: &str = "chain_params";
    const RULES: &[&str] = &["Chain.check", "Chain.defaults"];
    const EXAMPLES: &[(&str, &str)] = &[
        ("the defaults", "{}"),
        (
            "the residual before the launch hold",
            r#"{"residual_speed_range":-1,"launch_hold_rearm_speed":-1}"#,
        ),
        (
            "the launch hold before the shield",
            r#"{"launch_hold_rearm_speed":-1,"shield_latency":-1}"#,
        ),
        ("the shield before the gear logic", r#"{"shield_latency":-1,"gear_band":-1}"#),
        ("the gear logic before the guard", r#"{"gear_band":-1,"guard_sight":-1}"#),
        ("the guard last", r#"{"guard_sight":-1}"#),
    ];
    /// Any reason, since each is counted with its stage.
    const REFUSALS: &[&str] = &[""];
    const GOLDEN_DEPTH: u64 = 1;
    type Tag = Local;
    type Params = ();
    type In = Overrides<Params>;
    type Out = Self;

    fn call(_: &(), i: &Self::In) -> Result<Self, Refusal> {
        Ok(Self(Params::DEFAULTS.with(&i.0)?.values()))
    }

    fn typical(draw: &mut Draw, _: &()) -> Self::In {
        one_override(draw, &[0.5, 4.0, -4.0])
    }
}
