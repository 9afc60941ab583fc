//! A checked function as a value: its description, and its code behind an interface of wires.

use crate::generate::batch::{Batch, Sample, Sampling};
use crate::generate::draw::{Draw, Reference};
use crate::shape::Shape;
use crate::tally::Tally;
use crate::wire::Refusal;

/// A checked function of a registry. [`Function::of`] makes one from a declaration in Rust.
pub struct Function<'r> {
    /// The name in files, on the command line and of the Lean entry point.
    pub name: &'r str,
    /// The name of the function's model.
    pub model: &'r str,
    /// The Lean definitions that the function runs, without the namespace of the library.
    pub rules: &'r [&'r str],
    /// What `in.params` may hold, as [`Shape::Overrides`].
    pub params: Shape<'r>,
    /// The fields of `in` besides `params`.
    pub input: Shape<'r>,
    /// The fields of `out`.
    pub output: Shape<'r>,
    /// The names of the branches that a campaign counts.
    pub branches: Vec<&'r str>,
    /// How the reason of each refusal starts.
    pub refusals: Vec<&'r str>,
    /// The names of the boundary generators.
    pub boundaries: Vec<&'r str>,
    /// The code under test, and the generators of its inputs.
    pub implementation: Box<dyn Implementation + 'r>,
}

impl PartialEq for Function<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

/// The index of the first row that was refused, and the reason.
pub type RefusedRow = (usize, Refusal);

/// The code and the generators of a [`Function`]. Each value is a valid wire of that function's shapes.
pub trait Implementation: Send + Sync {
    /// Whether the defaults with these overrides are well formed.
    fn check_params(&self, overrides: &[f64]) -> Result<(), Refusal>;

    /// Calls the code under test. A tally counts the branches or the refusal of the call.
    fn call(
        &self,
        overrides: &[f64],
        input: &[f64],
        tally: Option<&mut Tally>,
    ) -> Result<Vec<f64>, Refusal>;

    /// Calls the code on each row, for a function whose output has a [`Shape::width`]. Each double of
    /// the input and of the output has a column. An input column may hold one value for all rows.
    fn call_columns(
        &self,
        _overrides: &[f64],
        _input: &[&[f64]],
        _output: &mut [&mut [f64]],
    ) -> Result<(), RefusedRow> {
        Err((0, Refusal("this function takes no columns".into())))
    }

    /// The input, moved by the generator at an index of [`Function::boundaries`].
    fn to_boundary(
        &self,
        index: usize,
        overrides: &[f64],
        input: &[f64],
        draw: &mut Draw,
    ) -> Option<Vec<f64>>;

    /// Appends generated cases to an empty batch. With a tally it also runs the code on them.
    fn fill(
        &self,
        draw: &mut Draw,
        sampling: Sampling,
        batch: &mut Batch,
        tally: Option<&mut Tally>,
    );

    /// The inputs of the golden file. They must depend on the model alone, not on the code under test.
    fn golden_inputs(&self, model: &dyn Reference) -> Result<Vec<Sample>, String>;
}
