//! The outlines of all that stands within the reach: obstacles, objects and crop.

use fieldproof_map::Point;
use fieldproof_map::ground::{CELL_M, Class, Ground, cell_index};

use crate::params::Scanner;
use crate::{Object, STEP_S, World};

/// The height of standing crop.
pub const CROP_M: f64 = 0.9;
/// Among more sides than this, a step may allocate.
const CAPACITY: usize = 8192;
/// All crop is one solid, and comes last.
pub const CROP: usize = usize::MAX;

/// A piece of the outline of a solid, which is on its left.
#[derive(Clone, Copy, Debug)]
pub struct Side {
    /// The two ends, at the end of the step.
    pub ends: [Point; 2],
    /// How far it moved in the step.
    pub moved: Point,
    /// The solid's top follows the ground at this height.
    pub height_m: f64,
    pub solid: usize,
}

impl Side {
    /// The ends as seen from a point, some share of a step ago.
    #[inline(always)]
    pub fn seen(&self, from: Point, ago: f64) -> [Point; 2] {
        let from = from + self.moved * ago;
        [self.ends[0] - from, self.ends[1] - from]
    }
}

/// The sides within the lidar's reach. Each list keeps the sides of a solid together.
#[derive(Debug)]
pub struct Scene {
    pub has_crops: bool,
    pub all: Vec<Side>,
    /// The sides that the columns of one sector may cross.
    pub in_sector: Vec<Side>,
    /// The sides that one column may cross.
    pub in_column: Vec<Side>,
    reach_m: f64,
    /// For each cell of a row: whether it is crop, and the last side on the line to its left.
    crop_row: Vec<(bool, usize)>,
}

impl Scene {
    pub fn new(scanner: &Scanner) -> Self {
        Self {
            has_crops: scanner.crops,
            all: Vec::with_capacity(CAPACITY),
            in_sector: Vec::with_capacity(CAPACITY),
            in_column: Vec::with_capacity(CAPACITY),
            reach_m: scanner.reach_m,
            crop_row: Vec::with_capacity(CAPACITY),
        }
    }

    /// Lists the sides that a lidar can reach as it moves between two places.
    pub fn gather(&mut self, world: &World, objects: &[Object], [from, to]: [Point; 2]) {
        let (all, reach_m) = (&mut self.all, self.reach_m + from.distance(to));
        all.clear();
        world.obstacles.for_walls_near(to, reach_m, |wall| {
            if wall.height_m > 0.0 {
                let (ends, height_m) = ([wall.from, wall.to], wall.height_m);
                all.push(Side { ends, moved: Point::ZERO, height_m, solid: wall.obstacle });
            }
        });
        all.sort_unstable_by_key(|side| side.solid);
        for (object, solid) in objects.iter().zip(world.obstacles.all().len()..) {
            let moved = object.velocity_mps() * STEP_S;
            if object.may_be_within(reach_m + moved.length(), to) {
                let ([a, b, c, d], height_m) = (object.corners(), object.height_m);
                let side = |ends| Side { ends, moved, height_m, solid };
                all.extend([[a, b], [b, c], [c, d], [d, a]].map(side));
            }
        }
        if self.has_crops {
            self.outline_crop(world.ground, to, reach_m + 2.0 * CELL_M);
        }
    }

    /// Adds a side along each straight border between cells of crop and others.
    fn outline_crop(&mut self, ground: &Ground, around: Point, reach_m: f64) {
        let [[left, bottom], [right, top]] = [around - reach_m, around + reach_m].map(cell_index);
        self.crop_row.clear();
        self.crop_row.resize((right - left + 1) as usize, (false, usize::MAX));
        let mut along_row = usize::MAX;
        for row in bottom..=top {
            let mut before = false;
            for (column, (below, along_column)) in (left..).zip(&mut self.crop_row) {
                let is_crop = ground.cell([column, row]).class == Class::Crop;
                let mut add = |last: &mut usize, from: Point, to: Point| {
                    let corner = Point::new(column.into(), row.into());
                    let ends = if is_crop { [from, to] } else { [to, from] };
                    extend_outline(&mut self.all, last, ends.map(|end| (corner + end) * CELL_M));
                };
                if is_crop != *below {
                    add(&mut along_row, Point::ZERO, Point::X);
                }
                if is_crop != before {
                    add(along_column, Point::Y, Point::ZERO);
                }
                (before, *below) = (is_crop, is_crop);
            }
        }
    }
}

/// Adds a piece of the crop's outline, to the last side on its line if it carries that on.
fn extend_outline(sides: &mut Vec<Side>, last: &mut usize, ends: [Point; 2]) {
    match sides.get_mut(*last) {
        Some(side) if side.ends[1] == ends[0] => side.ends[1] = ends[1],
        Some(side) if side.ends[0] == ends[1] => side.ends[0] = ends[0],
        _ => {
            *last = sides.len();
            sides.push(Side { ends, moved: Point::ZERO, height_m: CROP_M, solid: CROP });
        }
    }
}
