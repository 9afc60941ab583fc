//! The gear logic.

use fieldproof_cases::generate::draw::SPECIAL;
use fieldproof_cases::{Boundary, Branch, Checked, Draw, choice, optional, record};
use fieldproof_checked::gear::{self, Direction, Params, State};
use fieldproof_checked::{Refusal, WellFormed};

use crate::params::ModelParams;
use crate::tag::Local;

pub(super) const GEARS: [Direction; 2] = [Direction::Forward, Direction::Reverse];

choice!(Direction { Forward = "forward", Reverse = "reverse" });
optional!(Direction { Forward = "forward", Reverse = "reverse" });
record! { State { gear, hold } }
record! { Params { band, standstill_speed, hold_steps } }
record! { struct Request { gear: Direction, hold: u32, speed: f64, measured_speed: f64 } }
record! { struct Reply { gear: Direction, hold: u32, speed: f64, command: Option<Direction> } }

impl ModelParams for Params {
    const CHECK: (&str, &[&str]) = ("gear_params", &["Gear.check", "Gear.defaults"]);
    const DEFAULTS: WellFormed<Self> = gear::defaults();
    const PRESETS: &[&[(&str, f64)]] =
        &[&[("band", 0.0), ("hold_steps", 0.0)], &[("standstill_speed", 0.5), ("hold_steps", 1.0)]];

    fn check(self) -> Result<WellFormed<Self>, Refusal> {
        gear::check(self)
    }
}

/// The speed of this size that goes against a gear.
fn against(gear: Direction, size: f64) -> f64 {
    if gear == Direction::Forward { -size } else { size }
}

pub(super) struct Gear;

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
    type Out = Reply;

    fn call(p: &Self::Params, i: &Request) -> Result<Reply, Refusal> {
        let o = gear::step(p, State { gear: i.gear, hold: i.hold }, i.speed, i.measured_speed);
        Ok(Reply { gear: o.state.gear, hold: o.state.hold, speed: o.speed, command: o.command })
    }

    fn typical(draw: &mut Draw, p: &Self::Params) -> Request {
        let (hold, spread) = (draw.below(p.hold_steps as usize) as u32, draw.pick(&[0.2, 1.5]));
        Request {
            gear: draw.pick(&GEARS),
            hold: draw.pick(&[0, 0, 0, hold]),
            speed: draw.around(0.0, 1.5),
            measured_speed: draw.around(0.0, spread),
        }
    }

    fn boundaries() -> Vec<Boundary<Self>> {
        let at = Boundary::<Self>::new;
        vec![
            at("at the edge of the band", |draw, p, i| {
                (i.hold, i.measured_speed) = (0, 0.0);
                i.speed = draw.near(against(i.gear, p.band));
            }),
            at("at the speed of a standstill", |draw, p, i| {
                (i.hold, i.speed) = (0, against(i.gear, p.band + 1.0));
                i.measured_speed = draw.near_either(p.standstill_speed);
            }),
            at("a request of 0", |draw, _, i| (i.hold, i.speed) = (0, draw.near_either(0.0))),
            at("a request for the other gear in a hold", |draw, p, i| {
                (i.speed, i.measured_speed) = (against(i.gear, p.band + 1.0), 0.0);
                i.hold = draw.pick(&[1, 2, p.hold_steps, u32::MAX]);
            }),
        ]
    }

    fn edges() -> Vec<(String, Request)> {
        let mut edges = Vec::new();
        for (gear, hold) in GEARS.into_iter().flat_map(|gear| [(gear, 0), (gear, 1)]) {
            for measured_speed in [0.0, -0.1, f64::NAN] {
                edges.extend(SPECIAL.map(|speed| {
                    let request = Request { gear, hold, speed, measured_speed };
                    ("each special request in each gear".into(), request)
                }));
            }
        }
        edges
    }
}
