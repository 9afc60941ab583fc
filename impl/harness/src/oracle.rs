//! Asks the Lean models.

use fieldproof_cases::generate::draw::Reference;
use fieldproof_cases::shape::Shape;
use fieldproof_cases::{Answer, Case};
use lean_export::Model;

use crate::error::Error;

/// Lean gives the reason for a refusal as a list of code points.
const REASON: Shape = Shape::List(&Shape::Count(u32::MAX as u64));

/// The loaded Lean models, as the test oracle that gives each expected value.
#[derive(Clone, Copy)]
pub struct Oracle(pub Model);

impl Oracle {
    /// Lean's answer to a case.
    pub fn answer(self, Case { function, params, input }: &Case) -> Result<Answer, Error> {
        self.ask(function.name, function.output, params, input)
    }

    fn ask(self, name: &str, shape: Shape, params: &[f64], input: &[f64]) -> Result<Answer, Error> {
        let mut reply = Vec::new();
        self.0.answer(self.entry(name)?, true, &request(params, input), &mut reply);
        let fills = |shape: Shape, rest: &[f64]| shape.span(rest) == Some(rest.len());
        match &reply[..] {
            [1.0, output @ ..] if fills(shape, output) => Ok(Answer::Output(output.to_vec())),
            [0.0, reason @ ..] if fills(REASON, reason) => {
                let letters = reason[1..].iter().filter_map(|&code| char::from_u32(code as u32));
                Ok(Answer::Refusal(letters.collect()))
            }
            _ => Err(Error::Bridge(format!(
                "the Lean entry point of `{name}` and its declaration in the registry have different fields"
            ))),
        }
    }

    /// The index of a function's entry point.
    pub fn entry(self, name: &str) -> Result<usize, Error> {
        let index = self.0.names().iter().position(|known| known == name);
        index.ok_or_else(|| Error::Bridge(format!("`{name}` has no Lean entry point")))
    }
}

impl Reference for Oracle {
    fn output(&self, name: &str, shape: Shape, params: &[f64], input: &[f64]) -> Option<Vec<f64>> {
        let Ok(Answer::Output(output)) = self.ask(name, shape, params, input) else { return None };
        Some(output)
    }
}

/// The request for one case: a group that holds only this one.
pub(crate) fn request(params: &[f64], input: &[f64]) -> Vec<f64> {
    [params, &[1.0], input].concat()
}
