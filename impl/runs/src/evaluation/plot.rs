//! Small plots of estimates with their intervals, as SVG.

use fieldproof_evaluation::statistics::Estimate;
use maud::{Markup, html};

const SIZE: [f64; 2] = [300.0, 210.0];
const LEFT: f64 = 48.0;
const RIGHT: f64 = SIZE[0] - 6.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = SIZE[1] - 38.0;
/// Series are set this far apart, so that their intervals do not hide each other.
const DODGE: f64 = 5.0;
/// The first and the last point keep this far from the ends of the axis.
const INSET: f64 = 18.0;

/// How a series looks. The colours stay apart for colour-blind readers.
#[derive(Clone, Copy)]
pub struct Style {
    pub colour: &'static str,
    pub is_dashed: bool,
}

pub const ORANGE: &str = "#c85200";
pub const BLUE: &str = "#0072b2";
pub const GREY: &str = "#444";

pub struct Series {
    pub style: Style,
    /// The estimate at each `x`, from left to right.
    pub points: Vec<(f64, Estimate)>,
}

/// Round values that enclose a range, and the decimals that tell them apart.
fn ticks(low: f64, high: f64) -> (Vec<f64>, usize) {
    let high = if high > low { high } else { low + 1.0 };
    let steps =
        (-6..12).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| (digit * 10_f64.powi(power), power)));
    let mut steps = steps.skip_while(|(step, _)| 5.0 * step < high - low);
    let (step, power) = steps.next().unwrap_or((high - low, 0));
    let first = (low / step).floor() as i64;
    let last = ((high / step).ceil() as i64).max(first + 1);
    ((first..=last).map(|tick| tick as f64 * step).collect(), power.min(0).unsigned_abs() as usize)
}

/// A plot whose title names the vertical axis. The horizontal one has a tick at each of `xs`.
pub fn plot(title: &str, x_label: &str, xs: &[f64], series: &[Series]) -> Markup {
    let values = series.iter().flat_map(|series| &series.points);
    let values = values.flat_map(|(_, it)| it.interval.into_iter().flatten().chain(it.mean));
    let range = values.map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    let Some([low, high]) = range else {
        return html! { figure { figcaption { (title) } p .empty { "No run gives a value." } } };
    };
    let (ys, digits) = ticks(low, high);
    let along = |value: f64, of: &[f64], [from, to]: [f64; 2]| {
        let share = (value - of[0]) / (of[of.len() - 1] - of[0]);
        (10.0 * (from + share * (to - from))).round() / 10.0
    };
    let x = |value| along(value, xs, [LEFT + INSET, RIGHT - INSET]);
    let y = |value| along(value, &ys, [BOTTOM, TOP]);
    html! {
        figure {
            figcaption { (title) }
            svg viewBox=(format!("0 0 {} {}", SIZE[0], SIZE[1])) role="img" aria-label=(format!("{title}, against {x_label}")) {
                @for &tick in &ys {
                    path d=(format!("M{LEFT} {}H{RIGHT}", y(tick))) stroke="#e6e9eb" {}
                    text x=(LEFT - 6.0) y=(y(tick)) dy="0.35em" text-anchor="end" { (format!("{tick:.digits$}")) }
                }
                path d=(format!("M{LEFT} {TOP}V{BOTTOM}H{RIGHT}")) fill="none" stroke="#777" {}
                @for &tick in xs {
                    path d=(format!("M{} {BOTTOM}v4", x(tick))) stroke="#777" {}
                    text x=(x(tick)) y=(BOTTOM + 17.0) text-anchor="middle" { (tick) }
                }
                text x=(LEFT.midpoint(RIGHT)) y=(SIZE[1] - 5.0) text-anchor="middle" { (x_label) }
                @for (place, one) in series.iter().enumerate() {
                    @let shift = DODGE * (place as f64 - (series.len() - 1) as f64 / 2.0);
                    (curve(one, |value| x(value) + shift, y))
                }
            }
        }
    }
}

fn curve(series: &Series, x: impl Fn(f64) -> f64, y: impl Fn(f64) -> f64) -> Markup {
    let means = series.points.iter().filter_map(|&(at, it)| Some([x(at), y(it.mean?)]));
    let bars = series.points.iter().filter_map(|&(at, it)| {
        let [low, high] = it.interval?.map(&y);
        Some(format!("M{:.1} {low}h4h-2V{high}h-2h4", x(at) - 2.0))
    });
    html! {
        path d=(bars.collect::<String>()) fill="none" stroke=(series.style.colour) {}
        (line(series.style, &means.collect::<Vec<_>>()))
    }
}

fn line(Style { colour, is_dashed }: Style, places: &[[f64; 2]]) -> Markup {
    let points: String = places.iter().map(|[x, y]| format!("{x:.1},{y:.1} ")).collect();
    html! {
        g stroke=(colour) stroke-width="1.5" fill=(if is_dashed { "#fff" } else { colour }) {
            polyline points=(points) fill="none" stroke-dasharray=[is_dashed.then_some("4 3")] {}
            @for [x, y] in places { circle cx=(format!("{x:.1}")) cy=(y) r="2.6" {} }
        }
    }
}

/// The legend of some plots.
pub fn legend(entries: impl Iterator<Item = (Style, String)>) -> Markup {
    html! {
        p .legend {
            @for (style, label) in entries {
                span { svg width="36" height="10" { (line(style, &[[4.0, 5.0], [32.0, 5.0]])) } " " (label) }
            }
        }
    }
}
