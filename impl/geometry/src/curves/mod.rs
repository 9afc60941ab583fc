//! The shortest paths of a vehicle with a least turning radius.
//!
//! Dubins curves only go forwards, and Reeds-Shepp curves may reverse. Nothing here allocates.
//! A curve ends within about 1e-11 of the radius, or of its length if that is more, from its goal.

#[cfg(test)]
mod tests;
mod words;

use crate::Pose;
use words::SLACK;

const MOST_SEGMENTS: usize = 5;

/// An arc or a straight, which [`Pose::advance`] drives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Segment {
    /// In 1/m, positive with the wheels to the left.
    pub curvature: f64,
    /// A negative length goes backwards.
    pub length_m: f64,
}

/// Up to five segments from a pose, none of zero length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    start: Pose,
    segments: [Segment; MOST_SEGMENTS],
    count: usize,
}

impl Curve {
    /// The curve of those segments that have a length.
    ///
    /// # Panics
    ///
    /// If more than five have one.
    #[inline]
    pub fn new(start: Pose, segments: &[Segment]) -> Self {
        let mut curve = Self { start, segments: Default::default(), count: 0 };
        for &segment in segments.iter().filter(|segment| segment.length_m != 0.0) {
            curve.segments[curve.count] = segment;
            curve.count += 1;
        }
        curve
    }

    /// Where it begins.
    pub fn start(&self) -> Pose {
        self.start
    }

    /// In the order of driving. There are none if the goal is the start.
    #[inline]
    pub fn segments(&self) -> &[Segment] {
        &self.segments[..self.count]
    }

    /// The distance driven, forwards and backwards alike.
    #[inline]
    pub fn length_m(&self) -> f64 {
        self.segments().iter().fold(0.0, |sum, segment| sum + segment.length_m.abs())
    }

    /// Where it ends.
    pub fn end(&self) -> Pose {
        self.segments().iter().fold(self.start, |pose, s| pose.advance(s.curvature, s.length_m))
    }

    /// How often the direction of travel changes.
    pub fn cusps(&self) -> usize {
        let changes = |pair: &&[Segment]| (pair[0].length_m < 0.0) != (pair[1].length_m < 0.0);
        self.segments().windows(2).filter(changes).count()
    }
}

/// Each of the six forward words that joins the poses. Two may be the same path.
pub fn dubins_all(from: Pose, to: Pose, radius_m: f64) -> impl Iterator<Item = Curve> {
    words::forward(from, to, radius_m)
}

/// Each word that joins the poses with reversing allowed, at most 40. Two may be the same path.
///
/// The first and last arcs go the shorter way round, so these hold all 48 classical words.
pub fn reeds_shepp_all(from: Pose, to: Pose, radius_m: f64) -> impl Iterator<Item = Curve> {
    words::reversing(from, to, radius_m)
}

/// The shortest forward path. `None` if a number is not finite or the radius is not above 0.
pub fn dubins(from: Pose, to: Pose, radius_m: f64) -> Option<Curve> {
    shortest(dubins_all(from, to, radius_m), radius_m)
}

/// The shortest path that may reverse. `None` as for [`dubins`].
pub fn reeds_shepp(from: Pose, to: Pose, radius_m: f64) -> Option<Curve> {
    shortest(reeds_shepp_all(from, to, radius_m), radius_m)
}

/// Simple words come first and keep a tie, so that rounding adds no cusp.
fn shortest(curves: impl Iterator<Item = Curve>, radius_m: f64) -> Option<Curve> {
    curves.reduce(
        |best, next| {
            if next.length_m() < best.length_m() - SLACK * radius_m { next } else { best }
        },
    )
}
