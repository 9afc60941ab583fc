//! The three turns into another aisle, in the order in which they are tried.
//!
//! A turn starts at the origin, heading along `x` on to the headland. Its reach is that of the
//! midpoint rule, with equal steps of at most 0.05 m in each segment.

use std::f64::consts::{FRAC_PI_2, PI};
use std::fmt;

use fieldproof_map::Point;
use fieldproof_map::curves::Segment;
use fieldproof_map::geometry::unit;
use serde::Serialize;

use crate::vehicle::Body;

/// The step at which a turn is traced and swept.
pub(super) const STEP_M: f64 = 0.05;
/// The roomiest radius, as a multiple of the least. It leaves a fifth of the steering to trim with.
const ROOMY: f64 = 1.35;
const RADIUS_STEP_M: f64 = 0.05;
/// The first arc of a three-point turn is a multiple of this.
const FIRST_ARC_STEP_RAD: f64 = 0.1;

/// The shape of a headland turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Two quarter circles, and a straight between them.
    UTurn,
    /// Away from the other aisle, and then round through more than half a circle.
    Bulb,
    /// Three arcs, the middle one backwards.
    ThreePoint,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["u-turn", "bulb", "three-point"][*self as usize])
    }
}

/// A turn through half a circle, without the straights that lead to it and from it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Turn {
    /// The shape of the turn.
    pub kind: Kind,
    /// The radius of each arc.
    pub radius_m: f64,
    /// How far up the headland the body gets.
    pub reach_m: f64,
    /// The distance that the rear axle drives, forwards and backwards alike.
    pub length_m: f64,
    /// The arcs and straights, in the order of driving. One may have no length.
    #[serde(skip)]
    pub segments: [Segment; 3],
}

/// Each turn that ends `offset_m` to the left and reaches at most `room_m`, the gentlest first.
/// `least_m` is the vehicle's least turning radius.
pub fn ladder(body: Body, least_m: f64, offset_m: f64, room_m: f64) -> impl Iterator<Item = Turn> {
    let across_m = offset_m.abs();
    let radii = move |first_m: f64| {
        let falling = (0..).map(move |step| first_m - f64::from(step) * RADIUS_STEP_M);
        falling.take_while(move |&radius_m| radius_m >= least_m)
    };
    let tight = radii(ROOMY * least_m).take_while(move |&radius_m| across_m < 2.0 * radius_m);
    let u_turns = radii((ROOMY * least_m).min(0.5 * across_m))
        .map(move |radius_m| (Kind::UTurn, radius_m, u_turn(across_m, radius_m)));
    let bulbs = tight.clone().map(move |radius_m| (Kind::Bulb, radius_m, bulb(across_m, radius_m)));
    let three_points = tight.flat_map(move |radius_m| {
        (1..=(PI / FIRST_ARC_STEP_RAD) as u32).rev().filter_map(move |steps| {
            let segments = three_point(across_m, radius_m, f64::from(steps) * FIRST_ARC_STEP_RAD)?;
            Some((Kind::ThreePoint, radius_m, segments))
        })
    });
    u_turns.chain(bulbs).chain(three_points).filter_map(move |(kind, radius_m, leftwards)| {
        let reach_m = reach_m(&body, &leftwards, room_m)?;
        let side = 1.0_f64.copysign(offset_m);
        let segments = leftwards.map(|s| Segment { curvature: side * s.curvature, ..s });
        let length_m = segments.iter().map(|segment| segment.length_m.abs()).sum();
        Some(Turn { kind, radius_m, reach_m, length_m, segments })
    })
}

/// A negative radius steers to the right. The heading changes by `turn_rad`.
fn arc(radius_m: f64, turn_rad: f64) -> Segment {
    Segment { curvature: 1.0 / radius_m, length_m: radius_m * turn_rad }
}

fn u_turn(across_m: f64, radius_m: f64) -> [Segment; 3] {
    let straight = Segment { curvature: 0.0, length_m: across_m - 2.0 * radius_m };
    [arc(radius_m, FRAC_PI_2), straight, arc(radius_m, FRAC_PI_2)]
}

fn bulb(across_m: f64, radius_m: f64) -> [Segment; 3] {
    let away_rad = libm::acos(across_m / (2.0 * radius_m));
    [arc(-radius_m, -away_rad), arc(radius_m, PI + away_rad), Segment::default()]
}

/// The turn with a given first arc, if a backward arc lands it on the aisle.
fn three_point(across_m: f64, radius_m: f64, first_rad: f64) -> Option<[Segment; 3]> {
    let cos_first = libm::cos(first_rad);
    // The landing is linear in the cosine of the heading at the second cusp.
    let landing = |[first_m, back_m, last_m]: [f64; 3]| {
        let cos = (across_m - first_m * (1.0 - cos_first) + back_m * cos_first - last_m)
            / (back_m + last_m);
        (-1.0..cos_first).contains(&cos).then(|| {
            let cusp_rad = libm::acos(cos);
            let back = arc(-radius_m, cusp_rad - first_rad);
            [arc(radius_m, first_rad), back, arc(radius_m, PI - cusp_rad)]
        })
    };
    // The poses of the midpoint rule lie on a circle that is a little wider than the true one.
    let traced_radius_m = |segment: Segment| {
        let turn_rad = steps(&segment).1 * segment.curvature;
        radius_m * (1.0 + turn_rad * turn_rad / 24.0)
    };
    landing(landing([radius_m; 3])?.map(traced_radius_m))
}

/// The count of a segment's steps, and the signed length of each.
fn steps(segment: &Segment) -> (usize, f64) {
    let count = (segment.length_m.abs() / STEP_M).ceil();
    (count as usize, segment.length_m / count.max(1.0))
}

/// How far any corner gets along `x`, unless that is beyond the room.
fn reach_m(body: &Body, segments: &[Segment], room_m: f64) -> Option<f64> {
    let (mut x_m, mut heading, mut reach_m) = (0.0, Point::X, body.front_m);
    for segment in segments {
        let (count, step_m) = steps(segment);
        let half_turn = unit(0.5 * step_m * segment.curvature);
        let turn = half_turn.rotate(half_turn);
        for _ in 0..count {
            x_m += step_m * heading.rotate(half_turn).x;
            heading = heading.rotate(turn);
            let end_m = heading.x * if heading.x > 0.0 { body.front_m } else { -body.rear_m };
            let corner_m = x_m + end_m + 0.5 * body.width_m * heading.y.abs();
            if corner_m > room_m {
                return None;
            }
            reach_m = if corner_m > reach_m { corner_m } else { reach_m };
        }
    }
    (reach_m <= room_m).then_some(reach_m)
}
