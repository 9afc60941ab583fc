//! Puts home on the network: where it was given, or at the best place near a point.

use std::f64::consts::TAU;

use super::graph::EdgeKind;
use super::network::{Network, Place, Port};
use crate::classes::{FIELD_VERGE_M, assume_verge};
use crate::geometry::angle;
use crate::ground::Class;
use crate::land::{Land, Purpose};
use crate::line::Station;
use crate::survey::Home;
use crate::{Point, Pose};

/// The vehicle leaves home, and comes back, straight for this many metres.
const STRAIGHT: usize = 5;
/// The drive from a given home runs straight on for this many metres, where it has the room.
const DRIVE: usize = 14;
/// A mission may end 3 m from home, which leaves a metre for the driver.
const SHORTEST_OF_HOME: usize = 2;
/// So many places, each this far from the others, are tried for a home that serves all fields.
const TRIES: usize = 8;
const TRY_SPACING_M: f64 = 40.0;

/// Where missions start, and where they may end.
#[derive(Clone)]
pub(super) struct Berth {
    pub start: Port,
    pub ends: Vec<Port>,
}

/// Adds a short straight way from a given home, if the vehicle can stand and start there.
pub(super) fn add_drive(network: &mut Network, land: &mut Land, home: Home) -> Option<Berth> {
    assume_verge(&mut land.ground, [home.at; 2], FIELD_VERGE_M + DRIVE as f64);
    let drive = |yaw: f64| {
        let straight = Station::new(Pose::new(home.at, yaw)).arc(0.0, 1.0).take(DRIVE + 1);
        let drive: Vec<Station> = straight
            .take_while(|station| land.price(station, Purpose::Transit).is_some())
            .collect();
        let end = drive
            .iter()
            .take(SHORTEST_OF_HOME + 1)
            .position(|station| land.can_stop(&station.turned()))?;
        (drive.len() > STRAIGHT + 1).then_some((drive, end))
    };
    let (stations, end) = headings(network, home).into_iter().find_map(drive)?;
    let way = network.add_way(land, EdgeKind::Home, stations);
    network.ways[way].first_linked = STRAIGHT;
    let port = |index, along| Port { place: Place { way, index }, along };
    Some(Berth { start: port(0, true), ends: vec![port(end, false)] })
}

/// The headings to try, best first: along a way that passes close by, or else towards the nearest.
fn headings(network: &Network, home: Home) -> Vec<f64> {
    if let Some(yaw) = home.yaw {
        return vec![yaw];
    }
    let best = network.places_from(home.at).next().map_or(0.0, |place| {
        let station = network.station(place.ports()[0]);
        angle(if station.at.distance(home.at) < 10.0 {
            station.heading
        } else {
            station.at - home.at
        })
    });
    let sixteenths = [0, 8].into_iter().chain((1..8).flat_map(|step| [step, -step]));
    sixteenths.map(|step| best + TAU * f64::from(step) / 16.0).collect()
}

/// A straight place off the crop, near a point, from which the most loops are served.
pub(super) fn berth_near(network: &Network, land: &Land, near: Point) -> Option<Berth> {
    let main = network.main_piece()?;
    let loops = network.loops().filter(|&way| network.piece(Place { way, index: 0 }) == main);

    let is_straight = |port: Port| {
        let ahead = network.onwards(port).take(STRAIGHT + 1);
        ahead.filter(|&port| network.station(port).curvature.abs() < 0.03).count() > STRAIGHT
    };
    let is_off_crop = |place: &Place| land.ground.at(network.at(*place)).class != Class::EdgeBand;
    let in_main = || {
        let places = network.places_from(near).filter(|&place| network.piece(place) == main);
        places.filter(|place| network.ways[place.way].kind != EdgeKind::Home)
    };
    let straight = || in_main().filter(|place| place.ports().into_iter().all(is_straight));
    let mut tried: Vec<Point> = Vec::new();
    let candidates =
        straight().filter(is_off_crop).chain(straight()).chain(in_main()).filter(|&place| {
            let at = network.at(place);
            let is_new = tried.iter().all(|known| known.distance(at) > TRY_SPACING_M);
            tried.extend(is_new.then_some(at));
            is_new
        });

    let mut best: Option<(usize, Berth)> = None;
    for start in candidates.take(TRIES).flat_map(Place::ports) {
        let berth = Berth { start, ends: start.place.ports().to_vec() };
        let reach = network.reach(start, &berth.ends);
        let served = loops.clone().filter(|&way| reach.serves_loop(network, way)).count();
        if best.as_ref().is_none_or(|best| served > best.0) {
            best = Some((served, berth));
        }
        // The few that are left are for turns that are added later.
        if 10 * served >= 9 * loops.clone().count() {
            break;
        }
    }
    best.map(|(_, berth)| berth)
}
