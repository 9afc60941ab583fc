//! All that is not a field: lanes, obstacles, other ground and home.

use fieldproof_geometry::{Bounds, bounds, overlay, point, wrap};
use fieldproof_map::survey::{Area, Crossing, Home, Obstacle, ObstacleKind, SlowZone, Survey};
use geo::{Area as _, Centroid, MultiLineString, MultiPolygon, Polygon};

use crate::crossings::{Opening, Site};
use crate::feature::{Feature, Part};
use crate::notes::Notes;
use crate::place::Region;
use crate::role::{Item, Role, Standing};
use crate::{limits, mend};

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
    let home = survey.home.map(|home| Bounds::from_corners(home.at.into(), home.at.into()));
    let near = Region::around(fields.chain(home));
    items.retain(|item| !matches!(item.role, Role::Home { .. }));
    // Gates and bridges last, since their shapes follow from what they lead through.
    items.sort_by_key(|item| matches!(item.role, Role::Crossing { .. } | Role::Shut(_)));
    let (mut size, mut site) = (Size::default(), None);
    for Item { feature, role, part } in items {
        let is_on_map = part.coords().all(|at| point(*at).length() <= FARTHEST_M);
        let part = if is_on_map { part } else { Part::Rings(Vec::new()) };
        mend::check_crossings(&part).map_err(|cause| features[feature].fault(cause))?;
        let before = size.length_m;
        match role {
            Role::Lane(lane) => {
                let lines = near.clip_lines(MultiLineString(mend::lines(&part)));
                for centre in lines.into_iter().filter(|line| line.0.len() > 1) {
                    size.add(mend::length_m(&centre), mend::length_m(&centre) * lane.width_m)?;
                    survey.lanes.push(lane.along(centre));
                }
            }
            Role::Obstacle(standing) | Role::Enclosure(standing) => {
                let Standing { kind, height_m, yields_to_lanes, .. } = standing;
                let shapes = size.of(ground(role, &part, &near))?;
                let obstacle = |shape| Obstacle { shape, kind, height_m, yields_to_lanes };
                survey.obstacles.extend(shapes.map(obstacle));
            }
            Role::Area { cover, .. } => {
                let shapes = size.of(ground(role, &part, &near))?;
                survey.areas.extend(shapes.map(|shape| Area { shape, cover }));
            }
            Role::Slow { max_speed_mps, .. } => {
                let shapes = size.of_outlines(ground(role, &part, &near))?;
                survey.slow_zones.extend(shapes.map(|shape| SlowZone { shape, max_speed_mps }));
            }
            Role::Boundary => {
                let shapes = size.of_outlines(near.clip_shape(mend::enclosed(&part)))?;
                survey.boundary.get_or_insert_with(MultiPolygon::empty).0.extend(shapes);
            }
            Role::Crossing { kind, width_m, max_speed_mps } => {
                let site = site.get_or_insert_with(|| Site::new(survey));
                let Opening { shapes, axis, sides } = site.opening((kind, width_m), &part, notes);
                for shape in size.of(near.clip_shape(shapes))? {
                    let slow = |max_speed_mps| SlowZone { shape: shape.clone(), max_speed_mps };
                    survey.slow_zones.extend(max_speed_mps.map(slow));
                    survey.crossings.push(Crossing { shape, kind, axis });
                }
                let closed = |shape| Obstacle::keep_out(shape, ObstacleKind::Closed);
                survey.obstacles.extend(size.of(near.clip_shape(sides))?.map(closed));
            }
            Role::Shut(width_m) => {
                let site = site.get_or_insert_with(|| Site::new(survey));
                let shapes = size.of(near.clip_shape(site.blocked(width_m, &part)))?;
                let (kind, height_m) =
                    (ObstacleKind::LockedGate, Standing::usual(ObstacleKind::Barrier).height_m);
                survey.obstacles.extend(shapes.map(|shape| Obstacle::new(shape, kind, height_m)));
            }
            Role::Field | Role::Trace | Role::Home { .. } => {}
        }
        if size.length_m == before {
            notes.count("Ignored features that lie far from the farm or have no extent", "");
        }
    }
    let sides = survey.lanes.iter().flat_map(|lane| lane.centre.lines());
    if mend::meet_more_often(sides.collect(), limits::JUNCTIONS) {
        return Err(format!("its lanes meet at more than {} places, the limit", limits::JUNCTIONS));
    }
    survey.boundary = survey.boundary.as_ref().map(overlay::merged);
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
        self.add(0.0, shapes.unsigned_area())?;
        self.of_outlines(shapes)
    }

    /// For shapes whose inside takes no memory.
    fn of_outlines(&mut self, shapes: MultiPolygon) -> Result<std::vec::IntoIter<Polygon>, String> {
        self.add(shapes.iter().map(mend::perimeter_m).sum(), 0.0)?;
        Ok(shapes.into_iter())
    }
}

/// The ground that a part takes up within a region.
fn ground(role: Role, part: &Part, region: &Region) -> MultiPolygon {
    let lines = MultiLineString(mend::lines(part));
    let is_ring = lines.iter().all(|line| line.0.len() > 3 && line.is_closed());
    // A closed line is the outline of a building or a yard, but a fence or a ditch stays a line.
    let (width_m, is_filled) = match role {
        Role::Obstacle(Standing { kind, width_m, .. }) => {
            (width_m, part.is_area() || is_ring && kind == ObstacleKind::Structure)
        }
        Role::Area { width_m, .. } | Role::Slow { width_m, .. } => {
            (width_m, part.is_area() || is_ring)
        }
        Role::Enclosure(Standing { width_m, .. }) => (width_m, false),
        _ => return MultiPolygon::empty(),
    };
    if is_filled {
        return region.clip_shape(mend::enclosed(part));
    }
    mend::footprint(&region.clip_lines(lines).0, width_m)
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
        let yaw =
            bearing_deg.map(|degrees| wrap(survey.frame.north_yaw(at) - degrees.to_radians()));
        home = Some(Home { at, yaw });
    }
    Ok(home)
}
