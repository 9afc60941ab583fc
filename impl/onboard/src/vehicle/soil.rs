//! A tyre on the ground, by the traction equations of Brixius. Forces are shares of the weight.

use fieldproof_checked::number::{clamp, max};
use fieldproof_map::survey::Surface;

use super::{Body, GRAVITY_MPS2};

/// How fast thrust builds with slip.
const SLIP_RATE: f64 = 7.5;
/// The deflection of a tyre over the height of its section.
const DEFLECTION: f64 = 0.2;
/// The length of a tyre's contact in a rut, over its diameter.
const CONTACT_SHARE: f64 = 0.6;
/// The slip that the drive allows itself in order to speed up.
const CONTROLLED_SLIP: f64 = 0.2;

/// How one surface carries one vehicle at one soil water.
#[derive(Clone, Copy, Debug, Default)]
pub struct Soil {
    /// The thrust that endless slip would give.
    pub grip: f64,
    /// The resistance of the tyre itself.
    pub rolling: f64,
    /// The resistance of pressing a rut without slip.
    pressing: f64,
    /// What each unit of slip adds to the resistance of pressing a rut.
    digging: f64,
    contact_m: f64,
    /// The slip of the best pull.
    pub peak_slip: f64,
    /// The best pull.
    pub peak_pull: f64,
    /// The pull at the slip that the drive allows itself.
    pub controlled_pull: f64,
}

/// The soil of each surface.
#[derive(Clone, Copy, Debug)]
pub struct Soils([Soil; 5]);

impl Soils {
    /// The soils under a vehicle, at a soil water of 0.5 for dry ground and 1.15 for wet.
    pub fn new(body: &Body, water: f64) -> Self {
        let mut soils = [Soil::default(); 5];
        // The dry cone index, how fast water softens it, and the tyre's own resistance.
        for (surface, dry_kpa, softening, rolling) in [
            (Surface::Paved, 20_000.0, 0.0, 0.015),
            (Surface::Gravel, 3000.0, 0.5, 0.025),
            (Surface::Dirt, 1800.0, 1.8, 0.035),
            (Surface::Grass, 1200.0, 1.6, 0.04),
            (Surface::Soil, 700.0, 2.0, 0.04),
        ] {
            let cone_index_pa = 1000.0 * dry_kpa * libm::exp(softening * (0.5 - water));
            soils[surface as usize] = Soil::new(body, cone_index_pa, rolling);
        }
        Self(soils)
    }

    /// The soil of one surface.
    #[inline]
    pub fn of(&self, surface: Surface) -> &Soil {
        &self.0[surface as usize]
    }

    /// The least that a quantity is on any surface.
    pub fn least(&self, quantity: impl Fn(&Soil) -> f64) -> f64 {
        self.0.iter().map(quantity).fold(f64::INFINITY, f64::min)
    }
}

impl Soil {
    fn new(body: &Body, cone_index_pa: f64, rolling: f64) -> Self {
        let (width, diameter) = (body.tyre_width_m, body.tyre_diameter_m);
        let load_n = body.mass_kg * GRAVITY_MPS2 / 4.0;
        let mobility = cone_index_pa * width * diameter / load_n * (1.0 + 5.0 * DEFLECTION)
            / (1.0 + 3.0 * width / diameter);
        // Below this the vehicle is stuck already, and the rut would be deeper than the wheel.
        let mobility = max(mobility, 2.0);
        let grip = 0.88 * (1.0 - libm::exp(-0.1 * mobility));
        let digging = 0.5 / mobility.sqrt();
        let peak_slip = clamp(libm::log(grip * SLIP_RATE / digging) / SLIP_RATE, 0.0, 0.9);
        let (pressing, contact_m) = (1.0 / mobility, CONTACT_SHARE * diameter);
        let soil = Self { grip, rolling, pressing, digging, contact_m, ..Self::default() };
        let (peak_pull, controlled_pull) = (soil.pull(peak_slip), soil.pull(CONTROLLED_SLIP));
        Self { peak_slip, peak_pull, controlled_pull, ..soil }
    }

    /// The net traction at a slip.
    #[inline]
    pub fn pull(&self, slip: f64) -> f64 {
        self.grip * (1.0 - libm::exp(-SLIP_RATE * slip)) - self.rutting(slip)
    }

    /// The most that the ground holds back under braking, where the resistances help.
    #[inline]
    pub fn hold(&self) -> f64 {
        self.peak_pull + 2.0 * (self.rutting(self.peak_slip) + self.rolling)
    }

    /// The resistance of making the rut.
    #[inline]
    pub fn rutting(&self, slip: f64) -> f64 {
        self.pressing + self.digging * slip
    }

    /// The depth of the rut: where the work of its resistance equals that of pressing the ground.
    #[inline]
    pub fn rut_m(&self, slip: f64) -> f64 {
        self.contact_m * self.rutting(slip)
    }

    /// The side force for each radian of side slip: the slope of the thrust at no slip.
    #[inline]
    pub fn cornering(&self) -> f64 {
        self.grip * SLIP_RATE
    }

    /// The slip that gives a pull, up to that of the best pull. It is negative under braking.
    #[inline]
    pub fn slip(&self, pull: f64) -> f64 {
        let thrust = pull + self.pressing;
        // The share of the grip that is asked for, with the digging of a first guess at the slip.
        let (share, sign) = (thrust.abs() / self.grip, 1.0_f64.copysign(thrust));
        let guess = clamp(share / (SLIP_RATE * max(1.0 - 0.6 * share, 0.1)), 0.0, self.peak_slip);
        let unused = 1.0 - share - sign * self.digging * guess / self.grip;
        sign * clamp(-libm::log(max(unused, 1e-9)) / SLIP_RATE, 0.0, self.peak_slip)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slip_inverts_pull() {
        for water in [0.5, 1.15, 1.3] {
            for soil in Soils::new(&Body::default(), water).0 {
                for slip in [0.0, 0.01, 0.05, 0.1, 0.2] {
                    let found = soil.slip(soil.pull(slip));
                    assert!((found - slip).abs() < 0.01, "{found} for {slip} on {soil:?}");
                }
            }
        }
    }
}
