//! Judges a chunk: a side offset and a speed at some stations of the mission path.
//!
//! It takes any doubles. Each rule is a few bounds at each station, and a bound holds only if its
//! comparison is true, so a NaN never passes. Sides and bends are seen in the direction of travel.

use core::ops::Range;

use crate::WellFormed;
use crate::number::{max, min};
use crate::shield::{Params, envelope_cap, fence, stop_distance};

/// One station of a chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct Station {
    /// The distance along the path.
    pub arc_m: f64,
    /// The offset to the left of the path.
    pub offset_m: f64,
    /// The speed, negative backwards.
    pub speed_mps: f64,
}

/// The worst that the path holds between a station's two neighbours, and what the scan shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// The lowest curvature of the path.
    pub least_curvature: f64,
    /// The highest curvature of the path.
    pub most_curvature: f64,
    /// The drivable ground left of the path.
    pub half_width_left: f64,
    /// The drivable ground right of the path.
    pub half_width_right: f64,
    /// The path's speed cap.
    pub speed_cap: f64,
    /// The free distance from the station along the chunk. NaN means an unusable scan.
    pub obstacle_distance: f64,
}

/// The vehicle on its stretch of the path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vehicle {
    /// The vehicle's distance along the path.
    pub arc: f64,
    /// The vehicle's offset to the left of the path.
    pub offset: f64,
    /// How far the vehicle would go left for each metre along the path.
    pub slope: f64,
    /// The speed, negative backwards.
    pub speed: f64,
    /// Whether the stretch runs backwards.
    pub backwards: bool,
    /// Where the stretch ends, at a cusp or with the path.
    pub end_arc: f64,
    /// The vehicle's largest acceleration, in m/s².
    pub max_acceleration: f64,
}

/// A chunk, and all that it is judged by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Input<'a> {
    /// The vehicle, at which the chunk has to start.
    pub vehicle: Vehicle,
    /// The stations of the chunk.
    pub stations: &'a [Station],
    /// The ground at each station. A missing one is all NaN.
    pub ground: &'a [Ground],
}

/// The rules, in the order in which they are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Rule {
    /// Each number is finite.
    Finite,
    /// There are 2 to 64 stations.
    Count,
    /// The stations go along the path.
    Increasing,
    /// The chunk starts at the vehicle.
    Start,
    /// The chunk stays on the stretch and between the fences.
    Corridor,
    /// The vehicle can steer along the chunk.
    Curvature,
    /// The chunk goes in the direction of the path, and not too fast.
    Speed,
    /// The vehicle can gather and shed its speed.
    Acceleration,
    /// The vehicle can always stop before what the scan shows.
    Obstacle,
}

/// What a bound is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Quantity {
    /// A distance along the path.
    Arc,
    /// A distance to the left of the path.
    Offset,
    /// A speed.
    Speed,
    /// The count of the stations.
    Stations,
    /// The distance from the station before.
    Gap,
    /// The change of the offset with each metre of the path.
    Slope,
    /// The drivable ground to one side.
    HalfWidth,
    /// The offset towards the centre of a bend, as a share of its radius.
    Inset,
    /// The size of the curvature of the chunk's line.
    Curvature,
    /// What a corner asks of the tyres.
    LateralAcceleration,
    /// The acceleration from the station before. Braking is negative.
    Acceleration,
    /// The free distance ahead.
    ObstacleDistance,
}

/// The first bound that a chunk breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breach {
    /// The first rule that fails.
    pub rule: Rule,
    /// The first station at which the rule fails.
    pub index: usize,
    /// The quantity that is out of bounds.
    pub quantity: Quantity,
    /// The value of the quantity.
    pub value: f64,
    /// The limit that the value is beyond.
    pub limit: f64,
}

/// The most stations of a chunk.
pub const MOST_STATIONS: usize = 64;
/// Stations are at least this far apart.
pub const LEAST_GAP: f64 = 0.001;
/// The first station is this near to the vehicle, along the path.
pub const START_ARC: f64 = 1.0;
/// The first station is this near to the vehicle, across the path.
pub const START_OFFSET: f64 = 0.5;
/// The first slope is this near to the vehicle's.
pub const START_SLOPE: f64 = 0.5;
/// The first speed is this near to the vehicle's.
pub const START_SPEED: f64 = 1.0;
/// A vehicle that is beyond a fence has this far to come back.
pub const RETURN_DISTANCE: f64 = 20.0;
/// No more of a gap than this counts for the turn at its end, so that the vehicle stays on the line.
const TURNING_GAP: f64 = 2.0;
/// At the centre of a bend the offset line folds over. It stays within this share of the radius.
const MOST_INSET: f64 = 0.9;
const LARGEST: f64 = f64::MAX;

const UNKNOWN: Ground = Ground {
    least_curvature: f64::NAN,
    most_curvature: f64::NAN,
    half_width_left: f64::NAN,
    half_width_right: f64::NAN,
    speed_cap: f64::NAN,
    obstacle_distance: f64::NAN,
};

/// A broken bound is its quantity, its value and its limit.
type Bound = Result<(), (Quantity, f64, f64)>;

#[inline]
fn holds(is_kept: bool, quantity: Quantity, value: f64, limit: f64) -> Bound {
    if is_kept { Ok(()) } else { Err((quantity, value, limit)) }
}

#[inline]
fn finite(quantity: Quantity, value: f64) -> Bound {
    holds(value.is_finite(), quantity, value, LARGEST)
}

#[inline]
fn at_least(quantity: Quantity, value: f64, limit: f64) -> Bound {
    holds(limit <= value, quantity, value, limit)
}

#[inline]
fn at_most(quantity: Quantity, value: f64, limit: f64) -> Bound {
    holds(value <= limit, quantity, value, limit)
}

#[inline]
fn between(quantity: Quantity, value: f64, low: f64, high: f64) -> Bound {
    at_least(quantity, value, low)?;
    at_most(quantity, value, high)
}

#[inline]
fn near(quantity: Quantity, value: f64, centre: f64, tolerance: f64) -> Bound {
    between(quantity, value, centre - tolerance, centre + tolerance)
}

/// The curvature of a line beside a path, with an offset, its slope and the change of that. It
/// leaves out that a slope lengthens the line, so it is never flatter than the true one.
#[inline]
fn offset_curvature(curvature: f64, offset: f64, slope: f64, bend: f64) -> f64 {
    let scale = 1.0 - curvature * offset;
    (curvature * (scale * scale + 2.0 * slope * slope) + scale * bend) / (scale * scale * scale)
}

impl Input<'_> {
    #[inline]
    fn station(&self, index: usize) -> Station {
        self.stations.get(index).copied().unwrap_or_default()
    }

    #[inline]
    fn ground_at(&self, index: usize) -> &Ground {
        self.ground.get(index).unwrap_or(&UNKNOWN)
    }

    /// The length of path from a station to the next.
    #[inline]
    fn gap(&self, index: usize) -> f64 {
        self.station(index + 1).arc_m - self.station(index).arc_m
    }

    /// The change of the offset with each metre from a station to the next.
    #[inline]
    fn slope(&self, index: usize) -> f64 {
        (self.station(index + 1).offset_m - self.station(index).offset_m) / self.gap(index)
    }

    /// How far a station is towards the centre of the path's bend, as a share of the radius.
    #[inline]
    fn inset(&self, index: usize) -> f64 {
        let (ground, offset) = (self.ground_at(index), self.station(index).offset_m);
        max(ground.least_curvature * offset, ground.most_curvature * offset)
    }

    /// The size of the line's curvature at a station, where the path has some curvature.
    #[inline]
    fn line_curvature(&self, index: usize, curvature: f64) -> f64 {
        let before = index.saturating_sub(1);
        let after = index.min(self.stations.len().saturating_sub(2));
        let span = (min(self.gap(before), TURNING_GAP) + min(self.gap(after), TURNING_GAP)) / 2.0;
        let bend = (self.slope(after) - self.slope(before)) / span;
        let slope = (self.slope(before) + self.slope(after)) / 2.0;
        offset_curvature(curvature, self.station(index).offset_m, slope, bend).abs()
    }

    /// The larger of the line's curvatures at a station.
    #[inline]
    pub fn sharpest(&self, index: usize) -> f64 {
        let ground = self.ground_at(index);
        max(
            self.line_curvature(index, ground.least_curvature),
            self.line_curvature(index, ground.most_curvature),
        )
    }

    /// How far to one side a station may be: the fence, or what is left there of the vehicle's own
    /// offset `out`. Of a vehicle inside its fence, only the fence margin counts.
    #[inline]
    fn room(
        &self,
        p: &WellFormed<Params>,
        index: usize,
        side: fn(&Ground) -> f64,
        out: f64,
    ) -> f64 {
        let own =
            if fence(p, side(self.ground_at(0))) < out { out } else { min(out, p.fence_margin) };
        let way = self.station(index).arc_m - self.station(0).arc_m;
        let left = max(0.0, 1.0 - way / RETURN_DISTANCE);
        max(fence(p, side(self.ground_at(index))), own * left)
    }

    /// The path's cap at a station, or the speed that brakes to a stand at the end of the stretch.
    #[inline]
    pub fn speed_limit(&self, p: &WellFormed<Params>, index: usize) -> f64 {
        let left = self.vehicle.end_arc - self.station(index).arc_m;
        envelope_cap(p, self.ground_at(index).speed_cap, 0.0, left)
    }

    /// The length of the line from the station before, or less.
    #[inline]
    pub fn way_to(&self, index: usize) -> f64 {
        self.gap(index.saturating_sub(1)) * (1.0 - self.inset(index))
    }

    /// The steady acceleration from the station before.
    #[inline]
    fn acceleration(&self, index: usize) -> f64 {
        let before = self.station(index.saturating_sub(1)).speed_mps;
        let speed = self.station(index).speed_mps;
        (speed * speed - before * before) / (2.0 * self.way_to(index))
    }

    /// The vehicle gets to a station: it moves there, or at the one before.
    #[inline]
    fn reached(&self, index: usize) -> bool {
        !(self.station(index.saturating_sub(1)).speed_mps == 0.0
            && self.station(index).speed_mps == 0.0)
    }
}

#[inline]
fn finite_bounds(i: &Input, index: usize) -> Bound {
    let station = i.station(index);
    finite(Quantity::Arc, station.arc_m)?;
    finite(Quantity::Offset, station.offset_m)?;
    finite(Quantity::Speed, station.speed_mps)
}

#[inline]
fn count_bounds(i: &Input) -> Bound {
    let count = i.stations.len();
    holds(2 <= count, Quantity::Stations, count as f64, 2.0)?;
    holds(count <= MOST_STATIONS, Quantity::Stations, count as f64, MOST_STATIONS as f64)
}

#[inline]
fn start_bounds(i: &Input) -> Bound {
    let (first, vehicle) = (i.station(0), &i.vehicle);
    near(Quantity::Arc, first.arc_m, vehicle.arc, START_ARC)?;
    near(Quantity::Offset, first.offset_m, vehicle.offset, START_OFFSET)?;
    near(Quantity::Slope, i.slope(0), vehicle.slope, START_SLOPE)?;
    near(Quantity::Speed, first.speed_mps, vehicle.speed, START_SPEED)
}

#[inline]
fn corridor_bounds(p: &WellFormed<Params>, i: &Input, index: usize) -> Bound {
    let (station, ground) = (i.station(index), i.ground_at(index));
    at_most(Quantity::Arc, station.arc_m, i.vehicle.end_arc)?;
    finite(Quantity::HalfWidth, ground.half_width_left)?;
    finite(Quantity::HalfWidth, ground.half_width_right)?;
    let left = i.room(p, index, |ground| ground.half_width_left, i.vehicle.offset);
    let right = i.room(p, index, |ground| ground.half_width_right, -i.vehicle.offset);
    between(Quantity::Offset, station.offset_m, -right, left)
}

#[inline]
fn curvature_bounds(p: &Params, i: &Input, index: usize, sharpest: &mut f64) -> Bound {
    let ground = i.ground_at(index);
    let least = i.line_curvature(index, ground.least_curvature);
    let most = i.line_curvature(index, ground.most_curvature);
    *sharpest = i.sharpest(index);
    at_most(Quantity::Inset, i.inset(index), MOST_INSET)?;
    at_most(Quantity::Curvature, least, p.max_curvature)?;
    at_most(Quantity::Curvature, most, p.max_curvature)
}

#[inline]
fn speed_bounds(p: &WellFormed<Params>, i: &Input, index: usize, sharpest: f64) -> Bound {
    let (speed, limit) = (i.station(index).speed_mps, i.speed_limit(p, index));
    let (low, high) = if i.vehicle.backwards { (-limit, 0.0) } else { (0.0, limit) };
    between(Quantity::Speed, speed, low, high)?;
    between(Quantity::Speed, speed, p.min_speed, p.max_speed)?;
    let lateral = speed * speed * sharpest;
    at_most(Quantity::LateralAcceleration, lateral, p.lateral_acceleration)
}

#[inline]
fn acceleration_bounds(p: &Params, i: &Input, index: usize) -> Bound {
    let (braking, gaining) = (-p.envelope_deceleration, i.vehicle.max_acceleration);
    between(Quantity::Acceleration, i.acceleration(index), braking, gaining)
}

#[inline]
fn obstacle_bounds(p: &WellFormed<Params>, i: &Input, index: usize) -> Bound {
    let needed = if i.reached(index) {
        p.obstacle_margin + stop_distance(p, i.station(index).speed_mps.abs())
    } else {
        -LARGEST
    };
    at_least(Quantity::ObstacleDistance, i.ground_at(index).obstacle_distance, needed)
}

/// The rules in their order.
pub const RULES: [Rule; 9] = [
    Rule::Finite,
    Rule::Count,
    Rule::Increasing,
    Rule::Start,
    Rule::Corridor,
    Rule::Curvature,
    Rule::Speed,
    Rule::Acceleration,
    Rule::Obstacle,
];

/// The stations at which a rule is tried. One about the whole chunk is tried at 0.
#[inline]
fn indices(count: usize, rule: Rule) -> Range<usize> {
    match rule {
        Rule::Count | Rule::Start => 0..1,
        Rule::Increasing | Rule::Acceleration => 1..count,
        _ => 0..count,
    }
}

/// The bounds of a rule at a station. The curvature rule leaves [`Input::sharpest`] for the next.
#[inline]
fn bounds(
    p: &WellFormed<Params>,
    i: &Input,
    index: usize,
    rule: Rule,
    sharpest: &mut f64,
) -> Bound {
    match rule {
        Rule::Finite => finite_bounds(i, index),
        Rule::Count => count_bounds(i),
        Rule::Increasing => at_least(Quantity::Gap, i.gap(index.saturating_sub(1)), LEAST_GAP),
        Rule::Start => start_bounds(i),
        Rule::Corridor => corridor_bounds(p, i, index),
        Rule::Curvature => curvature_bounds(p, i, index, sharpest),
        Rule::Speed => speed_bounds(p, i, index, *sharpest),
        Rule::Acceleration => acceleration_bounds(p, i, index),
        Rule::Obstacle => obstacle_bounds(p, i, index),
    }
}

/// Nothing for a chunk that keeps each rule, and else the first bound that it breaks.
pub fn first_breach(p: &WellFormed<Params>, i: &Input) -> Option<Breach> {
    let mut sharpest = [f64::NAN; MOST_STATIONS];
    RULES.into_iter().find_map(|rule| {
        indices(i.stations.len(), rule).find_map(|index| {
            // Only the first rule sees more stations than these, and it has no use for them.
            let sharpest = &mut sharpest[index % MOST_STATIONS];
            let (quantity, value, limit) = bounds(p, i, index, rule, sharpest).err()?;
            Some(Breach { rule, index, quantity, value, limit })
        })
    })
}
