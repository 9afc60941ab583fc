//! The boundaries of the fields, with the notches and the staircases of a real survey.

use std::collections::BTreeMap;

use fieldproof_geometry::Point;
use fieldproof_map::survey::Field;
use rand::Rng;

use super::cell::{Border, Cell, Side};
use super::layout::Layout;
use super::warp::{Warp, polygon, stations};

/// Five feet, the cell of a survey raster.
pub const STEP_M: f64 = 1.524;
/// The crop that stays beside a notch and behind it.
const ROUND_A_NOTCH_M: f64 = 22.0;

pub fn fields(layout: &Layout, warp: &Warp, rng: &mut impl Rng) -> Vec<Field> {
    let cells = layout.cells.iter().filter(|(used, _)| used.is_cropped()).map(|(_, cell)| cell);
    // A corner on a shared line is also a vertex of the field across that line.
    let mut joints = BTreeMap::<usize, Vec<Point>>::new();
    for side in cells.clone().flat_map(Cell::sides).filter(|s| s.line.border == Border::Shared) {
        joints.entry(side.line.id).or_default().extend([side.from, side.to]);
    }
    let field = |(i, cell): (usize, &Cell)| {
        // The two widths take turns, so that each farm has both.
        let notch_widths_m = if i % 2 == 0 { 6.0..12.0 } else { 24.0..36.0 };
        let mut notch_m = rng.random_bool(0.55).then(|| rng.random_range(notch_widths_m));
        let stepped = rng.random_bool(0.4);
        let mut ring = Vec::new();
        for side in cell.sides() {
            let open = side.line.border.is_open();
            let notch = notch_m.filter(|_| open).and_then(|m| notch(cell, side, m, rng));
            let joints = joints.get(&side.line.id).map_or(&[][..], Vec::as_slice);
            let mut path: Vec<_> =
                vertices(side, joints, notch).into_iter().map(|plan| warp.at(plan)).collect();
            if notch.is_some() {
                notch_m = None;
            } else if open && stepped {
                path = staircase(&path);
            }
            ring.extend(&path[..path.len() - 1]);
        }
        Field { name: format!("F{:02}", i + 1), boundary: polygon(ring) }
    };
    cells.enumerate().map(field).collect()
}

/// The four corners of a notch, if one fits at a random place.
fn notch(cell: &Cell, side: Side, width_m: f64, rng: &mut impl Rng) -> Option<[Point; 4]> {
    let from_m = rng.random_range(0.25..0.75) * side.length_m() - 0.5 * width_m;
    let (to_m, depth_m) = (from_m + width_m, rng.random_range(9.0..14.0));
    let kept = [from_m - ROUND_A_NOTCH_M, to_m + ROUND_A_NOTCH_M]
        .map(|along_m| [0.1, depth_m + ROUND_A_NOTCH_M].map(|in_m| side.at(along_m, in_m)));
    let corners = [(from_m, 0.0), (from_m, depth_m), (to_m, depth_m), (to_m, 0.0)];
    let fits = kept.as_flattened().iter().all(|&corner| cell.clearance_m(corner) > 0.0);
    fits.then(|| corners.map(|(along_m, in_m)| side.at(along_m, in_m)))
}

/// A side's points on the plan, from its first corner to its last.
fn vertices(side: Side, joints: &[Point], notch: Option<[Point; 4]>) -> Vec<Point> {
    let place = |at: &Point| at.dot(side.line.along());
    let between = |at: &Point, from, to| place(&from) < place(at) && place(at) < place(&to);
    let mut points: Vec<_> = stations(side).chain(joints.iter().copied()).collect();
    points.retain(|at| between(at, side.from, side.to));
    points.sort_by(|a, b| place(a).total_cmp(&place(b)));
    points.dedup();
    if let Some(notch) = notch {
        let [from, to] =
            [notch[0], notch[3]].map(|end| points.partition_point(|at| place(at) < place(&end)));
        points.splice(from..to, notch);
    }
    [side.from].into_iter().chain(points).chain([side.to]).collect()
}

/// A slanted path as a raster survey gives it. The ends stay plain, so that corners stay simple.
fn staircase(path: &[Point]) -> Vec<Point> {
    let (first, last) = (path[0], path[path.len() - 1]);
    let span = (last - first).abs();
    if span.min_element() < 0.12 * span.max_element() || span.max_element() < 20.0 {
        return path.to_vec();
    }
    // Unit vectors along the grid, of which `run` is the nearer to the direction of the path.
    let (axis, rise) = if span.x > span.y { (Point::X, Point::Y) } else { (Point::Y, Point::X) };
    let run = axis * axis.dot(last - first).signum();
    let column = |at: Point| (at.dot(run) / STEP_M).round() as i64;
    let mut stairs = vec![first];
    for i in column(first) + 4..column(last) - 4 {
        let middle_m = (i as f64 + 0.5) * STEP_M;
        let next = path.partition_point(|at| at.dot(run) < middle_m);
        let (a, b) = (path[next - 1], path[next]);
        let height_m = a.lerp(b, (middle_m - a.dot(run)) / (b - a).dot(run)).dot(rise);
        let level = rise * ((height_m / STEP_M).round() * STEP_M);
        let [from, to] = [i, i + 1].map(|i| run * (i as f64 * STEP_M) + level);
        if stairs.pop_if(|end| *end == from).is_none() {
            stairs.push(from);
        }
        stairs.push(to);
    }
    stairs.push(last);
    stairs
}
