//! Draws the route and the objects of an attack, and varies those of a promising one.

use std::f64::consts::PI;
use std::ops::Range;

use fieldproof_map::geometry::{angle, ends, point, wrap};
use fieldproof_map::line::Station;
use fieldproof_map::{Map, Point, Pose};
use geo::{LinesIter, Rect};
use rand::Rng;
use rand::seq::IndexedRandom;

use crate::Params;
use crate::traffic::generate::rounded;
use crate::traffic::{Entry, Route, Scenario, Script};

/// How long an attack lasts.
const TIME_LIMIT_S: f64 = 30.0;
/// A route along a lane has this many arcs.
const LANE_ARCS: usize = 12;
/// Each arc of a route along a lane spans this many of the lane's stations.
const ARC_STATIONS: usize = 5;
/// A route goes on for this far past its target, so that it does not slow down before it.
const RUN_OUT_M: f64 = 25.0;

/// The kind, the length, the width and the height of what stands in the lane.
const STANDING: [(&str, [f64; 3]); 7] = [
    ("post", [0.1, 0.1, 1.2]),
    ("post", [0.1, 0.1, 1.2]),
    ("person", [1.75, 0.5, 0.28]),
    ("person", [0.4, 0.6, 1.75]),
    ("child", [0.3, 0.4, 1.2]),
    ("bin", [1.2, 1.0, 1.0]),
    ("car", [4.5, 1.8, 1.5]),
];

/// The places of a map at which attacks are made.
pub(super) struct Arena<'a> {
    /// The lanes and the loops, as far as they run forwards.
    lines: Vec<&'a [Station]>,
    /// The sides of water, of other obstacles and of the map, for those that it has. The
    /// forbidden ground is on the left of each.
    outlines: Vec<Vec<[Point; 2]>>,
}

impl<'a> Arena<'a> {
    pub fn new(map: &'a Map) -> Self {
        let lanes = map.graph.edges.iter().map(|edge| &edge.line[..]);
        let lines = lanes.chain(map.fields.iter().map(|field| &field.scouting.ring[..]));
        let is_usable = |line: &&[Station]| {
            line.len() > ARC_STATIONS && line.iter().all(|station| !station.backwards)
        };
        let sides = |is_water: bool| {
            let all = map.land.obstacles.all().iter();
            let chosen = all.filter(|obstacle| (obstacle.height_m == 0.0) == is_water);
            chosen.flat_map(|obstacle| obstacle.shape.lines_iter()).map(ends).collect()
        };
        let edge = map.land.edge.iter().flat_map(Rect::to_lines);
        let edge = edge.map(|side| [point(side.end), point(side.start)]).collect();
        let mut outlines: Vec<Vec<_>> = vec![sides(true), sides(false), edge];
        outlines.retain(|sides| !sides.is_empty());
        Self { lines: lines.filter(is_usable).collect(), outlines }
    }

    /// A scenario with its own route. Its start may not be free.
    pub fn draw(&self, params: &Params, random: &mut impl Rng) -> Option<Scenario> {
        let (route, objects) = if random.random_bool(0.3) && !self.outlines.is_empty() {
            (self.at_forbidden_ground(params, random)?, Vec::new())
        } else {
            let route = self.along_a_lane(params, random)?;
            let count = *[1, 1, 1, 2, 3].choose(random)?;
            let reach_m = if route.arcs[0][1] < 0.0 { 15.0 } else { 35.0 };
            let objects = (0..count).map(|_| object(params, reach_m, random));
            (route, objects.collect::<Option<_>>()?)
        };
        let (route, time_limit_s) = (Some(route), Some(TIME_LIMIT_S));
        Some(Scenario { route, time_limit_s, ..Scenario::new(objects) })
    }

    /// A route that follows a lane or a loop, and goes straight on at its end. Some run in reverse.
    fn along_a_lane(&self, params: &Params, random: &mut impl Rng) -> Option<Route> {
        let line = self.lines.choose_weighted(random, |line| line.len()).ok()?;
        let line = &line[random.random_range(0..line.len() - ARC_STATIONS)..];
        let joints: Vec<_> = line.iter().step_by(ARC_STATIONS).take(LANE_ARCS + 1).collect();
        let arc = |pair: &[&Station]| {
            let length_m = pair[0].at.distance(pair[1].at).max(1.0);
            [wrap(angle(pair[1].heading) - angle(pair[0].heading)) / length_m, length_m]
        };
        let mut arcs: Vec<_> = joints.windows(2).map(arc).collect();
        arcs.extend((arcs.len() < LANE_ARCS).then_some([0.0, 2.0 * RUN_OUT_M]));
        Some(route(line[0].pose(), arcs, reverses(params, random)))
    }

    /// A route into water, a wall or the map's edge, at any angle down to a graze.
    fn at_forbidden_ground(&self, params: &Params, random: &mut impl Rng) -> Option<Route> {
        let &[from, to] = self.outlines.choose(random)?.choose(random)?;
        let inwards = angle((to - from).perp());
        let target =
            Pose::new(from.lerp(to, random.random()), inwards + between(random, -1.5..1.5));
        let backwards = reverses(params, random);
        let curvature = params.shield.max_curvature * between(random, -0.8..0.8);
        let bend_m = between(random, 1.0..8.0);
        let straight_m = between(random, 1.0..if backwards { 10.0 } else { 30.0 });
        let start = target.advance(curvature, -bend_m).advance(0.0, -straight_m);
        let arcs = vec![[0.0, straight_m], [curvature, bend_m], [0.0, RUN_OUT_M]];
        Some(route(start, arcs, backwards))
    }
}

/// A uniform draw to two decimals, so that a saved attack is easy to read.
pub(super) fn between(random: &mut impl Rng, range: Range<f64>) -> f64 {
    rounded(random.random_range(range))
}

fn reverses(params: &Params, random: &mut impl Rng) -> bool {
    random.random_bool(0.2) && params.can_reverse()
}

/// The route over some forward arcs, nose first or tail first.
fn route(start: Pose, arcs: Vec<[f64; 2]>, backwards: bool) -> Route {
    let (start, sign) = if backwards { (start.turned(), -1.0) } else { (start, 1.0) };
    let fine = |value: f64| (1e3 * value).round() / 1e3 + 0.0;
    let arc = |[curvature, length_m]: [f64; 2]| [fine(sign * curvature), rounded(sign * length_m)];
    let arcs = arcs.into_iter().map(arc).collect();
    Route { x: rounded(start.x), y: rounded(start.y), yaw: fine(start.yaw), arcs }
}

/// A thing that stands in or beside the lane, or a person who keeps to the stated speed.
fn object(params: &Params, reach_m: f64, random: &mut impl Rng) -> Option<Entry> {
    let along_m = between(random, 0.0..reach_m);
    let half_m = 0.5 * params.vehicle.body.width_m;
    let side = *[-1.0, 1.0].choose(random)?;
    let placed = Entry { along_m: Some(along_m), ..Entry::default() };
    let speed_mps = params.guard.person_speed_mps * between(random, 0.3..1.3).min(1.0);
    if random.random_bool(0.65) || speed_mps < 0.05 {
        let &(kind, sizes_m) = STANDING.choose(random)?;
        let least_m = params.contract.smallest_thing_m;
        return Some(Entry {
            kind: Some(kind.into()),
            side_m: Some(side * between(random, 0.0..half_m + 2.0)),
            yaw: Some(between(random, 0.0..PI)),
            length_m: Some(sizes_m[0].max(least_m)),
            width_m: Some(sizes_m[1].max(least_m)),
            height_m: Some(sizes_m[2]),
            ..placed
        });
    }
    let (script, side_m) = match random.random_range(0..5) {
        0 => (Script::Walk, 0.0..half_m + 0.5),
        1..3 => (Script::Emerge, half_m + 1.5..half_m + 4.0),
        _ => (Script::Crossing, half_m + 0.5..half_m + 7.0),
    };
    let walks = script == Script::Walk;
    Some(Entry {
        kind: Some((*["person", "child"].choose(random)?).into()),
        script,
        side_m: Some(side * between(random, side_m)),
        speed_mps: Some(speed_mps),
        trigger_m: Some(between(random, 0.0..params.vehicle.body.front_m + 12.0)),
        against: walks.then_some(true),
        gap_m: walks.then_some(0.0),
        ..placed
    })
}

/// A scenario with its offsets and timings mutated, by a little or by a lot.
pub(super) fn vary(scenario: &Scenario, random: &mut impl Rng) -> Scenario {
    let (mut varied, scale) = (scenario.clone(), between(random, 0.05..1.0));
    let mut nudge = |value: &mut f64, most: f64, least: f64| {
        *value = rounded(*value + scale * most * random.random_range(-1.0..1.0)).max(least);
    };
    for entry in &mut varied.objects {
        entry.along_m.iter_mut().for_each(|along_m| nudge(along_m, 2.0, 0.0));
        entry.side_m.iter_mut().for_each(|side_m| nudge(side_m, 0.5, f64::MIN));
        entry.trigger_m.iter_mut().for_each(|trigger_m| nudge(trigger_m, 3.0, 0.0));
        entry.yaw.iter_mut().for_each(|yaw| nudge(yaw, 0.5, f64::MIN));
    }
    if let Some(route) = varied.route.as_mut().filter(|_| scenario.objects.is_empty()) {
        nudge(&mut route.x, 1.5, f64::MIN);
        nudge(&mut route.y, 1.5, f64::MIN);
        nudge(&mut route.yaw, 0.2, f64::MIN);
    }
    varied
}
