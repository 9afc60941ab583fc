//! Which ports of the network lie on a round trip from home.

use rustc_hash::FxHashMap;

use super::network::{Link, Network, Place, Port};

/// The ports that lie on some round trip from home, and those that lie on half of one.
pub(super) struct Reach {
    out: Vec<bool>,
    back: Vec<bool>,
}

impl Network {
    fn port_number(&self, port: Port) -> usize {
        2 * self.number(port.place) + usize::from(port.along)
    }

    /// What can be reached from a start, and from where one of the ends can.
    pub fn reach(&self, start: Port, ends: &[Port]) -> Reach {
        let mut arriving: FxHashMap<Port, Vec<Port>> = FxHashMap::default();
        for link in &self.links {
            arriving.entry(link.to).or_default().push(link.from);
        }
        let after = |port| self.links_from(port).map(|link| link.to).chain(self.next(port));
        let before = |port: Port| {
            let on_way = self.next(port.turned()).map(Port::turned);
            arriving.get(&port).into_iter().flatten().copied().chain(on_way)
        };
        Reach { out: self.flood(vec![start], after), back: self.flood(ends.to_vec(), before) }
    }

    fn flood<I: Iterator<Item = Port>>(
        &self,
        mut open: Vec<Port>,
        next: impl Fn(Port) -> I,
    ) -> Vec<bool> {
        let mut seen = vec![false; 2 * self.place_count()];
        while let Some(port) = open.pop() {
            if !self.is_barred(port) && !std::mem::replace(&mut seen[self.port_number(port)], true)
            {
                open.extend(next(port));
            }
        }
        seen
    }
}

impl Reach {
    pub fn is_reached(&self, network: &Network, port: Port) -> bool {
        self.out[network.port_number(port)]
    }

    pub fn leads_home(&self, network: &Network, port: Port) -> bool {
        self.back[network.port_number(port)]
    }

    /// Whether a round trip from home passes a port.
    pub fn serves(&self, network: &Network, port: Port) -> bool {
        self.is_reached(network, port) && self.leads_home(network, port)
    }

    /// Whether a round trip from home takes a link.
    pub fn serves_link(&self, network: &Network, link: &Link) -> bool {
        self.serves(network, link.from) && self.serves(network, link.to)
    }

    /// Whether a round trip from home can take in a loop.
    pub fn serves_loop(&self, network: &Network, way: usize) -> bool {
        Place { way, index: 0 }.ports().into_iter().any(|port| self.serves(network, port))
    }
}
