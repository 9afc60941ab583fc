//! The shield's whole command.

use fieldproof_cases::{Boundary, Branch, Checked, Draw};
use fieldproof_checked::shield::{self, Input, Output, Params};
use fieldproof_checked::{Refusal, WellFormed};

use super::input::{self, BLANK, Shield};
use crate::registry::extremes::overflows;
use crate::tag::Local;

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
    type Tag = Local;
    type Params = WellFormed<Params>;
    type In = Input;
    type Out = Output;

    #[inline]
    fn call(p: &Self::Params, i: &Input) -> Result<Output, Refusal> {
        Ok(shield::shield(p, i))
    }

    #[inline]
    fn typical(draw: &mut Draw, _: &Self::Params) -> Input {
        input::typical(draw)
    }

    const BOUNDARIES: &[Boundary<Self>] = super::boundaries::ALL;

    fn edges(mut add: impl FnMut(&str, Input)) {
        signed_zeros(|input| add("the sign of a zero", input));
        // A port that takes a small curvature for none misses the corner's code on one of these.
        for curvature in [1e-4, 1e-7, 1e-13, 1e-20, 1e-300, 1e-308, 1e-309] {
            let input = Input { curvature, speed: 1e199, speed_cap: 1e200, ..BLANK };
            add("too fast for a slight curve", input);
        }
        // The obstacle's code tells a far obstacle from a clear road, and shows the cap on the room.
        for obstacle_distance in [31.0, 1e300, 2e300, 7.2e307, f64::MAX, f64::INFINITY] {
            for speed in [1e150, 1.3e150] {
                let input = Input { obstacle_distance, speed, ..BLANK };
                add("about the stop cap of the most room", input);
            }
        }
        overflows(&BLANK, add);
    }
}

/// The order of the clamps and of their arguments shows only in the sign of a zero.
fn signed_zeros(mut add: impl FnMut(Input)) {
    let signs = [-0.125, -0.0, 0.0, 0.125];
    let places = [(0.0, 1.0), (1.0, 1.0), (-1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)];
    let clear = Input { speed_cap: 5.0, obstacle_distance: f64::INFINITY, ..BLANK };
    for (proposed, base) in signs.into_iter().flat_map(|a| signs.map(|b| (a, b))) {
        for (cross_track, direction) in places {
            let mut i = Input { cross_track, direction, ..clear };
            (i.curvature, i.speed, i.base_curvature, i.base_speed) =
                (proposed, proposed, base, base);
            add(i);
            if direction > 0.0 && cross_track >= 0.0 {
                for speed_cap in [0.0, -0.0] {
                    add(Input { speed_cap, ..i });
                }
                for speed_cap in [0.0, -0.0, 5.0] {
                    add(Input { speed_cap, obstacle_distance: 1.0, ..i });
                }
            }
        }
    }
}
