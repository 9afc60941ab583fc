//! Chooses where each loop is joined.

use rayon::prelude::*;

use super::links::turn_back;
use super::network::{Link, Network, Place};
use super::reach::{HomePorts, Reach};
use super::u_turns::back_up;

/// A field has at most this many entries.
pub const MAX_ENTRIES: usize = 6;
/// Entries nearer to each other than this would be one junction.
const SPACING_M: f64 = 20.0;

/// The entries of each way, which only loops have, and the turns that let the vehicle leave them.
pub(super) fn choose(network: &mut Network, home: &HomePorts) -> Vec<Vec<Place>> {
    let reach = Reach::new(network, home);
    let mut arriving: Vec<Vec<&Link>> = vec![Vec::new(); network.ways.len()];
    for link in &network.links {
        let way = link.to.place.way;
        let joins_loop = network.ways[way].is_ring() && way != link.from.place.way;
        if joins_loop && reach.serves_link(link) {
            arriving[way].push(link);
        }
    }
    let choose = |(way, links): (usize, &Vec<&Link>)| {
        let entries = spread(network, home.start.place, way, links);
        let used = links.iter().filter(|link| entries.contains(&link.to.place));
        let turn_round = |link: &&Link| {
            turn_back(network, link.to, link.from).or_else(|| back_up(network, link))
        };
        let turns: Vec<Link> = used.filter_map(turn_round).collect();
        (entries, turns)
    };
    let (entries, turns): (Vec<_>, Vec<_>) = arriving.par_iter().enumerate().map(choose).unzip();
    network.add_links(turns.into_iter().flatten());
    entries
}

/// The most spread-out ends of links, from the one nearest to home. Links from lanes come first.
fn spread(network: &Network, home: Place, way: usize, links: &[&Link]) -> Vec<Place> {
    let mut chosen: Vec<Place> =
        (home.way == way && network.ways[way].is_ring()).then_some(home).into_iter().collect();
    for from_loops_too in [false, true] {
        let is_from_loop = |link: &Link| network.ways[link.from.place.way].is_ring();
        let places =
            links.iter().filter(|it| from_loops_too || !is_from_loop(it)).map(|it| it.to.place);
        let distance_m = |a: Place, b: Place| network.at(a).distance(network.at(b));
        if chosen.is_empty() {
            let from_home_m = |&place: &Place| distance_m(place, home);
            chosen.extend(places.clone().min_by(|a, b| from_home_m(a).total_cmp(&from_home_m(b))));
        }
        while chosen.len() < MAX_ENTRIES {
            let gap_m = |place| {
                chosen.iter().map(|&entry| distance_m(entry, place)).fold(f64::INFINITY, f64::min)
            };
            let gaps = places.clone().map(|place| (gap_m(place), place));
            let furthest = gaps.max_by(|a, b| a.0.total_cmp(&b.0));
            let Some((_, place)) = furthest.filter(|&(gap_m, _)| gap_m >= SPACING_M) else { break };
            chosen.push(place);
        }
    }
    chosen.sort_unstable();
    chosen
}
