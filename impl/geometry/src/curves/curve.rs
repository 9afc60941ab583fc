//! A short path of arcs and straights.

use crate::Pose;

const MAX_SEGMENTS: usize = 5;

/// An arc or a straight, which [`Pose::advance`] drives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Segment {
    /// The curvature in 1/m, positive with the wheels to the left.
    pub curvature: f64,
    /// The length, which is negative for driving backwards.
    pub length_m: f64,
}

/// Up to five segments from a pose, none of zero length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    /// The pose at which the curve begins.
    pub start: Pose,
    segments: [Segment; MAX_SEGMENTS],
    count: usize,
}

impl Curve {
    /// The curve from a pose along some segments. Those of zero length are left out.
    ///
    /// # Panics
    ///
    /// If more than five segments have a length.
    #[inline]
    pub fn new(start: Pose, segments: &[Segment]) -> Self {
        let mut curve = Self { start, segments: Default::default(), count: 0 };
        for &segment in segments.iter().filter(|segment| segment.length_m != 0.0) {
            curve.segments[curve.count] = segment;
            curve.count += 1;
        }
        curve
    }

    /// The segments, in the order of driving. There are none if the goal is the start.
    #[inline]
    pub fn segments(&self) -> &[Segment] {
        &self.segments[..self.count]
    }

    /// The distance driven, forwards and backwards alike.
    #[inline]
    pub fn length_m(&self) -> f64 {
        self.segments().iter().fold(0.0, |sum, segment| sum + segment.length_m.abs())
    }

    /// The pose at which the curve ends.
    pub fn end(&self) -> Pose {
        self.segments().iter().fold(self.start, |pose, s| pose.advance(s.curvature, s.length_m))
    }
}
