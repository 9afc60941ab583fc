//! Paints a survey into ground classes.

use geo::{BooleanOps, BoundingRect, Buffer, LinesIter, MultiPolygon, Polygon};
use rayon::prelude::*;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::Point;
use crate::geometry::point;
use crate::ground::{Cell, Class, Ground};
use crate::land::Land;
use crate::line::Station;
use crate::obstacles::Obstacles;
use crate::survey::{Cover, Lane, Obstacle, ObstacleKind, Surface, Survey};

/// Unmapped ground this near to a field, or to home, counts as verge.
pub const FIELD_VERGE_M: f64 = 12.0;
/// Unmapped ground this near to the edge of a lane counts as verge.
pub const LANE_VERGE_M: f64 = 4.0;
/// Trees, barriers and water are cleared this far from the centre of a lane that passes them.
const LANE_GAP_M: f64 = 3.25;
/// Crop this near to a loop is edge band.
const EDGE_BAND_M: f64 = 1.0;

/// The land of a survey, before it has loops. Later layers cover earlier ones.
pub(crate) fn land(survey: &Survey) -> Land {
    let obstacles = Obstacles::new(cut_by_lanes(&survey.obstacles, &survey.lanes));
    let mut ground = Ground::default();
    let areas =
        |cover: fn(Cover) -> bool| survey.areas.iter().filter(move |area| cover(area.cover));
    // What was cleared beside a lane gives room to pass, and no ground to drive on.
    let cleared = survey.obstacles.iter().filter(|obstacle| obstacle.kind != ObstacleKind::Barrier);
    let closed = areas(|cover| cover == Cover::Closed).map(|area| &area.shape);
    for shape in closed.chain(cleared.map(|obstacle| &obstacle.shape)) {
        ground.paint(shape, set(Class::Other, Surface::Grass));
    }
    // A hole in a field is a pond, a copse or a mast more often than it is grass.
    for hole in survey.fields.iter().flat_map(|field| field.boundary.interiors()) {
        ground.paint(&Polygon::new(hole.clone(), Vec::new()), set(Class::Other, Surface::Grass));
    }
    for area in &survey.areas {
        match area.cover {
            Cover::Yard(surface) => ground.paint(&area.shape, set(Class::Lane, surface)),
            Cover::Verge => ground.paint(&area.shape, set(Class::Verge, Surface::Grass)),
            Cover::Closed => {}
        }
    }
    for field in &survey.fields {
        ground.paint(&field.boundary, set(Class::Crop, Surface::Soil));
        // Thousands of tiny sides would each paint the same wide strip.
        let coarse = geo::Simplify::simplify(field.boundary.exterior(), 1.0);
        coarse.lines().for_each(|side| assume_verge(&mut ground, ends(side), FIELD_VERGE_M));
    }
    for lane in &survey.lanes {
        for side in lane.centre.lines() {
            let set = set(Class::Lane, lane.surface);
            ground.paint_near(ends(side), 0.5 * lane.width_m, |cell, _| set(cell));
            assume_verge(&mut ground, ends(side), 0.5 * lane.width_m + LANE_VERGE_M);
        }
    }
    obstacles.all().iter().for_each(|obstacle| paint_obstacle(&mut ground, obstacle));
    Land { ground, obstacles, edge: survey.edge, terrain: survey.terrain.clone() }
}

/// Marks the cells under an obstacle, and the clearance of those near it.
pub(crate) fn paint_obstacle(ground: &mut Ground, obstacle: &Obstacle) {
    ground.paint(&obstacle.shape, |cell| {
        cell.class = Class::Obstacle;
        cell.note_obstacle(0.0);
    });
    for side in obstacle.shape.lines_iter() {
        ground.paint_near(ends(side), Cell::CLEARANCE_REACH_M, Cell::note_obstacle);
    }
}

/// Takes the unmapped ground near a segment as verge.
pub(crate) fn assume_verge(ground: &mut Ground, segment: [Point; 2], reach_m: f64) {
    ground.repaint_near(segment, reach_m, [Class::Unmapped, Class::Verge]);
}

/// Turns the crop along a line into edge band.
pub(crate) fn paint_edge_band(ground: &mut Ground, line: &[Station]) {
    repaint_along(ground, line, Class::Crop, Class::EdgeBand);
}

/// Turns the edge band along a line back into crop.
pub(crate) fn restore_crop(ground: &mut Ground, line: &[Station]) {
    repaint_along(ground, line, Class::EdgeBand, Class::Crop);
}

fn repaint_along(ground: &mut Ground, line: &[Station], from: Class, to: Class) {
    for pair in line.windows(2) {
        ground.repaint_near([pair[0].at, pair[1].at], EDGE_BAND_M, [from, to]);
    }
}

fn set(class: Class, surface: Surface) -> impl Fn(&mut Cell) {
    move |cell| (cell.class, cell.surface) = (class, surface)
}

fn ends(side: geo::Line) -> [Point; 2] {
    [point(side.start), point(side.end)]
}

/// The obstacles, with a gap wherever a lane passes through what is not a structure.
fn cut_by_lanes(obstacles: &[Obstacle], lanes: &[Lane]) -> Vec<Obstacle> {
    let envelope = |shape: &Polygon| {
        shape.bounding_rect().map(|rect| AABB::from_corners(rect.min().into(), rect.max().into()))
    };
    let gaps: Vec<Polygon> = lanes
        .par_iter()
        .flat_map_iter(|lane| lane.centre.buffer(LANE_GAP_M.max(0.5 * lane.width_m)))
        .collect();
    let boxes = gaps.iter().filter_map(|gap| {
        Some(GeomWithData::new(Rectangle::<[f64; 2]>::from_aabb(envelope(gap)?), gap))
    });
    let index = RTree::bulk_load(boxes.collect());
    let cut = |obstacle: &Obstacle| {
        let mut left = MultiPolygon(vec![obstacle.shape.clone()]);
        if let Some(around) = envelope(&obstacle.shape)
            && obstacle.kind != ObstacleKind::Structure
        {
            for gap in index.locate_in_envelope_intersecting(&around) {
                left = left.difference(gap.data);
            }
        }
        let (kind, height_m) = (obstacle.kind, obstacle.height_m);
        left.into_iter().map(move |shape| Obstacle { shape, kind, height_m })
    };
    obstacles.par_iter().flat_map_iter(cut).collect()
}
