//! All that is not a field: lanes, verges, the farmyard, woods, water and what stands about.

use std::f64::consts::TAU;

use fieldproof_geometry::{Point, coord, ends, unit};
use fieldproof_map::survey::ObstacleKind::{Barrier, Structure, Trees, Water};
use fieldproof_map::survey::{Area, Cover, Home, Lane, Obstacle, ObstacleKind, Surface, Survey};
use geo::Polygon;
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus as Generator;

use super::cell::{Border, Cell, Line};
use super::layout::{Cut, Layout};
use super::parcels::Use;
use super::warp::{Warp, polygon};

/// From the rear axle at home to the garage's front wall.
const GARAGE_GAP_M: f64 = 3.5;
const TURNING_PLACE_RADIUS_M: f64 = 12.0;
/// A loop just inside a field clears a fence or a tree line that stands this far off.
const STANDOFF_M: f64 = 2.3;

/// Something that stands in a yard.
#[derive(Clone, Copy)]
enum Thing {
    /// A box of a length, a breadth and a height, in metres.
    Box(f64, f64, f64),
    /// A cylinder of a radius and a height, in metres.
    Round(f64, f64),
}

const BARN: Thing = Thing::Box(22.0, 12.0, 8.0);
const HOUSE: Thing = Thing::Box(12.0, 9.0, 7.0);
const SHED: Thing = Thing::Box(9.0, 6.0, 3.5);
const TRACTOR: Thing = Thing::Box(4.8, 2.4, 2.9);
const TRAILER: Thing = Thing::Box(6.5, 2.4, 1.4);
const HARROW: Thing = Thing::Box(4.0, 3.0, 0.8);
const BIN: Thing = Thing::Round(3.6, 11.0);

/// Adds the borders of a layout to a farm, and all that stands in or beside its cells.
pub fn add(farm: &mut Survey, layout: &Layout, warp: &Warp, rng: &mut Generator) {
    let mut scenery = Scenery { farm, warp, rng };
    layout.cuts.iter().for_each(|cut| scenery.border(cut));
    for (used, cell) in &layout.cells {
        match used {
            Use::Farmyard => scenery.farmyard(cell),
            Use::Depot => scenery.depot(cell),
            Use::Pond => scenery.pond(cell),
            Use::Paddock => scenery.paddock(cell),
            Use::Wood => scenery.stand(warp.polygon(&cell.shrunk(3.0)), Trees, 18.0),
            _ => scenery.poles(cell),
        }
    }
}

struct Scenery<'a> {
    farm: &'a mut Survey,
    warp: &'a Warp,
    rng: &'a mut Generator,
}

impl Scenery<'_> {
    fn cover(&mut self, cell: &Cell, cover: Cover) {
        self.farm.areas.push(Area { shape: self.warp.polygon(cell), cover });
    }

    fn stand(&mut self, shape: Polygon, kind: ObstacleKind, height_m: f64) {
        self.farm.obstacles.push(Obstacle::new(shape, kind, height_m));
    }

    fn border(&mut self, cut: &Cut) {
        let row = || self.warp.polygon(&cut.strip.shrunk(STANDOFF_M));
        match cut.line.border {
            Border::Lane(surface) => {
                self.cover(&cut.strip, Cover::Verge);
                self.lane(cut, surface);
            }
            Border::Verge => self.cover(&cut.strip, Cover::Verge),
            Border::Bare => self.cover(&cut.strip, Cover::Bare),
            Border::Fence => self.stand(row(), Barrier, 1.2),
            Border::Trees => {
                let height_m = self.rng.random_range(5.0..15.0);
                self.stand(row(), Trees, height_m);
            }
            Border::Shared | Border::TileEdge => {}
        }
    }

    fn lane(&mut self, cut: &Cut, surface: Surface) {
        let (width_m, minor) = match surface {
            Surface::Paved => (6.0, false),
            Surface::Gravel => (4.5, false),
            _ => (3.5, !cut.leads_home),
        };
        // Some lanes fade into the verge before their junctions.
        let fades = minor && self.rng.random_bool(0.4);
        let end = |on: &Line| {
            let short_m = match on.border {
                Border::TileEdge if surface == Surface::Paved => 0.5,
                open if open.is_open() && !fades => 0.0,
                other => other.half_width_m() + 10.0,
            };
            cut.line.crossing(&Line { offset_m: on.offset_m + short_m, ..*on })
        };
        let centre = self.warp.line(end(&cut.ends[0]), end(&cut.ends[1]));
        self.farm.lanes.push(Lane::new(centre, width_m, surface));
    }

    /// Power poles along one side of the paved roads.
    fn poles(&mut self, cell: &Cell) {
        let by_road = |line: Line| line.border == Border::Lane(Surface::Paved);
        let has_poles = |line: Line| by_road(line) && line.inward.dot(Point::ONE) > 0.0;
        for side in cell.sides().filter(|side| has_poles(side.line)) {
            for along_m in (20..side.length_m() as i64 - 20).step_by(60) {
                let at = self.warp.at(side.at(along_m as f64, -5.5));
                let height_m = self.rng.random_range(8.0..11.0);
                self.stand(blob(at, 8, |_| 0.2), Structure, height_m);
            }
        }
    }

    fn farmyard(&mut self, cell: &Cell) {
        self.cover(cell, Cover::Yard(Surface::Gravel));
        let home = self.warp.at(cell.centre()).round();
        self.farm.home = Some(Home { at: home, yaw: Some(TAU / 4.0) });
        let garage = home - Point::Y * (GARAGE_GAP_M + 5.0);
        self.stand(rectangle(garage, Point::X, 14.0, 10.0), Structure, 4.5);
        if let Some(gate) = self.lane_north_of(home) {
            let centre = [home, gate].map(coord).into_iter().collect();
            self.farm.lanes.push(Lane::new(centre, 5.0, Surface::Paved));
        }
        let free_ahead = (0..20).map(|i| (home + Point::Y * (10.0 + 8.0 * f64::from(i)), 11.0));
        let taken = free_ahead.chain([(garage, 9.0)]).collect();
        let things = [BARN, HOUSE, BARN, SHED, BIN, BIN, BIN, TRACTOR, TRAILER, HARROW, TRACTOR];
        self.scatter(cell, &things, taken);
    }

    fn lane_north_of(&self, from: Point) -> Option<Point> {
        let sides = self.farm.lanes.iter().flat_map(|lane| lane.centre.lines()).map(ends);
        let across = sides.filter(|[a, b]| (a.x < from.x) != (b.x < from.x));
        let crossings = across.map(|[a, b]| a.lerp(b, (from.x - a.x) / (b.x - a.x)).y);
        crossings.filter(|&y| y > from.y).reduce(f64::min).map(|y| Point::new(from.x, y))
    }

    fn depot(&mut self, cell: &Cell) {
        self.cover(cell, Cover::Verge);
        let middle = self.warp.at(cell.centre());
        let shape = blob(middle, 16, |_| TURNING_PLACE_RADIUS_M);
        self.farm.areas.push(Area { shape, cover: Cover::Yard(Surface::Gravel) });
        let mut taken = vec![(middle, TURNING_PLACE_RADIUS_M)];
        let open = cell.sides().filter(|side| side.line.border.is_open());
        if let Some(side) = open.max_by(|a, b| a.length_m().total_cmp(&b.length_m())) {
            let gate = side.at(0.5 * side.length_m(), -side.line.border.half_width_m());
            let centre = self.warp.line(gate, cell.centre());
            let gate = self.warp.at(gate);
            taken.extend((0..16).map(|i| (gate.lerp(middle, f64::from(i) / 16.0), 4.0)));
            self.farm.lanes.push(Lane::new(centre, 4.0, Surface::Gravel));
        }
        self.scatter(cell, &[SHED, BIN, BIN, TRAILER], taken);
    }

    /// Places each thing that finds room, clear of the circles that are taken.
    fn scatter(&mut self, cell: &Cell, things: &[Thing], mut taken: Vec<(Point, f64)>) {
        let spans = [Point::X, Point::Y].map(|axis| cell.span_m(axis));
        let facing = cell.sides().next().map_or(Point::X, |side| side.line.along());
        for &thing in things {
            let radius_m = match thing {
                Thing::Box(length_m, breadth_m, _) => 0.5 * libm::hypot(length_m, breadth_m),
                Thing::Round(radius_m, _) => radius_m,
            };
            let place = (0..60)
                .map(|_| Point::from(spans.map(|(low, high)| self.rng.random_range(low..high))))
                .filter(|&plan| cell.clearance_m(plan) > radius_m + 3.0)
                .map(|plan| self.warp.at(plan))
                .find(|at| taken.iter().all(|(other, m)| at.distance(*other) > m + radius_m + 1.0));
            let Some(at) = place else { continue };
            taken.push((at, radius_m));
            let (shape, height_m) = match thing {
                Thing::Box(x_m, y_m, high_m) => (rectangle(at, facing, x_m, y_m), high_m),
                Thing::Round(_, high_m) => (blob(at, 16, |_| radius_m), high_m),
            };
            self.stand(shape, Structure, height_m);
        }
    }

    fn pond(&mut self, cell: &Cell) {
        self.cover(cell, Cover::Verge);
        let (room_m, phase) = (cell.clearance_m(cell.centre()), self.rng.random_range(0.0..TAU));
        let shore = |a| 0.58 + 0.15 * libm::sin(2.0 * a + phase) + 0.07 * libm::sin(3.0 * a);
        self.stand(blob(self.warp.at(cell.centre()), 32, |a| room_m * shore(a)), Water, 0.0);
    }

    fn paddock(&mut self, cell: &Cell) {
        let inside = cell.shrunk(3.0);
        self.cover(&inside, Cover::Bare);
        for side in inside.sides() {
            let rail = inside.clipped(side.line.flipped(), -side.line.depth_m(side.from) - 0.2);
            self.stand(self.warp.polygon(&rail), Barrier, 1.3);
        }
    }
}

fn rectangle(middle: Point, along: Point, length_m: f64, breadth_m: f64) -> Polygon {
    let corner = |(x, y)| middle + along.rotate(Point::new(x * length_m, y * breadth_m));
    polygon([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(corner))
}

/// A ring whose radius depends on the angle.
fn blob(middle: Point, corners: u32, radius_m: impl Fn(f64) -> f64) -> Polygon {
    let angles = (0..corners).map(|i| TAU * f64::from(i) / f64::from(corners));
    polygon(angles.map(|angle| middle + unit(angle) * radius_m(angle)))
}
