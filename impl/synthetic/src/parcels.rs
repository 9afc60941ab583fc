//! What a farm holds, and how much ground each part wants.

use rand::Rng;

/// How many fields the built-in farm has.
pub const DEFAULT_FIELDS: usize = 59;
/// Hectares of the fields that are not plots, by quantile.
const SIZES_HA: [(f64, f64); 6] =
    [(0.0, 0.3), (0.36, 0.78), (0.58, 2.0), (0.78, 6.5), (0.92, 15.0), (1.0, 26.0)];
const PLOTS_IN_A_BLOCK: usize = 13;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Use {
    Field,
    /// A small field that touches its neighbours wherever it can.
    Plot,
    /// A block of this many plots.
    Block(usize),
    /// Two fields, one of them a narrow strip.
    FieldAndStrip,
    /// Two fields on either side of a diagonal.
    Wedges,
    Farmyard,
    /// Bins and a turning place at the end of a spur.
    Depot,
    Wood,
    Pond,
    /// Fenced grass.
    Paddock,
}

impl Use {
    pub fn is_cropped(self) -> bool {
        !matches!(self, Self::Farmyard | Self::Depot | Self::Wood | Self::Pond | Self::Paddock)
    }
}

#[derive(Clone, Copy)]
pub struct Parcel {
    pub used: Use,
    /// The parcel's area, with its share of the lanes round it.
    pub area_m2: f64,
}

impl Parcel {
    fn new(used: Use, hectares: f64) -> Self {
        let side_m = 100.0 * hectares.sqrt() + 8.0;
        Self { used, area_m2: side_m * side_m }
    }
}

pub fn area_m2(parcels: &[Parcel]) -> f64 {
    parcels.iter().map(|parcel| parcel.area_m2).sum()
}

/// The parcels, roughly from small to large.
pub fn draw(fields: usize, rng: &mut impl Rng) -> Vec<Parcel> {
    // On a small farm, one huge parcel would squeeze the others into slivers.
    let max_ha = 1.0 + 0.5 * fields as f64;
    let mut wanted = cropped(fields, rng);
    let others = [
        (Use::Depot, 2, 0.4..0.6),
        (Use::Pond, 1, 2.0..4.0),
        (Use::Paddock, 2, 1.5..6.0),
        (Use::Wood, 1, 2.0..5.0),
        (Use::Wood, 1, 16.0..24.0),
    ];
    for (used, usual, hectares) in others {
        let count = in_proportion(usual, fields).max(usual);
        wanted.extend((0..count).map(|_| (used, rng.random_range(hectares.clone()))));
    }
    wanted.push((Use::Farmyard, 0.85));
    let mut rank = |parcel: Parcel| match parcel.used {
        // Plots belong with the smallest fields, and the farmyard further off among larger ones.
        Use::Block(_) => rng.random_range(3000.0..9000.0),
        Use::Farmyard => 16_000.0,
        _ => parcel.area_m2 * rng.random_range(0.6..1.6),
    };
    let parcels = wanted.into_iter().map(|(used, ha)| Parcel::new(used, ha.min(max_ha)));
    let mut ranked: Vec<_> = parcels.map(|parcel| (rank(parcel), parcel)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().map(|(_, parcel)| parcel).collect()
}

/// Uses and hectares that make exactly this many fields.
fn cropped(fields: usize, rng: &mut impl Rng) -> Vec<(Use, f64)> {
    let (blocks, strips) = (in_proportion(1, fields), in_proportion(3, fields));
    let wedges = in_proportion(2, fields);
    let plain = fields - blocks * PLOTS_IN_A_BLOCK - 2 * (strips + wedges);
    let mut wanted = Vec::new();
    wanted.extend((0..blocks).map(|_| (Use::Block(PLOTS_IN_A_BLOCK), rng.random_range(2.2..2.6))));
    wanted.extend((0..strips).map(|_| (Use::FieldAndStrip, rng.random_range(1.3..3.0))));
    wanted.extend((0..wedges).map(|_| (Use::Wedges, rng.random_range(6.0..10.0))));
    // One draw from each slice of the quantiles gives each seed the whole range of sizes.
    let quantile = |i| (i as f64 + rng.random_range(0.5..1.0)) / plain as f64;
    wanted.extend((0..plain).map(quantile).map(|quantile| (Use::Field, size_ha(quantile))));
    wanted
}

fn size_ha(quantile: f64) -> f64 {
    let above = SIZES_HA[1..SIZES_HA.len() - 1].partition_point(|&(q, _)| q < quantile) + 1;
    let ((from, low), (to, high)) = (SIZES_HA[above - 1], SIZES_HA[above]);
    low * libm::pow(high / low, (quantile - from) / (to - from))
}

/// The count that is to `fields` as `usual` is to the built-in farm.
fn in_proportion(usual: usize, fields: usize) -> usize {
    (usual * fields + DEFAULT_FIELDS / 2) / DEFAULT_FIELDS
}
