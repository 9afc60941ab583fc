//! Puts home on the network: where it was given, or at the best place near a point.

use std::f64::consts::TAU;

use fieldproof_geometry::line::Station;
use fieldproof_geometry::{Point, Pose, angle, point};
use geo::Centroid;

use super::graph::EdgeKind;
use super::network::{Network, Place, Port, is_new_try};
use super::reach::{HomePorts, Reach};
use crate::classes::FIELD_VERGE_M;
use crate::ground::Class;
use crate::land::Purpose;
use crate::survey::{Cover, Home, Surface, Survey};

/// The vehicle leaves home, and comes back, straight for this many metres.
const STRAIGHT: usize = 5;
/// The drive from a given home runs straight on for this many metres, where it has the room.
const DRIVE: usize = 14;
/// A mission may end 3 m from home, which leaves a metre for the driver.
const SHORTEST_OF_HOME: usize = 2;
/// So many places, each this far from the others, are tried for a home that serves all fields.
const TRIES: usize = 8;
const TRY_SPACING_M: f64 = 40.0;
/// They are the best of so many of the nearest.
const RANKED: usize = 8000;
/// A verge this wide has room to park, and to walk round the vehicle.
const ROOMY_M: f64 = 9.0;

/// The survey's home, or else the farmyard nearest to the middle of the fields, or that middle.
pub(crate) fn wanted_home(survey: &Survey) -> Point {
    let centre = |shape: &geo::Polygon| shape.centroid().map(|centre| point(centre.0));
    let centres: Vec<Point> =
        survey.fields.iter().filter_map(|field| centre(&field.boundary)).collect();
    let middle = centres.iter().sum::<Point>() / centres.len().max(1) as f64;
    let yards = survey.areas.iter().filter(|area| matches!(area.cover, Cover::Yard(_)));
    let yards = yards.filter_map(|yard| centre(&yard.shape));
    let yard = || yards.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
    survey.home.map(|home| home.at).or_else(yard).unwrap_or(middle)
}

/// Adds a short straight way from a given home, if the vehicle can stand and start there.
pub(super) fn add_drive(network: &mut Network, home: Home) -> Option<HomePorts> {
    network.land.ground.assume_verge([home.at; 2], FIELD_VERGE_M + DRIVE as f64);
    let drive = |yaw: f64| {
        let straight = Station::new(Pose::new(home.at, yaw)).arc(0.0, 1.0).take(DRIVE + 1);
        let is_open = |station: &Station| network.land.cost(station, Purpose::Transit).is_some();
        let drive: Vec<Station> = straight.take_while(is_open).collect();
        let mut ends = drive.iter().take(SHORTEST_OF_HOME + 1);
        let end = ends.position(|station| network.land.can_stop(&station.turned()))?;
        (drive.len() > STRAIGHT + 1).then_some((drive, end))
    };
    // A drive that ends at a wall or in the crop may have no room to turn off.
    let drives: Vec<_> = headings(network, home).into_iter().map(drive).collect();
    let leads_on = |(drive, _): &&(Vec<Station>, usize)| drive.len() > DRIVE;
    let given = drives[0].as_ref().filter(|_| home.yaw.is_some());
    let mut drives = drives.iter().flatten();
    let (stations, end) =
        given.or_else(|| drives.clone().find(leads_on)).or_else(|| drives.next())?.clone();
    let way = network.add_way(EdgeKind::Home, stations);
    network.ways[way].unlinked = 0..STRAIGHT;
    let port = |index, along| Port { place: Place { way, index }, along };
    Some(HomePorts { start: port(0, true), ends: vec![port(end, false)] })
}

/// The headings to try, best first: as given, along a way that passes close by, or else towards
/// the nearest.
fn headings(network: &Network, home: Home) -> Vec<f64> {
    let to_way = network.places_from(home.at).next().map(|place| {
        let station = network.station(place.ports()[0]);
        let is_beside = station.at.distance(home.at) < 10.0;
        angle(if is_beside { station.heading } else { station.at - home.at })
    });
    let best = home.yaw.or(to_way).unwrap_or(0.0);
    let sixteenths = [0, 8].into_iter().chain((1..8).flat_map(|step| [step, -step]));
    sixteenths.map(|step| best + TAU * f64::from(step) / 16.0).collect()
}

/// How many metres further off a place may be than one on a track, and still be as good a home.
fn drawback_m(network: &Network, place: Place) -> f64 {
    let stretch =
        || place.ports().into_iter().flat_map(|port| network.onwards(port).take(STRAIGHT + 1));
    let straight = stretch().filter(|&port| network.station(port).curvature.abs() < 0.03);
    if straight.count() < 2 * (STRAIGHT + 1) {
        return 10_000.0;
    }
    let is_roomy = || {
        let mut stations = stretch().step_by(STRAIGHT).map(|port| network.station(port));
        stations.all(|station| network.land.corridor_m(&station).iter().sum::<f64>() >= ROOMY_M)
    };
    let cell = network.land.ground.at(network.at(place));
    match cell.class {
        Class::Lane if cell.surface != Surface::Paved => 0.0,
        Class::Lane => 100.0,
        Class::Verge if network.ways[place.way].kind == EdgeKind::Connector => 500.0,
        Class::Verge if is_roomy() => 200.0,
        Class::Verge => 1000.0,
        _ => 3000.0,
    }
}

/// A place near the wanted home from which the most loops are served. If the survey gives a home,
/// being near to it counts for more than the ground.
pub(super) fn near(network: &Network, survey: &Survey) -> Option<HomePorts> {
    let (near, main) = (wanted_home(survey), network.main_component()?);
    let loops = network.loops().filter(|&way| network.component_of(way) == main);
    let places = network.places_from(near).filter(|&place| {
        place.index % 4 == 0
            && network.component(place) == main
            && network.ways[place.way].kind != EdgeKind::Home
    });
    let care = if survey.home.is_some() { 0.02 } else { 1.0 };
    let rank = |place| network.at(place).distance(near) + care * drawback_m(network, place);
    let mut ranked: Vec<(f64, Place)> =
        places.take(RANKED).map(|place| (rank(place), place)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut tried: Vec<Point> = Vec::new();
    let candidates = ranked.into_iter().map(|(_, place)| place);
    let candidates = candidates.filter(|&it| is_new_try(&mut tried, network.at(it), TRY_SPACING_M));

    let mut best: Option<(usize, HomePorts)> = None;
    for start in candidates.take(TRIES).flat_map(Place::ports) {
        let home = HomePorts { start, ends: start.place.ports().to_vec() };
        let reach = Reach::new(network, &home);
        let served = loops.clone().filter(|&way| reach.serves_loop(way)).count();
        if best.as_ref().is_none_or(|best| served > best.0) {
            best = Some((served, home));
        }
        // The few that are left are for turns that are added later.
        if 10 * served >= 9 * loops.clone().count() {
            break;
        }
    }
    best.map(|(_, home)| home)
}
