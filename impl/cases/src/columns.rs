//! Calls a checked function on many inputs, which lie in columns as those of an array library do.

use crate::declaration::Checked;
use crate::function::RefusedRow;
use crate::wire::{Put, Refusal, Wire};

/// An input of up to so many doubles is put together in registers.
const NARROW: usize = 20;
/// The results of so many rows are sorted into their columns at once.
const BLOCK_ROWS: usize = 128;

pub(crate) fn call<F: Checked>(
    params: &F::Params,
    input: &[&[f64]],
    output: &mut [&mut [f64]],
) -> Result<(), RefusedRow> {
    let rows = output.first().map_or(0, |column| column.len());
    match const { F::In::SHAPE.width() } {
        Some(width @ ..=NARROW) if input.iter().all(|column| column.len() == rows) => {
            let mut columns: [&[f64]; NARROW] = [&[]; NARROW];
            (0..width).for_each(|at| columns[at] = &input[at][..rows]);
            each_row::<F>(params, rows, output, |row| {
                let mut wire = [0.0; NARROW];
                (0..width).for_each(|at| wire[at] = columns[at][row]);
                F::In::take(&mut &wire[..])
            })
        }
        _ => {
            let mut wire = Vec::new();
            each_row::<F>(params, rows, output, |row| {
                wire.clear();
                wire.extend(input.iter().map(|column| column[row.min(column.len() - 1)]));
                F::In::take(&mut &wire[..])
            })
        }
    }
}

#[inline]
fn each_row<F: Checked>(
    params: &F::Params,
    rows: usize,
    output: &mut [&mut [f64]],
    mut input: impl FnMut(usize) -> F::In,
) -> Result<(), RefusedRow> {
    let width = const { F::Out::SHAPE.width() }.unwrap_or(0);
    let mut wire = Vec::with_capacity(width * BLOCK_ROWS);
    for first in (0..rows).step_by(BLOCK_ROWS) {
        let block = first..rows.min(first + BLOCK_ROWS);
        wire.clear();
        for row in block.clone() {
            // By reference, since moving a result that was just written stalls the processor.
            match &F::call(params, &input(row)) {
                Ok(result) => result.put(&mut wire),
                Err(refusal) => return Err((row, Refusal::of::<F::Tag>(*refusal))),
            }
        }
        for (at, column) in output[..width].iter_mut().enumerate() {
            let results = column[block.clone()].iter_mut().zip(wire.chunks_exact(width));
            results.for_each(|(value, result)| *value = result[at]);
        }
    }
    Ok(())
}
