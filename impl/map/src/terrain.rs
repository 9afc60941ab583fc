//! The lie of the land.

use crate::Point;

/// One swell of the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swell {
    /// Half the height from trough to crest.
    pub amplitude_m: f64,
    /// Points across the crests, in radians for each metre.
    pub wave_vector: Point,
    /// The phase at the origin, in radians.
    pub phase: f64,
}

/// Rolling ground as a sum of swells. With none it is level, as each imported map is.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Terrain(pub Vec<Swell>);

impl Terrain {
    /// The height above the mean level.
    pub fn height_m(&self, at: Point) -> f64 {
        let height = |s: &Swell| s.amplitude_m * libm::sin(s.wave_vector.dot(at) + s.phase);
        self.0.iter().map(height).sum()
    }

    /// No place rises by more than this for each metre.
    pub fn steepest(&self) -> f64 {
        self.0.iter().map(|swell| (swell.wave_vector * swell.amplitude_m).length()).sum()
    }

    /// The rise for each metre to the east and to the north.
    pub fn gradient(&self, at: Point) -> Point {
        let rise =
            |s: &Swell| s.wave_vector * s.amplitude_m * libm::cos(s.wave_vector.dot(at) + s.phase);
        self.0.iter().map(rise).sum()
    }
}
