//! The errors of the sensors.

use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Noise never takes a range to 0, which would mean a faulty sensor.
pub const LEAST_RANGE_M: f64 = 0.001;

/// A stream of errors with mean 0 and standard deviation 1.
#[derive(Debug)]
pub struct Errors {
    stream: Xoshiro256PlusPlus,
    marked: Xoshiro256PlusPlus,
}

impl Errors {
    pub fn new(seed: u64) -> Self {
        // Another stream than the hardware's, should the two seeds be equal.
        let stream = Xoshiro256PlusPlus::seed_from_u64(!seed);
        Self { marked: stream.clone(), stream }
    }

    pub fn mark(&mut self) {
        self.marked.clone_from(&self.stream);
    }

    /// Goes back to the mark.
    pub fn rewind(&mut self) {
        self.stream.clone_from(&self.marked);
    }

    /// The sum of four uniform draws: nearly normal, but cheap, and never beyond 3.5.
    #[inline]
    pub fn draw(&mut self) -> f64 {
        const SCALE: f64 = 1.732_050_807_568_877_2 / 65_536.0;
        let bits = self.stream.next_u64();
        let sum: i32 = [0, 16, 32, 48].map(|shift| i32::from((bits >> shift) as u16)).iter().sum();
        f64::from(sum - 2 * 65_535) * SCALE
    }
}
