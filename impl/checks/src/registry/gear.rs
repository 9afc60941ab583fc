//! The gear logic.

use fieldproof_cases::generate::draw::SPECIAL;
use fieldproof_cases::{Boundary, Branch, Checked, Draw, choice, optional, record};
use fieldproof_checked::gear::{self, Direction, Params, State};
use fieldproof_checked::{Refusal, WellFormed};

use crate::params::{Check, ModelParams};
use crate::tag::Local;

choice!(pub(super) const GEARS: Direction { Forward = "forward", Reverse = "reverse" });
optional!(Direction { Forward = "forward", Reverse = "reverse" });
record! { State { gear, hold } }
record! { Params { band, standstill_speed, hold_steps } }
record! { struct Request { gear: Direction, hold: u32, speed: f64, measured_speed: f64 } }
record! { struct Gear { gear: Direction, hold: u32, speed: f64, command: Option<Direction> } }

impl ModelParams for Params {
    const FUNCTION: (&str, &[&str]) = ("gear_params", &["Gear.check", "Gear.defaults"]);
    const DEFAULTS: WellFormed<Self> = gear::defaults();
    const PRESETS: &[&[(&str, f64)]] =
        &[&[("band", 0.0), ("hold_steps", 0.0)], &[("standstill_speed", 0.5), ("hold_steps", 1.0)]];
    const CHECK: Check<Self> = gear::check;
}

/// The speed of this size that goes against a gear.
fn against(gear: Direction, size: f64) -> f64 {
    if gear == Direction::Forward { -size } else { size }
}

impl Checked for Gear {
    const NAME: &str = "gear";
    const RULES: &[&str] = &["Gear.step"];
    const EXAMPLES: &[(&str, &str)] = &[
        ("into reverse", r#"{"gear":"forward","hold":0,"speed":-1,"measured_speed":0.05}"#),
        ("still rolling", r#"{"gear":"forward","hold":0,"speed":-1,"measured_speed":2}"#),
        ("the last held step", r#"{"gear":"reverse","hold":1,"speed":-1,"measured_speed":0}"#),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("a hold", |_, i, _| i.hold > 0),
        ("forwards", |_, _, o| o.speed > 0.0),
        ("backwards", |_, _, o| o.speed < 0.0),
        ("against the gear inside the band", |p, i, o| {
            i.hold == 0 && i.speed.abs() <= p.band && o.speed != i.speed
        }),
        ("waiting for a standstill", |p, i, o| {
            i.hold == 0 && against(i.gear, i.speed) > p.band && o.command.is_none()
        }),
        ("into forward", |_, _, o| o.command == Some(Direction::Forward)),
        ("into reverse", |_, _, o| o.command == Some(Direction::Reverse)),
        ("a NaN", |_, i, _| i.speed.is_nan() | i.measured_speed.is_nan()),
    ];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Request;
    type Out = Self;

    fn call(p: &Self::Params, i: &Request) -> Result<Self, Refusal> {
        let o = gear::step(p, State { gear: i.gear, hold: i.hold }, i.speed, i.measured_speed);
        Ok(Self { gear: o.state.gear, hold: o.state.hold, speed: o.speed, command: o.command })
    }

    fn typical(draw: &mut Draw, p: &Self::Params) -> Request {
        let (hold, spread) = (draw.below(p.hold_steps as usize) as u32, draw.pick(&[0.2, 1.5]));
        Request {
            gear: draw.pick(GEARS),
            hold: draw.pick(&[0, 0, 0, hold]),
            speed: draw.around(0.0, 1.5),
            measured_speed: draw.around(0.0, spread),
        }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("at the edge of the band", |draw, p, i| {
            (i.hold, i.measured_speed) = (0, 0.0);
            i.speed = draw.near(against(i.gear, p.band));
        }),
        ("at the speed of a standstill", |draw, p, i| {
            (i.hold, i.speed) = (0, against(i.gear, p.band + 1.0));
            i.measured_speed = draw.near_either(p.standstill_speed);
        }),
        ("a request of 0", |draw, _, i| (i.hold, i.speed) = (0, draw.near_either(0.0))),
        ("a request for the other gear in a hold", |draw, p, i| {
            (i.speed, i.measured_speed) = (against(i.gear, p.band + 1.0), 0.0);
            i.hold = draw.pick(&[1, 2, p.hold_steps, u32::MAX]);
        }),
    ];

    fn edges(mut add: impl FnMut(&str, Request)) {
        for (gear, hold) in GEARS.iter().flat_map(|&gear| [(gear, 0), (gear, 1)]) {
            for measured_speed in [0.0, -0.1, f64::NAN] {
                for speed in SPECIAL {
                    let request = Request { gear, hold, speed, measured_speed };
                    add("each special request in each gear", request);
                }
            }
        }
    }
}
