//! The sweep against a cast of one ray after the other, at each thing there is.

use fieldproof_map::geometry::{coord, point, unit};
use fieldproof_map::ground::{CELL_M, Class};
use fieldproof_map::survey::Surface;
use fieldproof_map::terrain::{Grid, Terrain};
use fieldproof_map::{Point, Pose};
use fieldproof_sim::lidar::{COLUMNS, ELEVATIONS_DEG, Filter};
use fieldproof_sim::{Conditions, Object, Report};
use geo::{Contains, LinesIter, Polygon, Rotate};
use glam::DVec3;
use rand::Rng;

use crate::farm::{Farm, assert_near, random, rectangle, village};
use crate::lidar::{rolling, start, thing};

const REACH_M: f64 = 30.0;
const HERE: Point = Point::new(-40_000.0, 70_000.0);

struct Ray<'a> {
    farm: &'a Farm,
    from: DVec3,
    along: DVec3,
}

impl Ray<'_> {
    fn at(&self, range_m: f64) -> Point {
        (self.from + self.along * range_m).truncate()
    }

    /// Walks to the first range at which the ray is no higher above the ground than a height.
    fn descends_to(&self, height_m: f64, [mut above_m, end_m]: [f64; 2]) -> f64 {
        let gap_m = |range_m: f64| {
            let ground_m = self.farm.terrain.height_m(self.at(range_m));
            self.from.z + self.along.z * range_m - ground_m - height_m
        };
        if gap_m(above_m) <= 0.0 {
            return above_m;
        }
        while above_m < end_m {
            // No slope here is steeper than 0.25.
            let stride_m = (gap_m(above_m) / (0.25 - self.along.z).max(1e-3)).max(0.05);
            let mut below_m = end_m.min(above_m + stride_m);
            if gap_m(below_m) <= 0.0 {
                while below_m - above_m > 1e-7 {
                    let middle_m = 0.5 * (above_m + below_m);
                    *(if gap_m(middle_m) > 0.0 { &mut above_m } else { &mut below_m }) = middle_m;
                }
                return below_m;
            }
            above_m = below_m;
        }
        f64::INFINITY
    }

    /// Cuts the ray at some ranges, and tries each piece that lies over a footprint.
    fn hits(
        &self,
        mut cuts_m: Vec<f64>,
        height_m: f64,
        end_m: f64,
        has: impl Fn(Point) -> bool,
    ) -> f64 {
        cuts_m.retain(|cut_m| (0.0..end_m).contains(cut_m));
        cuts_m.extend([0.0, end_m]);
        cuts_m.sort_by(f64::total_cmp);
        let pieces = cuts_m.windows(2).filter(|ends| has(self.at(0.5 * (ends[0] + ends[1]))));
        let mut hits_m = pieces.map(|ends| self.descends_to(height_m, [ends[0], ends[1]]));
        hits_m.find(|hit_m| hit_m.is_finite()).unwrap_or(f64::INFINITY)
    }

    fn hits_prism(&self, prism: &Prism, end_m: f64) -> f64 {
        let (from, along) = (self.at(0.0), self.along.truncate());
        if along.perp_dot(prism.centre - from).abs() > prism.radius_m {
            return f64::INFINITY;
        }
        let cut_m = |side: geo::Line| {
            let direction = point(side.delta());
            (point(side.start) - from).perp_dot(direction) / along.perp_dot(direction)
        };
        let cuts_m = prism.shape.lines_iter().map(cut_m).collect();
        self.hits(cuts_m, prism.height_m, end_m, |at| prism.shape.contains(&coord(at)))
    }

    fn hits_crop(&self, end_m: f64) -> f64 {
        let mut cuts_m = Vec::new();
        for axis in 0..2 {
            let [a, b] = [0.0, end_m].map(|range_m| (self.at(range_m)[axis] / CELL_M) as i32);
            for line in a.min(b)..=a.max(b) {
                cuts_m.push((f64::from(line) * CELL_M - self.from[axis]) / self.along[axis]);
            }
        }
        self.hits(cuts_m, 0.9, end_m, |at| self.farm.ground.at(at).class == Class::Crop)
    }
}

struct Prism {
    shape: Polygon,
    height_m: f64,
    /// A circle round it.
    centre: Point,
    radius_m: f64,
}

fn prisms(farm: &Farm, objects: &[Object], ago_s: f64) -> Vec<Prism> {
    let fixed = farm.obstacles.all().iter().map(|it| (it.shape.clone(), it.height_m));
    let moving = objects.iter().map(|it| {
        let corners = it.corners().map(|corner| coord(corner - Point::new(it.vx, it.vy) * ago_s));
        (Polygon::new(corners.to_vec().into(), vec![]), it.height_m)
    });
    let prism = |(shape, height_m): (Polygon, f64)| {
        let centre = point(shape.exterior()[0]);
        let radius_m =
            shape.exterior().coords().map(|&c| point(c).distance(centre)).fold(0.0, f64::max);
        Prism { shape, height_m, centre, radius_m }
    };
    fixed.chain(moving).filter(|(_, height_m)| *height_m > 0.0).map(prism).collect()
}

/// The scanner's place, and its axes ahead and up.
fn mount(farm: &Farm, report: &Report) -> [DVec3; 3] {
    let middle = report.pose.at() + report.heading * 1.435;
    let ahead = report.heading.extend(report.slope.x).normalize();
    let up = ahead.cross(report.heading.perp().extend(report.slope.y)).normalize();
    [middle.extend(farm.terrain.height_m(middle)) + ahead * 1.065 + up * 2.05, ahead, up]
}

fn plain_cast(farm: &Farm, objects: &[Object], crops: bool, step: [&Report; 2]) -> Vec<[f64; 32]> {
    let [start, end] = step.map(|report| mount(farm, report));
    let column = |column: usize| {
        let share = (column + 1) as f64 / 1800.0;
        let [from, ahead, up] = [0, 1, 2].map(|part| start[part].lerp(end[part], share));
        let (up, left) = (up.normalize(), up.cross(ahead).normalize());
        let azimuth = unit((-90.0 - 0.2 * column as f64).to_radians());
        let prisms = prisms(farm, objects, 0.1 * (1.0 - share));
        ELEVATIONS_DEG.map(|degrees| {
            let elevation = unit(degrees.to_radians());
            let own = (azimuth * elevation.x).extend(elevation.y);
            let ray = Ray { farm, from, along: left.cross(up) * own.x + left * own.y + up * own.z };
            let (deck_m, mut range_m) = (-1.05 / own.z, ray.descends_to(0.0, [0.0, REACH_M]));
            let on_deck = own * deck_m;
            if own.z < 0.0 && (-3.0..=0.92).contains(&on_deck.x) && on_deck.y.abs() <= 0.8 {
                range_m = range_m.min(deck_m);
            }
            for prism in &prisms {
                range_m = range_m.min(ray.hits_prism(prism, range_m.min(REACH_M)));
            }
            if crops { range_m.min(ray.hits_crop(range_m.min(REACH_M))) } else { range_m }
        })
    };
    (0..COLUMNS).map(column).collect()
}

/// Two steps through a village, a crowd and a field. The seed also picks terrain, gear and crop.
fn check(seed: u64) {
    check_on(rolling(seed, [0.0, 1.0, 2.5][seed as usize % 3]), seed);
}

fn check_on(terrain: Terrain, seed: u64) {
    let (mut random, crops) = (random(seed), seed % 2 == 1);
    let mut shapes = village(HERE, 70.0, 25, seed);
    shapes.retain(|(shape, height_m)| {
        *height_m < 1.0 || point(shape.exterior()[0]).distance(HERE) > 14.0
    });
    let near = if seed % 4 == 3 { -9.0 } else { 6.0 };
    let field = rectangle((HERE + near).into(), (HERE + 25.0).into()).rotate_around_centroid(20.0);
    let farm =
        Farm { terrain, ..Farm::default() }.among(shapes).with(&field, Class::Crop, Surface::Soil);
    let object = |_| {
        let mut draw = |from: f64, to: f64| random.random_range(from..to);
        let at = HERE + unit(draw(0.0, 6.3)) * draw(7.0, 33.0);
        let still = thing(at, [draw(0.1, 5.0), draw(0.1, 2.0), draw(0.1, 3.0)]);
        Object { yaw: draw(0.0, 6.3), vx: draw(-9.0, 9.0), vy: draw(-9.0, 9.0), ..still }
    };
    let objects: Vec<Object> = (0..20).map(object).collect();
    let speed_mps = if seed % 5 == 2 { -2.0 } else { 6.0 };
    let mut vehicle = start(&farm, Pose::new(HERE, seed as f64), speed_mps, crops, Conditions::DRY);
    let (mut filter, mut scan) = (Filter::new(vehicle.params()), vehicle.scan().clone());
    farm.drive(&mut vehicle, 0.2, speed_mps, 3);
    for _ in 0..2 {
        let (before, after) = (*vehicle.report(), farm.drive(&mut vehicle, 0.2, speed_mps, 1)[0]);
        vehicle.sense(&farm.world(), &objects);
        let mut plain = vehicle.sweep().unwrap().clone();
        let wanted_m = plain_cast(&farm, &objects, crops, [&before, &after]);
        let found_m = std::mem::replace(&mut plain.ranges_m, wanted_m);
        filter.apply(&plain, after.pose, &mut scan);
        let rays = found_m.as_flattened().iter().zip(plain.ranges_m.as_flattened());
        for (&found_m, &wanted_m) in
            rays.chain(vehicle.scan().ranges_m().iter().zip(scan.ranges_m()))
        {
            assert_near(found_m, wanted_m, 1e-5);
        }
        assert!(scan.ranges_m().iter().filter(|range_m| range_m.is_finite()).count() > 60);
    }
}

/// The grid ends within the reach of the rays, so they meet the ground past its edge too.
#[test]
fn sweep_matches_plain_ray_cast_over_a_height_grid() {
    let (swells, origin, mut random) = (rolling(5, 2.0), HERE - 24.0, random(5));
    let height_m = |index: i32| {
        let at = origin + Point::new((index % 40).into(), (index / 40).into()) * 2.0;
        swells.height_m(at) as f32 + random.random_range(0.0..0.1)
    };
    let terrain =
        Terrain::Grid(Grid::new(origin, 2.0, 40, (0..1600).map(height_m).collect()).into());
    assert!(terrain.steepest() < 0.25);
    check_on(terrain, 1);
}

#[test]
fn sweep_matches_plain_ray_cast_in_four_scenes() {
    [0, 1, 2, 11].into_iter().for_each(check);
}

#[test]
#[ignore = "takes a minute"]
fn sweep_matches_plain_ray_cast_in_sixty_random_scenes() {
    (12..72).for_each(check);
}
