//! The last resort for a loop that no way reaches: a short, searched line through a gap in its
//! hedge, or from the end of a track. The crop under it becomes edge band.

use fieldproof_geometry::Point;
use fieldproof_geometry::curves::dubins_all;
use fieldproof_geometry::line::{Station, stations};
use rayon::prelude::*;

use super::graph::EdgeKind;
use super::network::{Link, Network, Place, Port, is_new_try};
use super::reach::{HomePorts, Reach};
use crate::ground::{Cell, Class};
use crate::land::{Land, Purpose, line_cost};
use crate::turning::DEFAULT_RADIUS_M;

/// A gateway crosses at most this much crop, between ways that are at most so far apart.
const MAX_CROP_M: usize = 40;
const WIDEST_GAP_M: f64 = 12.0;
/// It starts and ends this near to its gap.
const REACH_M: f64 = 24.0;
const STATES: usize = 4000;
/// So many gaps are tried for each loop, each this far from the others.
const TRIES: usize = 6;
const TRY_SPACING_M: f64 = 25.0;
/// A spur runs straight out from a loop, between these distances.
const SPUR_M: std::ops::Range<usize> = 8..24;
/// Its gateway joins it no further out than this station.
const SPUR_GATE: usize = 6;

/// Opens gateways to the loops that no round trip serves, and on from those to the next.
pub(super) fn open(network: &mut Network, home: &HomePorts) {
    let mut tried = vec![Vec::new(); network.ways.len()];
    // Each round uses up a try, or is the last.
    loop {
        let reach = Reach::new(network, home);
        let attempt = |(way, tried): (usize, &mut Vec<Point>)| {
            if !network.ways[way].is_ring() || reach.serves_loop(way) {
                return None;
            }
            gaps(network, &reach, way).into_iter().find_map(|at| {
                (tried.len() < TRIES && is_new_try(tried, at, TRY_SPACING_M)).then_some(())?;
                let outside = ports_near(network, at, |place| place.way != way);
                let [starts, ends] = [Reach::is_reached, Reach::leads_home].map(|is_open| {
                    Vec::from_iter(outside.iter().copied().filter(|&port| is_open(&reach, port)))
                });
                in_and_out(network, way, at, &starts, &ends)
            })
        };
        let found: Vec<[Link; 2]> = tried.par_iter_mut().enumerate().filter_map(attempt).collect();
        if found.is_empty() {
            return;
        }
        found.into_iter().for_each(|links| add(network, links));
    }
}

/// Leads a spur from a loop out through a gap to open ground, where a connector can meet it.
pub(super) fn add_spur(network: &mut Network, way: usize) {
    let land = &*network.land;
    let outwards = |place: Place| {
        let station = network.station(place.ports()[0]);
        Station { heading: -station.heading.perp(), ..station }.arc(0.0, 1.0).take(SPUR_M.end)
    };
    let room_m = |place: Place| {
        let is_open = |station: Station| {
            matches!(land.ground.at(station.at).class, Class::Verge | Class::Lane | Class::Unmapped)
        };
        let ray = || outwards(place).map(|station| station.at);
        let is_exit = room_m(land, ray()) > least_room_m(land)
            && outwards(place).skip(SPUR_M.start).all(is_open);
        // The cells are too coarse to find the middle of a narrow gap.
        let exact_m =
            || ray().map(|at| land.obstacles.distance_m(at)).fold(f64::INFINITY, f64::min);
        is_exit.then(|| (exact_m(), place))
    };
    let widest = network.places_of(way).filter_map(room_m).max_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, place)) = widest else { return };
    let (at, spur) = (network.at(place), outwards(place).skip(SPUR_M.start).collect::<Vec<_>>());
    network.land.ground.assume_verge([spur[0].at, spur[spur.len() - 1].at], SPUR_M.start as f64);
    let spur = network.add_way(EdgeKind::Connector, spur);
    let (ends, starts): (Vec<Port>, Vec<Port>) =
        ports_near(network, at, |place| place.way == spur && place.index <= SPUR_GATE)
            .into_iter()
            .partition(|port| port.along);
    if let Some(links) = in_and_out(network, way, at, &starts, &ends) {
        // A link that left the spur before the gateway joins it would be out of the loop's reach.
        let joined = links.iter().map(|link| link.from.place.index).max();
        network.ways[spur].unlinked = 0..joined.unwrap_or(0);
        add(network, links);
    }
}

/// A gap with less room than this, as the coarse cells know it, is not worth a search.
fn least_room_m(land: &Land) -> f64 {
    (land.turning.clearance_m - 0.5).min(Cell::CLEARANCE_REACH_M)
}

/// The least clearance of some points, as far as the cells know it.
fn room_m(land: &Land, points: impl Iterator<Item = Point>) -> f64 {
    points.map(|at| land.ground.at(at).clearance_m()).fold(f64::INFINITY, f64::min)
}

/// The points of a loop from which a way that home reaches is near and in sight, roomiest first.
fn gaps(network: &Network, reach: &Reach, way: usize) -> Vec<Point> {
    let is_reached = |place: &Place| {
        place.way != way && place.ports().into_iter().any(|port| reach.is_reached(port))
    };
    let land = &*network.land;
    let gap = |place: Place| {
        let at = network.at(place);
        let near =
            network.places_near(at, WIDEST_GAP_M).filter(is_reached).map(|it| network.at(it));
        let other = near.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)))?;
        let room_m = room_m(land, (0..=16).map(|step| at.lerp(other, f64::from(step) / 16.0)));
        (room_m > least_room_m(land)).then_some((room_m - 0.1 * at.distance(other), at))
    };
    let mut gaps: Vec<(f64, Point)> = network.places_of(way).step_by(2).filter_map(gap).collect();
    gaps.sort_by(|a, b| b.0.total_cmp(&a.0));
    gaps.into_iter().map(|(_, at)| at).collect()
}

fn ports_near(network: &Network, at: Point, is_wanted: impl Fn(&Place) -> bool) -> Vec<Port> {
    let scale = network.land.turning.search_radius_m() / DEFAULT_RADIUS_M;
    network.ports_near(at, REACH_M * scale, is_wanted)
}

/// A line on to a loop near a point, and one off it for a vehicle that keeps its direction.
fn in_and_out(
    network: &Network,
    way: usize,
    at: Point,
    starts: &[Port],
    ends: &[Port],
) -> Option<[Link; 2]> {
    let ground = &network.land.ground;
    let line = |starts: &[Port], goals: &[Port]| {
        let over_crop = |link: Link| {
            let on_crop = link.line.iter().filter(|it| ground.at(it.at).class == Class::Crop);
            (on_crop.count() <= MAX_CROP_M).then_some(Link { kind: EdgeKind::Connector, ..link })
        };
        network
            .search(Purpose::Transit, STATES, starts, goals)
            .or_else(|| over_crop(network.search(Purpose::Loop, STATES, starts, goals)?))
            .or_else(|| over_crop(straight_in(network, starts, goals)?))
    };
    let mut on_loop = ports_near(network, at, |place| place.way == way);
    let inwards = line(starts, &on_loop)?;
    // Each link can be driven in both directions, so the exit is sought as an entrance.
    on_loop.retain(|port| port.along != inwards.to.along);
    let ends: Vec<Port> = ends.iter().map(|port| port.turned()).collect();
    Some([inwards, line(&ends, &on_loop)?])
}

/// Straight on from the end of a way, through a gap too narrow to turn in, and then round.
fn straight_in(network: &Network, starts: &[Port], goals: &[Port]) -> Option<Link> {
    let cost_per_m = |station: &Station| network.land.cost(station, Purpose::Loop);
    let mut best: Option<(f64, Link)> = None;
    for &from in starts.iter().filter(|&&port| network.onwards(port).nth(3).is_none()) {
        let ahead = network.station(from).arc(0.0, 1.0).take(REACH_M as usize);
        let ahead: Vec<Station> =
            ahead.take_while(|station| cost_per_m(station).is_some()).collect();
        let pairs = (0..ahead.len()).flat_map(|steps| goals.iter().map(move |&to| (steps, to)));
        for (steps, to) in pairs {
            let (start, goal) = (ahead[steps].pose(), network.station(to).pose());
            for curve in dubins_all(start, goal, network.radius_m) {
                let line = || ahead[..steps].iter().copied().chain(stations(&curve));
                let Some(cost) = line_cost(line(), cost_per_m) else { continue };
                if best.as_ref().is_none_or(|best| cost < best.0) {
                    let line = line().collect();
                    best = Some((cost, Link { from, to, kind: EdgeKind::Turn, line }));
                }
            }
        }
    }
    best.map(|(_, link)| link)
}

fn add(network: &mut Network, links: [Link; 2]) {
    for link in links {
        if link.kind == EdgeKind::Connector {
            network.land.paint_edge_band(&link.line);
        }
        network.add_link(link);
    }
}
