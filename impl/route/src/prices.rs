//! What each edge and each loop of a map costs.

use fieldproof_map::Map;
use fieldproof_map::transit::EdgeKind;

/// A U-turn costs as much as this many metres of lane.
pub const U_TURN_M: f64 = 60.0;

/// Costs in any one unit. What the vehicle must not drive costs
/// [`INFEASIBLE`](fieldproof_checked::planner::INFEASIBLE).
#[derive(Clone, Debug, PartialEq)]
pub struct Prices {
    /// For each edge of the graph.
    pub edges: Vec<f64>,
    /// For each field, anticlockwise and then clockwise.
    pub loops: Vec<[f64; 2]>,
    /// A metre of lane, which prices what is not on the graph.
    pub metre: f64,
}

impl Prices {
    /// Lengths in metres.
    pub fn lengths(map: &Map) -> Self {
        let edges = map.graph.edges.iter();
        Self {
            edges: edges
                .map(|edge| if edge.kind == EdgeKind::UTurn { U_TURN_M } else { edge.length_m })
                .collect(),
            loops: map.fields.iter().map(|field| [field.loop_m(); 2]).collect(),
            metre: 1.0,
        }
    }
}
