//! The page that each picture is on: its title, its legend, and the layers and marks that it lists.

use fieldproof_geometry::Point;
use maud::{Markup, html};

use crate::canvas::Canvas;

const MARGIN: f64 = 20.0;
const HEADER: f64 = 76.0;
const FOOTER: f64 = 34.0;
const LEGEND_WIDTH: f64 = 240.0;
const LEGEND_ROW: f64 = 23.0;
/// Arrowheads are this far apart on the page.
const ARROW_SPACING: f64 = 110.0;
const INK: &str = "#22262a";

/// How a layer is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pen {
    /// Filled, with an outline of a second colour.
    Area(&'static str),
    /// A line of this width.
    Line(f64),
    /// A broken line of this width.
    Dashes(f64),
    /// A dot of this diameter at each point.
    Dots(f64),
}

/// Things of one kind, with their entry in the legend.
pub struct Layer {
    pub label: String,
    pub colour: &'static str,
    pub pen: Pen,
    pub data: String,
}

impl Layer {
    pub fn new(label: &str, colour: &'static str, pen: Pen, data: String) -> Self {
        Self { label: label.to_owned(), colour, pen, data }
    }
}

/// The path data of dots: lines of no length, which round ends make visible.
pub fn dots(canvas: &Canvas, points: impl Iterator<Item = Point>) -> String {
    let places = points.map(|at| canvas.place(at)).filter(|&place| canvas.shows(place));
    places.map(|place| format!("M{:.2} {:.2}h0", place.x, place.y)).collect()
}

/// Lines, or dots, of one kind on top of the map.
#[derive(Clone, Debug)]
pub struct Mark {
    /// The mark's entry in the legend.
    pub label: String,
    /// The mark's colour, in any notation of CSS.
    pub colour: &'static str,
    /// How the lines are drawn.
    pub pen: Pen,
    /// Whether arrowheads show the direction.
    pub arrows: bool,
    /// The points of each line.
    pub lines: Vec<Vec<Point>>,
}

impl Mark {
    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        self.lines.iter().flatten().copied()
    }

    pub(crate) fn layer(&self, canvas: &Canvas) -> Layer {
        let data = match self.pen {
            Pen::Dots(_) => dots(canvas, self.points()),
            _ => self.lines.iter().map(|line| canvas.line(line.iter().copied())).collect(),
        };
        Layer::new(&self.label, self.colour, self.pen, data)
    }

    pub(crate) fn arrowheads(&self, canvas: &Canvas) -> Markup {
        let data = || self.lines.iter().map(|line| arrows(canvas, line)).collect::<String>();
        html! { @if self.arrows { path d=(data()) fill=(self.colour) {} } }
    }
}

/// A whole SVG document, with a title, a caption and a credit.
pub fn page(texts: [&str; 3], canvas: &Canvas, view: &Markup, legend: &Markup) -> String {
    let [title, caption, credit] = texts;
    let page = canvas.size + Point::new(2.0 * MARGIN + LEGEND_WIDTH, HEADER + FOOTER);
    let markup = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox=(format!("0 0 {} {}", page.x, page.y))
            width=(page.x) height=(page.y) font-family="sans-serif" font-size="13" fill=(INK) role="img" {
            title { (text(title, 200)) }
            rect width=(page.x) height=(page.y) fill="#fff" {}
            text x=(MARGIN) y="36" font-size="22" font-weight="bold" { (text(title, 66)) }
            text x=(MARGIN) y="60" font-size="14" { (text(caption, (page.x / 7.5) as usize)) }
            svg x=(MARGIN) y=(HEADER) width=(canvas.size.x) height=(canvas.size.y) { (view) }
            g transform=(format!("translate({} {HEADER})", canvas.size.x + 2.0 * MARGIN)) { (legend) }
            text x=(MARGIN) y=(page.y - 12.0) font-size="11" { (text(credit, 140)) }
        }
    };
    markup.into_string()
}

/// A legend of some rows, then the layers from the top down, and the scale.
pub fn legend(canvas: &Canvas, rows: Vec<(Markup, &str)>, layers: &[Layer]) -> Markup {
    let sample = |layer: &Layer| match layer.pen {
        Pen::Area(_) => draw(layer.colour, layer.pen, "M0 -7h26v14h-26z"),
        Pen::Dots(_) => draw(layer.colour, layer.pen, "M13 0h0"),
        Pen::Dashes(_) => draw(layer.colour, layer.pen, "M1 0h24"),
        Pen::Line(width) => draw(layer.colour, Pen::Line(width.clamp(1.0, 6.0)), "M2 0h22"),
    };
    let of_layers = layers.iter().rev().map(|layer| (sample(layer), &layer.label[..]));
    let bar_m = canvas.round_metres(190.0);
    let bar = bar_m * canvas.scale;
    html! {
        @for (row, (sample, label)) in rows.into_iter().chain(of_layers).enumerate() {
            g transform=(format!("translate(0 {})", 12.0 + LEGEND_ROW * row as f64)) {
                (sample) text x="36" dy="0.35em" { (text(label, 32)) }
            }
        }
        g transform=(format!("translate(2 {})", canvas.size.y - 24.0)) {
            path d="M8 -74l7 24l-7 -6l-7 6z" {}
            text x="24" y="-55" { "North" }
            path d=(format!("M0 -8v8h{bar:.1}v-8M{:.1} 0v-5", 0.5 * bar)) fill="none" stroke=(INK) stroke-width="2" {}
            text y="18" { "0" }
            text x=(format!("{bar:.1}")) y="18" text-anchor="middle" {
                @if bar_m < 1000.0 { (bar_m) " m" } @else { (bar_m / 1000.0) " km" }
            }
        }
    }
}

pub fn draw(colour: &str, pen: Pen, data: &str) -> Markup {
    html! {
        @match pen {
            Pen::Area(outline) => path d=(data) fill=(colour) fill-rule="evenodd" stroke=(outline) stroke-width="0.7" {},
            Pen::Line(width) | Pen::Dashes(width) | Pen::Dots(width) => {
                path d=(data) fill="none" stroke=(colour) stroke-width=(format!("{width:.2}")) stroke-linecap="round"
                    stroke-linejoin="round" stroke-dasharray=[matches!(pen, Pen::Dashes(_)).then_some("5 5")] {}
            }
        }
    }
}

fn arrows(canvas: &Canvas, line: &[Point]) -> String {
    let mut since = 0.6 * ARROW_SPACING;
    let arrow = |pair: &[Point]| {
        let (from, to) = (canvas.place(pair[0]), canvas.place(pair[1]));
        since += from.distance(to);
        (since >= ARROW_SPACING).then(|| {
            since = 0.0;
            let ahead = 5.0 * (to - from).normalize_or_zero();
            let [a, b, c] =
                [to + ahead, to - ahead + 0.8 * ahead.perp(), to - ahead - 0.8 * ahead.perp()];
            format!("M{:.1} {:.1} {:.1} {:.1} {:.1} {:.1}z", a.x, a.y, b.x, b.y, c.x, c.y)
        })
    };
    line.windows(2).filter_map(arrow).collect()
}

/// A user's text, cut to a length, without the characters that XML cannot hold.
pub fn text(text: &str, longest: usize) -> String {
    let is_allowed = |it: &char| !it.is_control() && !matches!(it, '\u{fffe}' | '\u{ffff}');
    let mut letters = text.chars().filter(is_allowed);
    let kept: String = letters.by_ref().take(longest).collect();
    if letters.next().is_some() { kept + "…" } else { kept }
}
