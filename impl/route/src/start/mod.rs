//! How a route gets from where the vehicle stands on to the graph.

mod joining;

use fieldproof_map::land::Purpose;
use fieldproof_map::line::{Station, join, length_m, stretches};
use fieldproof_map::manoeuvre::SHORTEST_STRETCH_M;
use fieldproof_map::{Map, Pose};

use crate::walks::{Source, aversion_m};
use crate::{Error, LONGEST_BACK_OFF_M};
pub(crate) use joining::Joints;
use joining::{Around, Joining};

/// A vehicle this near to home, and headed within 20 degrees of it or of its opposite, is there.
const AT_HOME_M: f64 = 3.0;
const AT_HOME_COSINE: f64 = 0.94;
/// A reverse stretch has this many metres to get clear of what is near.
const CRAMPED_M: usize = 2;
/// The poses that a search tries, off the crop and then over it.
const TRANSIT_STATES: usize = 12_000;
const REJOIN_STATES: usize = 40_000;

/// Where a route starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Start {
    /// The route starts at home.
    #[default]
    Home,
    /// The route starts at any pose.
    Pose {
        /// Where the vehicle stands.
        pose: Pose,
        /// How far the vehicle reverses first. Less than 1.6 m, but for 0, counts as that much.
        back_off_m: f64,
        /// The poses by which the vehicle came, the oldest first. It reverses along them, and
        /// straight where they end.
        track: Vec<Pose>,
    },
}

impl Start {
    /// The start at a pose, with no reverse stretch first.
    pub fn at(pose: Pose) -> Self {
        Self::Pose { pose, back_off_m: 0.0, track: Vec::new() }
    }

    /// Where the vehicle stands, if that is home and it has no reverse stretch to drive.
    pub(crate) fn at_home(&self, map: &Map) -> Option<Station> {
        let home = Station::new(map.home.pose);
        let Self::Pose { pose, back_off_m, .. } = self else { return Some(home) };
        let is_home = pose.at().distance(home.at) <= AT_HOME_M
            && pose.heading().dot(home.heading).abs() >= AT_HOME_COSINE;
        (is_home && *back_off_m == 0.0).then(|| Station::new(*pose))
    }
}

/// One line from the start on to the graph.
#[derive(Clone, Debug)]
pub(crate) struct Departure {
    pub line: Vec<Station>,
    pub source: Source,
}

impl Departure {
    /// The departure of a vehicle that stands at a node.
    pub fn at(map: &Map, node: usize) -> Self {
        Self { line: vec![map.graph.nodes[node]], source: Source::at(node) }
    }
}

/// Lines from a start on to the graph, so that a route can take the one that suits it. Those that
/// are slower to find, and then those over crop, are sought only until there are enough.
pub(crate) fn departures(
    map: &Map,
    joints: Joints,
    start: &Start,
    are_enough: impl Fn(&[Departure]) -> bool,
) -> Result<Vec<Departure>, Error> {
    let Start::Pose { pose, back_off_m, track } = start else {
        return Ok(vec![Departure::at(map, map.home.start)]);
    };
    let is_finite = |pose: &Pose| pose.at().is_finite() && pose.yaw.is_finite();
    let are_finite = is_finite(pose) && track.iter().all(is_finite);
    if !are_finite || !(0.0..=LONGEST_BACK_OFF_M).contains(back_off_m) {
        return Err(Error::BadStart);
    }
    let back_off_m = if *back_off_m > 0.0 { back_off_m.max(SHORTEST_STRETCH_M) } else { 0.0 };
    let back = back_off(*pose, back_off_m, track, 1.0 / map.turning.transit_radius_m);
    // A vehicle may have stopped nearer to something than a route would go.
    let cramped = back.iter().take(CRAMPED_M).take_while(|at| !map.land.body_is_free(at)).count();
    let (near, clear) = back.split_at(cramped);
    if near.iter().any(|at| map.land.body_touches(at))
        || !clear.iter().all(|at| map.land.body_is_free(at))
    {
        return Err(Error::Touching);
    }
    let around = Around::new(map, joints, Station { backwards: false, ..back[back.len() - 1] });
    let curves = |purpose| around.forwards(purpose).into_iter().chain(around.manoeuvres(purpose));
    let rounds: [&dyn Fn() -> Vec<Joining>; 4] = [
        &|| around.along().into_iter().chain(curves(Purpose::Transit)).collect(),
        &|| around.searched(Purpose::Transit, TRANSIT_STATES),
        &|| curves(Purpose::Rejoin).collect(),
        &|| around.searched(Purpose::Rejoin, REJOIN_STATES),
    ];
    let mut found = Vec::new();
    for round in rounds {
        found.extend(round().into_iter().filter_map(|joining| depart(&around, &back, joining)));
        if are_enough(&found) {
            break;
        }
    }
    if found.is_empty() && start.at_home(map).is_none() { Err(Error::Stranded) } else { Ok(found) }
}

/// The reverse stretch, a joining and the rest of its edge, unless a cusp would follow too soon
/// or may not be there at all.
fn depart(around: &Around, back: &[Station], joining: Joining) -> Option<Departure> {
    let Around { map, edge_costs, .. } = around;
    let (graph, Joining { line: joining, weight_m, joint }) = (&map.graph, joining);
    let edge = &graph.edges[joint.edge];
    let rest = &edge.line[joint.index..];
    if !map.land.keeps_direction(&joining) {
        return None;
    }
    let mut line = back.to_vec();
    join(&mut line, joining);
    let off_graph = edge_costs.metre * length_m(&line);
    line.extend(&rest[1..]);

    let may_reverse = graph.edges_from(edge.to).any(|next| graph.edges[next].line[0].backwards);
    let has_reversed = line.iter().any(|station| station.backwards);
    if has_reversed && !edge_costs.may_reverse {
        return None;
    }
    let last_m = stretches(&line).last().map_or(f64::INFINITY, length_m);
    let is_forwards = line.len() == 1 || !line[line.len() - 2].backwards;
    if (may_reverse || has_reversed) && is_forwards && last_m < SHORTEST_STRETCH_M {
        return None;
    }
    let share = length_m(rest) / edge.length_m;
    let on_edge = share * edge_costs.edges[joint.edge];
    let weight = on_edge + edge_costs.metre * (weight_m + share * aversion_m(edge));
    Some(Departure { line, source: Source { node: edge.to, weight, cost: off_graph + on_edge } })
}

/// The reverse stretch from a pose. It steers as the track did, as far as the vehicle can.
fn back_off(pose: Pose, distance_m: f64, track: &[Pose], max_curvature: f64) -> Vec<Station> {
    let steps = distance_m.ceil();
    let mut line = vec![Station::new(pose)];
    let mut behind = track.iter().rev().peekable();
    for _ in 0..steps as usize {
        let here = line[line.len() - 1];
        let is_passed = |earlier: &&Pose| (here.at - earlier.at()).dot(here.heading) < 2.0;
        while behind.next_if(is_passed).is_some() {}
        let curvature = behind.peek().map_or(0.0, |earlier| {
            let chord = earlier.at() - here.at;
            2.0 * here.heading.perp_dot(chord) / chord.length_squared()
        });
        let curvature = curvature.clamp(-max_curvature, max_curvature);
        join(&mut line, here.arc(curvature, -distance_m / steps).take(2));
    }
    line
}
