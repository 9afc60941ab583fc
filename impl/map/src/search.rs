//! Finds a drivable line between poses where no single curve fits: hybrid A* over the ground
//! costs of a map, ended by a Dubins curve to a goal.

use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::curves::{Segment, dubins};
use crate::geometry::hybrid_a_star::{HybridAStar, Node, Problem};
use crate::geometry::indexed;
use crate::land::{Land, Purpose, line_cost};
use crate::line::{Station, join, stations};
use crate::manoeuvre::{BACKWARD_COST, CUSP_COST_M, Found, SHORTEST_STRETCH_M};

/// The metres of one arc.
const ARC_M: u32 = 2;
/// Analytic expansions (Dubins shots) are tried from this near, to at most so many goals.
const SHOT_M: f64 = 20.0;
const SHOTS: usize = 24;
/// An inflated heuristic finds a line sooner, and nearly as good a one.
const HEURISTIC_WEIGHT: f64 = 1.5;
/// A vehicle that starts too near to an obstacle, or on closed ground, has this many arcs to get
/// away, at this much more for each metre.
const ESCAPE_ARCS: u32 = 5;
const ESCAPE_COST: f64 = 10.0;

/// The settings of one hybrid A* search on a map.
#[derive(Clone, Copy, Debug)]
pub struct Search<'a> {
    /// The land that the line lies on.
    pub land: &'a Land,
    /// Which ground the line may use.
    pub purpose: Purpose,
    /// The tightest turn.
    pub radius_m: f64,
    /// Whether the line may run backwards.
    pub may_reverse: bool,
    /// How many poses to try before giving up.
    pub states: usize,
}

/// A search with its goals.
struct Towards<'a> {
    search: &'a Search<'a>,
    goals: &'a [Station],
    places: RTree<GeomWithData<[f64; 2], usize>>,
}

impl Search<'_> {
    /// A line from any of the starts that ends forwards at any of the goals.
    pub fn find(&self, starts: &[Station], goals: &[Station]) -> Option<Found> {
        let directions: &[f64] = if self.may_reverse { &[1.0, -1.0] } else { &[1.0] };
        let curvatures = [0.0, -0.5, 0.5, -1.0, 1.0].map(|lock| lock / self.radius_m);
        let lengths = directions.iter().map(|direction| direction * f64::from(ARC_M));
        let arcs: Vec<Segment> = lengths
            .flat_map(|length_m| curvatures.map(|curvature| Segment { curvature, length_m }))
            .collect();
        let search = HybridAStar {
            arcs: &arcs,
            steps: ARC_M,
            cell_m: 1.0,
            heading_cells: 4.0,
            has_gear_cells: true,
            max_nodes: self.states,
        };
        let places = indexed(goals.iter().map(|goal| goal.at));
        let solution = search.search(&Towards { search: self, goals, places }, starts).ok()?;
        let mut line = vec![starts[solution.start]];
        for pair in solution.nodes.windows(2) {
            join(&mut line, along(&pair[0], pair[1].arc));
        }
        join(&mut line, solution.finish.line);
        Some(Found { start: solution.start, line, ..solution.finish })
    }

    /// The cost per metre at a station that is some arcs from the start.
    fn cost(&self, station: &Station, arcs: u32) -> Option<f64> {
        let land = self.land;
        let usual = match self.may_reverse {
            true => land.manoeuvre_cost(station, self.purpose),
            false => land.cost(station, self.purpose),
        };
        let is_escaping = self.purpose == Purpose::Rejoin && arcs < ESCAPE_ARCS;
        usual.or_else(|| {
            let ground = || land.axle_cost(station.at, station.heading, self.purpose);
            (is_escaping && land.body_is_free(station))
                .then(|| ESCAPE_COST + ground().unwrap_or(ESCAPE_COST))
        })
    }

    /// What it costs to go on from a node in a direction, if the vehicle can.
    fn shift_cost(&self, node: &Node, backwards: bool) -> Option<f64> {
        if node.station.backwards == backwards {
            return Some(0.0);
        }
        (node.depth == 0 || self.land.can_stop(&node.station)).then_some(CUSP_COST_M)
    }

    /// A Dubins curve from a node to one of the goals, with the whole cost from the start.
    fn shot(&self, node: &Node, goals: &[Station], goal: usize) -> Option<Found> {
        let chord = goals[goal].at - node.station.at;
        if chord.dot(node.station.heading) < 0.0 || chord.dot(goals[goal].heading) < 0.0 {
            return None;
        }
        let curve = dubins(node.station.pose(), goals[goal].pose(), self.radius_m)?;
        if !(SHORTEST_STRETCH_M..=1.6 * chord.length()).contains(&curve.length_m()) {
            return None;
        }
        let shift = self.shift_cost(node, false)?;
        // Ground that costs more than an edge band is left by arcs, which get off it soonest.
        let cost = |station: &Station| self.cost(station, ESCAPE_ARCS).filter(|&cost| cost <= 4.0);
        let cost = node.cost + shift + line_cost(stations(&curve), cost)?;
        Some(Found { start: 0, goal, line: stations(&curve).collect(), cost })
    }
}

impl Problem for Towards<'_> {
    /// The last curve alone, whose start is filled in later.
    type Finish = Found;

    fn cost(&self, from: &Node, arc: Segment) -> Option<f64> {
        let Search { purpose, radius_m, .. } = *self.search;
        let shift = self.search.shift_cost(from, arc.length_m < 0.0)?;
        // Where the vehicle stands already, it needs no clearance.
        let stands = usize::from(purpose == Purpose::Rejoin && from.depth == 0);
        let cost = |station: &Station| self.search.cost(station, from.depth);
        let ground = stands as f64 + line_cost(along(from, arc).skip(stands), cost)?;
        let steering = (arc.curvature - from.station.curvature).abs() * radius_m;
        let travel = if arc.length_m < 0.0 { BACKWARD_COST * ground } else { ground };
        let lock = arc.curvature.abs() / radius_m.recip();
        Some(from.cost + shift + travel + 0.5 * steering + 0.3 * lock)
    }

    fn heuristic(&self, station: &Station) -> Option<f64> {
        let nearest = self.places.nearest_neighbor(&station.at.into())?;
        Some(HEURISTIC_WEIGHT * self.goals[nearest.data].at.distance(station.at))
    }

    /// The first curve that fits is taken at once.
    fn finish_cost(&self, _: &Node) -> Option<f64> {
        Some(0.0)
    }

    fn finish(&self, node: &Node) -> Option<Self::Finish> {
        let near = self.places.nearest_neighbor_iter_with_distance_2(&node.station.at.into());
        let near = near.take_while(|&(_, squared)| squared < SHOT_M * SHOT_M).take(SHOTS);
        let shots = near.filter_map(|(goal, _)| self.search.shot(node, self.goals, goal.data));
        shots.min_by(|a, b| a.cost.total_cmp(&b.cost))
    }
}

/// The stations of an arc from a node, a metre apart.
fn along(from: &Node, arc: Segment) -> impl Iterator<Item = Station> {
    from.station.arc(arc.curvature, arc.length_m.signum()).take(ARC_M as usize + 1)
}
