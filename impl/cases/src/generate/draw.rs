//! The random generator behind all inputs. A seed gives the same values on each platform.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

use crate::shape::Shape;

/// The smallest double above 0.
pub const TINY: f64 = 5e-324;

/// The doubles on which implementations most often differ.
pub const SPECIAL: [f64; 9] =
    [f64::NAN, 0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, TINY, -TINY, f64::MAX, f64::MIN];

/// Enough to reach the last bit of a threshold that is 2¹⁹ times smaller than its range.
const MAX_BISECTIONS: usize = 72;

/// The Lean models, for generators whose inputs must not depend on the code under test.
pub trait Reference {
    /// Lean's result for a function, its output shape, overrides and an input, unless it refuses.
    fn output(&self, name: &str, shape: Shape, params: &[f64], input: &[f64]) -> Option<Vec<f64>>;
}

/// A random generator, with the distributions that boundary generators need.
pub struct Draw<'m> {
    random: Xoshiro256PlusPlus,
    /// Flips low bits of each draw, so that a repeated scene has other last digits.
    noise: u64,
    /// Fixes the offset that `near` would draw.
    pub(crate) ulps: Option<i64>,
    /// The Lean models that compute thresholds. Without them the code under test does.
    pub model: Option<&'m dyn Reference>,
}

impl<'m> Draw<'m> {
    /// The stream of one function at one index of one seed.
    pub fn new(seed: u64, name: &str, index: u64, model: Option<&'m dyn Reference>) -> Self {
        let mix =
            |state: u64, word: u64| Xoshiro256PlusPlus::seed_from_u64(state ^ word).next_u64();
        let absorb = |state: u64, byte| state.rotate_left(7) ^ u64::from(byte);
        let state = name.bytes().fold(mix(0, seed), absorb);
        let random = Xoshiro256PlusPlus::seed_from_u64(mix(mix(0, state), index));
        Self { random, noise: 0, ulps: None, model }
    }

    /// Runs `change` on each item with nearly one stream. The choices come out the same, numbers differ
    /// by up to 1/256 of their range, and each run has its own offset from a threshold.
    #[inline]
    pub(crate) fn repeat<T>(&mut self, items: &mut [T], mut change: impl FnMut(&mut Self, &mut T)) {
        let mut noise = self.random.next_u64() | 1;
        let scene = self.random.clone();
        for item in items {
            noise = noise.wrapping_mul(0x5851_f42d_4c95_7f2d).rotate_left(32) | 1;
            (self.random, self.noise) = (scene.clone(), noise >> 8);
            change(self, item);
        }
        self.noise = 0;
    }

    /// A number with the last digits of this run of `repeat`. A round one, such as 1, stays.
    #[inline]
    pub(crate) fn jitter(&self, value: f64) -> f64 {
        let low = |bits: u64| u64::from(bits as u32);
        f64::from_bits(value.to_bits() ^ ((low(value.to_bits()) * low(self.noise)) >> 24))
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.random.next_u64() ^ self.noise
    }

    /// A number that is uniform between `low` and `high`.
    #[inline]
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * ((self.bits() >> 11) as i64 as f64 / (1u64 << 53) as f64)
    }

    /// A number that is uniform within `spread` of `centre`.
    #[inline]
    pub fn around(&mut self, centre: f64, spread: f64) -> f64 {
        centre + self.uniform(-spread, spread)
    }

    /// A whole number below `count`, or 0 if there is none.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True once in `count` draws, on average.
    #[inline]
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// One of the options, which must not be empty.
    #[inline]
    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())]
    }

    /// `value` or its negative.
    #[inline]
    pub fn signed(&mut self, value: f64) -> f64 {
        f64::from_bits(value.to_bits() ^ (self.bits() & 1 << 63))
    }

    /// A positive number whose power of two is uniform from `low` to below `high`.
    #[inline]
    pub fn magnitude(&mut self, low: i32, high: i32) -> f64 {
        let exponent = (1023 + low) as u64 + self.below((high - low) as usize) as u64;
        f64::from_bits(exponent << 52 | self.bits() >> 12)
    }

    /// A threshold, or a double up to 3 ULPs to either side of it.
    #[inline]
    pub fn near(&mut self, threshold: f64) -> f64 {
        const OFFSETS: [i64; 16] = [0, 0, 0, 0, 0, 0, -1, -1, -1, 1, 1, 1, -2, 2, -3, 3];
        let drawn = OFFSETS[self.bits() as usize % OFFSETS.len()];
        step(threshold, self.ulps.unwrap_or(drawn))
    }

    /// A double up to 3 ULPs from `threshold` or from its negative.
    #[inline]
    pub fn near_either(&mut self, threshold: f64) -> f64 {
        let threshold = self.signed(threshold);
        self.near(threshold)
    }

    /// Puts a value of `input` near the threshold at which `answer` changes, between `from` and
    /// `to`. It bisects, so it serves where the threshold has no formula that is exact in doubles.
    #[inline]
    pub fn solve<I, T: PartialEq>(
        &mut self,
        input: &mut I,
        (mut from, mut to): (f64, f64),
        set: impl Fn(&mut I, f64),
        answer: impl Fn(&Self, &I) -> T,
    ) {
        set(input, from);
        let first = answer(self, input);
        for _ in 0..MAX_BISECTIONS {
            let middle = from + (to - from) / 2.0;
            if middle == from || middle == to {
                break;
            }
            set(input, middle);
            (from, to) = if answer(self, input) == first { (middle, to) } else { (from, middle) };
        }
        set(input, self.near(from));
    }
}

/// The double `ulps` places above `value`. It stops at the infinities, and leaves NaN alone.
#[inline]
fn step(value: f64, ulps: i64) -> f64 {
    let most = f64::INFINITY.to_bits() as i64;
    let size = (value.abs().to_bits() as i64).min(most);
    let place = (if value.is_sign_negative() { -size } else { size } + ulps).clamp(-most, most);
    let sign = if place == 0 { value } else { place as f64 };
    if value.is_nan() { value } else { f64::from_bits(place.unsigned_abs()).copysign(sign) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn step_of_one_ulp_gives_the_neighbouring_double() {
        for value in SPECIAL.into_iter().chain([1.0, -1.0, 0.3]).filter(|value| !value.is_nan()) {
            assert_eq!(step(value, 0).to_bits(), value.to_bits());
            assert_eq!(step(value, 1).to_bits(), value.next_up().to_bits());
            assert_eq!(step(value, -1).to_bits(), value.next_down().to_bits());
        }
    }

    #[test]
    fn solve_finds_the_last_double_before_the_answer_changes() {
        let (mut draw, mut x) = (Draw { ulps: Some(0), ..Draw::new(0, "", 0, None) }, 0.0);
        for (range, last) in [((0.0, 40.0), 0.3_f64.next_down()), ((40.0, 0.0), 0.3)] {
            draw.solve(&mut x, range, |x, value| *x = value, |_, &x| x < 0.3);
            assert_eq!(x, last);
        }
    }
}
