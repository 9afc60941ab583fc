//! Asks the Lean models.

use lean_export::Model;

use crate::cases::shape::Shape;
use crate::cases::wire::Wire;
use crate::{Answer, Case, Error, Function};

/// The source of each expected value.
#[derive(Clone, Copy)]
pub struct Oracle(pub Model);

impl Oracle {
    /// Lean's answer to a case.
    pub fn answer(self, case: &Case) -> Result<Answer, Error> {
        let (mut request, mut reply) = (Vec::new(), Vec::new());
        case.put(&mut request);
        self.0.answer(self.entry(case.function)?, true, &request, &mut reply);
        let fills = |shape: Shape, rest: &[f64]| shape.span(rest) == Some(rest.len());
        match &reply[..] {
            [1.0, output @ ..] if fills(case.function.output, output) => {
                Ok(Answer::Output(output.to_vec()))
            }
            [0.0, reason @ ..] if fills(Vec::<u32>::SHAPE, reason) => {
                let letters = reason[1..].iter().filter_map(|&code| char::from_u32(code as u32));
                Ok(Answer::Refusal(letters.collect()))
            }
            _ => Err(Error::Bridge(format!(
                "the Lean entry point of `{}` and its declaration in the registry have different fields",
                case.function.name
            ))),
        }
    }

    /// Lean's answer to each case.
    pub fn answers(self, cases: &[Case]) -> Result<Vec<Answer>, Error> {
        cases.iter().map(|case| self.answer(case)).collect()
    }

    /// The index of a function's entry point.
    pub(crate) fn entry(self, function: &Function) -> Result<usize, Error> {
        self.0.names().iter().position(|name| name == function.name).ok_or_else(|| {
            Error::Bridge(format!(
                "`{}` has no entry point in lean-export/lean/Bridge",
                function.name
            ))
        })
    }
}
