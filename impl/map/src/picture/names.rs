//! Fits the name of a field into it.

use geo::{Centroid, Contains, InteriorPoint, MinimumRotatedRect};
use maud::{Markup, html};

use super::canvas::Canvas;
use super::text;
use crate::Point;
use crate::geometry::{angle, point};
use crate::survey::Field;

/// The width of a letter, as a share of the size of the type.
const LETTER_WIDTH: f64 = 0.6;
const LONGEST_NAME: usize = 28;

/// The name, level if it fits so, and else along the field.
pub(super) fn name(canvas: &Canvas, field: &Field) -> Option<Markup> {
    let shape = &field.boundary;
    let middle = shape
        .centroid()
        .filter(|middle| shape.contains(middle))
        .or_else(|| shape.interior_point())?;
    let place = Some(canvas.place(point(middle.0))).filter(|&place| canvas.shows(place))?;
    let corners: Vec<Point> = shape
        .minimum_rotated_rect()?
        .exterior()
        .coords()
        .map(|&at| canvas.place(point(at)))
        .collect();
    let mut sides = [*corners.get(1)? - corners[0], *corners.get(2)? - corners[1]];
    sides.sort_by(|a, b| a.length().total_cmp(&b.length()));
    let [across, along] = sides;

    let name = text(&field.name, LONGEST_NAME);
    let letters = LETTER_WIDTH * name.chars().count() as f64;
    let is_level = across.length() > 11.0 * letters;
    let size = (0.9 * along.length() / letters).min(0.8 * across.length()).clamp(6.0, 13.0);
    let turn = if is_level { 0.0 } else { angle(along * along.x.signum()).to_degrees() };
    Some(html! {
        text transform=(format!("translate({:.1} {:.1}) rotate({turn:.0})", place.x, place.y))
            font-size=(format!("{size:.1}")) dy="0.35em" { (name) }
    })
}
