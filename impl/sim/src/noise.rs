//! The noise of the sensors.

use fieldproof_checked::number::max;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Noise never takes a range to 0, which would mean a faulty sensor.
pub const MIN_RANGE_M: f64 = 0.001;
/// Beyond each reach. The test against a finite bound is the faster one.
const FAR_M: f64 = 1e9;

/// A stream of errors with mean 0 and standard deviation 1.
#[derive(Clone, Debug)]
pub struct NoiseSource(Xoshiro256PlusPlus);

impl NoiseSource {
    pub fn new(seed: u64) -> Self {
        // Another stream than the hardware's, should the two seeds be equal.
        Self(Xoshiro256PlusPlus::seed_from_u64(!seed))
    }

    /// The sum of four uniform draws: nearly normal, but cheap, and never beyond 3.5.
    #[inline]
    pub fn draw(&mut self) -> f64 {
        const SCALE: f64 = 1.732_050_807_568_877_2 / 65_536.0;
        const EACH_OTHER: u64 = 0x0000_ffff_0000_ffff;
        let bits = self.0.next_u64();
        let pairs = (bits & EACH_OTHER) + (bits >> 16 & EACH_OTHER);
        f64::from(pairs as i32 + (pairs >> 32) as i32 - 2 * 65_535) * SCALE
    }

    /// Adds an error to each range that is a return.
    pub fn perturb(&mut self, ranges_m: &mut [f64], deviation_m: f64) {
        // A copy stays in registers.
        let mut source = self.clone();
        for range_m in ranges_m.iter_mut().filter(|it| (f64::MIN_POSITIVE..=FAR_M).contains(*it)) {
            *range_m = max(*range_m + source.draw() * deviation_m, MIN_RANGE_M);
        }
        *self = source;
    }
}
