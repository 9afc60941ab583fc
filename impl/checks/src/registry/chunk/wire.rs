//! The fields of the chunk checker.

use fieldproof_cases::{choice, record};
use fieldproof_checked::WellFormed;
use fieldproof_checked::chunk::{Breach, Ground, Quantity, Rule, Station, Vehicle};
use fieldproof_checked::shield::Params;

record! { Station { arc_m, offset_m, speed_mps } }
record! {
    Ground {
        least_curvature, most_curvature, half_width_left, half_width_right, speed_cap,
        obstacle_distance,
    }
}
record! { Vehicle { arc, offset, slope, speed, backwards, end_arc, max_acceleration } }
record! { struct Proposed { vehicle: Vehicle, stations: Vec<Station>, ground: Vec<Ground> } }
choice! {
    Rule {
        Finite = "finite", Count = "count", Increasing = "increasing", Start = "start",
        Corridor = "corridor", Curvature = "curvature", Speed = "speed",
        Acceleration = "acceleration", Obstacle = "obstacle",
    }
}
choice! {
    Quantity {
        Arc = "arc", Offset = "offset", Speed = "speed", Stations = "stations", Gap = "gap",
        Slope = "slope", HalfWidth = "half_width", Inset = "inset", Curvature = "curvature",
        LateralAcceleration = "lateral_acceleration", Acceleration = "acceleration",
        ObstacleDistance = "obstacle_distance",
    }
}
record! { Breach { rule, index, quantity, value, limit } }
// The list is empty for an accepted chunk, and else holds its first breach.
record! { struct Chunk { breaches: Vec<Breach> } }

pub(super) type Limits = WellFormed<Params>;

impl Chunk {
    pub(super) fn is(&self, rule: Rule, quantity: Quantity) -> bool {
        self.breaches.iter().any(|breach| (breach.rule, breach.quantity) == (rule, quantity))
    }
}
