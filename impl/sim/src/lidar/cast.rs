//! Casts a turn: each column against the ground, and against the few sides that it may cross.

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;
use fieldproof_map::ground::Class;
use multiversion::multiversion;

use super::fan::Fan;
use super::sides::{CROP, Scene, Side};
use super::{COLUMNS, CROP_M, Sweep};
use crate::World;

/// The columns that share a first choice of sides.
const SECTOR: usize = 20;
/// Covers the rounding of a strip.
const SLACK_M: f64 = 1e-6;

/// The ground from a point onwards in one direction, and as far to each side and behind.
///
/// No slope that a vehicle can stand on tips a ray backwards, since none is within 35° of the axis.
struct Strip {
    from: Point,
    along: Point,
    half_width_m: f64,
    /// What each metre along adds to the half width.
    flare: f64,
    /// The share of a step since the rays were cast.
    ago: f64,
    /// The most by which a ray's own share of a step differs from `ago`.
    spread: f64,
}

impl Strip {
    /// Holds the rays of a column that rise or fall no more than a height along the spin's axis.
    #[inline(always)]
    fn of_column(sweep: &Sweep, column: usize, height_m: f64) -> Self {
        let pose = &sweep.poses[column];
        let along = pose.outward(sweep.azimuths[column]).truncate().normalize();
        Self {
            from: pose.origin.truncate(),
            along,
            half_width_m: height_m * along.perp_dot(pose.up.truncate()).abs() + SLACK_M,
            ago: 1.0 - Sweep::share(column),
            flare: 0.0,
            spread: 0.0,
        }
    }

    /// Holds each ray of the sector that starts at a column.
    fn of_sector(sweep: &Sweep, first: usize, reach_m: f64) -> Self {
        let middle = Self::of_column(sweep, first + SECTOR / 2, reach_m);
        let (mut half_width_m, mut flare) = (0.0, 0.0);
        for own in (first..first + SECTOR).map(|column| Self::of_column(sweep, column, reach_m)) {
            half_width_m = max(half_width_m, own.half_width_m + own.from.distance(middle.from));
            let tangent = own.along.perp_dot(middle.along) / own.along.dot(middle.along);
            flare = max(flare, tangent.abs());
        }
        // The normal of a flared border is a little longer than 1.
        let spread = (1.0 + flare) * SECTOR as f64 / COLUMNS as f64;
        Self { half_width_m: (1.0 + flare) * half_width_m, flare, spread, ..middle }
    }

    #[inline(always)]
    fn choose(&self, sides: &[Side], chosen: &mut Vec<Side>) {
        chosen.clear();
        let (left, flare) = (self.along.perp(), self.along * self.flare);
        for side in sides {
            let [a, b] = side.seen(self.from, self.ago);
            let room_m = self.half_width_m + self.spread * side.moved.abs().element_sum();
            let past_m = |axis: Point| min(axis.dot(a), axis.dot(b));
            let outside_m =
                max(max(past_m(left - flare), past_m(-left - flare)), past_m(-self.along));
            if outside_m <= room_m {
                chosen.push(*side);
            }
        }
    }
}

/// Fills in the ranges of a turn whose poses are set. Each target gives the same bits.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq", "x86_64+avx2"))]
pub fn cast(sweep: &mut Sweep, scene: &mut Scene, world: &World, reach_m: f64) {
    let [first, last] = [0, COLUMNS - 1].map(|column| sweep.poses[column].origin.truncate());
    let bend = world.terrain.sharpest_bend(first, reach_m + first.distance(last));
    for column in 0..COLUMNS {
        if column % SECTOR == 0 && !scene.all.is_empty() {
            Strip::of_sector(sweep, column, reach_m).choose(&scene.all, &mut scene.in_sector);
        }
        let mut fan = Fan::new(sweep, column, world.terrain, bend, reach_m.next_up());
        if !scene.all.is_empty() {
            fan.end_underground();
            meet_solids(&mut fan, sweep, column, scene, world);
        }
        // Last, since a ray that something has stopped needs no search for it.
        fan.meet_ground();
        for (range_m, found_m) in sweep.ranges_m[column].iter_mut().zip(fan.ranges_m) {
            *range_m = if found_m <= reach_m { found_m } else { f64::INFINITY };
        }
    }
}

#[inline(always)]
fn meet_solids(fan: &mut Fan, sweep: &Sweep, column: usize, scene: &mut Scene, world: &World) {
    let heights_m = fan.ranges_m.iter().zip(&sweep.sines).map(|(range_m, sine)| range_m * sine);
    // Sizes order as their bits do, and a maximum of integers runs on vector instructions.
    let height_m = heights_m.fold(0, |most, height_m| height_m.abs().to_bits().max(most));
    let strip = Strip::of_column(sweep, column, f64::from_bits(height_m));
    strip.choose(&scene.in_sector, &mut scene.in_column);
    let (others, crop) =
        scene.in_column.split_at(scene.in_column.partition_point(|side| side.solid != CROP));
    for sides in others.chunk_by(|a, b| a.solid == b.solid) {
        fan.meet_solid(sides, sides[0].height_m, strip.ago, false);
    }
    let is_over_crop = scene.has_crops && world.ground.at(strip.from).class == Class::Crop;
    if is_over_crop || !crop.is_empty() {
        fan.meet_solid(crop, CROP_M, strip.ago, is_over_crop);
    }
}
