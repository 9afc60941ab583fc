//! The bounds of a stop and its region. The guard only compares with them, so their bits show here.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::Refusal;
use fieldproof_checked::guard::{self, Flank, Motion, Region, Stop};
use fieldproof_checked::residual::Command;

use super::contract::Contract;
use super::scene;
use crate::tag::Local;

record! { Stop { forward, backward, left, right, slip, time } }
record! { Flank { width, wedge, slope } }
record! { Region { ahead, behind, left, right } }
record! { struct Moving { motion: Motion, command: Command } }
record! { struct StopRegion { stop: Stop, bounded: bool, region: Region } }

impl Checked for StopRegion {
    const NAME: &str = "stop_region";
    const RULES: &[&str] = &["Guard.stop", "Guard.bounded", "Guard.region"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "a bend to the left",
            r#"{"motion":{"speed":3,"steering":0.04,"scan_age":0.05},"command":{"curvature":0.05,"speed":3.5}}"#,
        ),
        (
            "at rest",
            r#"{"motion":{"speed":0,"steering":0,"scan_age":0},"command":{"curvature":0,"speed":0}}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("forwards", |_, i, o| o.bounded && i.command.speed > 0.0),
        ("backwards", |_, i, o| o.bounded && i.command.speed < 0.0),
        ("a stop", |_, i, o| o.bounded && i.command.speed == 0.0),
        ("rolling against the command", |_, i, _| i.motion.speed * i.command.speed < 0.0),
        ("at full braking", |p, i, _| i.motion.speed.abs() > p.braking * p.speed_lag),
        ("within the creep", |p, i, _| {
            i.motion.speed == 0.0 && i.command.speed.abs() + p.overspeed < p.creep_speed
        }),
        ("too much slip", |_, _, o| o.stop.slip > 1.0),
        ("not bounded", |_, _, o| !o.bounded),
    ];
    const GOLDEN_DEPTH: u64 = 4;
    type Tag = Local;
    type Params = Contract;
    type In = Moving;
    type Out = Self;

    fn call(p: &Contract, i: &Moving) -> Result<Self, Refusal> {
        let stop = guard::stop(p, &i.motion, i.command);
        let region = guard::region(p, &stop, i.command.speed);
        Ok(Self { stop, bounded: guard::bounded(&stop), region })
    }

    fn typical(draw: &mut Draw, _: &Contract) -> Moving {
        let motion = scene::motion(draw);
        Moving { motion, command: scene::command(draw, &motion) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("a command of 0", |draw, _, i| i.command.speed = draw.near_either(0.0)),
        ("a speed that is all error", |draw, p, i| {
            i.motion.speed = draw.near_either(p.speed_error);
        }),
        ("where the lag takes over from the brakes", |draw, p, i| {
            peak_at(draw, p, i, p.braking * p.speed_lag);
        }),
        ("where the final braking takes over", |draw, p, i| {
            peak_at(draw, p, i, p.final_braking * p.speed_lag);
        }),
        ("at the creep", |draw, p, i| peak_at(draw, p, i, p.creep_speed)),
        ("the most turn", |draw, p, i| {
            let sharpest = draw.signed(12.0);
            at_bound(draw, p, i, sharpest, |i, value| i.command.curvature = value);
        }),
        ("the most curvature", |draw, p, i| {
            (i.motion, i.command) = Default::default();
            let sharpest = draw.signed(12.0);
            at_bound(draw, p, i, sharpest, |i, value| i.motion.steering = value);
        }),
        ("the longest stop", |draw, p, i| {
            (i.motion, i.command) = Default::default();
            let fastest = draw.signed(500.0);
            at_bound(draw, p, i, fastest, |i, value| i.motion.speed = value);
        }),
        ("the oldest scan", |draw, p, i| {
            (i.motion, i.command) = Default::default();
            at_bound(draw, p, i, 2000.0, |i, value| i.motion.scan_age = value);
        }),
    ];
}

/// A command from a standstill whose peak speed is `peak`.
fn peak_at(draw: &mut Draw, p: &Contract, i: &mut Moving, peak: f64) {
    (i.motion.speed, i.command.speed) = (0.0, draw.near_either(peak - p.overspeed));
}

/// Moves a value from 0 towards `most`, until the stop is no longer bounded.
fn at_bound(
    draw: &mut Draw,
    p: &Contract,
    i: &mut Moving,
    most: f64,
    set: impl Fn(&mut Moving, f64),
) {
    draw.solve(i, (0.0, most), set, |draw, i| draw.ask::<StopRegion>(p, i).map(|o| o.bounded));
}
