//! Takes back the edge bands that no mission needs, so that transit does not cross that crop.

use super::graph::EdgeKind;
use super::network::Network;
use super::reach::{HomePorts, Reach};
use crate::ground::Class;

/// Keeps the bands of the loops and gateways that round trips pass, and closes what needs another.
/// Says whether it closed anything.
pub(super) fn keep_the_served(network: &mut Network, home: &HomePorts) -> bool {
    let mut has_closed = false;
    // Closing a link can strand one more loop, so this goes on until none is closed.
    loop {
        let reach = Reach::new(network, home);
        let loops = network.loops().map(|way| {
            let ring = &network.ways[way].stations;
            ([ring, &ring[..1]].concat(), reach.serves_loop(way))
        });
        let gateways = network.links.iter().filter(|link| link.kind == EdgeKind::Connector);
        // Each is there in both directions, and one of the two is enough to keep its band.
        let gateways = gateways.map(|link| (link.line.clone(), reach.serves_link(link)));
        let (served, unserved): (Vec<_>, Vec<_>) = loops.chain(gateways).partition(|line| line.1);
        if unserved.is_empty() {
            return has_closed;
        }
        unserved.iter().for_each(|it| network.land.repaint(&it.0, [Class::EdgeBand, Class::Crop]));
        served.iter().for_each(|(line, _)| network.land.paint_edge_band(line));
        if !network.close_impassable() {
            return has_closed;
        }
        has_closed = true;
    }
}
