//! Collision detection between the vehicle's footprint and the obstacles of the map.

use fieldproof_checked::number::{max, min};
use fieldproof_map::Point;
use fieldproof_map::geometry::{coord, nearest_on_segment};
use fieldproof_map::ground::Class;
use fieldproof_map::obstacles::Wall;
use geo::Intersects;

use crate::nearby::Nearby;
use crate::params::Params;
use crate::{Footprint, Report, STEP_S, TICKS, World};

#[derive(Debug)]
pub struct Contact {
    half_diagonal_m: f64,
    nearby: Nearby,
    /// Whether the box is wholly inside an obstacle. Only a wall's passing can change that.
    enclosed: Option<bool>,
}

impl Contact {
    pub fn new(params: &Params) -> Self {
        let half_diagonal_m = params.body.half_size_m().length();
        // The centre of a turning box goes further than its rear axle.
        let swing = 1.0 + params.body.centre_m().abs() * params.steering.max_curvature;
        let step_m = 2.0 * swing * params.drive.top_speed_mps * STEP_S;
        let nearby = Nearby::new(max(Report::OBSTACLE_REACH_M, half_diagonal_m + step_m));
        Self { half_diagonal_m, nearby, enclosed: None }
    }

    pub fn reset(&mut self) {
        self.nearby.invalidate();
        self.enclosed = None;
    }

    /// Whether the footprint touched an obstacle as it moved, and the distance from its centre to
    /// the nearest wall at the end.
    pub fn sweep(&mut self, world: &World, from: Footprint, to: Footprint) -> (bool, f64) {
        let touch_m = self.half_diagonal_m + from.centre.distance(to.centre);
        let (mut touched, mut nearest_m2) = (false, f64::INFINITY);
        self.nearby.visit(world.obstacles, to.centre, |wall| {
            let distance_m2 =
                nearest_on_segment(wall.from, wall.to, to.centre).distance_squared(to.centre);
            nearest_m2 = min(nearest_m2, distance_m2);
            if distance_m2 <= touch_m * touch_m && !touched {
                touched = touches_during_step(from, to, wall);
            }
        });
        if touched {
            self.enclosed = None;
        }
        if touched || *self.enclosed.get_or_insert_with(|| is_enclosed(world, to.centre)) {
            return (true, 0.0);
        }
        let nearest_m = nearest_m2.sqrt();
        (false, if nearest_m <= Report::OBSTACLE_REACH_M { nearest_m } else { f64::INFINITY })
    }
}

/// Tests the box at each tick, since a corner can clip a post between two steps.
fn touches_during_step(from: Footprint, to: Footprint, wall: &Wall) -> bool {
    let half_size_m = to.half_size_m;
    let ends = |at: Footprint| [at.local(wall.from - at.centre), at.local(wall.to - at.centre)];
    let ([a0, b0], [a1, b1]) = (ends(from), ends(to));
    let (least, most) = (a0.min(b0).min(a1.min(b1)), a0.max(b0).max(a1.max(b1)));
    if least.cmpgt(half_size_m).any() || most.cmplt(-half_size_m).any() {
        return false;
    }
    (1..=TICKS).any(|tick| {
        let [a, b] = ends(from.lerp(&to, tick as f64 / TICKS as f64));
        // The separating axis test, on the axes of the box and the normal of the wall.
        a.min(b).cmple(half_size_m).all()
            && a.max(b).cmpge(-half_size_m).all()
            && a.perp_dot(b).abs() <= (b - a).perp().abs().dot(half_size_m)
    })
}

fn is_enclosed(world: &World, at: Point) -> bool {
    // The search takes each obstacle of the farm, so it is spared where the ground rules it out.
    let cell = world.ground.at(at);
    let open = (cell.class.is_permitted() || cell.class == Class::Crop) && cell.clearance_m() > 0.0;
    !open && world.obstacles.all().iter().any(|obstacle| obstacle.shape.intersects(&coord(at)))
}
