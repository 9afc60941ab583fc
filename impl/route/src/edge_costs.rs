//! What each edge and each loop of a map costs.

use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_map::Map;
use fieldproof_map::transit::{Edge, EdgeKind};

/// A U-turn costs as much as this many metres of lane.
pub const U_TURN_M: f64 = 60.0;

/// The costs of a map, in any one unit. What the vehicle must not drive costs [`INFEASIBLE`].
#[derive(Clone, Debug, PartialEq)]
pub struct EdgeCosts {
    /// The cost of each edge of the graph.
    pub edges: Vec<f64>,
    /// The cost of each field's loop, anticlockwise and then clockwise.
    pub loops: Vec<[f64; 2]>,
    /// The cost of a metre of lane, by which is judged what is not on the graph.
    pub metre: f64,
    /// Whether the line from a pose on to the graph may take the reverse gear.
    pub may_reverse: bool,
}

impl EdgeCosts {
    /// Edge costs that are lengths in metres, with [`U_TURN_M`] for a U-turn.
    pub fn lengths(map: &Map) -> Self {
        let length_m = |it: &Edge| if it.kind == EdgeKind::UTurn { U_TURN_M } else { it.length_m };
        Self {
            edges: map.graph.edges.iter().map(length_m).collect(),
            loops: map.fields.iter().map(|field| [field.loop_m(); 2]).collect(),
            metre: 1.0,
            may_reverse: true,
        }
    }

    /// Closes each edge, and each line from a start, that needs the reverse gear.
    pub fn forwards_only(mut self, map: &Map) -> Self {
        for (edge, cost) in map.graph.edges.iter().zip(&mut self.edges) {
            if edge.line.iter().any(|station| station.backwards) {
                *cost = INFEASIBLE;
            }
        }
        Self { may_reverse: false, ..self }
    }
}
