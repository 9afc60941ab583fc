//! Compares calls that were really made, and their results, with the Lean models.
//!
//! Nothing is computed again in Rust. Calls wait in a batch for each function, and only a batch
//! whose reply differs is gone through case by case.

pub use fieldproof_cases::divergence::{Compared, Diverged};
use fieldproof_cases::divergence::{Divergence, compare};
use fieldproof_cases::params::Changed;
use fieldproof_cases::shape::Field;
use fieldproof_cases::wire::{Put, Tag, agree};
use fieldproof_cases::{Answer, Case, Function, Registry};

use crate::error::Error;
use crate::oracle::Oracle;
use crate::subject::BLOCK_CASES;

/// Whether some parameters are those of the model with these fields.
fn is_of(params: &Changed, fields: &[Field]) -> bool {
    params.fields.iter().map(|field| field.0).eq(fields.iter().map(|field| field.0))
}

/// The calls of one function that Lean has not seen yet.
struct Batch<'r, T: Tag> {
    function: &'r Function<'r>,
    /// One group: the parameters, the count of cases, and their inputs.
    request: Vec<f64>,
    /// The index of the count of cases in `request`.
    count_at: usize,
    /// The results that the caller used, as the reply that Lean should give.
    used: Vec<f64>,
    /// The step of each call, where its output ends in `used`, and its refusal.
    calls: Vec<(u64, usize, Option<T::Refusal>)>,
}

/// Compares the calls of one run with Lean. `T` is the tag of the crate that declares the functions.
pub struct Shadow<'r, T: Tag> {
    /// The step to which the next calls belong.
    pub step: u64,
    run: usize,
    registry: &'r Registry<'r>,
    oracle: Oracle,
    params: Vec<Changed<'r>>,
    batches: Vec<Batch<'r, T>>,
    reply: Vec<f64>,
    compared: Compared,
    failure: Option<Error>,
}

impl<'r, T: Tag> Shadow<'r, T> {
    /// A shadow whose findings name this run. `params` must hold those of each model that is called.
    pub fn new(registry: &'r Registry, oracle: Oracle, params: &[Changed<'r>], run: usize) -> Self {
        let params = params.to_vec();
        let (batches, reply, compared, failure) = Default::default();
        Self { step: 0, run, registry, oracle, params, batches, reply, compared, failure }
    }

    /// Replaces the parameters of one model for all later calls.
    pub fn set_params(&mut self, params: Changed<'r>) {
        if self.failure.is_none() {
            self.failure = self.ask_all().err();
        }
        self.params.retain(|given| !is_of(given, params.fields));
        self.params.push(params);
    }

    /// Records a call of a function of the registry, and the result that the caller used.
    /// The fields of both come in the order of the function's declaration.
    pub fn call(&mut self, name: &str, input: &[&dyn Put<T>], output: &[&dyn Put<T>]) {
        self.record(name, input, output, None);
    }

    /// Records a call of a function that may refuse, and its result.
    pub fn fallible(
        &mut self,
        name: &str,
        input: &[&dyn Put<T>],
        result: Result<impl Put<T>, T::Refusal>,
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
        input: &[&dyn Put<T>],
        output: &[&dyn Put<T>],
        refusal: Option<T::Refusal>,
    ) {
        if self.failure.is_some() {
            return;
        }
        let recorded = self.batch_of(name).and_then(|index| {
            let batch = &mut self.batches[index];
            input.iter().for_each(|part| part.put(&mut batch.request));
            batch.used.push(f64::from(refusal.is_none()));
            output.iter().for_each(|part| part.put(&mut batch.used));
            batch.calls.push((self.step, batch.used.len(), refusal));
            if batch.calls.len() < BLOCK_CASES { Ok(()) } else { self.ask(index) }
        });
        self.failure = recorded.err();
    }

    fn batch_of(&mut self, name: &str) -> Result<usize, Error> {
        if let Some(index) = self.batches.iter().position(|batch| batch.function.name == name) {
            return Ok(index);
        }
        let function = self.registry.find(name).map_err(Error::Bridge)?;
        let fields = function.params.fields();
        let mut request = match self.params.iter().find(|given| is_of(given, fields)) {
            Some(own) => own.overrides.clone(),
            None if fields.is_empty() => vec![0.0],
            None => return Err(Error::Bridge(format!("`{name}` was given no parameters"))),
        };
        let (count_at, (used, calls)) = (request.len(), Default::default());
        request.push(0.0);
        self.batches.push(Batch { function, request, count_at, used, calls });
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
        let entry = self.oracle.entry(batch.function.name)?;
        self.oracle.0.answer(entry, false, &batch.request, &mut self.reply);
        if !agree(&self.reply, &batch.used) {
            batch.judge(self.oracle, self.run, &mut self.compared)?;
        }
        let compared = self.compared.calls.entry(batch.function.name.into()).or_default();
        *compared += batch.calls.len() as u64;
        batch.request.truncate(batch.count_at + 1);
        batch.used.clear();
        batch.calls.clear();
        Ok(())
    }
}

impl<T: Tag> Batch<'_, T> {
    /// Finds the calls that made the replies differ. There must be one.
    fn judge(&self, oracle: Oracle, run: usize, compared: &mut Compared) -> Result<(), Error> {
        let (function, name) = (self.function, self.function.name);
        let misfit =
            || Error::Bridge(format!("a call of `{name}` has other fields than its declaration"));
        let cases = Case::split(function, &self.request);
        let earlier = compared.calls.get(name).copied().unwrap_or(0);
        let (mut start, mut is_explained) = (0, false);
        for ((number, case), &(step, end, refusal)) in (earlier + 1..).zip(cases).zip(&self.calls) {
            let output = &self.used[std::mem::replace(&mut start, end) + 1..end];
            let actual = match refusal {
                Some(refusal) => Answer::Refusal(T::reason(refusal).into()),
                None if function.output.span(output) == Some(output.len()) => {
                    Answer::Output(output.into())
                }
                None => return Err(misfit()),
            };
            let expected = oracle.answer(&case)?;
            let Some((kind, _)) = compare(function, &expected, &actual) else { continue };
            is_explained = true;
            if let Some(known) = compared.known(name, &kind) {
                known.count += 1;
            } else if let Some(first) = Divergence::new(&case, &expected, &actual, None) {
                let divergence = Divergence { first_case: number, ..first };
                compared.divergences.push(Diverged { run, step, divergence });
            }
        }
        if is_explained { Ok(()) } else { Err(misfit()) }
    }
}
