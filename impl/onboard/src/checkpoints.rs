//! Which checkpoints of a field the vehicle has passed.

use fieldproof_map::Point;
use fieldproof_map::scouting::COVER_RADIUS_M;

/// The checkpoints of the field that is being scouted.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checkpoints {
    left: Vec<Point>,
    count: usize,
    /// No checkpoint that is left can be covered from within this disc.
    quiet: (Point, f64),
}

impl Checkpoints {
    /// Makes room, so that starting a field does not allocate.
    pub fn reserve(&mut self, checkpoints: usize) {
        self.start(&[]);
        self.left.reserve(checkpoints);
    }

    pub fn start(&mut self, checkpoints: &[Point]) {
        checkpoints.clone_into(&mut self.left);
        (self.count, self.quiet) = (checkpoints.len(), (Point::ZERO, 0.0));
    }

    /// Covers the checkpoints near a position, and counts them.
    #[inline]
    pub fn pass(&mut self, at: Point) -> u32 {
        let (centre, radius_m) = self.quiet;
        if centre.distance_squared(at) < radius_m * radius_m {
            return 0;
        }
        let (before, mut nearest) = (self.left.len(), f64::INFINITY);
        self.left.retain(|checkpoint| {
            let squared = checkpoint.distance_squared(at);
            let is_left = squared > COVER_RADIUS_M * COVER_RADIUS_M;
            if is_left && squared < nearest {
                nearest = squared;
            }
            is_left
        });
        self.quiet = (at, nearest.sqrt() - COVER_RADIUS_M);
        (before - self.left.len()) as u32
    }

    /// The share of the checkpoints that is covered.
    pub fn share(&self) -> f64 {
        (self.count - self.left.len()) as f64 / self.count.max(1) as f64
    }
}
