//! The input of the shield, which its checked functions share.

use fieldproof_cases::{Draw, record};
use fieldproof_checked::shield::{Input, Output};

record! {
    Input {
        curvature, speed, base_curvature, base_speed, cross_track, half_width_left,
        half_width_right, direction, speed_cap, obstacle_distance,
    }
}
record! { Output { curvature, speed, intervened, violated } }

/// The checked function of the shield's whole command.
pub(crate) struct Shield;

/// An input for a function that reads only some of its fields.
pub(super) const BLANK: Input = Input {
    curvature: 0.0,
    speed: 0.0,
    base_curvature: 0.0,
    base_speed: 0.0,
    cross_track: 0.0,
    half_width_left: 0.0,
    half_width_right: 0.0,
    direction: 0.0,
    speed_cap: 0.0,
    obstacle_distance: 0.0,
};

/// An input as a vehicle meets it.
#[inline]
pub(super) fn typical(draw: &mut Draw) -> Input {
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
