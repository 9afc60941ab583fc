//! Cases as a fuzzer's bytes.
//!
//! Byte 0 picks the function, so a crash file says what it is. Byte 1 may pick one of its boundaries
//! and byte 2 the offset from the threshold: a fuzzer cannot solve for one by itself. The
//! overrides and the input follow, with 8 bytes for a double and one for anything else.

use arbitrary::Unstructured;
use fieldproof_cases::divergence::Divergence;
use fieldproof_cases::shape::{Field, Shape};
use fieldproof_cases::wire::{agree, bits};
use fieldproof_cases::{Case, Function, Registry, Style};

use crate::golden::file::Located;
use crate::oracle::{Oracle, request};
use crate::subject::rust_answer;

/// A count from a byte is below this, since a function's time may grow exponentially with it.
const SMALL_COUNTS: u8 = 13;

/// The byte for the largest count of a type.
const LARGEST_COUNT: u8 = u8::MAX;

/// The longest list from a byte.
const MAX_ITEMS: u8 = 63;

/// Lines of one function differ little to a parser, so one in this many becomes a seed.
const LINES_PER_SEED: usize = 20;

/// The function that some bytes are for.
pub fn function<'r>(registry: &'r Registry, bytes: &[u8]) -> Option<&'r Function<'r>> {
    registry.functions.get(usize::from(*bytes.first()?))
}

/// The case of some bytes, unless they name no function or have ill-formed parameters.
pub fn decode<'r>(registry: &'r Registry, bytes: &[u8]) -> Option<Case<'r>> {
    let function = function(registry, bytes)?;
    let mut bytes = Unstructured::new(bytes);
    let [_, boundary, ulps] = bytes.arbitrary::<[u8; 3]>().ok()?;
    let mut case = Case { function, params: Vec::new(), input: Vec::with_capacity(32) };
    read(function.params, &mut bytes, &mut case.params)?;
    read(function.input, &mut bytes, &mut case.input)?;
    if !case.uses_defaults() {
        function.implementation.check_params(&case.params).ok()?;
    }
    match usize::from(boundary).checked_sub(1).filter(|&at| at < function.boundaries.len()) {
        Some(index) => case.at_boundary(index, i64::from(ulps as i8 % 4), None),
        None => Some(case),
    }
}

/// The length of the mask that says which parameters are given.
fn mask_bytes(fields: &[Field]) -> usize {
    if fields.len() <= 32 { 4 } else { 8 }
}

fn read(shape: Shape, bytes: &mut Unstructured, wire: &mut Vec<f64>) -> Option<()> {
    match shape {
        Shape::Double => wire.push(f64::from_bits(bits(bytes.arbitrary().ok()?))),
        Shape::Flag => wire.push(f64::from(bytes.arbitrary::<bool>().ok()?)),
        Shape::Choice(words) => {
            wire.push((usize::from(bytes.arbitrary::<u8>().ok()?) % words.len()) as f64)
        }
        Shape::Count(most) => wire.push(match bytes.arbitrary().ok()? {
            LARGEST_COUNT => most as f64,
            byte => f64::from(byte % SMALL_COUNTS),
        }),
        Shape::List(item) => {
            let length = bytes.arbitrary::<u8>().ok()? & MAX_ITEMS;
            // Bytes that ran out read as zeros, which would make nested lists large for nothing.
            let length = usize::from(length).min(bytes.len());
            wire.push(length as f64);
            (0..length).try_for_each(|_| read(*item, bytes, wire))?;
        }
        Shape::Array(length, item) => (0..length).try_for_each(|_| read(*item, bytes, wire))?,
        Shape::Record(fields) => fields.iter().try_for_each(|field| read(field.1, bytes, wire))?,
        Shape::Overrides(fields) => {
            let (start, mut given) = (wire.len(), [0; 8]);
            bytes.fill_buffer(&mut given[..mask_bytes(fields)]).ok()?;
            let given = u64::from_le_bytes(given);
            wire.push(0.0);
            let is_given = |index: usize| given >> (index % 64) & 1 == 1;
            for (index, field) in fields.iter().enumerate().filter(|it| is_given(it.0)) {
                wire[start] += 1.0;
                wire.push(index as f64);
                read(field.1, bytes, wire)?;
            }
        }
    }
    Some(())
}

/// Bytes that decode to this case, or to one like it where a count or a list is too large.
pub fn encode(registry: &Registry, case: &Case) -> Vec<u8> {
    let index = registry.functions.iter().position(|function| function == case.function);
    let mut bytes = vec![index.unwrap_or_default() as u8, 0, 0];
    let Case { function, params, input } = case;
    for (shape, wire) in [(function.params, params), (function.input, input)] {
        for part in shape.parts(wire) {
            match (part.shape, wire[part.at]) {
                (Shape::Double, value) => bytes.extend(value.to_le_bytes()),
                (Shape::Overrides(fields), _) => {
                    let given = part.items.iter().map(|item| 1 << (wire[item.start] as u32 % 64));
                    let given = given.fold(0_u64, |all, bit| all | bit);
                    bytes.extend(&given.to_le_bytes()[..mask_bytes(fields)]);
                }
                (_, count) => bytes.push(count as u8),
            }
        }
    }
    // An empty list at the end must not cut short the list that holds it.
    bytes.push(0);
    bytes
}

/// Seeds for each fuzz target, by its name: each case for its model, and some lines for the parsers.
pub fn seeds(registry: &Registry, goldens: &[Located]) -> Vec<(String, Vec<u8>)> {
    let mut seeds = Vec::new();
    for (index, Located { line, .. }) in goldens.iter().enumerate() {
        let (function, bytes) = (line.case.function, encode(registry, &line.case));
        seeds.push((function.model.to_lowercase(), bytes.clone()));
        if let Some(answer) = line.answer.as_ref().filter(|_| index % LINES_PER_SEED == 0) {
            seeds.push(("case_lines".into(), line.text().into()));
            let reply = answer.json(function, Style::Decimal);
            seeds.push(("port_reply".into(), [&bytes[..1], reply.as_bytes()].concat()));
        }
    }
    seeds
}

/// Compares Lean and Rust on some bytes, and says whether they were a case of this model.
///
/// # Panics
///
/// With the report of a divergence, which is how a fuzzer learns of it.
pub fn run(registry: &Registry, model: &str, bytes: &[u8], oracle: Oracle) -> bool {
    let wanted = function(registry, bytes).filter(|function| function.model == model);
    let Some(case) = wanted.and_then(|_| decode(registry, bytes)) else { return false };
    let mut reply = Vec::with_capacity(32);
    // Most cases agree, and then the reason of a refusal is not worth fetching.
    if let Ok(entry) = oracle.entry(case.function.name) {
        oracle.0.answer(entry, false, &request(&case.params, &case.input), &mut reply);
    }
    match (case.function.implementation.call(&case.params, &case.input, None), &reply[..]) {
        (Ok(output), [1.0, expected @ ..]) if agree(&output, expected) => true,
        (Err(_), [0.0]) => true,
        _ => {
            let expected = oracle.answer(&case).unwrap_or_else(|error| panic!("{error}"));
            match Divergence::new(&case, &expected, &rust_answer(&case), None) {
                Some(divergence) => panic!("{divergence}"),
                None => panic!("an answer changed when it was asked for again"),
            }
        }
    }
}
