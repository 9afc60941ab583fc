//! Lines that the vehicle can follow, as stations at most about a metre apart.

use crate::curves::Curve;
use crate::{Point, Pose, angle};

/// One point of a line, with how the vehicle passes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// The middle of the rear axle.
    pub at: Point,
    /// The unit vector towards the nose.
    pub heading: Point,
    /// The steering, positive to the left, in 1/m.
    pub curvature: f64,
    /// Whether the vehicle goes on from here in reverse.
    pub backwards: bool,
}

impl Station {
    /// The station of a vehicle that stands at a pose with straight wheels.
    #[inline]
    pub fn new(pose: Pose) -> Self {
        Self { at: pose.at(), heading: pose.heading(), curvature: 0.0, backwards: false }
    }

    /// The pose of a vehicle at the station.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.at, angle(self.heading))
    }

    /// This station as it is passed when its forward line is driven from the other end.
    pub fn turned(self) -> Self {
        Self { heading: -self.heading, curvature: -self.curvature, ..self }
    }

    /// This station with the steering and the gear of the one before, as the vehicle arrives.
    pub fn reached_from(&self, before: &Self) -> Self {
        Self { curvature: before.curvature, backwards: before.backwards, ..*self }
    }

    /// The unit vector in the direction of travel.
    pub fn travel(&self) -> Point {
        if self.backwards { -self.heading } else { self.heading }
    }

    /// This station and those after it along an arc, each `step_m` on. A negative step reverses.
    #[inline]
    pub fn arc(self, curvature: f64, step_m: f64) -> impl Iterator<Item = Self> {
        let first = Self { curvature, backwards: step_m < 0.0, ..self };
        let step = arc_step(curvature, step_m);
        std::iter::successors(Some(first), move |last| Some(step(last)))
    }
}

/// The function that takes any station one step along an arc, without trigonometry.
#[inline]
pub(crate) fn arc_step(curvature: f64, step_m: f64) -> impl Fn(&Station) -> Station {
    let end = Pose::default().advance(curvature, step_m);
    let (chord, turn) = (end.at(), end.heading());
    move |from| {
        let (at, heading) = (from.at + from.heading.rotate(chord), from.heading.rotate(turn));
        Station { at, heading, curvature, backwards: step_m < 0.0 }
    }
}

/// The stations of a curve, with both ends.
#[inline]
pub fn stations(curve: &Curve) -> impl Iterator<Item = Station> {
    let last = curve.segments().len().saturating_sub(1);
    let mut pose = curve.start;
    let along = curve.segments().iter().enumerate().flat_map(move |(index, segment)| {
        let start = Station::new(pose);
        pose = pose.advance(segment.curvature, segment.length_m);
        let steps = segment.length_m.abs().ceil();
        let count = steps as usize + usize::from(index == last);
        start.arc(segment.curvature, segment.length_m / steps).take(count)
    });
    along.chain(curve.segments().is_empty().then(|| Station::new(curve.start)))
}

/// A forward line, driven from its other end.
pub fn turned(line: &[Station]) -> Vec<Station> {
    line.iter().rev().map(|station| station.turned()).collect()
}

/// Continues a line with one that starts where it ends.
pub fn join(line: &mut Vec<Station>, next: impl IntoIterator<Item = Station>) {
    line.pop();
    line.extend(next);
}

/// The length of a line, by its chords.
pub fn length_m(line: &[Station]) -> f64 {
    line.windows(2).map(|pair| pair[0].at.distance(pair[1].at)).sum()
}

/// The parts of a line between its changes of direction. Neighbours share the cusp.
pub fn stretches(line: &[Station]) -> impl Iterator<Item = &[Station]> {
    let mut first = 0;
    (1..line.len()).filter_map(move |index| {
        let ends = index + 1 == line.len() || line[index].backwards != line[first].backwards;
        ends.then(|| &line[std::mem::replace(&mut first, index)..=index])
    })
}

/// A line resampled to evenly spaced stations, as near to a metre as each stretch allows.
pub fn resampled(line: &[Station]) -> Vec<Station> {
    let mut even = line[..line.len().min(1)].to_vec();
    for stretch in stretches(line) {
        let places = spaced(stretch, |station| station.at, |length_m| length_m.round().max(1.0));
        let backwards = stretch[0].backwards;
        let station = |(index, share)| between(&stretch[index], &stretch[index + 1], share);
        let mut part = Vec::from_iter(places.map(|place| Station { backwards, ..station(place) }));
        take_curvature_from_headings(&mut part);
        join(&mut even, part);
    }
    even
}

/// Equally spaced places along a polyline, with both ends, each as a segment and a share of it.
fn spaced<T>(
    line: &[T],
    at: impl Fn(&T) -> Point,
    steps: impl Fn(f64) -> f64,
) -> impl Iterator<Item = (usize, f64)> {
    let sides: Vec<f64> = line.windows(2).map(|pair| at(&pair[0]).distance(at(&pair[1]))).collect();
    let length_m: f64 = sides.iter().sum();
    let steps = steps(length_m);
    let (mut side, mut passed_m) = (0, 0.0);
    (0..=steps as usize).map(move |step| {
        let arc_m = length_m * step as f64 / steps;
        while side + 1 < sides.len() && passed_m + sides[side] < arc_m {
            passed_m += sides[side];
            side += 1;
        }
        (side, if sides[side] > 0.0 { ((arc_m - passed_m) / sides[side]).min(1.0) } else { 0.0 })
    })
}

/// A point on the cubic between two stations. On the chord it would cut each arc short.
#[inline]
pub fn between(from: &Station, to: &Station, share: f64) -> Station {
    let chord = to.at - from.at;
    let reach = if from.backwards { -chord.length() } else { chord.length() };
    let bulge = (from.heading * reach - chord).lerp(chord - to.heading * reach, share);
    Station {
        at: from.at + chord * share + bulge * share * (1.0 - share),
        heading: from.heading.lerp(to.heading, share).normalize(),
        ..*from
    }
}

fn take_curvature_from_headings(stretch: &mut [Station]) {
    for index in 0..stretch.len() {
        let before = stretch[index.saturating_sub(1)];
        let after = stretch[(index + 1).min(stretch.len() - 1)];
        let turn = 2.0 * libm::asin(0.5 * before.heading.distance(after.heading));
        let chord_m = before.at.distance(after.at).max(1e-9);
        let side = before.travel().perp_dot(after.travel()).signum();
        let sign = if before.backwards { -side } else { side };
        stretch[index].curvature = sign * 2.0 * libm::sin(0.5 * turn) / chord_m;
    }
}

/// Points about a metre apart along a polyline of two or more, with both ends.
pub fn metre_points(polyline: &[Point]) -> Vec<Point> {
    let places = spaced(polyline, |&at| at, |length_m| length_m.round().max(2.0));
    places.map(|(side, share)| polyline[side].lerp(polyline[side + 1], share)).collect()
}

/// Stations along points that are about a metre apart, with the kinks rounded over a few metres.
/// A ring does not repeat its first point. The ends of an open line stay where they are.
pub fn smoothed(mut points: Vec<Point>, ring: bool) -> Vec<Station> {
    /// As a Gaussian of 2.4 m: a kink of 45 degrees becomes a bend that a loop may take.
    const PASSES: usize = 12;
    let count = points.len();
    let around = |points: &[Point], index: usize| match index {
        0 if !ring => [2.0 * points[0] - points[1], points[1]],
        _ if !ring && index + 1 == count => {
            [points[index - 1], 2.0 * points[index] - points[index - 1]]
        }
        _ => [points[(index + count - 1) % count], points[(index + 1) % count]],
    };
    for _ in 0..PASSES {
        let blend = |index| {
            let [before, after] = around(&points, index);
            0.25 * (before + after) + 0.5 * points[index]
        };
        points = (0..count).map(blend).collect();
    }
    let station = |index: usize| {
        let ([before, after], at) = (around(&points, index), points[index]);
        let (inward, outward) = (at - before, after - at);
        let (one, other) = (inward.normalize_or_zero(), outward.normalize_or_zero());
        // A line that stalls or doubles back has no heading: no vehicle can steer it.
        let curvature = match one.dot(other) > 0.0 {
            true => 2.0 * one.perp_dot(other) / before.distance(after),
            false => f64::INFINITY,
        };
        Station { at, heading: (one + other).normalize_or(Point::X), curvature, backwards: false }
    };
    (0..count).map(station).collect()
}
