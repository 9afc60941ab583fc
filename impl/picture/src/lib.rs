//! Draws a map as SVG, with a legend, a scale and whatever is driven on it.

mod canvas;
mod drawing;
mod layers;
mod names;
mod page;

use std::f64::consts::FRAC_PI_4;

use fieldproof_geometry::{Point, point, unit};
use fieldproof_map::Map;
use maud::{Markup, html};

use canvas::Canvas;
pub use drawing::Drawing;
use page::{Layer, draw, legend, page};
pub use page::{Mark, Pen};

/// The least ground to show, so that one small field is seen in its surroundings.
const MIN_VIEW_M: f64 = 150.0;

/// What to show on a map. Without marks it shows the loops and the entries of the whole farm, and
/// with them the part of the farm that they cover.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// A line below the title.
    pub caption: String,
    /// The fields that stand out, by their index in the map.
    pub chosen: Vec<usize>,
    /// What is drawn on top of the map.
    pub marks: Vec<Mark>,
    /// Places that are numbered from 1, in the order of a visit.
    pub stops: Vec<Point>,
}

impl Picture {
    /// The picture, as a whole SVG document that can also stand in a page.
    pub fn svg(&self, map: &Map) -> String {
        let outlines = map.survey.fields.iter().flat_map(|field| field.boundary.exterior());
        let farm = outlines.filter(|_| self.marks.is_empty()).copied().map(point);
        let shown = farm.chain(self.marks.iter().flat_map(Mark::points));
        let canvas = Canvas::around(shown.chain([map.home.pose.at()]), MIN_VIEW_M);
        let layers = self.layers(map, &canvas);
        let credit = map.survey.credit.as_ref().map(|credit| format!("Map data: {credit}"));
        let middle = Point::new(13.0, 0.0);
        let mut rows = vec![(home(middle), "Home")];
        if !self.stops.is_empty() {
            rows.push((stop(middle, 1), "Entry, in the order of visits"));
        }
        let legend = legend(&canvas, rows, &layers);
        let texts = [&map.survey.title[..], &self.caption, &credit.unwrap_or_default()];
        page(texts, &canvas, &self.view(map, &canvas, &layers), &legend)
    }

    fn layers(&self, map: &Map, canvas: &Canvas) -> Vec<Layer> {
        let mut layers = layers::ground(map, canvas, &self.chosen);
        if self.marks.is_empty() {
            layers.extend(layers::products(map, canvas));
        }
        layers.extend(self.marks.iter().map(|mark| mark.layer(canvas)));
        // On top, or a drive would hide just the connectors that it takes.
        layers.push(layers::connectors(map, canvas));
        layers.retain(|layer| !layer.data.is_empty());
        layers
    }

    fn view(&self, map: &Map, canvas: &Canvas, layers: &[Layer]) -> Markup {
        let home_place = canvas.place(map.home.pose.at());
        html! {
            rect width=(canvas.size.x) height=(canvas.size.y) fill="#fbfbf7" {}
            @for layer in layers { (draw(layer.colour, layer.pen, &layer.data)) }
            @for mark in &self.marks { (mark.arrowheads(canvas)) }
            g text-anchor="middle" stroke="#fff" stroke-opacity="0.7" stroke-width="2" paint-order="stroke" {
                @for name in names::names(canvas, &map.survey.fields) { (name) }
            }
            (home(home_place))
            @for (number, at) in (1..).zip(apart(home_place, self.stops.iter().map(|&at| canvas.place(at)))) { (stop(at, number)) }
            rect width=(canvas.size.x) height=(canvas.size.y) fill="none" stroke="#999" {}
        }
    }
}

/// The places of marks, each moved aside if it would hide home or an earlier one, and there is room.
fn apart(home: Point, places: impl Iterator<Item = Point>) -> Vec<Point> {
    const GAP: f64 = 16.0;
    let mut taken = vec![home];
    for place in places {
        let ring = |radius: f64| (0..8).map(move |side| radius * unit(FRAC_PI_4 * f64::from(side)));
        let mut near = [0.0, 0.5 * GAP, GAP, 1.5 * GAP].into_iter().flat_map(ring);
        let is_free = |&step: &Point| taken.iter().all(|other| other.distance(place + step) >= GAP);
        taken.push(place + near.find(is_free).unwrap_or_default());
    }
    taken.split_off(1)
}

fn home(place: Point) -> Markup {
    let house = format!("M{:.1} {:.1}m0 -10l10 9h-3v9h-14v-9h-3z", place.x, place.y);
    html! { path d=(house) fill="#c62828" stroke="#fff" stroke-width="1.5" {} }
}

fn stop(place: Point, number: usize) -> Markup {
    html! {
        g transform=(format!("translate({:.1} {:.1})", place.x, place.y)) {
            circle r="9" fill="#12355b" stroke="#fff" {}
            text dy="0.35em" font-size="10" font-weight="bold" text-anchor="middle" fill="#fff" { (number) }
        }
    }
}
