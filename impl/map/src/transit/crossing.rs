//! Finds a line over open ground between two points, by A* on a grid, ignoring steering.

use fieldproof_geometry::{Point, coord};
use geo::{Intersects, Rect};
use pathfinding::directed::astar::astar;
use rustc_hash::FxHashSet;

use crate::ground::{CELL_M, Cell, Class, Mark};
use crate::land::Land;

/// The search steps this far, or further where it would take more than so many steps to get across.
const FINEST_GRID_M: f64 = 2.0;
const STEPS_ACROSS: f64 = 400.0;
/// Room beyond the clearance, for the turns that the line gets when it is smoothed.
const SPARE_M: f64 = 0.8;
/// The ends lie on ways, which may be nearer to crop and obstacles than a crossing may go.
const END_M: f64 = 2.5;
/// How many cells one search may open.
const CELLS: usize = 150_000;
const POCKET_CELLS: usize = 8_000;
const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];

/// The cost of a metre, in tenths of a metre of lane. Unmapped ground is taken as passable.
fn cost(land: &Land, at: Point, heading: Point) -> Option<u32> {
    let (middle, gap_m) = (land.ground.at(at), land.turning.clearance_m + SPARE_M);
    let cost = |cell: Cell| match cell.class {
        Class::Lane | Class::Verge => Some(10),
        Class::Unmapped => Some(14),
        Class::EdgeBand => Some(40),
        _ => None,
    };
    let own = cost(middle).filter(|_| land.is_clear_in(middle, at, gap_m))?;
    if middle.is(Mark::ByRoad) && land.rules.runs_along_road(at, heading, gap_m) {
        return None;
    }
    let side_m = land.turning.off_crop_m - 0.1;
    let around = [Point::X, Point::Y].map(|axis| land.ground.across(at, axis * side_m));
    around.as_flattened().iter().try_fold(own, |highest, &cell| Some(cost(cell)?.max(highest)))
}

/// Whether a straight line between two ways crosses only open ground.
pub(super) fn is_open_line(land: &Land, [from, to]: [Point; 2]) -> bool {
    is_open_between(land, [from, to], [from, to])
}

fn is_open_between(land: &Land, [from, to]: [Point; 2], ends: [Point; 2]) -> bool {
    let steps = (from.distance(to) / CELL_M).ceil() as u32;
    let mut points = (0..steps).map(|step| from.lerp(to, f64::from(step) / f64::from(steps)));
    let heading = (to - from).normalize_or_zero();
    let is_at_end = |at: Point| ends.iter().any(|end| end.distance(at) < END_M);
    points.all(|at| is_at_end(at) || cost(land, at, heading).is_some())
}

/// The corners of a line between two points that is at most about so long, and bends only
/// within the ground whose obstacles are known.
pub fn crossing(land: &Land, ends: [Point; 2], max_m: f64, known: Rect) -> Option<Vec<Point>> {
    let [from, to] = ends;
    if from.distance(to) < 2.0 * END_M {
        return None;
    }
    if is_open_line(land, ends) {
        return Some(vec![from, to]);
    }
    let grid_m = FINEST_GRID_M.max(from.distance(to) / STEPS_ACROSS);
    let at = |&[x, y]: &[i32; 2]| from + Point::new(x.into(), y.into()) * grid_m;
    let is_goal = |cell: &[i32; 2]| at(cell).distance(to) < END_M + grid_m;
    let is_open = |cell: &[i32; 2]| *cell == [0, 0] || cost(land, at(cell), Point::ZERO).is_some();
    if is_enclosed(((to - from) / grid_m).round().to_array().map(|it| it as i32), is_goal, is_open)
    {
        return None;
    }
    let mut opened = 0;
    let neighbours = |&[x, y]: &[i32; 2]| {
        opened += 1;
        let (here, is_spent) = (at(&[x, y]), opened > CELLS);
        STEPS.into_iter().filter_map(move |[east, north]| {
            let next = [x + east, y + north];
            let there = at(&next);
            let is_too_long = there.distance(from) + there.distance(to) > max_m;
            if is_spent || is_too_long || !known.intersects(&coord(there)) {
                return None;
            }
            let cost = |at| cost(land, at, (there - here).normalize());
            let looks = (here.distance(there) / 1.5).ceil() as u32;
            for at in (1..looks).map(|look| here.lerp(there, f64::from(look) / f64::from(looks))) {
                if at.distance(from) >= END_M {
                    cost(at)?;
                }
            }
            Some((next, (f64::from(cost(there)?) * here.distance(there) * 10.0) as u64))
        })
    };
    // An inflated heuristic, so that the search heads straight across open ground.
    let heuristic = |cell: &[i32; 2]| (at(cell).distance(to) * 160.0) as u64;
    let (cells, _) = astar(&[0, 0], neighbours, heuristic, is_goal)?;
    Some(pulled_tight(land, &cells.iter().map(at).chain([to]).collect::<Vec<_>>()))
}

/// Whether the goals round a cell lie in a small pocket without the start, which a search from the
/// start would take all its cells to find out.
fn is_enclosed(
    [x, y]: [i32; 2],
    is_goal: impl Fn(&[i32; 2]) -> bool,
    is_open: impl Fn(&[i32; 2]) -> bool,
) -> bool {
    let around = (-3..=3).flat_map(|east| (-3..=3).map(move |north| [x + east, y + north]));
    let mut open: Vec<[i32; 2]> = around.filter(|cell| is_goal(cell) && is_open(cell)).collect();
    let mut seen: FxHashSet<[i32; 2]> = open.iter().copied().collect();
    while let Some([x, y]) = open.pop() {
        if [x, y] == [0, 0] || seen.len() > POCKET_CELLS {
            return false;
        }
        let next = STEPS.map(|[east, north]| [x + east, y + north]);
        open.extend(next.into_iter().filter(|&cell| seen.insert(cell) && is_open(&cell)));
    }
    true
}

/// String pulling: keeps only the points that a line has to bend at.
fn pulled_tight(land: &Land, points: &[Point]) -> Vec<Point> {
    let last = points.len() - 1;
    let mut kept = vec![0];
    while let Some(&from) = kept.last().filter(|&&from| from < last) {
        let sees = |to: usize| {
            is_open_between(land, [points[from], points[to]], [points[0], points[last]])
        };
        // By bisection, since each line of sight takes as long as it is.
        let mut to = from + 1;
        for stride in (0..(last - from).ilog2() + 1).rev().map(|power| 1 << power) {
            if to + stride <= last && sees(to + stride) {
                to += stride;
            }
        }
        kept.push(to);
    }
    kept.into_iter().map(|index| points[index]).collect()
}
