//! The terrain under several points at once, on vector instructions.

use std::f64::consts::{FRAC_1_PI, PI};

use fieldproof_map::Point;
use fieldproof_map::terrain::Terrain;

/// The height and the gradient at some points, within a nanometre for each metre of swell.
pub struct Relief<const N: usize> {
    pub height_m: [f64; N],
    pub east: [f64; N],
    pub north: [f64; N],
}

impl<const N: usize> Relief<N> {
    #[inline(always)]
    pub fn at(terrain: &Terrain, x: [f64; N], y: [f64; N]) -> Self {
        let mut relief = Self { height_m: [0.0; N], east: [0.0; N], north: [0.0; N] };
        let swells = match terrain {
            Terrain::Swells(swells) => swells,
            Terrain::Grid(grid) => {
                for i in 0..N {
                    let (height_m, rise) = grid.height_and_gradient(Point::new(x[i], y[i]));
                    relief.height_m[i] = height_m;
                    (relief.east[i], relief.north[i]) = rise.into();
                }
                return relief;
            }
        };
        for swell in swells {
            let (wave, rise) = (swell.wave_vector, swell.wave_vector * swell.amplitude_m);
            for i in 0..N {
                let (sine, cosine) = sine_cosine(wave.x * x[i] + wave.y * y[i] + swell.phase);
                relief.height_m[i] += swell.amplitude_m * sine;
                relief.east[i] += rise.x * cosine;
                relief.north[i] += rise.y * cosine;
            }
        }
        relief
    }
}

/// Taylor's series about the nearest half turn. Unlike `libm`, it has no branch.
#[inline(always)]
fn sine_cosine(angle: f64) -> (f64, f64) {
    const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;
    /// Each term of the exponential series at 1, with the sign that it has in a sine or cosine.
    const TERMS: [f64; 14] = {
        let (mut terms, mut power) = ([1.0; 14], 2);
        while power < terms.len() {
            terms[power] = -terms[power - 2] / (power * (power - 1)) as f64;
            power += 1;
        }
        terms
    };
    let shifted = angle * FRAC_1_PI + ROUNDER;
    let rest = angle - (shifted - ROUNDER) * PI;
    let (square, mut sine, mut cosine) = (rest * rest, TERMS[13], TERMS[12]);
    for pair in (0..6).rev() {
        sine = sine * square + TERMS[2 * pair + 1];
        cosine = cosine * square + TERMS[2 * pair];
    }
    // The last bit of the rounded sum tells an odd count of half turns.
    let sign = shifted.to_bits() << 63;
    (f64::from_bits((sine * rest).to_bits() ^ sign), f64::from_bits(cosine.to_bits() ^ sign))
}
