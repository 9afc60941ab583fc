//! The path from the last cusp to the next, on which each chunk lies.

use fieldproof_checked::chunk::{Ground, Station, Vehicle};
use fieldproof_checked::number::{clamp, max, min};
use fieldproof_map::Point;
use fieldproof_map::geometry::unit;
use fieldproof_route::PathPoint;

use crate::course::Course;
use crate::decision::Senses;
use crate::driver::{aim, between};
use crate::params::Params;

#[derive(Clone, Copy)]
pub(super) struct Stretch<'a> {
    /// The points of the stretch, of which there are two or more.
    pub points: &'a [PathPoint],
    arcs_m: &'a [f64],
    /// -1 backwards, and else 1.
    pub direction: f64,
}

impl<'a> Stretch<'a> {
    pub fn of(course: &'a Course, stretch: usize) -> Self {
        let range = course.stretches[stretch].start..=course.stretches[stretch].end;
        let points = &course.path.points[range.clone()];
        let direction = if points[0].backwards { -1.0 } else { 1.0 };
        Self { points, arcs_m: &course.arcs_m[range], direction }
    }

    pub fn end_m(&self) -> f64 {
        self.arcs_m[self.arcs_m.len() - 1]
    }

    /// The segment that holds an arc length, or else the nearest.
    pub fn segment(&self, arc_m: f64) -> usize {
        self.arcs_m[1..self.arcs_m.len() - 1].partition_point(|&start_m| start_m <= arc_m)
    }

    /// A quantity of the path at an arc length in a segment. It is level beyond both ends.
    #[inline]
    pub fn read(&self, segment: usize, arc_m: f64, of: fn(&PathPoint) -> f64) -> f64 {
        let (from, to, share) = between(&self.points[segment..segment + 2], arc_m);
        of(from) + share.clamp(0.0, 1.0) * (of(to) - of(from))
    }

    /// The point of the path at an arc length, and the unit vector of the travel there. Past the
    /// end, the last arc goes on.
    pub fn frame(&self, arc_m: f64) -> (Point, Point) {
        let ends = &self.points[self.segment(arc_m)..][..2];
        let (from, to, share) = between(ends, arc_m);
        let mut heading = from.heading.lerp(to.heading, share.clamp(0.0, 1.0)).normalize();
        if arc_m > to.arc_m {
            let turn = self.direction * from.curvature * (arc_m - to.arc_m);
            heading = heading.rotate(unit(turn));
        }
        (aim(ends, arc_m), heading * self.direction)
    }

    /// The place on the map of an offset at an arc length.
    pub fn place(&self, arc_m: f64, offset_m: f64) -> Point {
        let (at, travel) = self.frame(arc_m);
        at + travel.perp() * offset_m
    }

    /// The vehicle as the checker takes it. Beyond an end of the stretch, so is its arc length.
    pub fn vehicle(&self, params: &Params, Senses { base, measured, .. }: Senses) -> Vehicle {
        let (at, travel) = self.frame(base.projection.arc_m);
        let heading = measured.pose.heading() * self.direction;
        Vehicle {
            arc: base.projection.arc_m + travel.dot(measured.pose.at() - at),
            offset: base.projection.cross_track_m,
            // Infinite for a vehicle that faces away, so that no chunk starts there.
            slope: travel.perp_dot(heading) / travel.dot(heading).max(0.0),
            speed: measured.speed_mps,
            backwards: self.direction < 0.0,
            end_arc: self.end_m(),
            max_acceleration: params.vehicle.drive.acceleration_mps2,
        }
    }

    /// The ground of each station, with a clear road. Each takes the worst of the path between its
    /// neighbours, so that no bend, narrow or slow place can hide between two stations.
    pub fn ground(&self, stations: &[Station], ground: &mut Vec<Ground>) {
        ground.clear();
        let last = self.points.len() - 2;
        let mut segment = stations.first().map_or(0, |first| self.segment(first.arc_m));
        let mut behind = self.of_segment(segment);
        for (index, station) in stations.iter().enumerate() {
            let own_cap = self.read(segment, station.arc_m, |point| point.cap_mps);
            let next_m = stations.get(index + 1).map_or(f64::NEG_INFINITY, |next| next.arc_m);
            let mut ahead = if next_m > station.arc_m { self.of_segment(segment) } else { behind };
            while segment < last && self.arcs_m[segment + 1] <= next_m {
                segment += 1;
                if self.arcs_m[segment] < next_m {
                    let speed_cap = self.points[segment].cap_mps;
                    ahead = worst(ahead, Ground { speed_cap, ..self.of_segment(segment) });
                }
            }
            ground
                .push(worst(Ground { speed_cap: min(own_cap, behind.speed_cap), ..behind }, ahead));
            behind = ahead;
        }
    }

    /// The ground of a segment, with no speed cap, since that changes along it.
    #[inline]
    fn of_segment(&self, segment: usize) -> Ground {
        let point = &self.points[segment];
        Ground {
            least_curvature: self.direction * point.curvature,
            most_curvature: self.direction * point.curvature,
            half_width_left: point.half_width_left_m,
            half_width_right: point.half_width_right_m,
            speed_cap: f64::INFINITY,
            obstacle_distance: f64::INFINITY,
        }
    }
}

#[inline]
fn worst(a: Ground, b: Ground) -> Ground {
    Ground {
        least_curvature: min(a.least_curvature, b.least_curvature),
        most_curvature: max(a.most_curvature, b.most_curvature),
        half_width_left: min(a.half_width_left, b.half_width_left),
        half_width_right: min(a.half_width_right, b.half_width_right),
        speed_cap: min(a.speed_cap, b.speed_cap),
        ..a
    }
}

/// The offset and the speed of a chunk at an arc length. Beyond its ends they stay as they are.
pub(super) fn sample(stations: &[Station], arc_m: f64) -> Station {
    let (from, to) = around(stations, arc_m);
    let share = clamp((arc_m - from.arc_m) / (to.arc_m - from.arc_m), 0.0, 1.0);
    let mix = |from: f64, to: f64| (1.0 - share) * from + share * to;
    let speed_mps = mix(from.speed_mps.powi(2), to.speed_mps.powi(2)).sqrt();
    let speed_mps = if from.speed_mps + to.speed_mps < 0.0 { 0.0 - speed_mps } else { speed_mps };
    Station { arc_m, offset_m: mix(from.offset_m, to.offset_m), speed_mps }
}

/// The two of two or more stations that an arc length is between, or else the nearest two.
pub(super) fn around(stations: &[Station], arc_m: f64) -> (Station, Station) {
    let index = stations[1..stations.len() - 1].partition_point(|station| station.arc_m <= arc_m);
    (stations[index], stations[index + 1])
}
