//! Takes back the edge bands that no mission needs, so that transit does not cross that crop.

use fieldproof_geometry::line::Station;

use super::graph::EdgeKind;
use super::network::Network;
use super::reach::HomePorts;
use crate::classes::{paint_edge_band, repaint_along};
use crate::ground::Class;
use crate::land::{Land, Purpose};

/// Keeps the bands of the loops and gateways that round trips pass, and closes what needs another.
/// Says whether it closed anything.
pub(super) fn keep_the_served(network: &mut Network, land: &mut Land, berth: &HomePorts) -> bool {
    let mut has_closed = false;
    // Closing a link can strand one more loop, so this goes on until none is closed.
    loop {
        let reach = network.reach(berth);
        let loops = network.loops().map(|way| {
            let ring = &network.ways[way].stations;
            ([ring, &ring[..1]].concat(), reach.serves_loop(network, way))
        });
        let gateways = network.links.iter().filter(|link| link.kind == EdgeKind::Connector);
        // Each is there in both directions, and one of the two is enough to keep its band.
        let gateways = gateways.map(|link| (link.line.clone(), reach.serves_link(network, link)));
        let (served, unserved): (Vec<_>, Vec<_>) = loops.chain(gateways).partition(|line| line.1);
        if unserved.is_empty() {
            return has_closed;
        }
        unserved
            .iter()
            .for_each(|(line, _)| repaint_along(land, line, [Class::EdgeBand, Class::Crop]));
        served.iter().for_each(|(line, _)| paint_edge_band(land, line));
        let is_open = |it: &Station| land.axle_cost(it.at, it.heading, Purpose::Transit).is_some();
        if !network.close_all_but(is_open) {
            return has_closed;
        }
        has_closed = true;
    }
}
