//! The declaration of a checked function, and its form without types.

use fieldproof_checked::Refusal;

use super::columns::{self, RefusedRow};
use crate::campaign::{Block, Tally};
use crate::cases::shape::Shape;
use crate::cases::wire::Wire;
use crate::generate::draw::{Draw, SPECIAL};
use crate::generate::mix::{self, Batch};
use crate::generate::{golden, params::Parameters};
use crate::subject::quietly;
use crate::{Case, Error, Oracle};

/// All that the harness knows of a checked function.
pub(crate) trait Checked: Sized + 'static {
    /// Its name in files, and the name of its Lean entry point.
    const NAME: &str;
    /// The definitions that the entry point calls, below the namespace `Fieldproof`.
    const RULES: &[&str];
    /// Worked examples, as a reason and the object under `in`. The goldens also put each special
    /// value into each double of the first.
    const EXAMPLES: &[(&str, &str)];
    /// What a campaign should reach among the answered cases.
    const BRANCHES: &[Branch<Self>] = &[];
    /// How the reason of each refusal starts.
    const REFUSALS: &[&str] = &[];
    /// How many golden cases each aim gets. The rest of the file grows with it.
    const GOLDEN_DEPTH: u64 = 3;
    /// The special values for the first example. One with many doubles can afford only a few.
    const GOLDEN_SPECIALS: &[f64] = &SPECIAL;

    type Params: Parameters;
    type In: Wire;
    type Out: Wire;

    /// Calls the Rust mirror.
    fn call(p: &Self::Params, i: &Self::In) -> Result<Self::Out, Refusal>;

    /// An input as a vehicle meets it.
    fn typical(draw: &mut Draw, p: &Self::Params) -> Self::In;

    /// The ways to move an input to where implementations part. Each must take any input.
    fn aims() -> Vec<Aim<Self>> {
        Vec::new()
    }

    /// Combinations that the goldens list in full, each with its reason.
    fn edges() -> Vec<(String, Self::In)> {
        Vec::new()
    }

    /// [`Self::REFUSALS`], for a function that derives them.
    fn refusals() -> Vec<&'static str> {
        Self::REFUSALS.to_vec()
    }
}

/// A named rule or branch, and whether an answered case took it.
pub(crate) type Branch<F> =
    (&'static str, fn(&<F as Checked>::Params, &<F as Checked>::In, &<F as Checked>::Out) -> bool);

/// Moves an input onto a threshold, with [`Draw::near`], or into a rare corner.
pub(crate) struct Aim<F: Checked> {
    pub(crate) name: &'static str,
    pub(crate) apply: fn(&mut Draw, &F::Params, &mut F::In),
}

impl<F: Checked> Aim<F> {
    pub(crate) fn new(name: &'static str, apply: fn(&mut Draw, &F::Params, &mut F::In)) -> Self {
        Self { name, apply }
    }
}

/// A checked function of the registry.
pub struct Function {
    /// Its name in files and on the command line.
    pub name: &'static str,
    /// The Lean definitions that it runs, such as `Shield.stopCap`.
    pub rules: &'static [&'static str],
    /// What `in.params` may hold.
    pub params: Shape,
    /// The other fields of `in`.
    pub input: Shape,
    /// The fields of `out`.
    pub output: Shape,
    /// The names of the rules and branches that a campaign counts.
    pub branches: Vec<&'static str>,
    /// How the reason of each refusal starts.
    pub refusals: Vec<&'static str>,
    /// The names of the generator's aims.
    pub aims: Vec<&'static str>,
    typed: Box<dyn Typed>,
}

/// What needs the types of a declaration.
trait Typed: Send + Sync {
    fn check_params(&self, overrides: &[f64]) -> Result<(), Refusal>;
    fn call(
        &self,
        overrides: &[f64],
        input: &[f64],
        tally: Option<&mut Tally>,
    ) -> Result<Vec<f64>, Refusal>;
    fn call_columns(
        &self,
        overrides: &[f64],
        input: &[&[f64]],
        output: &mut [&mut [f64]],
    ) -> Result<(), RefusedRow>;
    fn aim(&self, case: &Case, aim: usize, draw: &mut Draw) -> Option<Vec<f64>>;
    fn fill(&self, draw: &mut Draw, block: Block, batch: &mut Batch, tally: Option<&mut Tally>);
    fn golden_inputs(
        &self,
        function: &'static Function,
        oracle: Oracle,
    ) -> Result<Vec<(Case, String)>, Error>;
}

impl<F: Checked> Typed for Vec<Aim<F>> {
    fn check_params(&self, overrides: &[f64]) -> Result<(), Refusal> {
        F::Params::DEFAULTS.with(overrides).map(drop)
    }

    fn call(
        &self,
        overrides: &[f64],
        mut input: &[f64],
        tally: Option<&mut Tally>,
    ) -> Result<Vec<f64>, Refusal> {
        let (params, input) = (F::Params::DEFAULTS.with(overrides)?, F::In::take(&mut input));
        let result = F::call(&params, &input);
        if let Some(tally) = tally {
            tally.count::<F>(&params, &input, &result);
        }
        result.map(|output| output.to_wire())
    }

    fn call_columns(
        &self,
        overrides: &[f64],
        input: &[&[f64]],
        output: &mut [&mut [f64]],
    ) -> Result<(), RefusedRow> {
        let params = F::Params::DEFAULTS.with(overrides).map_err(|refusal| (0, refusal))?;
        columns::call::<F>(&params, input, output)
    }

    fn aim(&self, case: &Case, aim: usize, draw: &mut Draw) -> Option<Vec<f64>> {
        let mut input = F::In::take(&mut &case.input[..]);
        (self.get(aim)?.apply)(draw, &F::Params::DEFAULTS.with(&case.params).ok()?, &mut input);
        Some(input.to_wire())
    }

    fn fill(&self, draw: &mut Draw, block: Block, batch: &mut Batch, tally: Option<&mut Tally>) {
        mix::fill(draw, self, block, batch, tally);
    }

    fn golden_inputs(
        &self,
        function: &'static Function,
        oracle: Oracle,
    ) -> Result<Vec<(Case, String)>, Error> {
        golden::inputs(function, self, oracle)
    }
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Function {
    pub(super) fn of<F: Checked>() -> Self {
        let aims = F::aims();
        Self {
            name: F::NAME,
            rules: F::RULES,
            params: Shape::Overrides(F::Params::FIELDS),
            input: F::In::SHAPE,
            output: F::Out::SHAPE,
            branches: F::BRANCHES.iter().map(|branch| branch.0).collect(),
            refusals: F::refusals(),
            aims: aims.iter().map(|aim| aim.name).collect(),
            typed: Box::new(aims),
        }
    }

    /// The model that it belongs to, such as `Shield`.
    pub fn model(&self) -> &'static str {
        self.rules[0].split_once('.').map_or("Number", |(model, _)| model)
    }

    /// Whether the defaults with these overrides are well formed.
    pub fn check_params(&self, overrides: &[f64]) -> Result<(), Refusal> {
        self.typed.check_params(overrides)
    }

    /// Calls the Rust mirror.
    pub fn call(&self, overrides: &[f64], input: &[f64]) -> Result<Vec<f64>, Refusal> {
        self.typed.call(overrides, input, None)
    }

    /// Calls the Rust mirror on each row, for a function whose output has a [`Shape::width`]. Each
    /// double of the input and of the output has a column. One of the input may hold a single value
    /// for all rows.
    pub fn call_columns(
        &self,
        overrides: &[f64],
        input: &[&[f64]],
        output: &mut [&mut [f64]],
    ) -> Result<(), RefusedRow> {
        self.typed.call_columns(overrides, input, output)
    }

    /// Counts the branches or the refusal that the Rust mirror meets on a case.
    pub fn count(&self, case: &Case, tally: &mut Tally) {
        let _ = quietly(|| self.typed.call(&case.params, &case.input, Some(tally)));
    }

    /// The case moved by one of [`Self::aims`], to `ulps` beside its threshold.
    pub(crate) fn aim(
        &self,
        case: &Case,
        aim: usize,
        ulps: i64,
        oracle: Option<Oracle>,
    ) -> Option<Case> {
        let mut draw = Draw::new(0, self.name, 0);
        (draw.ulps, draw.oracle) = (Some(ulps), oracle);
        Some(Case { input: self.typed.aim(case, aim, &mut draw)?, ..case.clone() })
    }

    pub(crate) fn fill(
        &self,
        draw: &mut Draw,
        block: Block,
        batch: &mut Batch,
        tally: Option<&mut Tally>,
    ) {
        self.typed.fill(draw, block, batch, tally);
    }

    pub(crate) fn golden_inputs(
        &'static self,
        oracle: Oracle,
    ) -> Result<Vec<(Case, String)>, Error> {
        self.typed.golden_inputs(self, oracle)
    }
}
