//! The errors of the sensors.

use fieldproof_checked::number::max;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Noise never takes a range to 0, which would mean a faulty sensor.
pub const MIN_RANGE_M: f64 = 0.001;
/// Beyond each reach. The test against a finite bound is the faster one.
const FAR_M: f64 = 1e9;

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

    pub fn draw(&mut self) -> f64 {
        draw(&mut self.stream)
    }

    /// Adds an error to each range that is a return.
    pub fn blur(&mut self, ranges_m: &mut [f64], deviation_m: f64) {
        // A copy stays in registers.
        let mut stream = self.stream.clone();
        for range_m in ranges_m.iter_mut().filter(|it| (f64::MIN_POSITIVE..=FAR_M).contains(*it)) {
            *range_m = max(*range_m + draw(&mut stream) * deviation_m, MIN_RANGE_M);
        }
        self.stream = stream;
    }
}

/// The sum of four uniform draws: nearly normal, but cheap, and never beyond 3.5.
#[inline]
fn draw(stream: &mut Xoshiro256PlusPlus) -> f64 {
    const SCALE: f64 = 1.732_050_807_568_877_2 / 65_536.0;
    const EACH_OTHER: u64 = 0x0000_ffff_0000_ffff;
    let bits = stream.next_u64();
    let pairs = (bits & EACH_OTHER) + (bits >> 16 & EACH_OTHER);
    f64::from(pairs as i32 + (pairs >> 32) as i32 - 2 * 65_535) * SCALE
}
