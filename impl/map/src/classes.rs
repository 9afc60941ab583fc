//! Paints a survey into ground classes.

use fieldproof_geometry::{Point, ends};
use geo::Polygon;

use crate::gaps::{self, Gap};
use crate::ground::{Cell, Class, Ground, Mark};
use crate::land::Land;
use crate::obstacles::Obstacles;
use crate::rules::Rules;
use crate::survey::{Access, Cover, ObstacleKind, Roads, Surface, Survey};
use crate::{Turning, keep_outs};

/// Unmapped ground this near to a field, or to home, counts as verge.
pub const FIELD_VERGE_M: f64 = 12.0;
/// Unmapped ground this near to the edge of a lane counts as verge.
pub const LANE_VERGE_M: f64 = 4.0;

/// The land of a survey before it has loops, and the gaps that its data implies.
pub(crate) fn land(survey: &Survey, turning: Turning) -> (Land, Vec<Gap>) {
    let standing: Vec<_> =
        survey.obstacles.iter().cloned().chain(gaps::barred_lanes(survey)).collect();
    let (mut obstacles, gaps) = gaps::open(survey, &standing);
    obstacles.extend(keep_outs::outside(survey));
    obstacles.extend(keep_outs::steep(survey, &turning));
    if survey.roads == Roads::Closed {
        obstacles.extend(keep_outs::roads(survey));
    }
    let (mut ground, obstacles) = (ground(survey, &gaps), Obstacles::new(obstacles));
    obstacles.all().iter().for_each(|obstacle| ground.paint_obstacle(&obstacle.shape));
    let (edge, terrain, rules) = (survey.edge, survey.terrain.clone(), Rules::new(survey));
    let mut land = Land { ground, obstacles, edge, terrain, rules, turning };
    if survey.roads == Roads::Cross {
        mark_roads(&mut land, survey);
    }
    (land, gaps)
}

/// The ground without what stands on it. Later layers cover earlier ones.
fn ground(survey: &Survey, gaps: &[Gap]) -> Ground {
    let mut ground = Ground::default();
    let bare = survey.areas.iter().filter(|area| area.cover == Cover::Bare).map(|area| &area.shape);
    // What was cleared beside a lane gives room to pass, and no ground to drive on.
    let cleared = gaps.iter().filter(|gap| gap.through != ObstacleKind::Barrier);
    for shape in bare.chain(cleared.map(|gap| &gap.shape)) {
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
            Cover::Bare => {}
        }
    }
    for field in &survey.fields {
        ground.paint(&field.boundary, set(Class::Crop, Surface::Soil));
        // Thousands of tiny sides would each paint the same wide strip.
        let coarse = geo::Simplify::simplify(field.boundary.exterior(), 1.0);
        coarse.lines().for_each(|side| ground.assume_verge(ends(side), FIELD_VERGE_M));
    }
    for crossing in &survey.crossings {
        ground.paint(&crossing.shape, |cell| {
            if !matches!(cell.class, Class::Crop | Class::Lane) {
                set(Class::Lane, Surface::Dirt)(cell)
            }
        });
    }
    let is_crossed = |access| access == Access::Public && survey.roads == Roads::Cross;
    for lane in survey.lanes.iter().filter(|lane| survey.may_drive(lane) || is_crossed(lane.access))
    {
        for side in lane.centre.lines() {
            let set = set(Class::Lane, lane.surface);
            ground.paint_near(ends(side), 0.5 * lane.width_m, |cell, _| set(cell));
            ground.assume_verge(ends(side), 0.5 * lane.width_m + LANE_VERGE_M);
        }
    }
    ground
}

/// Marks the ground along a line where a turn lacks its usual clearance, but the narrow one fits.
pub(crate) fn mark_narrows(land: &mut Land, metre_points: &[Point]) {
    let Turning { clearance_m, narrow_clearance_m, swing_m2, transit_radius_m, vehicle, .. } =
        land.turning;
    let turn_m = clearance_m + swing_m2 / transit_radius_m + 0.25;
    for &at in metre_points.iter().step_by(2) {
        if !land.is_clear(at, turn_m) && land.is_clear(at, narrow_clearance_m) {
            let reach_m = vehicle.nose_m + 1.0;
            land.ground.paint_near([at; 2], reach_m, |cell, _| cell.mark(Mark::Narrows));
        }
    }
}

/// Marks the ground on which a line has to look out for a road.
fn mark_roads(land: &mut Land, survey: &Survey) {
    let Turning { clearance_m, swing_m2, transit_radius_m, .. } = land.turning;
    let room_m = clearance_m + swing_m2 / transit_radius_m + 1.5;
    for road in survey.lanes.iter().filter(|lane| lane.access == Access::Public) {
        for side in road.centre.lines() {
            let reach_m = 0.5 * road.width_m + room_m;
            land.ground.paint_near(ends(side), reach_m, |cell, _| cell.mark(Mark::ByRoad));
        }
    }
}

fn set(class: Class, surface: Surface) -> impl Fn(&mut Cell) {
    move |cell| (cell.class, cell.surface) = (class, surface)
}
