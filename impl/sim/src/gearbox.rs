//! Two gears, with a pause in neutral between them.

use fieldproof_onboard::Gear;
use fieldproof_onboard::time::STEP_S;

/// A shift waits until the vehicle is slower than this.
const SHIFT_BELOW_MPS: f64 = 0.15;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gearbox {
    pub engaged: Gear,
    wanted: Gear,
    neutral_steps_left: u32,
}

impl Gearbox {
    pub fn new(gear: Gear) -> Self {
        Self { engaged: gear, wanted: gear, neutral_steps_left: 0 }
    }

    /// Sets the gear for one control step. A request stands until it is met or replaced.
    pub fn step(&mut self, request: Option<Gear>, speed_mps: f64, shift_s: f64) {
        self.wanted = request.unwrap_or(self.wanted);
        if self.engaged == Gear::Neutral {
            self.neutral_steps_left = self.neutral_steps_left.saturating_sub(1);
            if self.neutral_steps_left == 0 && speed_mps == 0.0 {
                self.engaged = self.wanted;
            }
        } else if self.wanted != self.engaged && speed_mps < SHIFT_BELOW_MPS {
            self.engaged = Gear::Neutral;
            self.neutral_steps_left = (shift_s / STEP_S).round() as u32;
        }
    }
}
