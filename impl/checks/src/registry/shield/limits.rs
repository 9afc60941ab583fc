//! The limits that the shield computes before it gives a command.

use fieldproof_cases::{Boundary, Branch, Checked, Draw, record};
use fieldproof_checked::shield::{self, Input, Params};
use fieldproof_checked::{Refusal, WellFormed};

use super::input::BLANK;
use crate::tag::Local;

record! { struct HalfWidth { half_width: f64 } }
record! { struct Corner { curvature: f64, base_speed: f64, speed_cap: f64 } }
record! { struct Speed { speed: f64 } }
record! { struct Room { room: f64 } }
record! { struct Distance { distance: f64 } }

/// The fence of a corridor.
pub(super) fn fence(draw: &Draw, p: &WellFormed<Params>, half_width: f64) -> f64 {
    draw.ask::<Fence>(p, &HalfWidth { half_width }).map_or(0.0, |fence| fence.distance)
}

/// The corner cap on an arc.
pub(super) fn corner_cap(draw: &Draw, p: &WellFormed<Params>, i: &Input, curvature: f64) -> f64 {
    let corner = Corner { curvature, base_speed: i.base_speed, speed_cap: i.speed_cap };
    draw.ask::<CornerCap>(p, &corner).map_or(0.0, |cap| cap.speed)
}

/// The speed that stops within `room`.
pub(super) fn stop_cap(draw: &Draw, p: &WellFormed<Params>, room: f64) -> f64 {
    draw.ask::<StopCap>(p, &Room { room }).map_or(0.0, |cap| cap.speed)
}

pub(crate) struct Fence;

impl Checked for Fence {
    const NAME: &str = "fence";
    const RULES: &[&str] = &["Shield.fence"];
    const EXAMPLES: &[(&str, &str)] = &[("not 3 - 1.1", r#"{"half_width":3}"#)];
    const BRANCHES: &[Branch<Self>] = &[("a fence of 0", |_, _, o| o.distance == 0.0)];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = HalfWidth;
    type Out = Distance;

    fn call(p: &Self::Params, i: &HalfWidth) -> Result<Distance, Refusal> {
        Ok(Distance { distance: shield::fence(p, i.half_width) })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> HalfWidth {
        HalfWidth { half_width: draw.uniform(0.0, 8.0) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("as wide as both margins", |draw, p, i| {
            i.half_width = draw.near(p.vehicle_margin + p.fence_margin);
        }),
        ("no width", |draw, _, i| i.half_width = draw.near_either(0.0)),
    ];
}

pub(crate) struct CornerCap;

impl Checked for CornerCap {
    const NAME: &str = "corner_cap";
    const RULES: &[&str] = &["Shield.cornerCap"];
    const EXAMPLES: &[(&str, &str)] =
        &[("a tight corner", r#"{"curvature":0.18,"base_speed":2,"speed_cap":5}"#)];
    const BRANCHES: &[Branch<Self>] = &[
        ("straight ahead", |_, i, _| i.curvature == 0.0),
        ("the path's cap binds", |_, i, o| o.speed == i.speed_cap),
        ("the lateral limit binds", |_, i, o| o.speed < i.speed_cap),
        ("the base speed lifts the cap", |_, i, o| o.speed > i.speed_cap),
    ];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Corner;
    type Out = Speed;

    fn call(p: &Self::Params, i: &Corner) -> Result<Speed, Refusal> {
        let input = Input { base_speed: i.base_speed, speed_cap: i.speed_cap, ..BLANK };
        Ok(Speed { speed: shield::corner_cap(p, &input, i.curvature) })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Corner {
        let (curvature, base_speed) = (draw.around(0.0, 0.2), draw.uniform(-2.0, 5.0));
        Corner { curvature, base_speed, speed_cap: draw.uniform(1.0, 8.0) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("straight ahead", |draw, _, i| i.curvature = draw.near_either(0.0)),
        ("the path's cap at the lateral limit", |draw, p, i| {
            let lateral = corner_cap(draw, p, &Input { speed_cap: f64::MAX, ..BLANK }, i.curvature);
            (i.base_speed, i.speed_cap) = (0.0, draw.near(lateral));
        }),
        ("the path's cap at the base speed", |draw, _, i| {
            i.speed_cap = draw.near(i.base_speed.abs());
        }),
        ("a cap and a base speed of 0", |draw, _, i| {
            (i.base_speed, i.speed_cap) = (draw.signed(0.0), draw.near_either(0.0));
        }),
    ];
}

pub(crate) struct StopDistance;

impl Checked for StopDistance {
    const NAME: &str = "stop_distance";
    const RULES: &[&str] = &["Shield.stopDistance"];
    const EXAMPLES: &[(&str, &str)] = &[("top speed stops in 25.5 m", r#"{"speed":6}"#)];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Speed;
    type Out = Distance;

    fn call(p: &Self::Params, i: &Speed) -> Result<Distance, Refusal> {
        Ok(Distance { distance: shield::stop_distance(p, i.speed) })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Speed {
        Speed { speed: draw.uniform(0.0, 6.0) }
    }
}

pub(crate) struct StopCap;

impl Checked for StopCap {
    const NAME: &str = "stop_cap";
    const RULES: &[&str] = &["Shield.stopCap"];
    const EXAMPLES: &[(&str, &str)] = &[
        ("its stop distance rounds past the room", r#"{"room":4}"#),
        ("twice the room over the braking would overflow", r#"{"room":7.2e307}"#),
        ("twice the room would overflow", r#"{"room":9e307}"#),
        ("the squared latency is rounded on its own", r#"{"params":{"latency":0.3},"room":0.14}"#),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("no room", |_, i, _| i.room <= 0.0),
        ("more room than counts", |_, i, _| i.room > 1e300),
        ("room, but a cap of 0", |_, i, o| i.room > 0.0 && o.speed == 0.0),
    ];
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Room;
    type Out = Speed;

    fn call(p: &Self::Params, i: &Room) -> Result<Speed, Refusal> {
        Ok(Speed { speed: shield::stop_cap(p, i.room) })
    }

    fn typical(draw: &mut Draw, _: &Self::Params) -> Room {
        Room { room: draw.uniform(-1.5, 30.0) }
    }

    const BOUNDARIES: &[Boundary<Self>] = &[
        ("no room", |draw, _, i| i.room = draw.near_either(0.0)),
        ("the most room that counts", |draw, _, i| i.room = draw.near(1e300)),
        ("room in which latency and braking both count", |draw, _, i| {
            i.room = draw.magnitude(-7, -1)
        }),
        ("room of any size", |draw, _, i| i.room = draw.magnitude(-1022, 1024)),
    ];
}
