//! The words of Dubins and of Reeds and Shepp, with the radius as the unit of length.
//!
//! Each word leaves on a circle through the start, drives a middle, and arrives on a circle through
//! the goal. The distance between the two centres fixes the middle. The first arc then swings the
//! middle round until it meets the goal's circle, and the last arc makes up the heading.
//!
//! Only words that begin to the left are written out. The rest are their mirror images, the same
//! middles in the other gear, and the words from the goal to the start driven back.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::curve::{Curve, Segment};
use crate::{Point, Pose, angle, unit, wrap};

/// Less than this is rounding. Without it, an arc of -1e-17 would become a full turn.
const SLACK: f64 = 1e-11;

const LEFT: f64 = 1.0;
const STRAIGHT: f64 = 0.0;
const RIGHT: f64 = -1.0;

#[derive(Clone, Copy, PartialEq)]
enum Gears {
    Forward,
    Both,
}

/// What lies between the first arc and the last.
#[derive(Clone, Copy)]
struct Middle {
    /// The curvature and the length of each piece.
    pieces: [(f64, f64); 3],
    /// The direction from the first centre to the last, seen from the heading as the middle begins.
    bearing: f64,
}

impl Middle {
    fn new(some: &[(f64, f64)], bearing: f64) -> Self {
        let mut pieces = [(STRAIGHT, 0.0); 3];
        pieces[..some.len()].copy_from_slice(some);
        Self { pieces, bearing }
    }

    fn in_other_gear(self) -> Self {
        let pieces = self.pieces.map(|(curvature, length)| (curvature, -length));
        Self { pieces, bearing: PI - self.bearing }
    }
}

/// The side of the last arc, and the middle for centres at a given distance, if there is one.
type Word = (f64, fn(f64) -> Option<Middle>);

const FORWARD: &[Word] = &[(LEFT, outer_tangent), (RIGHT, inner_tangent), (LEFT, long_arc)];
const REVERSING: &[Word] = &[
    (LEFT, outer_tangent),
    (RIGHT, inner_tangent),
    (LEFT, short_arc),
    (RIGHT, arcs_about_a_cusp),
    (RIGHT, arcs_between_cusps),
    (RIGHT, straight_between_quarters),
];
/// The words that differ when they are read from the goal.
const ASYMMETRIC: &[Word] =
    &[(LEFT, quarter_and_inner_tangent), (RIGHT, quarter_and_outer_tangent)];

/// `value` if it is above 0, and 0 if it is within rounding of it.
fn not_negative(value: f64) -> Option<f64> {
    (value >= -SLACK).then_some(if value > SLACK { value } else { 0.0 })
}

/// How far one centre is ahead of the other, when it is also two radii to the side.
fn along(apart: f64) -> Option<f64> {
    Some(not_negative(apart - 2.0)?.sqrt() * (apart + 2.0).sqrt())
}

/// The angle with this cosine, which may be past 1 or -1 by rounding.
fn arc_of(cosine: f64) -> Option<f64> {
    (cosine.abs() <= 1.0 + SLACK).then(|| libm::acos(cosine.clamp(-1.0, 1.0)))
}

fn outer_tangent(apart: f64) -> Option<Middle> {
    Some(Middle::new(&[(STRAIGHT, not_negative(apart)?)], 0.0))
}

fn inner_tangent(apart: f64) -> Option<Middle> {
    let straight = along(apart)?;
    Some(Middle::new(&[(STRAIGHT, straight)], libm::atan2(-2.0, straight)))
}

/// The three centres make a triangle with two sides of 2, and the arc is the angle between these.
fn short_arc(apart: f64) -> Option<Middle> {
    let half = FRAC_PI_2 - arc_of(not_negative(apart)? / 4.0)?;
    Some(Middle::new(&[(RIGHT, 2.0 * half)], -half))
}

fn long_arc(apart: f64) -> Option<Middle> {
    let mut middle = short_arc(apart)?.in_other_gear();
    middle.pieces[0].1 += TAU;
    Some(middle)
}

/// The four centres make a crossed trapezium, so `apart = 4 cos(arc) - 2`.
fn arcs_about_a_cusp(apart: f64) -> Option<Middle> {
    let arc = arc_of((apart + 2.0) / 4.0)?;
    Some(Middle::new(&[(RIGHT, arc), (LEFT, -arc)], -FRAC_PI_2 - arc))
}

/// The centres zigzag: two steps of 2 to the right, and between them one back, turned by the arc.
fn arcs_between_cusps(apart: f64) -> Option<Middle> {
    let cosine = (20.0 - apart * apart) / 16.0;
    let arc = arc_of(cosine)?;
    Some(Middle::new(&[(RIGHT, arc), (LEFT, arc)], libm::atan2(cosine - 2.0, libm::sin(arc))))
}

fn quarter_and_outer_tangent(apart: f64) -> Option<Middle> {
    Some(Middle::new(&[(RIGHT, FRAC_PI_2), (STRAIGHT, not_negative(apart - 2.0)?)], -FRAC_PI_2))
}

fn quarter_and_inner_tangent(apart: f64) -> Option<Middle> {
    let across = along(apart)?;
    let pieces = [(RIGHT, FRAC_PI_2), (STRAIGHT, not_negative(across - 2.0)?)];
    Some(Middle::new(&pieces, libm::atan2(-across, 2.0)))
}

fn straight_between_quarters(apart: f64) -> Option<Middle> {
    let across = along(apart)?;
    let pieces = [(RIGHT, FRAC_PI_2), (STRAIGHT, not_negative(across - 4.0)?), (LEFT, FRAC_PI_2)];
    Some(Middle::new(&pieces, libm::atan2(-across, 2.0)))
}

/// The step from the centre of the first circle to that of the last.
#[derive(Clone, Copy)]
struct Centres {
    apart: f64,
    bearing: f64,
}

/// The goal as the start sees it, mirrored if `side` is `RIGHT`.
#[derive(Clone, Copy)]
struct View {
    side: f64,
    turn: f64,
    to_left: Centres,
    to_right: Centres,
}

impl View {
    /// The plain view and its mirror image.
    fn pair(from: Pose, to: Pose, radius_m: f64) -> [Self; 2] {
        let (step, ahead) = ((to.at() - from.at()) / radius_m, from.heading());
        let turn = wrap(to.yaw - from.yaw);
        let (at, normal) = (Point::new(ahead.dot(step), ahead.perp_dot(step)), unit(turn).perp());
        [LEFT, RIGHT].map(|side| {
            let centres = |last: f64| {
                let step = (at + normal * (side * last)) * Point::new(1.0, side) - Point::Y;
                Centres { apart: libm::hypot(step.x, step.y), bearing: angle(step) }
            };
            Self { side, turn: side * turn, to_left: centres(LEFT), to_right: centres(RIGHT) }
        })
    }

    fn centres(&self, last: f64) -> Centres {
        if last == LEFT { self.to_left } else { self.to_right }
    }

    /// The middle with the arc before it and the arc after it.
    fn complete(&self, middle: Middle, last: f64, gears: Gears) -> Pieces {
        let centres = self.centres(last);
        let ends_turn = self.turn - middle.pieces.iter().map(|(k, length)| k * length).sum::<f64>();
        // The nearer the centres, the less a swing moves the goal, and the less sure is its angle.
        let is_rounding = |swing: f64| wrap(swing).abs() * centres.apart.min(1.0) <= SLACK;
        let mut first = centres.bearing - middle.bearing;
        if is_rounding(first) {
            first = 0.0;
        } else if is_rounding(ends_turn - first) {
            first = ends_turn;
        }
        let arc = |turn: f64| match wrap(turn) {
            turn if turn.abs() <= SLACK => 0.0,
            // Half a turn is as short in either gear, and forwards is the better gear.
            turn if turn < 0.0 && (gears == Gears::Forward || turn < SLACK - PI) => turn + TAU,
            turn => turn,
        };
        let [a, b, c] = middle.pieces;
        [(LEFT, arc(first)), a, b, c, (last, arc(last * (ends_turn - first)))]
            .map(|(curvature, length)| (self.side * curvature, length))
    }
}

/// The curvature and the length of each piece of a word.
type Pieces = [(f64, f64); 5];

/// Each curve of some words that leads from one pose to another.
fn solve(words: &'static [Word], views: [View; 2], gears: Gears) -> impl Iterator<Item = Pieces> {
    let count = if gears == Gears::Both { 2 } else { 1 };
    // By number, since nested iterators would take longer to move about than the words to solve.
    (0..2 * count * words.len()).filter_map(move |number| {
        let ((last, middle), view) = (words[number / count / 2], &views[number / count % 2]);
        let middle = middle(view.centres(last).apart)?;
        let middle = if number % count == 0 { middle } else { middle.in_other_gear() };
        Some(view.complete(middle, last, gears))
    })
}

/// Each of the six forward Dubins words that joins the poses. Two may be the same path.
pub fn dubins_all(from: Pose, to: Pose, radius_m: f64) -> impl Iterator<Item = Curve> {
    let words = solve(FORWARD, View::pair(from, to, radius_m), Gears::Forward);
    words.filter_map(move |pieces| curve(from, pieces, radius_m))
}

/// Each Reeds-Shepp word that joins the poses, at most 40. Two may be the same path.
///
/// The first and last arcs turn by half a circle at most, so these hold all 48 classical words.
pub fn reeds_shepp_all(from: Pose, to: Pose, radius_m: f64) -> impl Iterator<Item = Curve> {
    let (views, gears) = (View::pair(from, to, radius_m), Gears::Both);
    let back = solve(ASYMMETRIC, View::pair(to, from, radius_m), gears).map(|mut pieces| {
        pieces.reverse();
        pieces.map(|(curvature, length)| (curvature, -length))
    });
    let words = solve(REVERSING, views, gears).chain(solve(ASYMMETRIC, views, gears)).chain(back);
    words.filter_map(move |pieces| curve(from, pieces, radius_m))
}

#[inline]
fn curve(from: Pose, pieces: Pieces, radius_m: f64) -> Option<Curve> {
    let segment = |(curvature, length): (f64, f64)| Segment {
        curvature: curvature / radius_m,
        length_m: length * radius_m,
    };
    let curve = Curve::new(from, &pieces.map(segment));
    (radius_m > 0.0 && curve.length_m().is_finite()).then_some(curve)
}

/// The shortest forward path. `None` if a number is not finite or the radius is not above 0.
pub fn dubins(from: Pose, to: Pose, radius_m: f64) -> Option<Curve> {
    shortest(dubins_all(from, to, radius_m), radius_m)
}

/// The shortest path that may reverse. `None` if a number is not finite or the radius not above 0.
pub fn reeds_shepp(from: Pose, to: Pose, radius_m: f64) -> Option<Curve> {
    shortest(reeds_shepp_all(from, to, radius_m), radius_m)
}

/// Simple words come first and keep a tie, so that rounding adds no cusp.
fn shortest(curves: impl Iterator<Item = Curve>, radius_m: f64) -> Option<Curve> {
    let is_shorter = |a: &Curve, b: &Curve| a.length_m() < b.length_m() - SLACK * radius_m;
    curves.reduce(|best, next| if is_shorter(&next, &best) { next } else { best })
}
