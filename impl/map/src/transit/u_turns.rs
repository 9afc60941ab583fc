//! Three-point turns, where a way ends or gives no other means to turn round.

use rayon::prelude::*;

use super::graph::EdgeKind;
use super::network::{Link, Network, Port};
use crate::curves::{Curve, reeds_shepp_all};
use crate::land::{Land, Purpose, line_cost};
use crate::line::{Station, stations, stretches};
use crate::search::{BACKWARD_PRICE, CUSP_PRICE_M};

/// A turn is sought this many stations back from a dead end.
const DEAD_END_REACH: usize = 60;
/// A way whose last stations have a link is no dead end.
const LINKED_END: usize = 16;
/// A driver cannot hold a shorter stretch between two cusps.
const SHORTEST_STRETCH_M: f64 = 1.5;

/// Adds a turn before each dead end that has room for one.
pub(super) fn turn_in_dead_ends(network: &mut Network, land: &Land) {
    let ways = (0..network.ways.len()).filter(|&way| network.ways[way].kind != EdgeKind::Home);
    let ports = ways.flat_map(|way| network.places_of(way)).flat_map(|place| place.ports());
    let ends: Vec<Port> = ports.filter(|&port| network.next(port).is_none()).collect();
    let turn = |end: &Port| {
        let before = || network.onwards(end.turned()).map(Port::turned);
        let goes_on =
            before().take(LINKED_END).any(|port| network.links_from(port).next().is_some());
        (!goes_on).then(|| first_u_turn(network, land, before().take(DEAD_END_REACH)))?
    };
    let turns: Vec<Link> = ends.par_iter().filter_map(turn).collect();
    turns.into_iter().for_each(|link| network.add_link(link));
}

/// The turn at the first of some ports that has room for one.
pub(super) fn first_u_turn(
    network: &Network,
    land: &Land,
    ports: impl Iterator<Item = Port>,
) -> Option<Link> {
    ports.step_by(4).find_map(|port| u_turn(network, land, port))
}

/// The cheapest Reeds-Shepp curve on permitted ground from a port to the same way, turned round.
fn u_turn(network: &Network, land: &Land, from: Port) -> Option<Link> {
    let start = network.station(from);
    if land.corridor_m(&start).iter().sum::<f64>() < network.radius_m + 1.0 {
        return None;
    }
    let ahead = network.onwards(from).map(Port::turned).take(9).step_by(4);
    let behind = network.onwards(from.turned()).take(9).step_by(4).skip(1);
    let mut candidates: Vec<(f64, Curve, Port)> = ahead
        .chain(behind)
        .flat_map(|to| {
            let curves =
                reeds_shepp_all(start.pose(), network.station(to).pose(), network.radius_m);
            curves.map(move |curve| (manoeuvre_cost(&curve), curve, to))
        })
        .filter(|(cost, ..)| *cost < 2.0 * CUSP_PRICE_M + 7.0 * network.radius_m)
        .collect();
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    candidates.into_iter().find_map(|(_, curve, to)| {
        line_cost(stations(&curve), |station| land.manoeuvre_price(station, Purpose::Transit))?;
        // With the way's own stations at both ends, so that a cusp there is judged too.
        let mut line: Vec<Station> = stations(&curve).collect();
        *line.last_mut()? = network.station(to);
        let can_shift = !line[0].backwards || land.can_stop(&start);
        (can_shift && can_drive_cusps(land, &line)).then_some(Link {
            from,
            to,
            kind: EdgeKind::UTurn,
            line,
        })
    })
}

fn manoeuvre_cost(curve: &Curve) -> f64 {
    let lengths = curve.segments().iter().map(|segment| segment.length_m);
    let metres: f64 =
        lengths.clone().map(|length_m| length_m.max(-BACKWARD_PRICE * length_m)).sum();
    // The vehicle comes and goes forwards.
    let directions: Vec<f64> = [1.0].into_iter().chain(lengths).chain([1.0]).collect();
    metres
        + CUSP_PRICE_M * directions.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count() as f64
}

fn can_drive_cusps(land: &Land, line: &[Station]) -> bool {
    stretches(line).all(|stretch| {
        let [.., before, last] = stretch else { return false };
        let arriving =
            Station { curvature: before.curvature, backwards: before.backwards, ..*last };
        let is_cusp = last.backwards != before.backwards;
        !is_cusp || crate::line::length_m(stretch) >= SHORTEST_STRETCH_M && land.can_stop(&arriving)
    })
}
