//! The rules of the road on a map: public roads, one-way lanes and speed limits.

use std::sync::Arc;

use fieldproof_geometry::line::Station;
use fieldproof_geometry::{Bounds, Point, bounds, coord, ends, nearest_on_segment};
use geo::{Distance, Euclidean, Line, Polygon};
use rstar::primitives::GeomWithData;
use rstar::{AABB, RTree, RTreeObject};

use crate::survey::{Access, Lane, Survey};

/// A line within 30 degrees of a road runs along it, and does not cross it.
const ALONG_COSINE: f64 = 0.866;
/// A line within 60 degrees of the opposite of a one-way lane runs against it.
const AGAINST_COSINE: f64 = -0.5;

/// A straight piece of a lane.
#[derive(Clone, Copy, Debug)]
struct Piece {
    from: Point,
    to: Point,
    half_width_m: f64,
}

impl RTreeObject for Piece {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        let (low, high) = (self.from.min(self.to), self.from.max(self.to));
        AABB::from_corners((low - self.half_width_m).into(), (high + self.half_width_m).into())
    }
}

/// Some lanes, indexed by place.
#[derive(Clone, Debug, Default)]
struct Lanes(Arc<RTree<Piece>>);

impl Lanes {
    fn new<'a>(lanes: impl Iterator<Item = &'a Lane>) -> Self {
        let pieces = lanes.flat_map(|lane| {
            let half_width_m = 0.5 * lane.width_m;
            lane.centre.lines().map(ends).map(move |[from, to]| Piece { from, to, half_width_m })
        });
        Self(RTree::bulk_load(pieces.collect()).into())
    }

    /// The pieces whose edge is within a distance of a point.
    fn near(&self, at: Point, reach_m: f64) -> impl Iterator<Item = &Piece> {
        self.0.locate_in_envelope_intersecting(&around(at, reach_m)).filter(move |piece| {
            nearest_on_segment(piece.from, piece.to, at).distance(at)
                <= piece.half_width_m + reach_m
        })
    }
}

impl Piece {
    fn cosine(&self, heading: Point) -> f64 {
        (self.to - self.from).normalize_or_zero().dot(heading)
    }
}

fn around(at: Point, reach_m: f64) -> AABB<[f64; 2]> {
    AABB::from_corners((at - reach_m).into(), (at + reach_m).into())
}

/// The public roads, one-way lanes and speed limits of a map. A clone shares the indices.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    roads: Lanes,
    oneways: Lanes,
    /// The ground with a speed limit.
    pub slow_zones: SlowZones,
}

impl Rules {
    pub(crate) fn new(survey: &Survey) -> Self {
        let limited = survey.drivable_lanes().filter_map(|lane| Some((lane, lane.max_speed_mps?)));
        let of_lanes = limited
            .flat_map(|(lane, mps)| lane.surface_shape().into_iter().map(move |it| (it, mps)));
        let drawn = survey.slow_zones.iter().map(|zone| (zone.shape.clone(), zone.max_speed_mps));
        let zones = drawn.chain(of_lanes).map(|zone| GeomWithData::new(bounds(&zone.0), zone));
        Self {
            roads: Lanes::new(survey.lanes.iter().filter(|lane| lane.access == Access::Public)),
            oneways: Lanes::new(survey.drivable_lanes().filter(|lane| lane.is_oneway)),
            slow_zones: SlowZones(RTree::bulk_load(zones.collect()).into()),
        }
    }

    /// Whether there is a public road.
    pub(crate) fn has_roads(&self) -> bool {
        self.roads.0.size() > 0
    }

    /// Whether the edge of a public road is within a distance of a point.
    pub fn is_near_road(&self, at: Point, reach_m: f64) -> bool {
        self.roads.near(at, reach_m).next().is_some()
    }

    /// Whether a heading runs along a public road that is within a distance.
    pub(crate) fn runs_along_road(&self, at: Point, heading: Point, reach_m: f64) -> bool {
        self.roads.near(at, reach_m).any(|piece| piece.cosine(heading).abs() > ALONG_COSINE)
    }

    /// Whether a short step crosses the centre line of a public road, and does not just weave on it.
    pub fn crosses_road(&self, from: Point, to: Point) -> bool {
        let step = Line::new(coord(from), coord(to));
        self.roads.near(from, from.distance(to)).any(|piece| {
            geo::Intersects::intersects(&step, &Line::new(coord(piece.from), coord(piece.to)))
                && piece.cosine((to - from).normalize_or_zero()).abs() < 0.5 * (1.0 + ALONG_COSINE)
        })
    }

    /// Whether any lane is one-way.
    pub fn has_oneways(&self) -> bool {
        self.oneways.0.size() > 0
    }

    /// Whether a body of some half width goes against a one-way lane.
    pub fn is_wrong_way(&self, station: &Station, half_width_m: f64) -> bool {
        let cosines = |reach_m| {
            self.oneways.near(station.at, reach_m).map(|piece| piece.cosine(station.travel()))
        };
        // The two halves of a divided lane may overlap.
        self.has_oneways()
            && cosines(half_width_m).any(|cosine| cosine < AGAINST_COSINE)
            && !cosines(0.0).any(|cosine| cosine > -AGAINST_COSINE)
    }

    /// Whether a vehicle is on a one-way lane and goes against it beyond doubt. No line that
    /// [`Self::is_wrong_way`] passes comes near to that, so a driver has room for its errors.
    pub fn is_plainly_wrong_way(&self, at: Point, travel: Point) -> bool {
        let cosines = || self.oneways.near(at, 0.0).map(|piece| piece.cosine(travel));
        cosines().any(|cosine| cosine < -ALONG_COSINE) && !cosines().any(|cosine| cosine > 0.0)
    }
}

/// How a vehicle gets down to a speed limit in time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slowing {
    /// The time until the brakes act in full.
    pub reaction_s: f64,
    /// The deceleration that the brakes are sure to give.
    pub braking_mps2: f64,
    /// The distance from the rear axle to the furthest part of the vehicle.
    pub reach_m: f64,
    /// The most by which the vehicle is faster than its command.
    pub overspeed_mps: f64,
    /// The speed that the vehicle never exceeds.
    pub top_speed_mps: f64,
}

impl Default for Slowing {
    /// Enough for the default vehicle.
    fn default() -> Self {
        Self {
            reaction_s: 2.0,
            braking_mps2: 1.0,
            reach_m: 3.6,
            overspeed_mps: 0.05,
            top_speed_mps: 6.0,
        }
    }
}

/// The ground with a speed limit, indexed by place.
#[derive(Clone, Debug, Default)]
pub struct SlowZones(Arc<RTree<GeomWithData<Bounds, (Polygon, f64)>>>);

impl SlowZones {
    /// Whether there is no slow zone.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.size() == 0
    }

    /// The fastest command at a place from which no zone is entered above its limit, however
    /// the vehicle is steered. It is `+inf` far from any, and does not allocate.
    #[inline]
    pub fn cap_mps(&self, at: Point, slowing: &Slowing) -> f64 {
        let mut cap_mps = f64::INFINITY;
        if self.is_empty() || !at.is_finite() {
            return cap_mps;
        }
        let Slowing { reaction_s, braking_mps2, reach_m, overspeed_mps, top_speed_mps } = *slowing;
        let stop_m = top_speed_mps * (reaction_s + 0.5 * top_speed_mps / braking_mps2);
        let near = around(at, reach_m + stop_m);
        let _ = self.0.locate_in_envelope_intersecting_int::<_, ()>(&near, |zone| {
            let (shape, limit_mps) = &zone.data;
            // A speed only tends to its command, so it has to aim below the limit.
            let aim_mps = (0.95 * limit_mps - overspeed_mps).max(0.0);
            if aim_mps < cap_mps.min(top_speed_mps) {
                let gap_m = (Euclidean.distance(&geo::Point(coord(at)), shape) - reach_m).max(0.0);
                let lag_mps = reaction_s * braking_mps2;
                let squares = lag_mps * lag_mps + aim_mps * aim_mps + 2.0 * braking_mps2 * gap_m;
                cap_mps = cap_mps.min((squares.sqrt() - lag_mps).max(aim_mps));
            }
            std::ops::ControlFlow::Continue(())
        });
        cap_mps
    }
}
