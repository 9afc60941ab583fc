//! Joins the connected components of the network, nearest first, by ways over open ground.

use fieldproof_geometry::line::{metre_points, smoothed};
use fieldproof_geometry::{Point, coord, extremes};
use geo::Rect;
use rustc_hash::{FxHashMap, FxHashSet};

use super::crossing::crossing;
use super::gateways::add_spur;
use super::graph::EdgeKind;
use super::links::link_ways;
use super::network::{Network, Place, Way, is_new_try};
use super::reach::{HomePorts, Reach};
use crate::ground::Class;
use crate::land::Purpose;

/// Each so many stations may be the end of a connector.
const STRIDE: usize = 8;
/// Unmapped ground this near to a connector counts as verge, and more where it turns on to a way.
const VERGE_M: f64 = 5.0;
const END_VERGE_M: f64 = 22.0;
/// Inside the kilometre round the farm that the import keeps.
const KNOWN_M: f64 = 900.0;
/// Tries between one pair of components, in each round, and how far apart they must be.
const TRIES: usize = 8;
const TRY_SPACING_M: f64 = 30.0;
/// A gap this narrow that no link spans gets a search.
const SEARCHED_GAP_M: f64 = 30.0;
const SEARCH_STATES: usize = 3000;

/// Two places of different ways, and the distance between them.
pub(super) type Gap = (f64, Place, Place);

/// How hard one round tries to span a gap.
#[derive(Clone, Copy, PartialEq)]
enum Effort {
    /// A connector not much longer than the gap.
    Direct,
    /// A connector that goes far round.
    Roundabout,
}

/// Joins each component that has a loop, or home, to the others, as far as the ground allows. Gives
/// the gaps that there were between the ways.
pub(super) fn connect(network: &mut Network) -> Vec<Gap> {
    let gaps = gaps(network, |_| true);
    span_gaps(network, &gaps);
    if !wanted_components(network).is_empty() {
        join_by_spurs(network);
    }
    gaps
}

/// Leads a connector straight to each loop that is in the component of home, but joined to it only
/// by ways that cannot be driven in a row. Says whether it added any.
pub(super) fn join_stranded(network: &mut Network, home: &HomePorts) -> bool {
    let (reach, of_home) = (Reach::new(network, home), network.component(home.start.place));
    let is_stranded =
        |&way: &usize| !reach.serves_loop(way) && network.component_of(way) == of_home;
    let mut stranded: FxHashSet<usize> = network.loops().filter(is_stranded).collect();
    if stranded.is_empty() {
        return false;
    }
    let is_served = |place: &Place| place.ports().iter().any(|&port| reach.serves(port));
    let mut gaps = gaps(network, |place| stranded.contains(&place.way) || is_served(place));
    gaps.retain(|(_, one, other)| is_served(one) != is_served(other));
    let (known, ways) = (known_ground(network), network.ways.len());
    let mut tries: FxHashMap<usize, usize> = FxHashMap::default();
    for (gap_m, one, other) in gaps {
        let Some(way) = [one.way, other.way].into_iter().find(|way| stranded.contains(way)) else {
            continue;
        };
        let (from, to, tried) = (network.at(one), network.at(other), tries.entry(way).or_default());
        *tried += 1;
        let may_try = *tried <= TRIES && !network.land.is_across_closed_road(from, to);
        let corners =
            may_try.then(|| crossing(network.land, [from, to], 1.5 * gap_m + 30.0, known));
        if let Some(corners) = corners.flatten() {
            add_connector(network, &corners);
            stranded.remove(&way);
        }
    }
    network.ways.len() > ways
}

/// A component that is nothing but loops may be hedged in, with a gap that no connector finds.
fn join_by_spurs(network: &mut Network) {
    let known = network.ways.len();
    let open_ways = network.ways_where(|way| !way.is_ring());
    let open: FxHashSet<usize> =
        open_ways.flat_map(|way| network.places_of(way)).map(|it| network.component(it)).collect();
    let is_shut = |&way: &usize| !open.contains(&network.component_of(way));
    for way in network.loops().filter(is_shut).collect::<Vec<_>>() {
        add_spur(network, way);
    }
    link_ways(network, known..network.ways.len());
    let with_loops: FxHashSet<usize> =
        network.loops().map(|way| network.component_of(way)).collect();
    // A connector that met no loop would only stand between the spurs.
    let is_stray = |place: &Place| {
        network.ways[place.way].kind == EdgeKind::Connector
            && !with_loops.contains(&network.component(*place))
    };
    let is_off_band =
        |place: &Place| network.land.ground.at(network.at(*place)).class != Class::EdgeBand;
    let mut gaps = gaps(network, |place| {
        let is_tip = network.next(place.ports()[0]).is_none();
        if place.way < known { is_off_band(place) && !is_stray(place) } else { is_tip }
    });
    gaps.retain(|(_, one, other)| one.way.max(other.way) >= known);
    span_gaps(network, &gaps);
}

fn span_gaps(network: &mut Network, gaps: &[Gap]) {
    let (known, has_roads) = (known_ground(network), network.land.has_closed_roads());
    for effort in [Effort::Direct, Effort::Roundabout] {
        let mut tried: FxHashMap<[usize; 2], Vec<Point>> = FxHashMap::default();
        let mut wanted = wanted_components(network);
        for &(gap_m, one, other) in gaps {
            let mut pair = [network.component(one), network.component(other)];
            pair.sort_unstable();
            if pair[0] == pair[1] || !pair.iter().any(|component| wanted.contains(component)) {
                continue;
            }
            // Most of what lies behind a closed road stays there, and a long detour is slow to seek.
            let is_aside = || {
                let homes = network.ways_where(|way| way.kind == EdgeKind::Home);
                let homes = homes.map(|way| network.component_of(way));
                !homes.chain(network.main_component()).any(|it| pair.contains(&it))
            };
            if effort == Effort::Roundabout && has_roads && is_aside() {
                continue;
            }
            let (earlier, at) = (tried.entry(pair).or_default(), network.at(one));
            if earlier.len() < TRIES && is_new_try(earlier, at, TRY_SPACING_M) {
                span(network, (gap_m, one, other), effort, known);
                wanted = wanted_components(network);
            }
        }
    }
}

/// The components with a loop or home that are not yet part of the main one.
fn wanted_components(network: &Network) -> FxHashSet<usize> {
    let main = network.main_component();
    let components = network.ways_where(Way::is_destination).map(|way| network.component_of(way));
    components.filter(|&component| Some(component) != main).collect()
}

/// The sides of the Delaunay triangulation of the ways, shortest first. The shortest gap between
/// any two groups of ways is among them.
fn gaps(network: &Network, may_end: impl Fn(&Place) -> bool) -> Vec<Gap> {
    let is_end = |place: &Place| {
        network.is_linkable(*place)
            && (place.index.is_multiple_of(STRIDE) || network.next(place.ports()[0]).is_none())
    };
    let places = (0..network.ways.len()).flat_map(|way| network.places_of(way));
    let places: Vec<Place> = places.filter(is_end).filter(may_end).collect();
    let points = places.iter().map(|&place| network.at(place));
    let points = Vec::from_iter(points.map(|at| delaunator::Point { x: at.x, y: at.y }));
    let delaunator::Triangulation { triangles, hull, .. } = delaunator::triangulate(&points);
    let sides = triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    // Points in one line have no triangles.
    let mut gaps: Vec<Gap> = sides
        .chain(hull.windows(2).map(|side| [side[0], side[1]]))
        .map(|[a, b]| (places[a.min(b)], places[a.max(b)]))
        .filter(|&(one, other)| {
            one.way != other.way || network.component(one) != network.component(other)
        })
        .map(|(one, other)| (network.at(one).distance(network.at(other)), one, other))
        .collect();
    gaps.sort_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    gaps.dedup();
    gaps
}

fn span(network: &mut Network, (gap_m, one, other): Gap, effort: Effort, known: Rect) {
    let (from, to) = (network.at(one), network.at(other));
    // A file cuts a road off somewhere, but no line may lead round its end.
    if network.land.is_across_closed_road(from, to) {
        return;
    }
    if effort == Effort::Direct && gap_m < SEARCHED_GAP_M && link_by_search(network, one, other) {
        return;
    }
    let longest_m = match effort {
        Effort::Direct => 1.5 * gap_m + 30.0,
        Effort::Roundabout => 3.0 * gap_m + 500.0,
    };
    if let Some(corners) = crossing(network.land, [from, to], longest_m, known) {
        let way = add_connector(network, &corners);
        // No link turns back on itself, as the line on from the tip of a spur may have to.
        let ends = [network.places_of(way).next(), network.places_of(way).last()];
        for (end, place) in ends.into_iter().flatten().zip([one, other]) {
            if network.component(end) != network.component(place) {
                link_by_search(network, place, end);
            }
        }
    }
}

pub(super) fn add_connector(network: &mut Network, corners: &[Point]) -> usize {
    for side in corners.windows(2) {
        network.land.ground.assume_verge([side[0], side[1]], VERGE_M);
    }
    for &corner in corners {
        network.land.ground.assume_verge([corner; 2], END_VERGE_M);
    }
    let way = network.add_way(EdgeKind::Connector, smoothed(metre_points(corners), false));
    link_ways(network, way..way + 1);
    way
}

/// Links two components by a forward line that a search finds, and says whether it did.
fn link_by_search(network: &mut Network, one: Place, other: Place) -> bool {
    let [starts, goals] = [one, other].map(|place| {
        let is_joined = |near: &Place| network.component(*near) == network.component(place);
        network.ports_near(network.at(place), SEARCHED_GAP_M, is_joined)
    });
    let link = network.search(Purpose::Transit, SEARCH_STATES, &starts, &goals);
    link.map(|link| network.add_link(link)).is_some()
}

/// The ground round the loops and home within which the import keeps each obstacle.
fn known_ground(network: &Network) -> Rect {
    let ways = network.ways.iter().filter(|way| way.is_destination());
    let points = ways.flat_map(|way| way.stations.iter().step_by(STRIDE)).map(|station| station.at);
    let (low, high) = extremes(points);
    Rect::new(coord(low - KNOWN_M), coord(high + KNOWN_M))
}
