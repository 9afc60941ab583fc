//! A synthetic farm, generated from a seed.
//!
//! `parcels` lists what the farm holds, and `layout` cuts a square tile into one convex cell for
//! each parcel. `warp` bends that plan, `outline` makes fields of cells, and `scenery` adds the rest.
//!
//! ```
//! use fieldproof_map::{Map, Turning};
//!
//! let survey = fieldproof_synthetic::farm_of(1, 8);
//! let map = Map::build(survey, Turning::default())?;
//! assert_eq!(map.fields.len(), 8);
//! assert!(map.fields[0].scouting.coverage >= 0.95);
//! # Ok::<(), fieldproof_map::Error>(())
//! ```

mod cell;
mod cutting;
mod layout;
mod outline;
mod parcels;
mod scenery;
#[cfg(test)]
mod tests;
mod warp;

use std::f64::consts::TAU;

use fieldproof_geometry::frame::Frame;
use fieldproof_geometry::unit;
use fieldproof_map::survey::Survey;
use fieldproof_map::terrain::{Swell, Terrain};
use geo::Rect;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use layout::Layout;
pub use parcels::DEFAULT_FIELDS;
use warp::Warp;

/// The seed of the built-in farm.
pub const DEFAULT_SEED: u64 = 1;

/// A farm with the fields `F01` to `F59`, on a tile about 1.5 km wide.
pub fn farm(seed: u64) -> Survey {
    farm_of(seed, DEFAULT_FIELDS)
}

/// A farm with any number of fields. Its area, and the time to make it, grow with that number.
pub fn farm_of(seed: u64, fields: usize) -> Survey {
    let rng = &mut Generator::seed_from_u64(seed);
    let layout = Layout::new(&parcels::draw(fields, rng), rng);
    let half_m = layout.half_width_m;
    let warp = Warp::new(half_m, rng);
    let mut farm = Survey::new(format!("Synthetic farm, seed {seed}"), Frame::at(0.0, 0.0), vec![]);
    scenery::add(&mut farm, &layout, &warp, rng);
    farm.fields = outline::fields(&layout, &warp, rng);
    farm.edge = Some(Rect::new((-half_m, -half_m), (half_m, half_m)));
    farm.terrain = terrain(rng);
    // It is nowhere on Earth, so there is no ground to be wrong about.
    farm.accepts_assumed = true;
    farm
}

/// Three swells whose slopes add up to 6 %.
fn terrain(rng: &mut Generator) -> Terrain {
    let swell = |(slope, wavelength_m): (f64, f64)| {
        let wave_number = TAU / (wavelength_m * rng.random_range(0.8..1.25));
        Swell {
            amplitude_m: slope / wave_number,
            wave_vector: unit(rng.random_range(0.0..TAU)) * wave_number,
            phase: rng.random_range(0.0..TAU),
        }
    };
    Terrain::Swells([(0.028, 1100.0), (0.02, 480.0), (0.012, 210.0)].map(swell).to_vec())
}
