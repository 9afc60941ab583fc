//! Compares calls that were really made, and their results, with the Lean models.
//!
//! Nothing is computed again in Rust. Calls wait in a batch for each function, and only a batch
//! whose reply differs is gone through case by case.

use std::collections::BTreeMap;

use fieldproof_checked::Refusal;
use serde::Serialize;

use crate::campaign::BLOCK_CASES;
use crate::cases::agree;
use crate::cases::shape::{Field, Shape};
use crate::cases::wire::Wire;
use crate::divergence::{Divergence, compare};
use crate::{Answer, Case, Error, Function, Oracle, Subject, registry};

/// One or more fields of a call, in the order of its declaration in the registry.
pub trait Part {
    /// Appends them in their flat layout.
    fn append(&self, wire: &mut Vec<f64>);
}

impl<T: Wire> Part for T {
    fn append(&self, wire: &mut Vec<f64>) {
        self.put(wire);
    }
}

impl<T: Wire> Part for &[T] {
    fn append(&self, wire: &mut Vec<f64>) {
        self.len().put(wire);
        T::put_all(self, wire);
    }
}

/// The parameters of one model, as their fields and those that differ from the defaults. Lean
/// takes the rest from its own defaults, so these are compared too.
#[derive(Clone, Debug)]
pub struct Overrides(pub(crate) &'static [Field], pub(crate) Vec<f64>);

impl Overrides {
    /// Whether they are of the model with these fields.
    fn has(&self, fields: &[Field]) -> bool {
        self.0.iter().map(|field| field.0).eq(fields.iter().map(|field| field.0))
    }
}

/// The first call that diverged in one way.
#[derive(Clone, Debug, Serialize)]
pub struct Diverged {
    /// The mission that made it.
    pub mission: usize,
    /// Its control step, from 1. Before the first one it is 0.
    pub step: u64,
    /// The call and both answers. `first_case` counts the mission's calls of the function.
    #[serde(flatten)]
    pub divergence: Divergence,
}

/// What was compared. Its size does not grow with the count of calls.
#[derive(Clone, Debug, Default)]
pub struct Compared {
    /// How many calls of each function.
    pub calls: BTreeMap<&'static str, u64>,
    /// One for each function and kind.
    pub divergences: Vec<Diverged>,
}

impl Compared {
    /// Takes in calls that came later.
    pub fn add(&mut self, later: Self) {
        for (name, count) in later.calls {
            *self.calls.entry(name).or_default() += count;
        }
        for new in later.divergences {
            let Divergence { function, kind, count, .. } = &new.divergence;
            match self.known(function, kind) {
                Some(known) => known.count += count,
                None => self.divergences.push(new),
            }
        }
    }

    fn known(&mut self, function: &str, kind: &crate::divergence::Kind) -> Option<&mut Divergence> {
        let mut known = self.divergences.iter_mut().map(|known| &mut known.divergence);
        known.find(|known| known.function == function && known.kind == *kind)
    }
}

/// The calls of one function that Lean has not seen yet.
struct Batch {
    function: &'static Function,
    /// One group: the parameters, the count of cases, and their inputs.
    request: Vec<f64>,
    /// Where that count stands.
    count_at: usize,
    /// The reply that agrees.
    used: Vec<f64>,
    /// The step of each call, where its output ends in `used`, and its refusal.
    calls: Vec<(u64, usize, Option<Refusal>)>,
}

/// Takes the calls of one mission.
pub struct Shadow {
    /// The control step to which the next calls belong.
    pub step: u64,
    mission: usize,
    oracle: Oracle,
    params: Vec<Overrides>,
    batches: Vec<Batch>,
    reply: Vec<f64>,
    compared: Compared,
    failure: Option<Error>,
}

impl Shadow {
    /// `params` must hold those of each model that is called.
    pub fn new(oracle: Oracle, params: &[Overrides], mission: usize) -> Self {
        let params = params.to_vec();
        let (batches, reply, compared) = Default::default();
        Self { step: 0, mission, oracle, params, batches, reply, compared, failure: None }
    }

    /// Takes other parameters for one model. The calls so far keep theirs.
    pub fn set_params(&mut self, params: Overrides) {
        if self.failure.is_none() {
            self.failure = self.ask_all().err();
        }
        self.params.retain(|given| !given.has(params.0));
        self.params.push(params);
    }

    /// Takes a call of a function of the registry, and the result that the caller went on with.
    pub fn call(&mut self, name: &str, input: &[&dyn Part], output: &[&dyn Part]) {
        self.record(name, input, output, None);
    }

    /// The same for a function that may refuse.
    pub fn fallible(
        &mut self,
        name: &str,
        input: &[&dyn Part],
        result: Result<impl Part, Refusal>,
    ) {
        match result {
            Ok(output) => self.record(name, input, &[&output], None),
            Err(refusal) => self.record(name, input, &[], Some(refusal)),
        }
    }

    /// Compares the calls that still wait. It is an error if any call could not be compared.
    pub fn finish(mut self) -> Result<Compared, Error> {
        self.failure.take().map_or(Ok(()), Err)?;
        self.ask_all()?;
        self.compared.divergences.sort_by_key(|diverged| diverged.step);
        Ok(self.compared)
    }

    fn record(
        &mut self,
        name: &str,
        input: &[&dyn Part],
        output: &[&dyn Part],
        refusal: Option<Refusal>,
    ) {
        if self.failure.is_some() {
            return;
        }
        let recorded = self.batch_of(name).and_then(|index| {
            let batch = &mut self.batches[index];
            input.iter().for_each(|part| part.append(&mut batch.request));
            refusal.is_none().put(&mut batch.used);
            output.iter().for_each(|part| part.append(&mut batch.used));
            batch.calls.push((self.step, batch.used.len(), refusal));
            if batch.calls.len() < BLOCK_CASES { Ok(()) } else { self.ask(index) }
        });
        self.failure = recorded.err();
    }

    fn batch_of(&mut self, name: &str) -> Result<usize, Error> {
        if let Some(index) = self.batches.iter().position(|batch| batch.function.name == name) {
            return Ok(index);
        }
        let function = registry::find(name).map_err(Error::Bridge)?;
        let mut request = match function.params {
            Shape::Overrides(fields @ [_, ..]) => {
                let own = self.params.iter().find(|given| given.has(fields));
                own.ok_or_else(|| Error::Bridge(format!("`{name}` was given no parameters")))?
                    .1
                    .clone()
            }
            _ => vec![0.0],
        };
        let count_at = request.len();
        request.push(0.0);
        self.batches.push(Batch {
            function,
            request,
            count_at,
            used: Vec::new(),
            calls: Vec::new(),
        });
        Ok(self.batches.len() - 1)
    }

    /// Compares each waiting call, and drops the batches, which hold their parameters.
    fn ask_all(&mut self) -> Result<(), Error> {
        (0..self.batches.len()).try_for_each(|index| self.ask(index))?;
        self.batches.clear();
        Ok(())
    }

    fn ask(&mut self, index: usize) -> Result<(), Error> {
        let batch = &mut self.batches[index];
        batch.request[batch.count_at] = batch.calls.len() as f64;
        let entry = self.oracle.entry(batch.function)?;
        self.oracle.0.answer(entry, false, &batch.request, &mut self.reply);
        if !agree(&self.reply, &batch.used) {
            batch.judge(self.oracle, self.mission, &mut self.compared)?;
        }
        *self.compared.calls.entry(batch.function.name).or_default() += batch.calls.len() as u64;
        batch.request.truncate(batch.count_at + 1);
        batch.used.clear();
        batch.calls.clear();
        Ok(())
    }
}

impl Batch {
    /// Finds the calls that made the replies differ. There must be one.
    fn judge(&self, oracle: Oracle, mission: usize, compared: &mut Compared) -> Result<(), Error> {
        let function = self.function;
        let misfit = || {
            Error::Bridge(format!(
                "a call of `{}` has other fields than its declaration",
                function.name
            ))
        };
        let cases = Case::split(function, &self.request);
        let earlier = compared.calls.get(function.name).copied().unwrap_or(0);
        let (mut start, mut is_explained) = (0, false);
        for ((number, case), &(step, end, refusal)) in (earlier + 1..).zip(cases).zip(&self.calls) {
            let output = &self.used[std::mem::replace(&mut start, end) + 1..end];
            let actual = match refusal {
                Some(refusal) => Answer::Refusal(refusal.reason().into()),
                None if function.output.span(output) == Some(output.len()) => {
                    Answer::Output(output.into())
                }
                None => return Err(misfit()),
            };
            let expected = oracle.answer(&case)?;
            let Some((kind, _)) = compare(function, &expected, &actual) else { continue };
            is_explained = true;
            if let Some(known) = compared.known(function.name, &kind) {
                known.count += 1;
            } else if let Some(first) = Divergence::new(&case, &expected, &actual, &Subject::Rust) {
                let divergence = Divergence { first_case: number, ..first };
                compared.divergences.push(Diverged { mission, step, divergence });
            }
        }
        if is_explained { Ok(()) } else { Err(misfit()) }
    }
}
