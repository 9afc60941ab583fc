//! A mission as it is driven: its path, and the fields that are scouted along it.

use std::ops::Range;

use fieldproof_checked::Refusal;
use fieldproof_checked::automaton::{State, leg_index};
use fieldproof_map::land::Land;
use fieldproof_map::line::Station;
use fieldproof_map::{Map, Point, Pose};
use fieldproof_route::{Goal, Grip, Leg, Path};

use crate::chain::vicinity::Forbidden;
use crate::params::Params;

/// A prepared mission. Any number of drives can share one.
#[derive(Clone, Debug, PartialEq)]
pub struct Course {
    /// The line to follow.
    pub path: Path,
    /// Where the mission has to end.
    pub home: Pose,
    /// The fields in the order of their visit, by their index in the map.
    pub fields: Vec<usize>,
    /// Set for a course that takes over in motion: the point at which the vehicle is. Up to there it
    /// is the course that it replaces, so the progress carries over.
    pub resumes_at: Option<usize>,
    /// The checkpoints of each field.
    pub(crate) checkpoints: Vec<Vec<Point>>,
    /// The arc length of each point, as the checked functions take it.
    pub(crate) arcs_m: Vec<f64>,
    /// The segments between changes of direction. Segment `i` runs from point `i` to the next.
    pub(crate) stretches: Vec<Range<usize>>,
    pub(crate) forbidden: NotCompared,
}

/// What the map of a course forbids, if that is known. Courses are compared without it.
#[derive(Clone, Debug, Default)]
pub(crate) struct NotCompared(pub Option<Forbidden>);

impl PartialEq for NotCompared {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Course {
    /// The course of a path on the map that it was prepared for.
    pub fn new(map: &Map, path: Path) -> Self {
        let fields: Vec<usize> = path.legs.iter().filter_map(|leg| leg.goal.scouted()).collect();
        let checkpoints =
            fields.iter().map(|&field| map.fields[field].scouting.checkpoints.clone()).collect();
        let forbidden = NotCompared(Some((&map.land).into()));
        Self { home: map.home.pose, fields, checkpoints, forbidden, ..Self::along(path) }
    }

    /// The course of a path with no field to scout, which keeps off what some land forbids.
    pub fn on(land: &Land, path: Path) -> Self {
        Self { forbidden: NotCompared(Some(land.into())), ..Self::along(path) }
    }

    /// The course of a vehicle that has nowhere to go.
    pub fn standing(land: &Land, pose: Pose, params: &Params) -> Result<Self, Refusal> {
        let leg = Leg { goal: Goal::Return, line: vec![Station::new(pose)], edges: Vec::new() };
        let path = Path::new(land, &[leg], &params.limits(Grip::Unknown))?;
        Ok(Self::on(land, path))
    }

    /// The course of a path alone, with no field to scout. Its end stands in for home.
    pub fn along(mut path: Path) -> Self {
        let last = path.points[path.points.len() - 1];
        // So that there is a segment to stand on.
        if path.points.len() == 1 {
            path.points.push(last);
            path.steps_left.push(0.0);
        }
        let ends: Vec<usize> =
            [0].into_iter().chain(path.cusps()).chain([path.points.len() - 1]).collect();
        Self {
            home: last.station().pose(),
            fields: Vec::new(),
            resumes_at: None,
            checkpoints: Vec::new(),
            arcs_m: path.points.iter().map(|point| point.arc_m).collect(),
            stretches: ends.windows(2).map(|pair| pair[0]..pair[1]).collect(),
            forbidden: NotCompared::default(),
            path,
        }
    }

    /// The index of the leg that is driven in a phase of the mission.
    #[inline]
    pub(crate) fn leg_in(&self, phase: State) -> usize {
        leg_index(self.fields.len() as u32, phase) as usize
    }

    /// The arc length of each point of the path.
    #[inline]
    pub fn arcs_m(&self) -> &[f64] {
        &self.arcs_m
    }

    /// The segments between changes of direction. Segment `i` runs from point `i` to the next.
    #[inline]
    pub fn stretches(&self) -> &[Range<usize>] {
        &self.stretches
    }
}
