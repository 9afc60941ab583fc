//! The heights and slopes of the ground.

mod grid;
mod heights;
mod steep;
mod voids;

use std::sync::Arc;

use fieldproof_geometry::Point;
use geo::Polygon;

pub use self::grid::Grid;
pub use self::heights::Heights;

/// One sine wave in the height of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swell {
    /// Half the height from trough to crest.
    pub amplitude_m: f64,
    /// The vector across the crests, in radians for each metre.
    pub wave_vector: Point,
    /// The phase at the origin, in radians.
    pub phase: f64,
}

/// The surface of the ground, whose height and gradient are continuous.
#[derive(Clone, Debug, PartialEq)]
pub enum Terrain {
    /// Rolling ground as a sum of swells. With none it is level.
    Swells(Vec<Swell>),
    /// Measured ground.
    Grid(Arc<Grid>),
}

impl Default for Terrain {
    fn default() -> Self {
        Self::Swells(Vec::new())
    }
}

impl Terrain {
    /// Whether there are neither swells nor measured heights.
    pub fn is_level(&self) -> bool {
        *self == Self::default()
    }

    /// The height above the mean level.
    pub fn height_m(&self, at: Point) -> f64 {
        let height = |s: &Swell| s.amplitude_m * libm::sin(s.wave_vector.dot(at) + s.phase);
        match self {
            Self::Swells(swells) => swells.iter().map(height).sum(),
            Self::Grid(grid) => grid.height_and_gradient(at).0,
        }
    }

    /// An upper bound on the rise for each metre, anywhere.
    pub fn steepest(&self) -> f64 {
        let slope = |s: &Swell| (s.wave_vector * s.amplitude_m).length();
        match self {
            Self::Swells(swells) => swells.iter().map(slope).sum(),
            Self::Grid(grid) => grid.steepest,
        }
    }

    /// The rise for each metre to the east and to the north.
    pub fn gradient(&self, at: Point) -> Point {
        let rise =
            |s: &Swell| s.wave_vector * s.amplitude_m * libm::cos(s.wave_vector.dot(at) + s.phase);
        match self {
            Self::Swells(swells) => swells.iter().map(rise).sum(),
            Self::Grid(grid) => grid.height_and_gradient(at).1,
        }
    }

    /// The most that the slope changes in a metre, in any direction, within a reach of a place.
    pub fn sharpest_bend(&self, near: Point, reach_m: f64) -> f64 {
        let bend = |s: &Swell| s.amplitude_m.abs() * s.wave_vector.length_squared();
        match self {
            Self::Swells(swells) => swells.iter().map(bend).sum(),
            Self::Grid(grid) => grid.sharpest_bend(near, reach_m),
        }
    }

    /// Valid polygons that cover all ground that rises by more than a limit for each metre, all
    /// voids, and a band round the known ground. Swells have none.
    pub fn steeper_than(&self, limit: f64) -> Vec<Polygon> {
        match self {
            Self::Swells(_) => Vec::new(),
            Self::Grid(grid) => steep::polygons(grid, limit),
        }
    }
}
