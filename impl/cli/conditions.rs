//! The options that say under which conditions missions are priced and driven.

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use fieldproof::drive::asked;
use fieldproof::fleet::evaluation::Condition;
use fieldproof::route::Grip;
use fieldproof::sim::Conditions;

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Dry soil and the nominal vehicle
    Dry,
    /// Wet soil
    Wet,
    /// Dry soil, and a vehicle whose mass, lags and steering the seed draws
    Shifted,
}

#[derive(Args)]
pub struct GivenConditions {
    /// The soil and the build of the vehicle
    #[arg(long, value_name = "KIND", default_value = "dry", ignore_case = true)]
    conditions: Kind,
    /// The water in the soil, from 0 to 2, in place of that of the conditions: 0.5 is dry, 1.15 wet
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    soil_water: Option<f64>,
    /// Add noise to the sensors, and spread to the lags and the steering
    #[arg(long)]
    noise: bool,
    /// From 0 to 3. Each level lowers the lateral and braking limits of the speed profile by 20 %
    #[arg(long, value_name = "LEVEL", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..Grip::LEVELS.len() as i64))]
    grip: u8,
}

impl GivenConditions {
    /// The command's own `--seed` draws the vehicle.
    pub fn conditions(&self, seed: u64) -> Result<Conditions> {
        let kind = match self.conditions {
            Kind::Dry => Condition::Dry,
            Kind::Wet => Condition::Wet,
            Kind::Shifted => Condition::Shifted,
        };
        asked::conditions(kind, self.soil_water, self.noise, seed).context("--soil-water")
    }

    /// The options that give the same again.
    pub fn arguments(&self) -> impl Iterator<Item = String> {
        let kind = self.conditions.to_possible_value();
        let options = [
            kind.map(|kind| format!("--conditions={}", kind.get_name())),
            self.soil_water.map(|water| format!("--soil-water={water}")),
            self.noise.then(|| "--noise".into()),
            (self.grip > 0).then(|| format!("--grip={}", self.grip)),
        ];
        options.into_iter().flatten()
    }

    pub fn grip(&self) -> Grip {
        Grip::LEVELS[usize::from(self.grip)]
    }
}
