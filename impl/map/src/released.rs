//! Where the entries of version 0.1.0 lay, since its plan files name them by number alone.

use fieldproof_geometry::{Point, bounds};
use geo::{BooleanOps, Buffer, MultiPolygon};
use rayon::prelude::*;

use crate::edition::Edition;
use crate::gaps::{HALF_GAP_M, index, near};
use crate::survey::{Access, Area, Cover, Lane, Obstacle, ObstacleKind, Survey};
use crate::{Error, Geometry, Map, Turning};

impl Map {
    /// The place that an entry of a field had in version 0.1.0, by their indices, if it was there.
    /// The first call builds another map.
    pub fn first_released_entry(&self, field: usize, entry: usize) -> Option<Point> {
        let entries = self.first_entries.get_or_init(|| {
            let fields = self.as_first_released().map_or(Vec::new(), |map| map.fields);
            fields.iter().map(|field| (field.surveyed, field.entry_places().collect())).collect()
        });
        let (_, places) = entries.iter().find(|it| it.0 == self.fields[field].surveyed)?;
        places.get(entry).copied()
    }

    /// Version 0.1.0 had the default body, took each road, and cleared all but structures from lanes.
    fn as_first_released(&self) -> Result<Self, Error> {
        let old = &self.survey;
        let open = old.lanes.iter().filter(|lane| !lane.access.is_barred()).cloned();
        let plain = |lane| Lane { access: Access::Own, is_oneway: false, ..lane };
        let lanes: Vec<Lane> = open.map(plain).collect();
        let known = old.obstacles.iter().filter(|it| it.kind != ObstacleKind::LockedGate);
        let (closed, standing): (Vec<_>, Vec<_>) =
            known.partition(|obstacle| obstacle.kind == ObstacleKind::Closed);
        let cleared = standing.iter().filter(|obstacle| obstacle.kind != ObstacleKind::Barrier);
        let bare = closed.iter().chain(cleared);
        let bare = bare.map(|obstacle| Area { shape: obstacle.shape.clone(), cover: Cover::Bare });
        let survey = Survey {
            areas: old.areas.iter().cloned().chain(bare).collect(),
            obstacles: cleared_from_lanes(&standing, &lanes),
            lanes,
            boundary: None,
            terrain: Default::default(),
            ..old.clone()
        };
        let max_curvature = self.turning.vehicle.max_curvature.min(Geometry::DEFAULT.max_curvature);
        let turning = Turning::of(Geometry { max_curvature, ..Geometry::DEFAULT });
        Self::build_with(survey, turning, Edition::First)
    }
}

fn cleared_from_lanes(obstacles: &[&Obstacle], lanes: &[Lane]) -> Vec<Obstacle> {
    let gap = |lane: &Lane| lane.centre.buffer(HALF_GAP_M.max(0.5 * lane.width_m));
    let gaps: Vec<_> = lanes.par_iter().flat_map_iter(gap).collect();
    let gaps = index(gaps.iter().map(|gap| (bounds(gap), gap)));
    let cut = |obstacle: &&Obstacle| {
        let near =
            near(&gaps, &obstacle.shape).filter(|_| obstacle.kind != ObstacleKind::Structure);
        let whole = MultiPolygon(vec![obstacle.shape.clone()]);
        let left = near.fold(whole, |left, gap| left.difference(gap));
        let (kind, height_m) = (obstacle.kind, obstacle.height_m);
        left.into_iter().map(move |shape| Obstacle::new(shape, kind, height_m))
    };
    obstacles.par_iter().flat_map_iter(cut).collect()
}
