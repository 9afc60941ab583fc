//! All that is not a field: lanes, obstacles, other ground and home.

use geo::{Area as _, Centroid, MultiLineString, MultiPolygon, Polygon};
use rstar::primitives::GeomWithData;
use rstar::{RTree, RTreeObject};

use super::feature::{Feature, Part};
use super::notes::Notes;
use super::place::{Bounds, Region, bounds};
use super::role::{Item, Role};
use super::{limits, mend, overlay};
use crate::geometry::{angle, point, unit};
use crate::survey::{Area, Home, Lane, Obstacle, ObstacleKind, Survey};

/// Past this the map is too stretched to cut anything, and near the far side of the Earth it ends.
const FARTHEST_M: f64 = 1e7;

/// Adds items in map metres to a survey that has its fields.
pub fn add(
    survey: &mut Survey,
    features: &[Feature],
    mut items: Vec<Item>,
    notes: &mut Notes,
) -> Result<(), String> {
    survey.home = home(survey, features, &items, notes)?;
    let fields = survey.fields.iter().map(|field| bounds(&field.boundary));
    // All between fields that lie far apart, since the vehicle has to cross it.
    let near = Region::around(
        fields.chain(survey.home.map(|home| Bounds::from_corners(home.at.into(), home.at.into()))),
    );
    let mut gates = Vec::new();
    items.retain(|item| !matches!(item.role, Role::Home { .. }));
    let mut size = Size::default();
    for Item { feature, role, part } in items {
        let is_on_map = part.coords().all(|at| point(*at).length() <= FARTHEST_M);
        let part = if is_on_map { part } else { Part::Rings(Vec::new()) };
        mend::check_crossings(&part).map_err(|cause| features[feature].fault(cause))?;
        let before = size.length_m;
        match role {
            Role::Lane { width_m, surface } => {
                let lines = near.clip_lines(MultiLineString(mend::lines(&part)));
                for centre in lines.into_iter().filter(|line| line.0.len() > 1) {
                    size.add(mend::length_m(&centre), mend::length_m(&centre) * width_m)?;
                    survey.lanes.push(Lane { centre, width_m, surface });
                }
            }
            Role::Obstacle { kind, height_m, .. } | Role::Enclosure { kind, height_m, .. } => {
                let shapes = size.of(ground(role, &part, &near))?;
                survey.obstacles.extend(shapes.map(|shape| Obstacle { shape, kind, height_m }));
            }
            Role::Area { cover, .. } => {
                let shapes = size.of(ground(role, &part, &near))?;
                survey.areas.extend(shapes.map(|shape| Area { shape, cover }));
            }
            _ => gates.extend(size.of(ground(role, &part, &near))?),
        }
        if size.length_m == before {
            notes.count("Ignored features that lie far from the farm or have no extent", "");
        }
    }
    open_gates(&mut survey.obstacles, gates);
    Ok(())
}

/// How much was added so far.
#[derive(Default)]
struct Size {
    length_m: f64,
    area_m2: f64,
}

impl Size {
    fn add(&mut self, length_m: f64, area_m2: f64) -> Result<(), String> {
        self.length_m += length_m;
        self.area_m2 += area_m2;
        let what = "lanes, obstacles and other ground near the fields";
        limits::check(what, self.area_m2 / 1e6, limits::OTHER_KM2, "km²")?;
        limits::check(what, self.length_m / 1e3, limits::LINES_KM, "km of outline")
    }

    fn of(&mut self, shapes: MultiPolygon) -> Result<std::vec::IntoIter<Polygon>, String> {
        self.add(shapes.iter().map(mend::perimeter_m).sum(), shapes.unsigned_area())?;
        Ok(shapes.into_iter())
    }
}

/// The ground that a part takes up within a region.
fn ground(role: Role, part: &Part, region: &Region) -> MultiPolygon {
    let lines = MultiLineString(mend::lines(part));
    let is_ring = lines.iter().all(|line| line.0.len() > 3 && line.is_closed());
    // A closed line is the outline of a building or a yard, but a fence or a ditch stays a line.
    let (width_m, is_filled) = match role {
        Role::Obstacle { kind, width_m, .. } => {
            (width_m, part.is_area() || is_ring && kind == ObstacleKind::Structure)
        }
        Role::Area { width_m, .. } => (width_m, part.is_area() || is_ring),
        Role::Enclosure { width_m, .. } | Role::Gate { width_m } => (width_m, false),
        _ => return MultiPolygon::empty(),
    };
    if is_filled {
        return region.clip_shape(mend::enclosed(part));
    }
    mend::footprint(&region.clip_lines(lines).0, width_m)
}

fn open_gates(obstacles: &mut Vec<Obstacle>, gates: Vec<Polygon>) {
    let indexed = gates.into_iter().map(|gate| GeomWithData::new(bounds(&gate), gate));
    let gates = RTree::bulk_load(indexed.collect());
    for obstacle in std::mem::take(obstacles) {
        let near = gates.locate_in_envelope_intersecting(&bounds(&obstacle.shape).envelope());
        let openings: MultiPolygon = near.map(|gate| gate.data.clone()).collect();
        let is_fence = matches!(obstacle.kind, ObstacleKind::Barrier | ObstacleKind::Trees);
        if openings.0.is_empty() || !is_fence {
            obstacles.push(obstacle);
            continue;
        }
        let rest = overlay::without(&obstacle.shape, &openings);
        obstacles.extend(rest.into_iter().map(|shape| Obstacle { shape, ..obstacle }));
    }
}

fn home(
    survey: &Survey,
    features: &[Feature],
    items: &[Item],
    notes: &mut Notes,
) -> Result<Option<Home>, String> {
    let mut home = None;
    for Item { feature, role, part } in items {
        let Role::Home { bearing_deg } = *role else { continue };
        if home.is_some() {
            notes.count("Ignored homes after the first", "");
            continue;
        }
        let middle = MultiLineString(mend::lines(part)).centroid().map(|at| point(at.0));
        let Some(at) = middle.filter(|at| at.length() <= limits::EXTENT_M) else {
            let cause =
                format!("home lies more than {} km from the fields", limits::EXTENT_M / 1e3);
            return Err(features[*feature].fault(cause));
        };
        // Away from the origin, true north leans from the north of the map.
        let [lon, lat] = survey.frame.to_wgs84(at);
        let north = at - survey.frame.to_map(lon, lat - 1e-4);
        let yaw = bearing_deg.map(|degrees| angle(unit(-degrees.to_radians()).rotate(north)));
        home = Some(Home { at, yaw });
    }
    Ok(home)
}
