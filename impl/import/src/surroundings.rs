//! All that is not a field: lanes, obstacles, other ground and home.

use fieldproof_geometry::{Bounds, bounds, overlay, point, wrap};
use fieldproof_map::survey::{Area, Crossing, Home, Obstacle, ObstacleKind, SlowZone, Survey};
use geo::{Area as _, BooleanOps, Centroid, MultiLineString, MultiPolygon, Polygon, Rect};
use rstar::{AABB, Envelope, RTreeObject};

use crate::crossings::{Opening, Site};
use crate::feature::Part;
use crate::limits::{self, SURROUNDINGS_M};
use crate::notes::Notes;
use crate::repair;
use crate::role::{Item, ObstacleRole, Role};

/// Past this the map is too stretched to cut anything, and near the far side of the Earth it ends.
const FARTHEST_M: f64 = 1e7;
/// The edges of the region that is kept are rounded outwards to a grid of this step.
const GRID_M: f64 = 250.0;

/// Adds items in map metres to a survey that has its fields.
pub fn add(survey: &mut Survey, mut items: Vec<Item>, notes: &mut Notes) -> Result<(), String> {
    survey.home = home(survey, &items, notes)?;
    let fields = survey.fields.iter().map(|field| bounds(&field.boundary));
    // All between fields that lie far apart, since the vehicle has to cross it.
    let home = survey.home.map(|home| Bounds::from_corners(home.at.into(), home.at.into()));
    let near = Region::around(fields.chain(home));
    items.retain(|item| !matches!(item.role, Role::Home { .. }));
    // Gates and bridges last, since their shapes follow from what they lead through.
    items.sort_by_key(|item| matches!(item.role, Role::Crossing { .. } | Role::Locked(_)));
    let (mut size, mut site) = (Size::default(), None);
    for Item { feature, role, part } in items {
        let is_on_map = part.coords().all(|at| point(*at).length() <= FARTHEST_M);
        let part = if is_on_map { part } else { Part::Rings(Vec::new()) };
        repair::check_crossings(&part).map_err(|cause| feature.fault(cause))?;
        let before = size.length_m;
        // A closed line outlines a building or a yard, but a fence or a ditch stays a line.
        let is_ring =
            || repair::lines(&part).iter().all(|line| line.0.len() > 3 && line.is_closed());
        match role {
            Role::Lane(lane) => {
                for centre in near.clip_lines(&part).into_iter().filter(|line| line.0.len() > 1) {
                    size.add(repair::length_m(&centre), repair::length_m(&centre) * lane.width_m)?;
                    survey.lanes.push(lane.along(centre));
                }
            }
            Role::Obstacle(it) | Role::Enclosure(it) => {
                let ObstacleRole { kind, width_m, height_m, yields_to_lanes } = it;
                let is_filled = matches!(role, Role::Obstacle(_))
                    && (part.is_area() || kind == ObstacleKind::Structure && is_ring());
                let shapes = size.of(near.ground(&part, width_m, is_filled))?;
                let obstacle = |shape| Obstacle { shape, kind, height_m, yields_to_lanes };
                survey.obstacles.extend(shapes.map(obstacle));
            }
            Role::Area { cover, width_m } => {
                let shapes = size.of(near.ground(&part, width_m, part.is_area() || is_ring()))?;
                survey.areas.extend(shapes.map(|shape| Area { shape, cover }));
            }
            Role::Slow { max_speed_mps, width_m } => {
                let ground = near.ground(&part, width_m, part.is_area() || is_ring());
                let shapes = size.of_outlines(ground)?;
                survey.slow_zones.extend(shapes.map(|shape| SlowZone { shape, max_speed_mps }));
            }
            Role::Boundary => {
                let shapes = size.of_outlines(near.clip_shape(repair::enclosed(&part)))?;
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
            Role::Locked(width_m) => {
                let site = site.get_or_insert_with(|| Site::new(survey));
                let shapes = size.of(near.clip_shape(site.blocked(width_m, &part)))?;
                let height_m = ObstacleRole::usual(ObstacleKind::Barrier).height_m;
                let gate = |shape| Obstacle::new(shape, ObstacleKind::LockedGate, height_m);
                survey.obstacles.extend(shapes.map(gate));
            }
            Role::Field | Role::Trace | Role::Empty | Role::Home { .. } => {}
        }
        if size.length_m == before {
            notes.count("Ignored features that lie far from the farm or have no extent", "");
        }
    }
    let sides = survey.lanes.iter().flat_map(|lane| lane.centre.lines());
    if repair::meet_more_often(sides.collect(), limits::JUNCTIONS) {
        return Err(format!("its lanes meet at more than {} places, the limit", limits::JUNCTIONS));
    }
    survey.boundary = survey.boundary.as_ref().map(overlay::merged);
    Ok(())
}

/// The length and the area of all that was added so far, which are held to their limits.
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

    /// Counts only the outlines, for shapes whose inside takes no memory.
    fn of_outlines(&mut self, shapes: MultiPolygon) -> Result<std::vec::IntoIter<Polygon>, String> {
        self.add(shapes.iter().map(repair::perimeter_m).sum(), 0.0)?;
        Ok(shapes.into_iter())
    }
}

/// The box of ground outside of which nothing is kept.
struct Region(AABB<[f64; 2]>);

impl Region {
    /// The one box round some boxes and their surroundings.
    fn around(boxes: impl Iterator<Item = Bounds>) -> Self {
        let all = boxes.fold(AABB::new_empty(), |all, one| all.merged(&one.envelope()));
        let low = all.lower().map(|m| ((m - SURROUNDINGS_M) / GRID_M).floor() * GRID_M);
        let high = all.upper().map(|m| ((m + SURROUNDINGS_M) / GRID_M).ceil() * GRID_M);
        Self(AABB::from_corners(low, high))
    }

    /// The polygon to clip something to, unless its bounds lie wholly inside.
    fn mask(&self, of: Bounds) -> Option<MultiPolygon> {
        let polygon = || Rect::new(self.0.lower(), self.0.upper()).to_polygon().into();
        (!self.0.contains_envelope(&of.envelope())).then(polygon)
    }

    fn clip_shape(&self, shape: MultiPolygon) -> MultiPolygon {
        self.mask(bounds(&shape)).map(|mask| overlay::within(&shape, &mask)).unwrap_or(shape)
    }

    fn clip_lines(&self, part: &Part) -> MultiLineString {
        let mut lines = MultiLineString(repair::lines(part));
        let Some(mask) = self.mask(bounds(&lines)) else { return lines };
        lines.0.retain(|line| line.0.len() > 1);
        mask.clip(&lines, false)
    }

    /// The ground that a part encloses if it is filled, and else that which its lines cover.
    fn ground(&self, part: &Part, width_m: f64, is_filled: bool) -> MultiPolygon {
        if is_filled {
            return self.clip_shape(repair::enclosed(part));
        }
        repair::footprint(&self.clip_lines(part).0, width_m)
    }
}

fn home(survey: &Survey, items: &[Item], notes: &mut Notes) -> Result<Option<Home>, String> {
    let mut home = None;
    for Item { feature, role, part } in items {
        let Role::Home { bearing_deg } = *role else { continue };
        if home.is_some() {
            notes.count("Ignored homes after the first", "");
            continue;
        }
        let middle = MultiLineString(repair::lines(part)).centroid().map(|at| point(at.0));
        let Some(at) = middle.filter(|at| at.length() <= limits::EXTENT_M) else {
            let limit_km = limits::EXTENT_M / 1e3;
            return Err(feature.fault(format!("home lies more than {limit_km} km from the fields")));
        };
        let yaw =
            bearing_deg.map(|degrees| wrap(survey.frame.north_yaw(at) - degrees.to_radians()));
        home = Some(Home { at, yaw });
    }
    Ok(home)
}
