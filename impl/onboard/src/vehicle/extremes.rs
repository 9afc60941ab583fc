//! How far a vehicle and its sensors may be from their description, on any surface.

/// The least braking under a stop command, so that the lag ends at rest.
pub const FINAL_BRAKING_MPS2: f64 = 0.5;
/// No error of a sensor is larger than this many standard deviations.
pub const MAX_DEVIATIONS: f64 = 3.5;

/// By which share each part of a vehicle differs at most, at a spread or a shift of 1.
#[expect(missing_docs, reason = "each is named after its parameter")]
pub mod spread {
    pub const STEERING_LAG: f64 = 0.25;
    pub const STEERING_RATE: f64 = 0.1;
    pub const STEERING_GAIN: f64 = 0.04;
    /// The offset of the steering, as a share of full lock.
    pub const STEERING_OFFSET: f64 = 0.01;
    pub const SPEED_LAG: f64 = 0.2;
    /// The limits of speeding up and of braking.
    pub const PEDALS: f64 = 0.15;
    pub const MASS: f64 = 0.2;
    pub const TYRE: f64 = 0.03;
    pub const EFFICIENCY: f64 = 0.1;
}
