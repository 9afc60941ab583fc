//! The shield's two calls: the output curvature, then the whole command.

use fieldproof_checked::shield::{self, Input, Output, Params};
use fieldproof_checked::{Refusal, WellFormed};

use super::limits::{BLANK, corner_cap, fence, stop_cap};
use crate::cases::wire::record;
use crate::generate::draw::Draw;
use crate::registry::extremes::{aim_at_overflow, overflows};
use crate::registry::{Aim, Branch, Checked};

record!(Input {
    curvature,
    speed,
    base_curvature,
    base_speed,
    cross_track,
    half_width_left,
    half_width_right,
    direction,
    speed_cap,
    obstacle_distance,
});
record!(Output { curvature, speed, intervened, violated });
record!(
    struct Steering {
        curvature: f64,
        base_curvature: f64,
        base_speed: f64,
        cross_track: f64,
        half_width_left: f64,
        half_width_right: f64,
        direction: f64,
    }
);
record!(
    struct Curvature {
        curvature: f64,
    }
);

impl From<&Input> for Steering {
    fn from(i: &Input) -> Self {
        let Input {
            curvature,
            base_curvature,
            base_speed,
            cross_track,
            half_width_left,
            half_width_right,
            direction,
            ..
        } = *i;
        Self {
            curvature,
            base_curvature,
            base_speed,
            cross_track,
            half_width_left,
            half_width_right,
            direction,
        }
    }
}

impl From<&Steering> for Input {
    fn from(i: &Steering) -> Self {
        let Steering {
            curvature,
            base_curvature,
            base_speed,
            cross_track,
            half_width_left,
            half_width_right,
            direction,
        } = *i;
        Self {
            curvature,
            base_curvature,
            base_speed,
            cross_track,
            half_width_left,
            half_width_right,
            direction,
            ..BLANK
        }
    }
}

/// Puts the vehicle beyond the fence on one side.
fn leave_corridor(draw: &mut Draw, i: &mut Input) {
    i.cross_track = draw.signed(9.0);
}

/// Lifts each speed rule that the caller does not set up again, so that its own shows in the speed.
fn clear_road(i: &mut Input) {
    (i.cross_track, i.speed_cap, i.obstacle_distance) = (0.0, 9.0, f64::INFINITY);
    (i.curvature, i.base_speed) = (0.0, 1.0);
}

fn at_fence(draw: &mut Draw, p: &WellFormed<Params>, i: &mut Input) {
    let (half_width, side) = draw.pick(&[(i.half_width_left, 1.0), (i.half_width_right, -1.0)]);
    i.cross_track = draw.near(side * fence(draw, p, half_width));
}

/// A proposal that steers outwards shows the fence in the curvature, and a fast one in the speed.
fn press_outwards(i: &mut Input) {
    i.curvature = 0.2_f64.copysign(i.cross_track) * if i.direction < 0.0 { -1.0 } else { 1.0 };
    i.speed = 9.0;
}

pub(crate) struct Shield;

impl Checked for Shield {
    const NAME: &str = "shield";
    const RULES: &[&str] = &["Shield.shield"];
    const EXAMPLES: &[(&str, &str)] = &[
        (
            "a safe proposal passes",
            r#"{"curvature":0.05,"speed":3.5,"base_curvature":0.02,"base_speed":3,"cross_track":0.4,
                "half_width_left":3,"half_width_right":3,"direction":1,"speed_cap":5,"obstacle_distance":20}"#,
        ),
        (
            "each rule judges the proposal: code 60",
            r#"{"curvature":0,"speed":7,"base_curvature":0,"base_speed":4,"cross_track":2.5,
                "half_width_left":3,"half_width_right":3,"direction":1,"speed_cap":5,"obstacle_distance":10}"#,
        ),
        (
            "a stop in reverse is -0.0",
            r#"{"curvature":0,"speed":-1,"base_curvature":0,"base_speed":-1,"cross_track":0,
                "half_width_left":3,"half_width_right":3,"direction":-1,"speed_cap":5,"obstacle_distance":1}"#,
        ),
        (
            "on the fence of a 3 m half width, which 3 - 1.1 would put outside",
            r#"{"curvature":0.1,"speed":4,"base_curvature":0,"base_speed":3,"cross_track":1.9000000000000001,
                "half_width_left":3,"half_width_right":3,"direction":1,"speed_cap":5,"obstacle_distance":"inf"}"#,
        ),
        (
            "gain 0.5 gives 4.472 m/s",
            r#"{"curvature":0.07500000000000001,"speed":4.5,"base_curvature":0.05,"base_speed":4,"cross_track":0,
                "half_width_left":3,"half_width_right":3,"direction":1,"speed_cap":5,"obstacle_distance":"inf"}"#,
        ),
        (
            "gain 1 gives only 4 m/s",
            r#"{"curvature":0.1,"speed":5,"base_curvature":0.05,"base_speed":4,"cross_track":0,
                "half_width_left":3,"half_width_right":3,"direction":1,"speed_cap":5,"obstacle_distance":"inf"}"#,
        ),
    ];
    const BRANCHES: &[Branch<Self>] = &[
        ("the proposal passes", |_, _, o| o.violated == 0),
        ("rule 0: unusable inputs", |_, _, o| o.violated == shield::UNUSABLE),
        ("rule 0: unusable scan", |_, i, _| i.obstacle_distance.is_nan()),
        ("rule 1: proposal not finite", |_, _, o| o.violated & shield::NOT_FINITE != 0),
        ("rule 2: geofence, curvature", |_, _, o| o.violated & shield::GEOFENCE_CURVATURE != 0),
        ("rule 2: geofence, curvature, in reverse", |_, i, o| {
            (o.violated & shield::GEOFENCE_CURVATURE != 0) & (i.direction < 0.0)
        }),
        ("rule 2: geofence, speed", |_, _, o| o.violated & shield::GEOFENCE_SPEED != 0),
        ("rule 3: corner", |_, _, o| o.violated & shield::CORNER != 0),
        ("rule 4: obstacle", |_, _, o| o.violated & shield::OBSTACLE != 0),
        ("rule 5: actuator", |_, _, o| o.violated & shield::ACTUATOR != 0),
        ("a speed of -0.0", |_, _, o| o.speed.to_bits() == (-0.0_f64).to_bits()),
    ];
    const GOLDEN_DEPTH: u64 = 8;
    type Params = WellFormed<Params>;
    type In = Input;
    type Out = Output;

    #[inline]
    fn call(p: &Self::Params, i: &Input) -> Result<Output, Refusal> {
        Ok(shield::shield(p, i))
    }

    #[inline]
    fn typical(draw: &mut Draw, _: &Self::Params) -> Input {
        let (base_curvature, base_speed) = (draw.around(0.0, 0.21), draw.uniform(-1.6, 6.1));
        let distance = draw.uniform(0.0, 30.0);
        Input {
            curvature: draw.around(base_curvature, 0.05),
            speed: draw.around(base_speed, 1.5),
            base_curvature,
            base_speed,
            cross_track: draw.around(0.0, 2.5),
            half_width_left: draw.uniform(0.8, 8.0),
            half_width_right: draw.uniform(0.8, 8.0),
            direction: draw.pick(&[1.0, 1.0, -1.0]),
            speed_cap: draw.uniform(1.0, 6.5),
            obstacle_distance: draw.pick(&[distance, f64::INFINITY]),
        }
    }

    fn aims() -> Vec<Aim<Self>> {
        let aim = Aim::<Self>::new;
        vec![
            aim("on a fence", at_fence),
            aim("on a fence, pressing outwards", |draw, p, i| {
                at_fence(draw, p, i);
                press_outwards(i);
            }),
            aim("on the fence of a narrow corridor", |draw, p, i| {
                (i.half_width_left, i.half_width_right) =
                    (draw.uniform(1.1, 2.5), draw.uniform(1.1, 2.5));
                at_fence(draw, p, i);
                press_outwards(i);
            }),
            aim("on the fence of a corridor of any width", |draw, p, i| {
                let width = draw.magnitude(3, 12);
                (i.half_width_left, i.half_width_right) = (draw.signed(width), draw.signed(width));
                at_fence(draw, p, i);
                press_outwards(i);
            }),
            aim("on the centre line of a corridor without room", |draw, _, i| {
                (i.half_width_left, i.half_width_right, i.cross_track) =
                    (0.5, 0.5, draw.near_either(0.0));
                press_outwards(i);
            }),
            aim("beyond a fence, at the base curvature", |draw, _, i| {
                leave_corridor(draw, i);
                i.curvature = draw.near(i.base_curvature);
            }),
            aim("beyond a fence, at the base speed", |draw, _, i| {
                leave_corridor(draw, i);
                i.speed = draw.near(i.base_speed);
            }),
            aim("beyond a fence, at a speed of 0", |draw, _, i| {
                leave_corridor(draw, i);
                (i.speed, i.base_speed) = (draw.near_either(0.0), draw.signed(i.base_speed));
            }),
            aim("beyond a fence, with zeros of both signs", |draw, _, i| {
                leave_corridor(draw, i);
                (i.curvature, i.speed) = (draw.signed(0.0), draw.pick(&[0.0, -0.0, -1.0, 1.0]));
                (i.base_curvature, i.base_speed) = (-i.curvature, draw.signed(0.0));
                i.direction = draw.signed(1.0);
            }),
            aim("beyond a fence, at the corner cap of the corrected arc", |draw, p, i| {
                clear_road(i);
                leave_corridor(draw, i);
                press_outwards(i);
                i.base_curvature = draw.around(0.0, 0.15);
                i.speed = draw.near(corner_cap(draw, p, i, i.base_curvature));
            }),
            aim("beyond a fence, at a direction of 0", |draw, _, i| {
                leave_corridor(draw, i);
                i.direction = draw.near_either(0.0);
            }),
            aim("beyond a fence, with a base command past the limits", |draw, _, i| {
                leave_corridor(draw, i);
                (i.base_curvature, i.base_speed) = (draw.signed(0.3), draw.pick(&[-3.0, 7.0]));
                (i.curvature, i.speed) = (
                    i.base_curvature * draw.uniform(0.5, 1.5),
                    i.base_speed * draw.uniform(0.4, 1.2),
                );
            }),
            aim("at the corner cap", |draw, p, i| {
                let curvature =
                    draw.ask::<ShieldCurvature>(p, &(&*i).into()).map_or(0.0, |o| o.curvature);
                i.speed = draw.near_either(corner_cap(draw, p, i, curvature));
            }),
            aim("at the lateral limit", |draw, p, i| {
                clear_road(i);
                i.curvature = draw.uniform(0.25, 1.0) * draw.signed(p.max_curvature);
                i.speed = draw.near(corner_cap(draw, p, i, i.curvature));
            }),
            aim("too fast for a corner", |draw, p, i| {
                clear_road(i);
                (i.curvature, i.speed) =
                    (draw.uniform(0.25, 1.0) * draw.signed(p.max_curvature), 9.0);
            }),
            aim("a path's cap of 0 or below", |draw, _, i| {
                (i.base_speed, i.speed_cap) =
                    (draw.pick(&[0.0, -0.0, i.base_speed]), draw.pick(&[0.0, -0.0, -9.0]));
                i.speed = draw.near_either(i.base_speed);
            }),
            // The top speed hides such a cap, so it shows in the corner's code alone.
            aim("at the lateral limit, straight ahead or nearly", |draw, p, i| {
                clear_road(i);
                let slight = [
                    0.0,
                    draw.magnitude(-40, -4),
                    draw.magnitude(-1022, -40),
                    f64::MIN_POSITIVE * draw.uniform(0.25, 1.0),
                ];
                let slight = draw.pick(&slight);
                (i.curvature, i.speed_cap) = (draw.signed(slight), 1e200);
                i.speed = draw.near(corner_cap(draw, p, i, i.curvature));
            }),
            aim("at the stop cap", |draw, p, i| {
                clear_road(i);
                i.obstacle_distance = p.obstacle_margin + draw.uniform(0.0, 25.0);
                i.speed =
                    draw.near_either(stop_cap(draw, p, i.obstacle_distance - p.obstacle_margin));
            }),
            aim("too fast for an obstacle", |draw, p, i| {
                clear_road(i);
                (i.speed, i.obstacle_distance) = (9.0, p.obstacle_margin + draw.magnitude(-3, 4));
            }),
            aim("too fast for an obstacle just past the margin", |draw, p, i| {
                clear_road(i);
                (i.speed, i.obstacle_distance) =
                    (draw.signed(1.0), p.obstacle_margin + draw.magnitude(-50, -1));
            }),
            aim("at the stop cap of an obstacle beyond any scan", |draw, p, i| {
                let far = [
                    draw.magnitude(5, 8),
                    draw.magnitude(8, 996),
                    1e300,
                    draw.magnitude(1022, 1024),
                ];
                i.obstacle_distance = draw.pick(&far);
                i.speed = draw.near(stop_cap(draw, p, i.obstacle_distance - p.obstacle_margin));
            }),
            aim("at the stop cap of the most room that counts", |draw, p, i| {
                i.obstacle_distance = draw.magnitude(997, 1024);
                i.speed = draw.near(stop_cap(draw, p, i.obstacle_distance));
            }),
            aim("an obstacle at the margin", |draw, p, i| {
                i.obstacle_distance = draw.near(p.obstacle_margin)
            }),
            aim("an obstacle at 0", |draw, _, i| i.obstacle_distance = draw.near_either(0.0)),
            aim("at the steering limit", |draw, p, i| {
                (i.cross_track, i.curvature) = (0.0, draw.near_either(p.max_curvature));
            }),
            aim("a base curvature at the steering limit", |draw, p, i| {
                (i.curvature, i.base_curvature) = (f64::NAN, draw.near_either(p.max_curvature));
            }),
            aim("at the top speed", |draw, p, i| {
                clear_road(i);
                i.speed = draw.near(p.max_speed);
            }),
            aim("at the top speed in reverse", |draw, p, i| {
                clear_road(i);
                i.speed = draw.near(p.min_speed);
            }),
            aim("a base speed at a speed limit", |draw, p, i| {
                clear_road(i);
                let limit = draw.pick(&[p.min_speed, p.max_speed]);
                (i.speed, i.base_speed) = (f64::NAN, draw.near(limit));
            }),
            aim("a proposal that is not finite", |draw, _, i| {
                let broken = draw.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
                (i.curvature, i.speed) =
                    draw.pick(&[(broken, i.speed), (i.curvature, broken), (broken, broken)]);
                (i.base_curvature, i.base_speed) = (i.base_curvature * 1.5, i.base_speed * 1.5);
            }),
            aim("an unusable scan, with a curvature to correct", |draw, _, i| {
                i.obstacle_distance = draw.pick(&[f64::NAN, f64::NEG_INFINITY]);
                (i.cross_track, i.curvature) =
                    (draw.pick(&[-9.0, 0.0, 9.0]), draw.pick(&[-0.3, 0.3, f64::NAN]));
            }),
            aim("unusable inputs, with a base curvature past the limit", |draw, _, i| {
                (i.speed_cap, i.base_curvature) =
                    (draw.pick(&[f64::NAN, f64::INFINITY]), draw.signed(0.3));
                i.obstacle_distance = draw.pick(&[i.obstacle_distance, f64::NAN]);
            }),
            aim("unusable inputs, and a proposal that is the stop already", |draw, _, i| {
                (i.curvature, i.speed) = (i.base_curvature, draw.near_either(0.0));
                (i.cross_track, i.obstacle_distance) =
                    draw.pick(&[(f64::NAN, 9.0), (0.0, f64::NAN)]);
            }),
            aim("finite values whose sum is not", |draw, _, i| aim_at_overflow(draw, i)),
            aim("zeros of both signs", |draw, _, i| {
                for value in
                    [&mut i.curvature, &mut i.speed, &mut i.base_curvature, &mut i.base_speed]
                {
                    *value = draw.pick(&[0.0, -0.0, *value, -*value]);
                }
                (i.cross_track, i.speed_cap) =
                    (draw.pick(&[-9.0, 0.0, 9.0]), draw.pick(&[0.0, -0.0, 5.0]));
                i.obstacle_distance = draw.pick(&[1.0, f64::INFINITY]);
            }),
        ]
    }

    fn edges() -> Vec<(String, Input)> {
        [signed_zeros(), slight_curves(), far_obstacles(), overflows(&BLANK)].concat()
    }
}

/// A port that takes a small curvature for none misses the corner's code on one of these.
fn slight_curves() -> Vec<(String, Input)> {
    let curve = |curvature| Input { curvature, speed: 1e199, speed_cap: 1e200, ..BLANK };
    [1e-4, 1e-7, 1e-13, 1e-20, 1e-300, 1e-308, 1e-309]
        .map(|curvature| ("too fast for a slight curve".into(), curve(curvature)))
        .into()
}

/// The obstacle's code tells a far obstacle from a clear road, and shows the most room that counts.
fn far_obstacles() -> Vec<(String, Input)> {
    let distances = [31.0, 1e300, 2e300, 7.2e307, f64::MAX, f64::INFINITY];
    let pairs = distances.into_iter().flat_map(|far| [1e150, 1.3e150].map(|speed| (far, speed)));
    pairs
        .map(|(obstacle_distance, speed)| Input { obstacle_distance, speed, ..BLANK })
        .map(|input| ("about the stop cap of the most room".into(), input))
        .collect()
}

/// The order of the clamps and of their arguments shows only in the sign of a zero.
fn signed_zeros() -> Vec<(String, Input)> {
    let signs = [-0.125, -0.0, 0.0, 0.125];
    let mut edges = Vec::new();
    for (proposed, base) in signs.into_iter().flat_map(|a| signs.map(|b| (a, b))) {
        for (cross_track, direction) in
            [(0.0, 1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)]
        {
            let place = Input {
                cross_track,
                direction,
                speed_cap: 5.0,
                obstacle_distance: f64::INFINITY,
                ..BLANK
            };
            let both = Input {
                curvature: proposed,
                speed: proposed,
                base_curvature: base,
                base_speed: base,
                ..place
            };
            edges.push(both);
            if direction > 0.0 && cross_track >= 0.0 {
                edges.extend([0.0, -0.0].map(|speed_cap| Input { speed_cap, ..both }));
                edges.extend([0.0, -0.0, 5.0].map(|speed_cap| Input {
                    speed_cap,
                    obstacle_distance: 1.0,
                    ..both
                }));
            }
        }
    }
    edges.into_iter().map(|input| ("the sign of a zero".into(), input)).collect()
}

pub(crate) struct ShieldCurvature;

impl Checked for ShieldCurvature {
    const NAME: &str = "shield_curvature";
    const RULES: &[&str] = &["Shield.shieldCurvature"];
    const EXAMPLES: &[(&str, &str)] = &[(
        "a safe proposal passes",
        r#"{"curvature":0.05,"base_curvature":0.02,"base_speed":3,"cross_track":0.4,
            "half_width_left":3,"half_width_right":3,"direction":1}"#,
    )];
    const BRANCHES: &[Branch<Self>] = &[
        ("the proposal passes", |_, i, o| o.curvature == i.curvature),
        ("the base curvature replaces it", |_, i, o| o.curvature == i.base_curvature),
        ("the steering limit binds", |p, _, o| o.curvature.abs() == p.max_curvature),
    ];
    type Params = WellFormed<Params>;
    type In = Steering;
    type Out = Curvature;

    fn call(p: &Self::Params, i: &Steering) -> Result<Curvature, Refusal> {
        Ok(Curvature { curvature: shield::shield_curvature(p, &i.into()) })
    }

    fn typical(draw: &mut Draw, p: &Self::Params) -> Steering {
        (&Shield::typical(draw, p)).into()
    }

    fn aims() -> Vec<Aim<Self>> {
        let aim = Aim::<Self>::new;
        vec![
            aim("on a fence, pressing outwards", |draw, p, i| {
                let mut input = (&*i).into();
                at_fence(draw, p, &mut input);
                press_outwards(&mut input);
                *i = (&input).into();
            }),
            aim("beyond a fence, at the base curvature", |draw, _, i| {
                (i.cross_track, i.curvature) = (draw.signed(9.0), draw.near(i.base_curvature));
            }),
            aim("beyond a fence, at a direction of 0", |draw, _, i| {
                (i.cross_track, i.direction) = (draw.signed(9.0), draw.near_either(0.0));
            }),
            aim("at the steering limit", |draw, p, i| {
                (i.cross_track, i.curvature) = (0.0, draw.near_either(p.max_curvature));
            }),
        ]
    }
}
