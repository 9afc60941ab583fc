//! Calls a checked function on many inputs, which lie in columns as those of an array library do.

use fieldproof_checked::Refusal;

use super::Checked;
use crate::cases::wire::Wire;

/// An input of up to so many doubles is put together in registers.
const NARROW: usize = 20;

/// The first row that was refused, and why.
pub type RefusedRow = (usize, Refusal);

pub(super) fn call<F: Checked>(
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
    let (output, mut wire) = (&mut output[..width], Vec::with_capacity(width));
    for row in 0..rows {
        wire.clear();
        F::call(params, &input(row)).map_err(|refusal| (row, refusal))?.put(&mut wire);
        output.iter_mut().zip(&wire).for_each(|(column, &value)| column[row] = value);
    }
    Ok(())
}
