//! Routes round obstacles that are not on the map.
//!
//! The best route of the map is bent round them where the ground has room. Where it has none, the
//! route takes other edges. Only if that fails too is it bent over crop.

use fieldproof_map::Map;
use fieldproof_map::ground::Ground;
use fieldproof_map::land::{Land, Purpose};
use fieldproof_map::line::{Station, join};
use fieldproof_map::search::Search;
use fieldproof_map::survey::Obstacle;

use crate::start::Joints;
use crate::{EdgeCosts, Error, Goal, Leg, Mission, Plan, Start};

/// An obstructed edge costs this many metres of lane more. It stays open, since a later leg may
/// have no other, and the obstacle may be gone by then.
const OBSTRUCTED_M: f64 = 1e5;
/// A bend leaves the line this many stations before an obstacle,
const LEAD_IN: usize = 14;
/// and joins it again within this many after it.
const LEAD_OUT: std::ops::Range<usize> = 6..30;
const BEND_STATES: usize = 3000;

/// A map with some more obstacles.
#[derive(Debug)]
pub struct Detour<'a> {
    map: Map,
    /// The ground without the new obstacles, which would count as an edge of the crop.
    mapped: &'a Ground,
    /// The new obstacles alone.
    added: Land,
    deepest_m: f64,
}

impl<'a> Detour<'a> {
    /// A copy of a map with more obstacles. No route takes the middle of the vehicle deeper into a
    /// crop than `deepest_m`.
    pub fn new(map: &'a Map, obstacles: &[Obstacle], deepest_m: f64) -> Self {
        let mapped = &map.land.ground;
        let (mut map, mut added) = (map.clone(), Land { turning: map.turning, ..Land::default() });
        map.land.add_obstacles(obstacles);
        added.add_obstacles(obstacles);
        Self { map, mapped, added, deepest_m }
    }

    /// The land, with all obstacles.
    pub fn land(&self) -> &Land {
        &self.map.land
    }

    /// The legs of a mission to some fields, whose plan `choose` makes or judges. The first
    /// `clear_legs` keep off the obstacles, and later ones do where they can.
    pub fn legs(
        &self,
        edge_costs: &EdgeCosts,
        fields: &[usize],
        start: &Start,
        clear_legs: usize,
        choose: impl Fn(&Mission) -> Result<Plan, Error>,
    ) -> Result<Vec<Leg>, Error> {
        let legs = |mission: Mission| mission.legs(&choose(&mission)?);
        let direct = legs(Mission::new(&self.map, edge_costs, fields, start)?)?;
        self.bent(direct.clone(), clear_legs, Purpose::Transit)
            .or_else(|| {
                let other = self.on_other_edges(edge_costs, fields, start).and_then(legs).ok()?;
                self.bent(other, clear_legs, Purpose::Transit)
            })
            .or_else(|| self.bent(direct, clear_legs, Purpose::Rejoin))
            .ok_or(Error::Obstructed)
    }

    /// Whether the body comes too near at a station of a line, or the shield stops it before a cusp.
    fn is_obstructed(&self, line: &[Station], at: usize) -> bool {
        let (station, before) = (&line[at], &line[at.saturating_sub(1)]);
        !(self.added.has_room(station) && self.added.body_is_free(station))
            || station.backwards != before.backwards
                && !self.added.can_stop(&station.reached_from(before))
    }

    fn is_too_deep(&self, station: &Station) -> bool {
        let vehicle = &self.map.turning.vehicle;
        let middle = station.at + station.heading * (0.5 * (vehicle.nose_m - vehicle.tail_m));
        self.mapped.crop_depth_m(middle, self.deepest_m + 1.0) > self.deepest_m
    }

    fn on_other_edges(
        &self,
        edge_costs: &EdgeCosts,
        fields: &[usize],
        start: &Start,
    ) -> Result<Mission<'_>, Error> {
        let first_clear = |line: &[Station]| {
            (0..line.len()).rfind(|&at| self.is_obstructed(line, at)).map_or(0, |last| last + 1)
        };
        let first_joints: Vec<usize> =
            self.map.graph.edges.iter().map(|edge| first_clear(&edge.line)).collect();
        let (mut through, cost_limit) = (edge_costs.clone(), OBSTRUCTED_M * edge_costs.metre);
        let edges = through.edges.iter_mut().zip(&first_joints);
        edges.filter(|(_, first)| **first > 0).for_each(|(cost, _)| *cost += cost_limit);
        let joints = Joints { edge_costs, first: &first_joints, cost_limit };
        Mission::on(&self.map, &through, fields, start, joints)
    }

    fn bent(&self, mut legs: Vec<Leg>, clear_legs: usize, purpose: Purpose) -> Option<Vec<Leg>> {
        for (index, leg) in legs.iter_mut().enumerate() {
            // A loop runs along the crop, and may have to swerve into it.
            let purpose = if let Goal::Scout(_) = leg.goal { Purpose::Rejoin } else { purpose };
            let is_shallow = |line: &Vec<Station>| !line.iter().any(|at| self.is_too_deep(at));
            match self.bend(&leg.line, purpose).filter(is_shallow) {
                Some(line) => leg.line = line,
                None if index < clear_legs => return None,
                None => {}
            }
        }
        Some(legs)
    }

    /// The line with a bend round each obstruction.
    fn bend(&self, line: &[Station], purpose: Purpose) -> Option<Vec<Station>> {
        let backed_off = line.iter().take_while(|station| station.backwards).count();
        let mut from = backed_off.min(line.len() - 1);
        let mut bent = line[..=from].to_vec();
        while let Some(first) = (from + 1..line.len()).find(|&at| self.is_obstructed(line, at)) {
            let mut last = first;
            let soon_after =
                |last: usize| last + 1..line.len().min(last + LEAD_IN + LEAD_OUT.start);
            while let Some(next) = soon_after(last).find(|&at| self.is_obstructed(line, at)) {
                last = next;
            }
            let is_forwards = |at: &usize| !line[*at].backwards && !line[at - 1].backwards;
            let leaves =
                (from + 1..=first.saturating_sub(LEAD_IN)).rfind(is_forwards).unwrap_or(from);
            let joins: Vec<usize> = (last + LEAD_OUT.start..line.len().min(last + LEAD_OUT.end))
                .take_while(|&at| !self.is_obstructed(line, at))
                .filter(is_forwards)
                .collect();
            let goals: Vec<Station> = joins.iter().map(|&at| line[at]).collect();
            let (land, radius_m) = (&self.map.land, self.map.turning.transit_radius_m);
            let found = [false, true].into_iter().find_map(|may_reverse| {
                Search { land, purpose, radius_m, may_reverse, states: BEND_STATES }
                    .find(&[line[leaves]], &goals)
                    .filter(|found| land.keeps_direction(&found.line))
            })?;
            join(&mut bent, line[from..=leaves].iter().copied());
            join(&mut bent, found.line);
            from = joins[found.goal];
        }
        join(&mut bent, line[from..].iter().copied());
        Some(bent)
    }
}

#[cfg(test)]
mod tests {
    use fieldproof_map::geometry::coord;
    use fieldproof_map::survey::ObstacleKind;
    use fieldproof_map::{Point, Pose, Turning};

    use super::*;

    #[test]
    fn a_new_obstacle_makes_the_crop_beside_it_no_shallower() {
        let map = Map::build(fieldproof_synthetic::farm_of(1, 2), Turning::default()).unwrap();
        let ring = &map.fields[0].scouting.ring;
        let middle = ring.iter().map(|it| it.at).sum::<Point>() / ring.len() as f64;
        let shape = geo::Rect::new(coord(middle + 2.0), coord(middle + 4.0)).to_polygon();
        let detour = Detour::new(&map, &[Obstacle::new(shape, ObstacleKind::Structure, 1.0)], 5.0);
        assert!(detour.is_too_deep(&Station::new(Pose { x: middle.x, y: middle.y, yaw: 0.0 })));
    }
}
