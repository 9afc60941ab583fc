//! A drawing of marks alone, with no farm beneath them.

use fieldproof_geometry::Point;
use maud::html;

use crate::canvas::Canvas;
use crate::page::{Mark, draw, legend, page, text};

const MIN_VIEW_M: f64 = 10.0;

/// A drawing of lines and shapes in map metres, with a title, a legend and a scale.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    /// The heading of the page.
    pub title: String,
    /// A line below the title.
    pub caption: String,
    /// What is drawn, from the bottom up.
    pub marks: Vec<Mark>,
    /// Short texts, each centred on its place.
    pub labels: Vec<(Point, String)>,
}

impl Drawing {
    /// The drawing, as a whole SVG document.
    pub fn svg(&self) -> String {
        let canvas = Canvas::around(self.marks.iter().flat_map(Mark::points), MIN_VIEW_M);
        let layers = self.marks.iter().map(|mark| mark.layer(&canvas));
        let layers: Vec<_> = layers.filter(|layer| !layer.data.is_empty()).collect();
        let view = html! {
            @for layer in &layers { (draw(layer.colour, layer.pen, &layer.data)) }
            @for mark in &self.marks { (mark.arrowheads(&canvas)) }
            @for (at, label) in &self.labels {
                @let place = canvas.place(*at).round();
                text x=(place.x) y=(place.y) dy="0.35em" text-anchor="middle" { (text(label, 40)) }
            }
        };
        page(
            [&self.title, &self.caption, ""],
            &canvas,
            &view,
            &legend(&canvas, Vec::new(), &layers),
        )
    }
}
