//! Times the planning of legs in whole runs.
//!
//! A run is the same each time, so each leg's figure is the best of its turns.

use anyhow::{Result, ensure};
use fieldproof::orchard::report::{Approach, Leg};
use fieldproof::orchard::{Block, Orchard, Settings, cover, file};

const TURNS: usize = 3;
const TURN_S: f64 = 0.001;
const RECOVERY_S: f64 = 0.1;

fn legs(orchard: &Orchard) -> Result<Vec<Leg>> {
    let run = || cover(orchard, &Settings::default(), ()).map(|(report, ())| report.legs);
    let mut best = run()?;
    for _ in 1..TURNS {
        for (best, leg) in best.iter_mut().zip(run()?) {
            best.plan_seconds = best.plan_seconds.min(leg.plan_seconds);
        }
    }
    Ok(best)
}

pub fn run() -> Result<()> {
    let plain = |aisles, pitch_m, headland_m| {
        let block = Block { aisles, pitch_m, headland_m, ..Block::default() };
        let name = format!("{aisles} aisles, pitch {pitch_m} m, headlands {headland_m} m");
        (name, Orchard { block, ..Orchard::default() })
    };
    let mut orchards = vec![
        plain(18, 3.5, 10.0),
        plain(18, 3.5, 7.5),
        plain(180, 3.5, 7.5),
        plain(18, 2.5, 7.5),
        plain(2, 2.5, 7.5),
    ];
    let obstructed = "examples/orchards/obstructed.toml";
    orchards.push((obstructed.into(), file::read(obstructed.as_ref())?));
    let mut is_within = true;
    for (name, orchard) in orchards {
        let is_turn =
            |leg: &Leg| matches!(leg.approach, Approach::Turn { .. }) && leg.refusals.is_empty();
        let (turns, others): (Vec<Leg>, Vec<Leg>) = legs(&orchard)?.into_iter().partition(is_turn);
        let [turn_s, recovery_s] =
            [turns, others].map(|legs| legs.iter().map(|leg| leg.plan_seconds).fold(0.0, f64::max));
        let [turn_ms, recovery_ms] = [1e3 * turn_s, 1e3 * recovery_s];
        println!("{name}: slowest turn {turn_ms:.3} ms, slowest recovery {recovery_ms:.1} ms");
        is_within &= turn_s < TURN_S && recovery_s < RECOVERY_S;
    }
    ensure!(is_within, "a turn may take {TURN_S} s, and a recovery {RECOVERY_S} s");
    Ok(())
}
