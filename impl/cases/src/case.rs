//! A call of a checked function, an answer to it, and their JSON forms.

use crate::function::Function;
use crate::generate::draw::{Draw, Reference};
use crate::json::print::{Style, print_value, quoted};
use crate::shape::Shape;
use crate::wire::bits;

/// One call of a checked function.
#[derive(Clone)]
pub struct Case<'r> {
    /// The function that is called.
    pub function: &'r Function<'r>,
    /// The parameters that differ from the defaults, as [`Shape::Overrides`].
    pub params: Vec<f64>,
    /// The arguments, in the function's input shape.
    pub input: Vec<f64>,
}

/// An implementation's answer to a case.
#[derive(Clone, Debug)]
pub enum Answer {
    /// A result, in the function's output shape.
    Output(Vec<f64>),
    /// No result, for this reason.
    Refusal(String),
    /// A port does not implement the case.
    Unsupported,
    /// The implementation panicked, died, hung or printed something unreadable.
    Crash(String),
}

impl<'r> Case<'r> {
    /// Whether the case runs on the default parameters.
    pub fn uses_defaults(&self) -> bool {
        self.params.len() == 1
    }

    /// The cases of a request that a generator wrote.
    pub fn split(function: &'r Function, mut request: &[f64]) -> Vec<Self> {
        let mut take = |shape: Shape| Some(request.split_off(..shape.span(request)?)?.to_vec());
        let mut cases = Vec::new();
        while let (Some(params), Some(count)) = (take(function.params), take(Shape::Double)) {
            let inputs = (0..count[0] as usize).map_while(|_| take(function.input));
            cases.extend(inputs.map(|input| Case { function, params: params.clone(), input }));
        }
        cases
    }

    /// A key that is equal for two cases if and only if they are the same call.
    pub fn key(&self) -> (&'r str, Vec<u64>) {
        let doubles = self.params.iter().chain(&self.input);
        (self.function.name, doubles.map(|&double| bits(double)).collect())
    }

    /// The answer of the function's own implementation. A panic is not caught.
    pub fn call(&self) -> Answer {
        let result = self.function.implementation.call(&self.params, &self.input, None);
        result.map_or_else(|refusal| Answer::Refusal(refusal.0.into()), Answer::Output)
    }

    /// The case moved to `ulps` beside the boundary at an index of [`Function::boundaries`].
    pub fn at_boundary(
        &self,
        index: usize,
        ulps: i64,
        model: Option<&dyn Reference>,
    ) -> Option<Self> {
        let mut draw = Draw::new(0, self.function.name, 0, model);
        draw.ulps = Some(ulps);
        let code = &self.function.implementation;
        let input = code.to_boundary(index, &self.params, &self.input, &mut draw)?;
        Some(Self { input, ..self.clone() })
    }

    /// The JSON object under the key `in`.
    pub fn input_json(&self, style: Style) -> String {
        let mut json = String::new();
        self.print_input(style, &mut json);
        json
    }

    /// The case and its answer as a line of a file of cases, without the newline.
    pub fn line(&self, answer: Option<&Answer>) -> String {
        let mut line = String::with_capacity(64 * self.input.len());
        self.print_line(answer, Style::Bits, &mut line);
        line
    }

    /// Appends the case, and its answer if there is one, as a line without the newline.
    pub fn print_line(&self, answer: Option<&Answer>, style: Style, json: &mut String) {
        json.extend(["{\"fn\":\"", self.function.name, "\",\"in\":"]);
        self.print_input(style, json);
        if let Some(answer) = answer {
            json.push(',');
            answer.member(self.function, style, json);
        }
        json.push('}');
    }

    fn print_input(&self, style: Style, json: &mut String) {
        print_value(self.function.input, &mut &self.input[..], style, json);
        if !self.uses_defaults() {
            json.pop();
            json.push_str(",\"params\":");
            print_value(self.function.params, &mut &self.params[..], style, json);
            json.push('}');
        }
    }
}

impl Answer {
    /// The answer as a JSON object, which is the reply of `eval` and of a port.
    pub fn json(&self, function: &Function, style: Style) -> String {
        let mut json = String::with_capacity(256);
        json.push('{');
        self.member(function, style, &mut json);
        json + "}"
    }

    fn member(&self, function: &Function, style: Style, json: &mut String) {
        match self {
            Self::Output(wire) => {
                json.push_str("\"out\":");
                print_value(function.output, &mut &wire[..], style, json);
            }
            Self::Refusal(reason) => json.extend(["\"error\":", &quoted(reason)]),
            Self::Crash(cause) => json.extend(["\"crash\":", &quoted(cause)]),
            Self::Unsupported => json.push_str("\"unsupported\":true"),
        }
    }
}
