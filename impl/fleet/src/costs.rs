//! Simulated edge costs: the reference driver takes each edge, and each loop in both directions.

use std::sync::Arc;

use fieldproof_checked::action::Normalised;
use fieldproof_checked::planner::INFEASIBLE;
use fieldproof_map::Map;
use fieldproof_map::line::{Station, length_m, turned};
use fieldproof_map::transit::{Edge, EdgeKind, Graph};
use fieldproof_route::{EdgeCosts, Grip, Path, U_TURN_M};
use fieldproof_sim::Conditions;
use rayon::prelude::*;

use crate::params::MIN_TIME_LIMIT_S;
use crate::{Course, Ending, Error, Job, Params, Slot};

/// A line is driven when so little of it is left.
const ARRIVED_M: f64 = 0.2;
/// A line that the guard only slows is costly, and is closed only below this mean speed.
const SLOWEST_MPS: f64 = 0.2;
/// The path goes on for this many stations past a line, as the driver and the shield look ahead.
const RUN_OUT: usize = 10;

/// The joules of fuel and weighted ground energy that each edge and loop takes.
///
/// One is infeasible if its drive fails, slips too much or leaves too deep a rut. The sensors have
/// no noise, so that a plan does not depend on a seed, and the scan is planar.
pub fn simulated_costs(
    map: &Map,
    params: &Params,
    conditions: &Conditions,
    grip: Grip,
) -> Result<EdgeCosts, Error> {
    let params = &costing_params(params);
    let conditions = Conditions { sensor_noise: 0.0, ..*conditions };
    let new_trials = || Trials { map, params, conditions, grip, spare: None };
    let graph = &map.graph;
    let cost = |trials: &mut Trials, edge: &Edge| trials.cost(&edge.line, run_out(graph, edge));
    let edges = graph.edges.par_iter().map_init(new_trials, cost);
    let mut edges: Vec<f64> = edges.collect::<Result<_, _>>()?;
    let loops = map.fields.par_iter().map_init(new_trials, |trials, field| {
        let mut lap = |ring: &[Station]| trials.cost(ring, ring[1..].iter().copied());
        Ok([lap(&field.scouting.ring)?, lap(&turned(&field.scouting.ring))?])
    });
    let loops = loops.collect::<Result<_, Error>>()?;

    let (mut joules, mut metres) = (0.0, 0.0);
    for (edge, &cost) in graph.edges.iter().zip(&edges) {
        if cost != INFEASIBLE && edge.kind != EdgeKind::UTurn {
            (joules, metres) = (joules + cost, metres + edge.length_m);
        }
    }
    let metre = joules / f64::max(metres, 1.0);
    for (edge, cost) in graph.edges.iter().zip(&mut edges) {
        if edge.kind == EdgeKind::UTurn {
            *cost = cost.max(U_TURN_M * metre);
        }
    }
    Ok(within_gears(EdgeCosts { edges, loops, metre, may_reverse: true }, map, params))
}

/// The parameters that edge costs are simulated with: the planar scan, which is fast enough for a
/// whole map, and an end to a drive that is held.
pub fn costing_params(params: &Params) -> Params {
    let mut params = *params;
    params.vehicle.scan = params.vehicle.scan.planar();
    params.task.stalled_s = params.task.stalled_s.or(Some(MIN_TIME_LIMIT_S));
    params
}

/// Edge costs in metres, for the edges and loops that the vehicle has the gears for.
pub fn length_costs(map: &Map, params: &Params) -> EdgeCosts {
    within_gears(EdgeCosts::lengths(map), map, params)
}

fn within_gears(edge_costs: EdgeCosts, map: &Map, params: &Params) -> EdgeCosts {
    if params.can_reverse() { edge_costs } else { edge_costs.forwards_only(map) }
}

/// The stations of some forward walk on from an edge.
fn run_out<'a>(graph: &'a Graph, edge: &'a Edge) -> impl Iterator<Item = Station> {
    let next = |edge: &&Edge| {
        let mut leaving = graph.edges[graph.edges_from(edge.to)].iter();
        leaving.find(|edge| edge.line.iter().all(|station| !station.backwards))
    };
    std::iter::successors(next(&edge), next).flat_map(|edge| &edge.line[1..]).copied()
}

/// The trial drives of one thread, which share a vehicle.
struct Trials<'a> {
    map: &'a Map,
    params: &'a Params,
    conditions: Conditions,
    grip: Grip,
    spare: Option<Slot<'a>>,
}

impl Trials<'_> {
    /// The cost of driving a line, under way at both ends.
    fn cost(
        &mut self,
        line: &[Station],
        run_out: impl Iterator<Item = Station>,
    ) -> Result<f64, Error> {
        let whole: Vec<Station> = line.iter().copied().chain(run_out.take(RUN_OUT)).collect();
        let path = Path::under_way(&self.map.land, &whole, &self.params.limits(self.grip))?;
        let end_m = length_m(line).min(path.length_m());
        let mut course = Course::along(path);
        // Out of reach, so that no stop along the line counts as the end.
        course.home.x = f64::INFINITY;
        let time_limit_s = Some(MIN_TIME_LIMIT_S + course.path.length_m() / SLOWEST_MPS);
        let job = Job { conditions: self.conditions, time_limit_s, ..Job::new(Arc::new(course)) };
        let slot = self.spare.take().map_or_else(|| Slot::new(&self.map.land, self.params), Ok)?;
        let mut drive = slot.start(job, &mut ())?;
        let ending = loop {
            let progress = drive.step(Normalised::default(), &mut ());
            match progress.ending {
                Some(ending) => break ending,
                None if progress.furthest[1].arc_m >= end_m - ARRIVED_M => break Ending::Complete,
                None => {}
            }
        };
        let (score, slot) = drive.finish(ending);
        self.spare = Some(slot);
        let (totals, task) = (&score.totals, &self.params.task);
        let is_sound = score.success
            && totals.sustained_slip <= task.plan_slip
            && totals.rut_m <= task.plan_rut_m;
        // The last step ends a little before or after the line does.
        let cost_j = score.objective_j * end_m / totals.distance_m.max(ARRIVED_M);
        Ok(if is_sound { cost_j } else { INFEASIBLE })
    }
}
