//! Points, poses, curves and lines in map metres, and the frame that puts them on the Earth.
//! x is east, y is north, and angles turn anticlockwise from east.
//!
//! Angles go through `libm`, so that each platform computes the same bits.

pub mod curves;
pub mod frame;
pub mod hybrid_a_star;
pub mod line;
pub mod overlay;

use std::f64::consts::{PI, TAU};

use geo::algorithm::buffer::{BufferStyle, LineCap};
use geo::{Area, Buffer};
use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use serde::{Deserialize, Serialize};

/// A position or a displacement, in map metres.
pub type Point = glam::DVec2;

/// The middle of the rear axle, and the direction of the nose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Metres east.
    pub x: f64,
    /// Metres north.
    pub y: f64,
    /// Radians anticlockwise from east.
    pub yaw: f64,
}

impl Pose {
    /// The pose at a point.
    pub fn new(at: Point, yaw: f64) -> Self {
        Self { x: at.x, y: at.y, yaw }
    }

    /// The position of the pose.
    pub fn at(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The unit vector towards the nose.
    #[inline]
    pub fn heading(self) -> Point {
        unit(self.yaw)
    }

    /// The direction of the nose, in degrees clockwise from north.
    pub fn bearing_deg(self) -> f64 {
        (90.0 - self.yaw.to_degrees()).rem_euclid(360.0)
    }

    /// The pose at the same place that faces in the opposite direction.
    pub fn turned(self) -> Self {
        Self { yaw: wrap(self.yaw + PI), ..self }
    }

    /// The pose after driving an arc. A negative length goes backwards.
    #[inline]
    pub fn advance(self, curvature: f64, length_m: f64) -> Self {
        let half_turn = 0.5 * curvature * length_m;
        // By the chord, which stays exact as the curvature goes to 0.
        let chord =
            if half_turn == 0.0 { length_m } else { length_m * libm::sin(half_turn) / half_turn };
        Self::new(self.at() + unit(self.yaw + half_turn) * chord, wrap(self.yaw + 2.0 * half_turn))
    }
}

/// The unit vector at an angle.
#[inline]
pub fn unit(angle: f64) -> Point {
    let (sin, cos) = libm::sincos(angle);
    Point::new(cos, sin)
}

/// The angle of a vector.
#[inline]
pub fn angle(vector: Point) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// An angle, wrapped to `[-π, π)`.
#[inline]
pub fn wrap(angle: f64) -> f64 {
    if (-PI..PI).contains(&angle) {
        return angle;
    }
    let wrapped = (angle + PI).rem_euclid(TAU) - PI;
    // `rem_euclid` can round up to its divisor.
    if wrapped >= PI { -PI } else { wrapped }
}

/// The point of the segment from `a` to `b` that is nearest to `to`.
#[inline]
pub fn nearest_on_segment(a: Point, b: Point, to: Point) -> Point {
    let squared = (b - a).length_squared();
    if squared == 0.0 { a } else { a.lerp(b, ((to - a).dot(b - a) / squared).clamp(0.0, 1.0)) }
}

/// A coordinate of `geo` as a point.
pub fn point(coord: geo::Coord) -> Point {
    Point::new(coord.x, coord.y)
}

/// A point as a coordinate of `geo`.
pub fn coord(point: Point) -> geo::Coord {
    geo::Coord { x: point.x, y: point.y }
}

/// The ends of a line of `geo` as points.
pub fn ends(side: geo::Line) -> [Point; 2] {
    [point(side.start), point(side.end)]
}

/// The least and the greatest coordinates of some points.
pub fn extremes(points: impl Iterator<Item = Point>) -> (Point, Point) {
    points.fold((Point::MAX, Point::MIN), |(low, high), at| (low.min(at), high.max(at)))
}

/// The polygon with the most area among some.
pub fn largest(parts: geo::MultiPolygon) -> Option<geo::Polygon> {
    parts.into_iter().max_by(|a, b| a.unsigned_area().total_cmp(&b.unsigned_area()))
}

/// The ground within half a width of a line, with square ends.
pub fn strip(line: &geo::LineString, width_m: f64) -> geo::MultiPolygon {
    line.buffer_with_style(BufferStyle::new(0.5 * width_m).line_cap(LineCap::Butt))
}

/// A bounding box that an R-tree can hold.
pub type Bounds = Rectangle<[f64; 2]>;

/// The bounding box of a shape, or a point at the origin if it is empty.
pub fn bounds(shape: &impl geo::BoundingRect<f64, Output = Option<geo::Rect>>) -> Bounds {
    let corners = shape.bounding_rect().map(|rect| [rect.min(), rect.max()]).unwrap_or_default();
    Bounds::from_corners(corners[0].into(), corners[1].into())
}

/// An R-tree of some points, each with its index.
pub fn indexed(points: impl Iterator<Item = Point>) -> RTree<GeomWithData<[f64; 2], usize>> {
    let numbered = points.enumerate().map(|(number, at)| GeomWithData::new(at.to_array(), number));
    RTree::bulk_load(numbered.collect())
}
