//! Fits the name of each field into it, or beside it if the field is too small.

use fieldproof_geometry::{Point, angle, coord, point};
use fieldproof_map::survey::Field;
use geo::{
    BoundingRect, Centroid, Contains, Distance, Euclidean, InteriorPoint, Intersects, LinesIter,
    MapCoords, MinimumRotatedRect, Polygon, Rect,
};
use maud::{Markup, html};

use super::canvas::Canvas;
use crate::page::text;

/// The width of a letter, as a share of the font size.
const LETTER_WIDTH: f64 = 0.64;
const LONGEST_NAME: usize = 28;
const LARGEST_FONT: f64 = 13.0;
const SMALLEST_FONT: f64 = 4.5;
/// A name is cut rather than set smaller than this. It keeps so many of its last letters, by which
/// numbered names differ.
const SMALL_FONT: f64 = 7.0;
const FEWEST_LETTERS: usize = 4;

/// The names that have room. Each holds the whole name as its tooltip.
pub(super) fn names(canvas: &Canvas, fields: &[Field]) -> Vec<Markup> {
    let on_page = |field: &Field| field.boundary.map_coords(|at| coord(canvas.place(point(at))));
    let shapes: Vec<Polygon> = fields.iter().map(on_page).collect();
    let mut taken: Vec<Rect> = shapes.iter().filter_map(Polygon::bounding_rect).collect();
    let label = |(field, shape): (&Field, &Polygon)| {
        let name = text(&field.name, LONGEST_NAME);
        let label =
            inside(canvas, shape, &name).or_else(|| beside(canvas, shape, name, &mut taken))?;
        let (place, turn) = (label.place, angle(label.along).to_degrees());
        Some(html! {
            g transform=(format!("translate({:.1} {:.1}) rotate({turn:.0})", place.x, place.y)) {
                title { (text(&field.name, 200)) }
                text font-size=(format!("{:.1}", label.size)) dy="0.35em" { (label.text) }
            }
        })
    };
    fields.iter().zip(&shapes).filter_map(label).collect()
}

struct Label {
    text: String,
    place: Point,
    along: Point,
    size: f64,
}

/// A label inside a field: horizontal if it fits nearly as well so, and else along the field.
fn inside(canvas: &Canvas, shape: &Polygon, name: &str) -> Option<Label> {
    let place = roomiest(shape)?;
    let around = shape.minimum_rotated_rect()?;
    let sides = around.exterior().lines().map(|side| point(side.delta()));
    let longest = sides.max_by(|a, b| a.length().total_cmp(&b.length()))?;
    let lengthways = longest.try_normalize()? * longest.x.signum();

    let letters: Vec<char> = name.chars().collect();
    let fit = |kept: usize| {
        let cut = (kept < letters.len()).then_some(&'…');
        let text: String = cut.into_iter().chain(&letters[letters.len() - kept..]).collect();
        let width = LETTER_WIDTH * text.chars().count() as f64;
        let [level, slanted] =
            [Point::X, lengthways].map(|along| largest(shape, place, along, width));
        let (along, size) =
            if level >= 0.85 * slanted { (Point::X, level) } else { (lengthways, slanted) };
        Label { text, place, along, size }
    };
    let shortest = fit(FEWEST_LETTERS.min(letters.len()));
    let wanted = SMALL_FONT.min(0.9 * shortest.size).max(SMALLEST_FONT);
    let mut labels = (FEWEST_LETTERS.min(letters.len())..=letters.len()).rev().map(fit);
    labels.find(|label| label.size >= wanted).filter(|_| canvas.shows(place))
}

/// The middle of a field, unless a slit or a bend leaves much more room elsewhere.
fn roomiest(shape: &Polygon) -> Option<Point> {
    const STEPS: u32 = 12;
    let middle = shape.centroid().filter(|middle| shape.contains(middle));
    let middle = point(middle.or_else(|| shape.interior_point())?.0);
    let around = shape.bounding_rect()?;
    let (corner, size) = (point(around.min()), point(around.max() - around.min()));
    let shares = (1..STEPS).map(|step| f64::from(step) / f64::from(STEPS));
    let grid =
        shares.clone().flat_map(|x| shares.clone().map(move |y| corner + size * Point::new(x, y)));
    let room = |at: Point| Euclidean.distance(&geo::Point(coord(at)), shape.exterior());
    let inside = grid.filter(|&at| shape.contains(&coord(at)));
    let best = inside.map(|at| (room(at), at)).max_by(|a, b| a.0.total_cmp(&b.0));
    Some(best.filter(|best| best.0 > 2.0 * room(middle)).map_or(middle, |best| best.1))
}

/// The largest font size at which a text of some width, in ems, crosses no side.
fn largest(shape: &Polygon, place: Point, along: Point, width: f64) -> f64 {
    // In units of half the text's box, which is then a square round the origin.
    let local = |at| {
        let step = point(at) - place;
        Point::new(step.dot(along) / (0.5 * width), step.dot(along.perp()) / 0.45)
    };
    let size = |side: geo::Line| {
        let (from, step) = (local(side.start), local(side.end) - local(side.start));
        let diagonals =
            [(from.y - from.x) / (step.x - step.y), -(from.x + from.y) / (step.x + step.y)];
        let shares = diagonals.into_iter().filter(|share| (0.0..1.0).contains(share)).chain([0.0]);
        shares.map(|share| (from + step * share).abs().max_element()).fold(f64::INFINITY, f64::min)
    };
    shape.lines_iter().map(size).fold(LARGEST_FONT, f64::min)
}

/// A label beside a field, on the first side at which it covers no field and no other name.
fn beside(canvas: &Canvas, shape: &Polygon, text: String, taken: &mut Vec<Rect>) -> Option<Label> {
    let (around, size) = (shape.bounding_rect()?, SMALL_FONT + 2.0);
    // A field that is partly out of view is not too small for its name.
    if !canvas.shows(point(around.min())) || !canvas.shows(point(around.max())) {
        return None;
    }
    let half = 0.5 * size * Point::new(LETTER_WIDTH * text.chars().count() as f64, 1.0);
    let reach = half + 0.5 * Point::new(around.width(), around.height()) + 2.0;
    let cover = |place: Point| Rect::new(coord(place - half), coord(place + half));
    let places = [Point::X, -Point::X, Point::Y, -Point::Y]
        .map(|side| point(around.center()) + side * reach);
    let place = places.into_iter().find(|&place| {
        canvas.shows(place - half)
            && canvas.shows(place + half)
            && !taken.iter().any(|other| other.intersects(&cover(place)))
    })?;
    taken.push(cover(place));
    Some(Label { text, place, along: Point::X, size })
}
