//! Finds the places at which the vehicle may want to change from one way to another.

use std::collections::BTreeMap;
use std::ops::Range;

use fieldproof_geometry::Point;
use rayon::prelude::*;
use rstar::RTree;

use super::network::{Network, Place};

/// Ways this close run beside each other.
const BESIDE_M: f64 = 12.0;
/// Junctions this close are one.
const SAME_JUNCTION_M: f64 = 8.0;
/// Each so many stations is looked at.
const STRIDE: usize = 2;
/// Ways begin to part about this many looks before they are no longer beside each other.
const PARTING: usize = 4;

/// Where some ways end, break off, meet an earlier way or part from one.
pub(super) fn junctions(network: &Network, ways: Range<usize>) -> Vec<Point> {
    let meetings: Vec<Place> =
        ways.clone().into_par_iter().flat_map_iter(|way| meetings(network, way)).collect();
    let is_end = |place: &Place| place.ports().iter().any(|&port| network.next(port).is_none());
    let ends = ways.flat_map(|way| network.places_of(way)).filter(is_end);
    let mut kept = RTree::new();
    let is_new = |at: &Point| {
        let near = kept.locate_within_distance(at.to_array(), SAME_JUNCTION_M * SAME_JUNCTION_M);
        let is_new = { near }.next().is_none();
        if is_new {
            kept.insert(at.to_array());
        }
        is_new
    };
    ends.chain(meetings).map(|place| network.at(place)).filter(is_new).collect()
}

fn meetings(network: &Network, way: usize) -> Vec<Place> {
    // For each earlier way, the places of this one that are beside it, and how near.
    let mut beside: BTreeMap<usize, Vec<(Place, f64)>> = BTreeMap::new();
    for place in network.places_of(way).filter(|place| place.index % STRIDE == 0) {
        let at = network.at(place);
        for other in network.places_near(at, BESIDE_M).filter(|other| other.way < way) {
            let gap_m = network.at(other).distance(at);
            let near = beside.entry(other.way).or_default();
            match near.last_mut() {
                Some((last, least_m)) if *last == place => *least_m = least_m.min(gap_m),
                _ => near.push((place, gap_m)),
            }
        }
    }
    let runs =
        beside.values().flat_map(|near| near.chunk_by(|a, b| a.0.index + STRIDE == b.0.index));
    runs.flat_map(meetings_in).collect()
}

/// Both ends of a long run beside another way, and its nearest point if that stands out.
fn meetings_in(run: &[(Place, f64)]) -> Vec<Place> {
    let nearest = run.iter().fold(run[0], |best, &next| if next.1 < best.1 { next } else { best });
    if run.len() <= 4 * PARTING {
        return vec![nearest.0];
    }
    let (first, last) = (run[PARTING], run[run.len() - 1 - PARTING]);
    let stands_out = nearest.1 + 2.0 < first.1.min(last.1);
    [first.0, last.0].into_iter().chain(stands_out.then_some(nearest.0)).collect()
}
