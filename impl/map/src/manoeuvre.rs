//! Manoeuvres: turns with the reverse gear that are a single Reeds-Shepp curve.

use fieldproof_geometry::curves::{Curve, reeds_shepp_all};
use fieldproof_geometry::line::{Station, length_m, stations, stretches};

use crate::land::{Land, Purpose, line_cost};

/// A driver cannot hold a shorter stretch before or after a cusp.
pub const SHORTEST_STRETCH_M: f64 = 1.6;
/// A metre backwards counts as this many.
pub const BACKWARD_COST: f64 = 2.0;
/// A change of direction counts as this many metres.
pub const CUSP_COST_M: f64 = 10.0;

/// A line from one of the starts to one of the goals.
#[derive(Clone, Debug)]
pub struct Found {
    /// The index of the start.
    pub start: usize,
    /// The index of the goal.
    pub goal: usize,
    /// The line, with both ends.
    pub line: Vec<Station>,
    /// The cost of the line, in metres of lane.
    pub cost: f64,
}

/// The cheapest curve from a start to one of some goals, for a vehicle that comes and goes forwards.
pub fn manoeuvre(
    land: &Land,
    purpose: Purpose,
    radius_m: f64,
    start: &Station,
    goals: &[Station],
) -> Option<Found> {
    let curves = goals.iter().enumerate().flat_map(|(goal, end)| {
        reeds_shepp_all(start.pose(), end.pose(), radius_m)
            .map(move |curve| (cost_on_lane(&curve), curve, goal))
    });
    let mut curves: Vec<_> =
        curves.filter(|(cost, ..)| *cost < 2.0 * CUSP_COST_M + 7.0 * radius_m).collect();
    curves.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut best: Option<Found> = None;
    for (on_lane, curve, goal) in curves {
        if best.as_ref().is_some_and(|best| best.cost <= on_lane) {
            break;
        }
        let extra_per_m = |station: &Station| Some(land.manoeuvre_cost(station, purpose)? - 1.0);
        let Some(surcharge) = line_cost(stations(&curve), extra_per_m) else { continue };
        let cost = on_lane + surcharge;
        // With the goal's own station at the end, so that a cusp there is judged too.
        let mut line: Vec<Station> = stations(&curve).collect();
        *line.last_mut()? = goals[goal];
        let can_shift = !line[0].backwards || purpose == Purpose::Rejoin || land.can_stop(start);
        if can_shift && can_drive(land, &line) && best.as_ref().is_none_or(|best| cost < best.cost)
        {
            best = Some(Found { start: 0, goal, line, cost });
        }
    }
    best
}

fn cost_on_lane(curve: &Curve) -> f64 {
    let lengths = curve.segments().iter().map(|segment| segment.length_m);
    let metres: f64 = lengths.clone().map(|length_m| length_m.max(-BACKWARD_COST * length_m)).sum();
    let directions = [1.0].into_iter().chain(lengths).chain([1.0]);
    let cusps = directions.clone().zip(directions.skip(1)).filter(|(a, b)| a * b < 0.0).count();
    metres + CUSP_COST_M * cusps as f64
}

/// The last stretch must be long enough too, since the path may end, or reverse again, after it.
fn can_drive(land: &Land, line: &[Station]) -> bool {
    stretches(line).all(|stretch| {
        let [.., before, last] = stretch else { return false };
        let is_cusp = last.backwards != before.backwards;
        length_m(stretch) >= SHORTEST_STRETCH_M
            && (!is_cusp || land.can_stop(&last.reached_from(before)))
    })
}
