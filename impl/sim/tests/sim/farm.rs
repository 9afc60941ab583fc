//! A small world to drive in.

use fieldproof_map::geometry::{coord, unit};
use fieldproof_map::ground::{Class, Ground};
use fieldproof_map::obstacles::Obstacles;
use fieldproof_map::survey::{Obstacle, ObstacleKind, Surface};
use fieldproof_map::terrain::{Swell, Terrain};
use fieldproof_map::{Point, Pose};
use fieldproof_sim::{Command, Conditions, Params, Report, Start, TICKS, Vehicle, World};
use geo::{Polygon, Rect};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Level grass without end, until a test adds to it.
#[derive(Default)]
pub struct Farm {
    pub ground: Ground,
    pub obstacles: Obstacles,
    pub terrain: Terrain,
    pub edge: Option<Rect>,
}

impl Farm {
    pub fn world(&self) -> World<'_> {
        let Self { ground, obstacles, terrain, edge } = self;
        World { ground, obstacles, terrain, edge: *edge }
    }

    pub fn with(mut self, shape: &Polygon, class: Class, surface: Surface) -> Self {
        self.ground.paint(shape, |cell| (cell.class, cell.surface) = (class, surface));
        self
    }

    /// A strip of one surface along the x axis.
    pub fn of(surface: Surface) -> Self {
        Self::default().with(&rectangle([-20.0, -20.0], [200.0, 20.0]), Class::Lane, surface)
    }

    /// Makes it rise to the east, by a swell too long to bend.
    pub fn rising(self, rise: f64) -> Self {
        let swell = Swell { amplitude_m: rise * 1e6, wave_vector: Point::X * 1e-6, phase: 0.0 };
        Self { terrain: Terrain::Swells(vec![swell]), ..self }
    }

    pub fn among(self, shapes: impl IntoIterator<Item = (Polygon, f64)>) -> Self {
        let obstacle = |(shape, height_m)| Obstacle::new(shape, ObstacleKind::Structure, height_m);
        Self { obstacles: Obstacles::new(shapes.into_iter().map(obstacle).collect()), ..self }
    }

    pub fn start(&self, pose: Pose, speed_mps: f64, conditions: Conditions) -> Vehicle {
        let mut vehicle = Vehicle::new(&Params::default()).unwrap();
        let start = Start { pose, speed_mps, ..Start::default() };
        vehicle.reset(&self.world(), start, &conditions).unwrap();
        vehicle
    }

    /// On dry ground at the origin, heading east.
    pub fn start_at_speed(&self, speed_mps: f64) -> Vehicle {
        self.start(Pose::default(), speed_mps, Conditions::DRY)
    }

    /// Holds one command for some steps.
    pub fn drive(
        &self,
        vehicle: &mut Vehicle,
        curvature: f64,
        speed: f64,
        steps: usize,
    ) -> Vec<Report> {
        let commands = [Command { curvature, speed }; TICKS];
        (0..steps).map(|_| *vehicle.step(&self.world(), &commands, None)).collect()
    }
}

pub fn random(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn rectangle(from: [f64; 2], to: [f64; 2]) -> Polygon {
    Rect::new(from, to).to_polygon()
}

/// The footprint at a pose, less a margin on each side.
pub fn footprint(pose: Pose, shrink_m: f64) -> Polygon {
    let (front, rear, side) = (3.42 - shrink_m, shrink_m - 0.5, 0.8 - shrink_m);
    let corners = [(front, side), (rear, side), (rear, -side), (front, -side)];
    let place = |corner| coord(pose.at() + pose.heading().rotate(Point::from(corner)));
    Polygon::new(corners.into_iter().map(place).collect(), vec![])
}

/// Jagged obstacles from posts to barns round a place. They may overlap, and some are water.
pub fn village(around: Point, side_m: f64, count: usize, seed: u64) -> Vec<(Polygon, f64)> {
    let mut random = random(seed);
    let obstacle = |_| {
        let centre = around + (Point::new(random.random(), random.random()) - 0.5) * side_m;
        let (size_m, corners) =
            (0.05 + 8.0 * random.random::<f64>().powi(3), random.random_range(3..9));
        let corner = |index: i32| {
            let angle = std::f64::consts::TAU * f64::from(index) / f64::from(corners);
            coord(centre + unit(angle) * size_m * random.random_range(0.3..1.0))
        };
        let shape = Polygon::new((0..corners).map(corner).collect(), vec![]);
        (shape, [0.0, 0.1, 2.0, 9.0][random.random_range(0..4)])
    };
    (0..count).map(obstacle).collect()
}

pub fn sum(reports: &[Report], of: impl Fn(&Report) -> f64) -> f64 {
    reports.iter().map(of).sum()
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!(found == wanted || (found - wanted).abs() <= tolerance, "{found} is not {wanted}");
}
