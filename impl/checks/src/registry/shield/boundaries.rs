//! The thresholds and rare corners of the shield's input.

use fieldproof_cases::{Boundary, Draw};
use fieldproof_checked::shield::Input;

use super::curvature::{at_fence, output_curvature, press_outwards};
use super::input::Shield;
use super::limits::{corner_cap, stop_cap};
use crate::registry::extremes::near_overflow;

/// Puts the vehicle beyond the fence on one side.
fn leave_corridor(draw: &mut Draw, i: &mut Input) {
    i.cross_track = draw.signed(9.0);
}

/// Lifts each speed rule that the caller does not set up again, so that its own shows in the speed.
fn clear_road(i: &mut Input) {
    (i.cross_track, i.speed_cap, i.obstacle_distance) = (0.0, 9.0, f64::INFINITY);
    (i.curvature, i.base_speed) = (0.0, 1.0);
}

pub(super) const ALL: &[Boundary<Shield>] = &[
    ("on a fence", at_fence),
    ("on a fence, pressing outwards", |draw, p, i| {
        at_fence(draw, p, i);
        press_outwards(i);
    }),
    ("on the fence of a narrow corridor", |draw, p, i| {
        (i.half_width_left, i.half_width_right) = (draw.uniform(1.1, 2.5), draw.uniform(1.1, 2.5));
        at_fence(draw, p, i);
        press_outwards(i);
    }),
    ("on the fence of a corridor of any width", |draw, p, i| {
        let width = draw.magnitude(3, 12);
        (i.half_width_left, i.half_width_right) = (draw.signed(width), draw.signed(width));
        at_fence(draw, p, i);
        press_outwards(i);
    }),
    ("on the centre line of a corridor without room", |draw, _, i| {
        (i.half_width_left, i.half_width_right, i.cross_track) = (0.5, 0.5, draw.near_either(0.0));
        press_outwards(i);
    }),
    ("beyond a fence, at the base curvature", |draw, _, i| {
        leave_corridor(draw, i);
        i.curvature = draw.near(i.base_curvature);
    }),
    ("beyond a fence, at the base speed", |draw, _, i| {
        leave_corridor(draw, i);
        i.speed = draw.near(i.base_speed);
    }),
    ("beyond a fence, at a speed of 0", |draw, _, i| {
        leave_corridor(draw, i);
        (i.speed, i.base_speed) = (draw.near_either(0.0), draw.signed(i.base_speed));
    }),
    ("beyond a fence, with zeros of both signs", |draw, _, i| {
        leave_corridor(draw, i);
        (i.curvature, i.speed) = (draw.signed(0.0), draw.pick(&[0.0, -0.0, -1.0, 1.0]));
        (i.base_curvature, i.base_speed) = (-i.curvature, draw.signed(0.0));
        i.direction = draw.signed(1.0);
    }),
    ("beyond a fence, at the corner cap of the corrected arc", |draw, p, i| {
        clear_road(i);
        leave_corridor(draw, i);
        press_outwards(i);
        i.base_curvature = draw.around(0.0, 0.15);
        i.speed = draw.near(corner_cap(draw, p, i, i.base_curvature));
    }),
    ("beyond a fence, at a direction of 0", |draw, _, i| {
        leave_corridor(draw, i);
        i.direction = draw.near_either(0.0);
    }),
    ("beyond a fence, with a base command past the limits", |draw, _, i| {
        leave_corridor(draw, i);
        (i.base_curvature, i.base_speed) = (draw.signed(0.3), draw.pick(&[-3.0, 7.0]));
        (i.curvature, i.speed) =
            (i.base_curvature * draw.uniform(0.5, 1.5), i.base_speed * draw.uniform(0.4, 1.2));
    }),
    ("at the corner cap", |draw, p, i| {
        let curvature = output_curvature(draw, p, i);
        i.speed = draw.near_either(corner_cap(draw, p, i, curvature));
    }),
    ("at the lateral limit", |draw, p, i| {
        clear_road(i);
        i.curvature = draw.uniform(0.25, 1.0) * draw.signed(p.max_curvature);
        i.speed = draw.near(corner_cap(draw, p, i, i.curvature));
    }),
    ("too fast for a corner", |draw, p, i| {
        clear_road(i);
        (i.curvature, i.speed) = (draw.uniform(0.25, 1.0) * draw.signed(p.max_curvature), 9.0);
    }),
    ("a path's cap of 0 or below", |draw, _, i| {
        (i.base_speed, i.speed_cap) =
            (draw.pick(&[0.0, -0.0, i.base_speed]), draw.pick(&[0.0, -0.0, -9.0]));
        i.speed = draw.near_either(i.base_speed);
    }),
    // The top speed hides such a cap, so it shows in the corner's code alone.
    ("at the lateral limit, straight ahead or nearly", |draw, p, i| {
        clear_road(i);
        let (small, tiny) = (draw.magnitude(-40, -4), draw.magnitude(-1022, -40));
        let subnormal = f64::MIN_POSITIVE * draw.uniform(0.25, 1.0);
        let slight = draw.pick(&[0.0, small, tiny, subnormal]);
        (i.curvature, i.speed_cap) = (draw.signed(slight), 1e200);
        i.speed = draw.near(corner_cap(draw, p, i, i.curvature));
    }),
    ("at the stop cap", |draw, p, i| {
        clear_road(i);
        i.obstacle_distance = p.obstacle_margin + draw.uniform(0.0, 25.0);
        i.speed = draw.near_either(stop_cap(draw, p, i.obstacle_distance - p.obstacle_margin));
    }),
    ("too fast for an obstacle", |draw, p, i| {
        clear_road(i);
        (i.speed, i.obstacle_distance) = (9.0, p.obstacle_margin + draw.magnitude(-3, 4));
    }),
    ("too fast for an obstacle just past the margin", |draw, p, i| {
        clear_road(i);
        (i.speed, i.obstacle_distance) =
            (draw.signed(1.0), p.obstacle_margin + draw.magnitude(-50, -1));
    }),
    ("at the stop cap of an obstacle beyond any scan", |draw, p, i| {
        let far = [draw.magnitude(5, 8), draw.magnitude(8, 996), 1e300, draw.magnitude(1022, 1024)];
        i.obstacle_distance = draw.pick(&far);
        i.speed = draw.near(stop_cap(draw, p, i.obstacle_distance - p.obstacle_margin));
    }),
    ("at the stop cap of the most room that counts", |draw, p, i| {
        i.obstacle_distance = draw.magnitude(997, 1024);
        i.speed = draw.near(stop_cap(draw, p, i.obstacle_distance));
    }),
    ("an obstacle at the margin", |draw, p, i| i.obstacle_distance = draw.near(p.obstacle_margin)),
    ("an obstacle at 0", |draw, _, i| i.obstacle_distance = draw.near_either(0.0)),
    ("at the steering limit", |draw, p, i| {
        (i.cross_track, i.curvature) = (0.0, draw.near_either(p.max_curvature));
    }),
    ("a base curvature at the steering limit", |draw, p, i| {
        (i.curvature, i.base_curvature) = (f64::NAN, draw.near_either(p.max_curvature));
    }),
    ("at the top speed", |draw, p, i| {
        clear_road(i);
        i.speed = draw.near(p.max_speed);
    }),
    ("at the top speed in reverse", |draw, p, i| {
        clear_road(i);
        i.speed = draw.near(p.min_speed);
    }),
    ("a base speed at a speed limit", |draw, p, i| {
        clear_road(i);
        let limit = draw.pick(&[p.min_speed, p.max_speed]);
        (i.speed, i.base_speed) = (f64::NAN, draw.near(limit));
    }),
    ("a proposal that is not finite", |draw, _, i| {
        let broken = draw.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
        (i.curvature, i.speed) =
            draw.pick(&[(broken, i.speed), (i.curvature, broken), (broken, broken)]);
        (i.base_curvature, i.base_speed) = (i.base_curvature * 1.5, i.base_speed * 1.5);
    }),
    ("an unusable scan, with a curvature to correct", |draw, _, i| {
        i.obstacle_distance = draw.pick(&[f64::NAN, f64::NEG_INFINITY]);
        (i.cross_track, i.curvature) =
            (draw.pick(&[-9.0, 0.0, 9.0]), draw.pick(&[-0.3, 0.3, f64::NAN]));
    }),
    ("unusable inputs, with a base curvature past the limit", |draw, _, i| {
        (i.speed_cap, i.base_curvature) = (draw.pick(&[f64::NAN, f64::INFINITY]), draw.signed(0.3));
        i.obstacle_distance = draw.pick(&[i.obstacle_distance, f64::NAN]);
    }),
    ("unusable inputs, and a proposal that is the stop already", |draw, _, i| {
        (i.curvature, i.speed) = (i.base_curvature, draw.near_either(0.0));
        (i.cross_track, i.obstacle_distance) = draw.pick(&[(f64::NAN, 9.0), (0.0, f64::NAN)]);
    }),
    ("finite values whose sum is not", |draw, _, i| near_overflow(draw, i)),
    ("zeros of both signs", |draw, _, i| {
        for value in [&mut i.curvature, &mut i.speed, &mut i.base_curvature, &mut i.base_speed] {
            *value = draw.pick(&[0.0, -0.0, *value, -*value]);
        }
        (i.cross_track, i.speed_cap) = (draw.pick(&[-9.0, 0.0, 9.0]), draw.pick(&[0.0, -0.0, 5.0]));
        i.obstacle_distance = draw.pick(&[1.0, f64::INFINITY]);
    }),
];
