//! The shield's rate in Rust, for `arrays.py`, which runs this on a file of its inputs.

use std::hint::black_box;
use std::path::Path;

use anyhow::Result;
use fieldproof::checked::shield::{Input, Output, defaults, shield};

use crate::common::best_seconds;

const TURNS: usize = 5;

pub fn input(bytes: &[u8; 80]) -> Input {
    let at = |index: usize| f64::from_ne_bytes(bytes.as_chunks().0[index]);
    Input {
        curvature: at(0),
        speed: at(1),
        base_curvature: at(2),
        base_speed: at(3),
        cross_track: at(4),
        half_width_left: at(5),
        half_width_right: at(6),
        direction: at(7),
        speed_cap: at(8),
        obstacle_distance: at(9),
    }
}

pub fn run(file: &Path) -> Result<()> {
    let inputs: Vec<Input> = std::fs::read(file)?.as_chunks().0.iter().map(input).collect();
    let (params, mut outputs) = (black_box(defaults()), Vec::<Output>::new());
    let seconds = best_seconds(TURNS, || {
        outputs.clear();
        outputs.extend(inputs.iter().map(|input| shield(&params, input)));
        black_box(&outputs);
    });
    println!("{seconds} {}", outputs.iter().map(|it| u64::from(it.violated)).sum::<u64>());
    Ok(())
}
