//! Times maps of 60 and of 600 fields, and their tables of costs.
//!
//! All runs on one thread. The sizes take turns, and each figure is the best of its turns.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use fieldproof::map::survey::{Field, Roads};
use fieldproof::map::{Map, Survey, Turning, import, synthetic};
use fieldproof::route::{EdgeCosts, Mission, Start};

const TURNS: usize = 2;
const SMALL_FARM_S: f64 = 2.0;
const MAX_GROWTH: f64 = 15.0;

/// Bare fields of one hectare, in rows, 25 m apart.
fn grid(fields: usize) -> Survey {
    let (mut survey, columns) = (synthetic::farm_of(1, 8), fields.isqrt());
    let mut shape = survey.fields[0].boundary.clone();
    let field = |index: usize| {
        let [x, y] = [index % columns, index / columns].map(|cell| 125.0 * cell as f64);
        let corners = vec![[x, y], [x + 100.0, y], [x + 100.0, y + 100.0], [x, y + 100.0]];
        shape.exterior_mut(|ring| *ring = corners.into());
        Field { name: index.to_string(), boundary: shape.clone() }
    };
    survey.fields = (0..fields).map(field).collect();
    let (lanes, areas, obstacles) = Default::default();
    Survey { lanes, areas, obstacles, home: None, edge: None, ..survey }
}

/// The best time to build each farm.
fn build_seconds<const N: usize>(name: &str, surveys: [Survey; N]) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for turn in 1..=TURNS {
        for (survey, best) in surveys.iter().zip(&mut best) {
            let started = Instant::now();
            let map = Map::build(survey.clone(), Turning::default())?;
            *best = best.min(started.elapsed().as_secs_f64());
            if turn == TURNS {
                let (all, started) = (Vec::from_iter(0..map.fields.len()), Instant::now());
                Mission::new(&map, &EdgeCosts::lengths(&map), &all, &Start::Home)?;
                println!(
                    "{name}: {} of {} fields, map {best:.2} s, table {:.2} s, ground {} MiB",
                    all.len(),
                    survey.fields.len(),
                    started.elapsed().as_secs_f64(),
                    map.land.ground.bytes() >> 20
                );
            }
        }
    }
    Ok(best)
}

pub fn run(farms: &[PathBuf]) -> Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    for path in farms {
        let survey = Survey { roads: Roads::Use, ..import::read(path)? };
        build_seconds(&path.to_string_lossy(), [survey])?;
    }
    let synthetic = [60, 600].map(|fields| synthetic::farm_of(1, fields));
    let mut is_within = true;
    for (name, surveys) in [("synthetic", synthetic), ("grid", [60, 600].map(grid))] {
        let [small, large] = build_seconds(name, surveys)?;
        println!("{name}: 600 fields take {:.1} times as long as 60", large / small);
        is_within &= small <= SMALL_FARM_S && large <= MAX_GROWTH * small;
    }
    ensure!(is_within, "60 fields may take {SMALL_FARM_S} s, and 600 {MAX_GROWTH} times as long");
    Ok(())
}
