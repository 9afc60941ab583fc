//! Draws a map as SVG, with a legend, a scale and whatever is driven on it.

mod canvas;
mod drawing;
mod layers;
mod names;

use std::f64::consts::FRAC_PI_4;

use fieldproof_geometry::{point, unit};
use fieldproof_map::{Map, Point};
use maud::{Markup, html};

use canvas::Canvas;
pub use drawing::Drawing;
use layers::Layer;
pub use layers::Pen;

const MARGIN: f64 = 20.0;
const HEADER: f64 = 76.0;
const FOOTER: f64 = 34.0;
const LEGEND_WIDTH: f64 = 240.0;
const LEGEND_ROW: f64 = 23.0;
/// Arrowheads are this far apart on the page.
const ARROW_SPACING: f64 = 110.0;
/// The least ground to show, so that one small field is seen in its surroundings.
const LEAST_VIEW_M: f64 = 150.0;
const INK: &str = "#22262a";

/// Lines, or dots, of one kind on top of the map.
#[derive(Clone, Debug)]
pub struct Mark {
    /// Its entry in the legend.
    pub label: String,
    /// Any colour of CSS.
    pub colour: &'static str,
    /// How it is drawn.
    pub pen: Pen,
    /// Whether arrowheads show the direction.
    pub arrows: bool,
    /// The points of each line.
    pub lines: Vec<Vec<Point>>,
}

impl Mark {
    fn layer(&self, canvas: &Canvas) -> Layer {
        let data = match self.pen {
            Pen::Dots(_) => layers::dots(canvas, self.lines.iter().flatten().copied()),
            _ => self.lines.iter().map(|line| canvas.line(line.iter().copied())).collect(),
        };
        Layer::new(&self.label, self.colour, self.pen, data)
    }

    fn arrowheads(&self, canvas: &Canvas) -> Markup {
        let data = || self.lines.iter().map(|line| arrows(canvas, line)).collect::<String>();
        html! { @if self.arrows { path d=(data()) fill=(self.colour) {} } }
    }
}

/// What to show on a map. Without marks it shows the loops and the entries of the whole farm, and
/// with them the part of the farm that they cover.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    /// A line below the title.
    pub caption: String,
    /// The fields that stand out, by their index in the map.
    pub chosen: Vec<usize>,
    /// What is drawn on top.
    pub marks: Vec<Mark>,
    /// Places that are numbered from 1, in the order of a visit.
    pub stops: Vec<Point>,
}

impl Picture {
    /// The picture, as a whole SVG document that can also stand in a page.
    pub fn svg(&self, map: &Map) -> String {
        let canvas = self.canvas(map);
        let layers = self.layers(map, &canvas);
        let credit = map.survey.credit.as_ref().map(|credit| format!("Map data: {credit}"));
        let middle = Point::new(13.0, 0.0);
        let stops =
            (!self.stops.is_empty()).then(|| (stop(middle, 1), "Entry, in the order of visits"));
        let legend = legend(&canvas, [(home(middle), "Home")].into_iter().chain(stops), &layers);
        let texts = [&map.survey.title, &self.caption, &credit.unwrap_or_default()];
        page(texts, &canvas, &self.view(map, &canvas, &layers), &legend)
    }

    fn canvas(&self, map: &Map) -> Canvas {
        let home = std::iter::once(map.home.pose.at());
        if self.marks.is_empty() {
            let corners =
                map.survey.fields.iter().flat_map(|field| field.boundary.exterior().coords());
            return Canvas::around(corners.copied().map(point).chain(home), LEAST_VIEW_M);
        }
        Canvas::around(
            self.marks.iter().flat_map(|mark| mark.lines.iter().flatten().copied()).chain(home),
            LEAST_VIEW_M,
        )
    }

    fn layers(&self, map: &Map, canvas: &Canvas) -> Vec<Layer> {
        let mut layers = layers::ground(map, canvas, &self.chosen);
        if self.marks.is_empty() {
            layers.extend(layers::products(map, canvas));
        }
        layers.extend(self.marks.iter().map(|mark| mark.layer(canvas)));
        // On top, or a drive would hide just those that it takes.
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

fn page(
    [title, caption, credit]: [&String; 3],
    canvas: &Canvas,
    view: &Markup,
    legend: &Markup,
) -> String {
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

/// Some rows, then the layers from the top down, and the scale.
fn legend<'a>(
    canvas: &Canvas,
    rows: impl Iterator<Item = (Markup, &'a str)>,
    layers: &'a [Layer],
) -> Markup {
    let sample = |layer: &Layer| match layer.pen {
        Pen::Area(_) => draw(layer.colour, layer.pen, "M0 -7h26v14h-26z"),
        Pen::Dots(_) => draw(layer.colour, layer.pen, "M13 0h0"),
        Pen::Dashes(_) => draw(layer.colour, layer.pen, "M1 0h24"),
        Pen::Line(width) => draw(layer.colour, Pen::Line(width.clamp(1.0, 6.0)), "M2 0h22"),
    };
    let rows: Vec<_> =
        rows.chain(layers.iter().rev().map(|layer| (sample(layer), &layer.label[..]))).collect();
    let bar_m = canvas.round_metres(190.0);
    let bar = bar_m * canvas.scale;
    html! {
        @for (row, (sample, label)) in rows.iter().enumerate() {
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

fn draw(colour: &str, pen: Pen, data: &str) -> Markup {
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

/// A user's text, cut to a length, without the characters that XML cannot hold.
fn text(text: &str, longest: usize) -> String {
    let mut letters = text
        .chars()
        .filter(|letter| !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}'));
    let kept: String = letters.by_ref().take(longest).collect();
    if letters.next().is_some() { kept + "…" } else { kept }
}
