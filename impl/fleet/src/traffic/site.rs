//! Judges whether a drawn object makes sense where it is.

use std::collections::BTreeMap;

use fieldproof_map::Point;
use fieldproof_map::geometry::coord;
use fieldproof_map::ground::Class;
use fieldproof_map::land::Land;
use fieldproof_route::PathPoint;
use fieldproof_sim::Footprint;
use geo::Intersects;

use super::actor::Role;
use super::script::Act;
use super::{Entry, Script};
use crate::{Course, Params};

/// The side of a square of the indices, which is more than any distance that is asked of them.
const SQUARE_M: f64 = 20.0;
/// The trajectories of two objects stay this far apart.
const APART_M: f64 = 6.0;
/// An object that is not meant to block the vehicle leaves it this gap.
const PASSING_M: f64 = 0.7;
/// The points of the path before a place that count as the approach to it.
const APPROACH_M: f64 = 15.0;

/// A spatial hash of numbered points.
#[derive(Default)]
struct SpatialHash(BTreeMap<[i32; 2], Vec<(usize, Point)>>);

impl SpatialHash {
    fn square(at: Point) -> [i32; 2] {
        (at / SQUARE_M).floor().to_array().map(|it| it as i32)
    }

    fn add(&mut self, number: usize, at: Point) {
        self.0.entry(Self::square(at)).or_default().push((number, at));
    }

    fn near(&self, at: Point) -> impl Iterator<Item = &(usize, Point)> {
        let [column, row] = Self::square(at);
        let columns = column - 1..=column + 1;
        columns.flat_map(move |it| self.0.range([it, row - 1]..=[it, row + 1])).flat_map(|it| it.1)
    }
}

/// A course with the objects that have been put along it.
pub(super) struct Site<'a> {
    land: &'a Land,
    params: &'a Params,
    course: &'a Course,
    path: SpatialHash,
    taken: SpatialHash,
}

impl<'a> Site<'a> {
    pub fn new(land: &'a Land, params: &'a Params, course: &'a Course) -> Self {
        let mut path = SpatialHash::default();
        course.path.points.iter().enumerate().for_each(|(index, it)| path.add(index, it.at));
        Self { land, params, course, path, taken: SpatialHash::default() }
    }

    /// Takes an object, if it keeps to ground that it can use, blocks the vehicle only when it
    /// is meant to be, and is hidden if it is meant to be.
    pub fn admit(&mut self, entry: &Entry, may_block: bool) -> bool {
        let (Ok((role, cover)), Some(along_m)) = (entry.lay(self.course), entry.along_m) else {
            return false;
        };
        let (start, cover) = (role.object.footprint(), cover.map(|it| it.object.footprint()));
        let is_for_good = entry.script == Script::Static && !may_block;
        let is_in_lane = start.distance_m(role.place) < self.params.vehicle.body.width_m;
        let cue_m = along_m - entry.trigger_m.unwrap_or(0.0);
        let free_until_m = match is_in_lane || entry.script == Script::Static {
            _ if is_for_good => f64::INFINITY,
            true => along_m - APPROACH_M,
            false => cue_m,
        };
        // So that one which starts on its cue does not start with the mission.
        if cue_m < 1.0 || !self.is_passed(&start, free_until_m) {
            return false;
        }
        let is_covered = |cover: &Footprint| {
            self.hides(cover, &start, cue_m)
                && self.is_passed(cover, f64::INFINITY)
                && self.can_stand(cover, false)
        };
        // Machines start off the crop, but for a tractor that works it.
        let may_start_in_crop = entry.script == Script::Headland
            || entry.script != Script::Static && role.object.length_m < 3.0;
        if !(cover.iter().all(is_covered) && self.can_stand(&start, may_start_in_crop)) {
            return false;
        }
        let trajectory: Vec<_> = trajectory(&role).into_iter().chain(cover).collect();
        let is_apart = |it: &Footprint| {
            self.taken.near(it.centre).all(|(_, taken)| taken.distance(it.centre) >= APART_M)
        };
        let fits = trajectory.iter().all(|it| is_apart(it) && self.can_stand(it, true));
        trajectory.iter().filter(|_| fits).for_each(|it| self.taken.add(0, it.centre));
        fits
    }

    /// Whether all of an object's trajectory is on the map, and clear of its obstacles.
    pub fn has_room(&self, role: &Role) -> bool {
        trajectory(role).iter().all(|it| self.can_stand(it, true))
    }

    /// Whether the shield lets the vehicle by on each pass before an arc length.
    fn is_passed(&self, object: &Footprint, until_m: f64) -> bool {
        let points = self.path.near(object.centre).map(|it| &self.course.path.points[it.0]);
        points.filter(|point| point.arc_m < until_m).all(|point| {
            let mut body = Footprint::of_body(&self.params.vehicle.body, point.at, point.heading);
            body.half_size_m.x += self.params.shield.obstacle_margin;
            body.separation_m(object) >= PASSING_M
        })
    }

    fn can_stand(&self, object: &Footprint, may_be_in_crop: bool) -> bool {
        let is_usable = |at: Point| {
            let is_on_map = self.land.edge.is_none_or(|edge| edge.intersects(&coord(at)));
            let class = self.land.ground.at(at).class;
            is_on_map && class != Class::Obstacle && (may_be_in_crop || class != Class::Crop)
        };
        let mut is_free = is_usable(object.centre) && object.corners().into_iter().all(is_usable);
        if is_free {
            self.land.obstacles.for_walls_near(object.centre, object.radius_m(), |wall| {
                is_free &= line(wall.from, wall.to).separation_m(object) > 0.0;
            });
        }
        is_free
    }

    /// Whether no corner of an object can be seen from the path before its cue.
    fn hides(&self, cover: &Footprint, object: &Footprint, cue_m: f64) -> bool {
        let scanner = &self.params.vehicle.scan;
        let origin = |point: &PathPoint| point.at + point.heading * scanner.origin_m;
        let cued = self.course.arcs_m().partition_point(|&arc_m| arc_m < cue_m);
        // It needs a few steps to get going.
        let origins = self.course.path.points.iter().take(cued + 3).rev().map(origin);
        origins.filter(|&at| object.distance_m(at) <= scanner.reach_m + 1.0).all(|at| {
            object.corners().into_iter().all(|corner| line(at, corner).separation_m(cover) < -0.1)
        })
    }
}

/// A segment, as a footprint without a width.
pub(super) fn line(from: Point, to: Point) -> Footprint {
    Footprint {
        centre: from.midpoint(to),
        heading: (to - from).normalize_or(Point::X),
        half_size_m: Point::new(0.5 * from.distance(to), 0.0),
    }
}

/// Where an object may be, about once a metre.
fn trajectory(role: &Role) -> Vec<Footprint> {
    let mut places = vec![role.object.footprint()];
    let go = |places: &mut Vec<Footprint>, from: Footprint, to: Point, heading: Point| {
        let count = from.centre.distance(to).ceil();
        let centres = (1..=count as u32).map(|step| from.centre.lerp(to, f64::from(step) / count));
        places.extend(centres.map(|centre| Footprint { centre, heading, ..from }));
    };
    // One that stops for the vehicle may leave from anywhere along its waypoints.
    let mut may_leave_from = 0;
    for act in &role.acts {
        match act {
            Act::Go { waypoints, until_gap_m } => {
                for &to in waypoints {
                    let from = places[places.len() - 1];
                    go(&mut places, from, to, (to - from.centre).normalize_or(from.heading));
                }
                may_leave_from = if until_gap_m.is_some() { 0 } else { places.len() - 1 };
            }
            Act::Shift(_) | Act::Aside(_) => {
                for index in (may_leave_from..places.len()).step_by(4) {
                    let from = places[index];
                    go(&mut places, from, from.centre + act.step_aside(from.heading), from.heading);
                }
            }
            Act::Stay | Act::Await(_) | Act::Pause(_) => {}
        }
    }
    places
}
