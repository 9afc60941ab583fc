//! The graph while it is built: ways that can be driven in both directions, and links between them.

use std::ops::Range;

use fieldproof_geometry::Point;
use fieldproof_geometry::line::{Station, turned};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use rustc_hash::FxHashMap;

use super::graph::EdgeKind;
use crate::edition::Edition;
use crate::land::{Land, Purpose};
use crate::manoeuvre::Found;
use crate::search::Search;

/// A lane, a loop or a connector.
pub(super) struct Way {
    pub kind: EdgeKind,
    /// A loop does not repeat its first station.
    pub stations: Vec<Station>,
    /// The cost of a metre at each station that the vehicle can pass.
    pub costs: Vec<Option<f64>>,
    /// No link touches these stations.
    pub unlinked: Range<usize>,
    /// Whether a one-way lane bars each station, along the way and against it. Empty if none does.
    barred: Vec<[bool; 2]>,
    /// For each station, the unbroken run of the way that it lies in.
    runs: Vec<usize>,
}

impl Way {
    pub fn is_ring(&self) -> bool {
        matches!(self.kind, EdgeKind::Loop(_))
    }

    /// Whether missions have to get to it.
    pub fn is_destination(&self) -> bool {
        self.is_ring() || self.kind == EdgeKind::Home
    }
}

/// A station of a way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Place {
    pub way: usize,
    pub index: usize,
}

impl Place {
    pub fn ports(self) -> [Port; 2] {
        [true, false].map(|along| Port { place: self, along })
    }
}

/// A station of a way, passed in the way's own direction or against it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Port {
    pub place: Place,
    pub along: bool,
}

impl Port {
    pub fn turned(self) -> Self {
        Self { along: !self.along, ..self }
    }
}

/// A line from one port to another.
pub(super) struct Link {
    pub from: Port,
    pub to: Port,
    pub kind: EdgeKind,
    pub line: Vec<Station>,
}

type Indexed = GeomWithData<[f64; 2], Place>;

pub(super) struct Network<'a> {
    /// Connectors add verge to the land, and gateways edge band.
    pub land: &'a mut Land,
    pub ways: Vec<Way>,
    pub links: Vec<Link>,
    pub radius_m: f64,
    pub edition: Edition,
    /// The links that leave each port.
    leaving: FxHashMap<Port, Vec<usize>>,
    /// Each station that the vehicle can pass.
    places: RTree<Indexed>,
    /// For each run, its connected component, named by the first run in it.
    components: Vec<usize>,
}

impl<'a> Network<'a> {
    pub fn new(land: &'a mut Land, edition: Edition, ways: Vec<(EdgeKind, Vec<Station>)>) -> Self {
        let mut network = Self {
            radius_m: land.turning.transit_radius_m,
            land,
            ways: Vec::new(),
            links: Vec::new(),
            edition,
            leaving: FxHashMap::default(),
            places: RTree::new(),
            components: Vec::new(),
        };
        let places = ways.into_iter().flat_map(|(kind, stations)| network.push_way(kind, stations));
        network.places = RTree::bulk_load(places.collect());
        network
    }

    /// Adds a way, and gives its index.
    pub fn add_way(&mut self, kind: EdgeKind, stations: Vec<Station>) -> usize {
        for place in self.push_way(kind, stations) {
            self.places.insert(place);
        }
        self.ways.len() - 1
    }

    fn push_way(&mut self, kind: EdgeKind, stations: Vec<Station>) -> Vec<Indexed> {
        let (land, is_loop) = (&*self.land, matches!(kind, EdgeKind::Loop(_)));
        let cost = |station: &Station| match is_loop {
            // A loop was checked as it was made.
            true => land.axle_cost(station.at, station.heading, Purpose::Loop).or(Some(4.0)),
            false if station.curvature.abs() * self.radius_m > 1.0 => None,
            false => land.cost(station, Purpose::Transit),
        };
        let costs: Vec<Option<f64>> = stations.iter().map(cost).collect();
        let (way, mut runs) = (self.ways.len(), Vec::new());
        for run in costs.chunk_by(|a, b| a.is_some() == b.is_some()) {
            runs.extend(run.iter().map(|_| self.components.len()));
            self.components.push(self.components.len());
        }
        let both = |it: &Station| [*it, it.turned()].map(|it| !land.keeps_direction(&[it]));
        let mut barred =
            Vec::from_iter(stations.iter().filter(|_| land.rules.has_oneways()).map(both));
        // A loop is driven whole.
        if is_loop {
            let anywhere = [0, 1].map(|direction| barred.iter().any(|at| at[direction]));
            barred.fill(anywhere);
        }
        self.ways.push(Way { kind, stations, costs, unlinked: 0..0, barred, runs });
        self.places_of(way).map(|place| GeomWithData::new(self.at(place).into(), place)).collect()
    }

    /// Whether a one-way lane bars a port.
    pub fn is_barred(&self, Port { place, along }: Port) -> bool {
        self.ways[place.way].barred.get(place.index).is_some_and(|it| it[usize::from(!along)])
    }

    /// Adds a link. One that runs forwards throughout is added in the opposite direction too.
    pub fn add_link(&mut self, link: Link) {
        let opposite = link.line.iter().all(|station| !station.backwards).then(|| Link {
            from: link.to.turned(),
            to: link.from.turned(),
            kind: link.kind,
            line: turned(&link.line),
        });
        for link in std::iter::once(link).chain(opposite) {
            let is_new = self.links_from(link.from).all(|known| known.to != link.to);
            if is_new && self.land.keeps_direction(&link.line) {
                self.join_components(
                    self.component(link.from.place),
                    self.component(link.to.place),
                );
                self.leaving.entry(link.from).or_default().push(self.links.len());
                self.links.push(link);
            }
        }
    }

    pub fn add_links(&mut self, links: impl IntoIterator<Item = Link>) {
        links.into_iter().for_each(|link| self.add_link(link));
    }

    /// Whether a link may start or end at a place.
    pub fn is_linkable(&self, place: Place) -> bool {
        !self.ways[place.way].unlinked.contains(&place.index)
    }

    /// Closes the links, and the stations of ways other than loops, whose ground transit may no
    /// longer use. Says whether there were any.
    pub fn close_impassable(&mut self) -> bool {
        let land = &*self.land;
        let is_open = |it: &Station| land.axle_cost(it.at, it.heading, Purpose::Transit).is_some();
        let open_count = |network: &Self| {
            network.links.len() + network.ways.iter().flat_map(|way| &way.costs).flatten().count()
        };
        let before = open_count(self);
        for way in self.ways.iter_mut().filter(|way| !way.is_ring()) {
            let closed = way.costs.iter_mut().zip(&way.stations).filter(|(_, it)| !is_open(it));
            closed.for_each(|(cost, _)| *cost = None);
        }
        self.links.retain(|link| link.line.iter().all(&is_open));
        self.leaving.clear();
        for (index, link) in self.links.iter().enumerate() {
            self.leaving.entry(link.from).or_default().push(index);
        }
        open_count(self) < before
    }

    fn join_components(&mut self, one: usize, other: usize) {
        if one != other {
            let later =
                self.components.iter_mut().filter(|component| **component == one.max(other));
            later.for_each(|component| *component = one.min(other));
        }
    }

    pub fn links_from(&self, port: Port) -> impl Iterator<Item = &Link> {
        self.leaving.get(&port).into_iter().flatten().map(|&link| &self.links[link])
    }

    /// The places of a way that the vehicle can pass.
    pub fn places_of(&self, way: usize) -> impl Iterator<Item = Place> {
        let costs = self.ways[way].costs.iter().enumerate();
        costs.filter_map(move |(index, cost)| cost.map(|_| Place { way, index }))
    }

    /// The places within a distance of a point, in no order.
    pub fn places_near(&self, at: Point, reach_m: f64) -> impl Iterator<Item = Place> {
        self.places.locate_within_distance(at.into(), reach_m * reach_m).map(|place| place.data)
    }

    /// The ports at which a link may start or end, of each third place near a point that passes a test.
    pub fn ports_near(&self, at: Point, reach_m: f64, test: impl Fn(&Place) -> bool) -> Vec<Port> {
        let mut near: Vec<Place> = self.places_near(at, reach_m).filter(test).collect();
        near.retain(|&near| near.index % 3 == 0 && self.is_linkable(near));
        near.sort_unstable();
        near.into_iter().flat_map(Place::ports).collect()
    }

    /// A forward link from hybrid A*, from one of some ports to one of some others.
    pub fn search(
        &self,
        purpose: Purpose,
        states: usize,
        from: &[Port],
        to: &[Port],
    ) -> Option<Link> {
        let stations = |ports: &[Port]| Vec::from_iter(ports.iter().map(|&it| self.station(it)));
        let (land, radius_m) = (&*self.land, self.radius_m);
        let search = Search { land, purpose, radius_m, may_reverse: false, states };
        let Found { start, goal, line, .. } = search.find(&stations(from), &stations(to))?;
        Some(Link { from: from[start], to: to[goal], kind: EdgeKind::Turn, line })
    }

    /// All places, the nearest to a point first.
    pub fn places_from(&self, at: Point) -> impl Iterator<Item = Place> {
        self.places.nearest_neighbor_iter(&at.into()).map(|place| place.data)
    }

    pub fn at(&self, place: Place) -> Point {
        self.ways[place.way].stations[place.index].at
    }

    pub fn station(&self, port: Port) -> Station {
        let station = self.ways[port.place.way].stations[port.place.index];
        if port.along { station } else { station.turned() }
    }

    /// The next port on the same way, if the vehicle can go on to it.
    pub fn next(&self, Port { place, along }: Port) -> Option<Port> {
        let way = &self.ways[place.way];
        let count = way.stations.len();
        let index = if along { place.index + 1 } else { place.index + count - 1 } % count;
        let wraps = (index > place.index) != along;
        let is_open = (way.is_ring() || !wraps) && way.costs[index].is_some();
        is_open.then_some(Port { place: Place { index, ..place }, along })
    }

    /// A port and those after it on its way. On a loop there is no last one.
    pub fn onwards(&self, port: Port) -> impl Iterator<Item = Port> {
        std::iter::successors(Some(port), |&port| self.next(port))
    }

    /// A port and those before it on its way, all in its direction.
    pub fn behind(&self, port: Port) -> impl Iterator<Item = Port> {
        self.onwards(port.turned()).map(Port::turned)
    }

    /// The connected component of a place, whatever the headings.
    pub fn component(&self, place: Place) -> usize {
        self.components[self.ways[place.way].runs[place.index]]
    }

    /// The component of a way's first station. A loop lies in one component.
    pub fn component_of(&self, way: usize) -> usize {
        self.component(Place { way, index: 0 })
    }

    /// The indices of the ways that pass a test.
    pub fn ways_where(&self, test: fn(&Way) -> bool) -> impl Iterator<Item = usize> + Clone {
        (0..self.ways.len()).filter(move |&way| test(&self.ways[way]))
    }

    /// The indices of the ways that are loops.
    pub fn loops(&self) -> impl Iterator<Item = usize> + Clone {
        self.ways_where(Way::is_ring)
    }

    /// The component with the most loops, and of those the one with the longest.
    pub fn main_component(&self) -> Option<usize> {
        let component = |way| self.component_of(way);
        let mut counts = vec![0; self.components.len()];
        self.loops().for_each(|way| counts[component(way)] += 1);
        let rank = |&way: &usize| (counts[component(way)], self.ways[way].stations.len());
        self.loops().max_by_key(rank).map(component)
    }
}

/// Whether a place is further than a spacing from all that were tried. If so, it is added to them.
pub(super) fn is_new_try(tried: &mut Vec<Point>, at: Point, spacing_m: f64) -> bool {
    let is_new = tried.iter().all(|known| known.distance(at) > spacing_m);
    tried.extend(is_new.then_some(at));
    is_new
}
