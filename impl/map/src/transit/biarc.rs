//! Biarcs, which are the shape of a link.

use fieldproof_geometry::Point;
use fieldproof_geometry::curves::{Curve, Segment};
use fieldproof_geometry::line::Station;

/// The weight of the bending energy (the integral of the squared curvature).
const BENDING_COST_M2: f64 = 25.0;

/// Two arcs that meet smoothly. Unlike a Dubins curve it is as wide as its ends allow, and it takes
/// no trigonometry to judge.
pub(super) struct Biarc {
    pub joint: Point,
    chords_m: [f64; 2],
    curvatures: [f64; 2],
}

impl Biarc {
    /// The biarc with tangents of equal length, if neither arc is too tight or turns too far.
    pub fn between(start: &Station, end: &Station, max_curvature: f64) -> Option<Self> {
        let chord = end.at - start.at;
        let squared = chord.length_squared();
        let ahead = chord.dot(start.heading).min(chord.dot(end.heading));
        if ahead <= 0.0 || ahead * ahead < 0.04 * squared || squared < 1.0 {
            return None;
        }
        let along = chord.dot(start.heading + end.heading);
        let spread = 2.0 * (1.0 - start.heading.dot(end.heading));
        let tangent_m = squared / (along + (along * along + spread * squared).sqrt());
        let joint = 0.5 * (start.at + end.at + tangent_m * (start.heading - end.heading));
        let (first, second) = (joint - start.at, end.at - joint);
        let curvatures = [
            2.0 * start.heading.perp_dot(first) / first.length_squared(),
            2.0 * second.perp_dot(end.heading) / second.length_squared(),
        ];
        let is_wide = curvatures.iter().all(|curvature| curvature.abs() <= max_curvature);
        is_wide.then(|| Self { joint, chords_m: [first.length(), second.length()], curvatures })
    }

    /// The approximate cost of the biarc, with a penalty for bending.
    pub fn cost(&self, cost_per_m: f64) -> f64 {
        let arc = |(chord_m, curvature): (f64, f64)| {
            let length_m = chord_m * (1.0 + (chord_m * curvature).powi(2) / 22.0);
            length_m * (cost_per_m + BENDING_COST_M2 * curvature * curvature)
        };
        self.chords_m.into_iter().zip(self.curvatures).map(arc).sum()
    }

    pub fn curve(&self, start: &Station) -> Curve {
        let segments = [0, 1].map(|part| {
            let (chord_m, curvature) = (self.chords_m[part], self.curvatures[part]);
            let sine = 0.5 * chord_m * curvature;
            let stretch = if sine == 0.0 { 1.0 } else { libm::asin(sine) / sine };
            Segment { curvature, length_m: chord_m * stretch }
        });
        Curve::new(start.pose(), &segments)
    }
}
