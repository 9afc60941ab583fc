//! The evaluation as one HTML file that needs no network and no script.

use fieldproof_evaluation::missions::SIZES;
use fieldproof_evaluation::{
    Cell, Condition, ENTRANTS, Entrant, GAINS, Group, Metric, Protocol, Shown, Suite, Track,
};
use fieldproof_files::Kind;
use fieldproof_files::html::is_page;
use fieldproof_files::words::count;
use fieldproof_picture::Picture;
use fieldproof_route::tour::Planner;
use maud::{Markup, PreEscaped, html};

use super::plot::{BLUE, GREY, ORANGE, Series, Style, legend, plot};
use super::report::Report;
use super::tables::{self, Table, heading, scaled};
use crate::names::name;

/// The kind of the file of [`Report::html`].
pub const PAGE: Kind =
    Kind::by_start("evaluation page", |it| is_page(it, "Evaluation of the policy "));

const PLOTTED: [&str; 10] = [
    "success",
    "cross_track_rms_m",
    "cross_track_max_m",
    "crop_m2",
    "ground_kj_per_km",
    "fuel_l",
    "battery_kwh",
    "interventions",
    "time_ratio",
    "regret",
];

impl Report<'_> {
    /// The whole report as a page.
    pub fn html(&self) -> String {
        let (protocol, suite) = (&self.evaluation.protocol, &self.evaluation.suite);
        let body = html! {
            h1 { "Evaluation of the policy " em { (self.policy) } }
            @for sentence in self.preface() { p .preface { (sentence) } }
            (self.safety())
            @if let Some(protocol) = protocol { (self.answers()) (gain_plots(protocol, self.evaluation.is_electric)) }
            @if let Some(suite) = suite { (regret_plots(suite)) }
            @if let Some(protocol) = protocol { (self.tracks(&protocol.shown)) }
            section #tables {
                h2 { "Tables" }
                p { (self.notes().join(" ")) }
                @for part in protocol.iter().flat_map(tables::protocol) { (folded(&part)) }
                @if let Some(suite) = suite { (suite_tables(suite)) }
            }
            (self.method())
        };
        let title = format!("Evaluation of the policy {}", self.policy);
        fieldproof_files::html::page(&title, include_str!("page.css"), body)
    }

    fn safety(&self) -> Markup {
        let verdict = &self.safety_verdict;
        // A policy that hit something without the guard gets no green card.
        let style = match self.evaluation.baseline {
            _ if !verdict.answer => "failed",
            Some(baseline) if baseline.hits() > 0 => "no",
            _ => "yes",
        };
        html! {
            section #safety {
                h2 { "Safety" }
                article class=(style) {
                    h3 { (verdict.question) }
                    p { strong { (verdict.word()) } " " (verdict.conclusion) }
                    (table(&verdict.evidence))
                }
                @if let Some(safety) = &self.evaluation.safety {
                    p {
                        "Each field is also driven alone among people and machines, of which half give way. A contact is judged by the vehicle's own speed, whoever closed the gap. "
                        "One with a moving thing at or below the creep is recorded, and any other ends the run."
                    }
                    (folded(&tables::safety(safety)))
                }
            }
        }
    }

    fn answers(&self) -> Markup {
        html! {
            section #verdicts {
                h2 { "The acceptance rules" }
                @for (number, verdict) in (1..).zip(&self.verdicts) {
                    // Only the first two rules are about something going wrong.
                    article class=(if verdict.answer { "yes" } else if number <= 2 { "failed" } else { "no" }) {
                        h3 { (number) ". " (verdict.question) }
                        p { strong { (verdict.word()) } " " (verdict.conclusion) }
                        @if !verdict.evidence.rows.is_empty() { (folded(&verdict.evidence)) }
                    }
                }
            }
        }
    }

    fn tracks(&self, drives: &[Shown]) -> Markup {
        html! {
            section #tracks {
                h2 { "Driven tracks" }
                p { "At gain 1 on wet soil, in the first run with noise. Missions are ranked by success, and then by the RMS of the cross-track error." }
                @for drive in drives {
                    h3 { "The " (drive.label) " mission: " (self.map.fields[drive.field].name) }
                    p { (outcome(drive)) }
                    div .map { (PreEscaped(picture(drive).svg(self.map))) }
                }
                @if drives.is_empty() { p { "No mission had a feasible plan." } }
            }
        }
    }

    fn method(&self) -> Markup {
        let row = |metric: &Metric| vec![heading(metric), metric.key.clone(), metric.over.into()];
        let head = ["Metric", "Key in the JSON", "Taken over"].map(String::from).into();
        let of_costs =
            tables::listed(self.evaluation.is_electric).filter(|_| self.evaluation.has_costs());
        let source = if self.evaluation.is_electric { "battery's energy" } else { "fuel" };
        let of_safety = self.evaluation.safety.iter().flat_map(|it| it.metrics);
        let of_safety = of_safety.filter(|&it| !of_costs.clone().any(|other| other == it));
        let rows = [head].into_iter().chain(of_costs.clone().chain(of_safety).map(row)).collect();
        html! {
            section #method {
                h2 { "Method" }
                p {
                    "The gain scales the policy's correction to the reference driver, so gain 0 is that driver alone. "
                    "The time ratio is to the optimal plan with the reference driver under the same conditions and noise. "
                    @if self.evaluation.has_costs() { "Regret is (J − J*) / J*, where J is the " (source) " and the weighted ground energy, and J* is that of the same drive." }
                }
                p {
                    "Shares have Wilson's interval, and means Student's t. Runs of one mission share a route, so they are pooled into one number first, and only the count of missions narrows an interval. "
                    "The intervals are over the missions of this farm, and say nothing of the model's own error."
                }
                (folded(&Table { title: "The runs behind each metric".into(), rows }))
                p { "Digest of all drives: " code { (name(self.evaluation.digest)) } }
            }
        }
    }
}

fn gain_plots(protocol: &Protocol, is_electric: bool) -> Markup {
    let listed = |key| tables::listed(is_electric).find(|metric| metric.key == key);
    let style = |cell: &Cell| Style {
        colour: if cell.soil == Condition::Wet { BLUE } else { ORANGE },
        is_dashed: cell.noise,
    };
    let series = |metric: &Metric, cells: &[Cell]| Series {
        style: style(&cells[0]),
        points: cells.iter().map(|cell| (cell.gain, scaled(metric, &cell.summary))).collect(),
    };
    html! {
        section #gains {
            h2 { "Metrics against gain" }
            p { "Each field alone, on a frozen plan. Bars are 95 % intervals, and an axis need not start at 0." }
            (legend(tables::curves(protocol).map(|cells| (style(&cells[0]), tables::setting(&cells[0])))))
            div .plots {
                @for metric in PLOTTED.into_iter().filter_map(listed) {
                    @let curves: Vec<Series> = tables::curves(protocol).map(|cells| series(metric, cells)).collect();
                    (plot(&heading(metric), "gain", &GAINS, &curves))
                }
            }
        }
    }
}

fn regret_plots(suite: &Suite) -> Markup {
    let on = |track| ENTRANTS.into_iter().filter(move |entrant| entrant.track == track);
    let style = |entrant: Entrant| match entrant.planner {
        Planner::Best => Style { colour: GREY, is_dashed: false },
        Planner::NearestFirst => Style { colour: BLUE, is_dashed: false },
        Planner::AsListed => Style { colour: ORANGE, is_dashed: true },
    };
    let series = |entrant, condition| {
        let rows =
            suite.rows.iter().filter(|row| (row.entrant, row.condition) == (entrant, condition));
        let points = rows.filter_map(|row| match row.group {
            Group::Size(size) => Some((size as f64, scaled(Metric::of("regret")?, &row.summary))),
            _ => None,
        });
        Series { style: style(entrant), points: points.collect() }
    };
    html! {
        section #regret {
            h2 { "Regret by planner and size" }
            p { "On the planning track the reference driver drives, and on the end-to-end track the policy. Only complete missions count. Bars are 95 % intervals." }
            (legend(on(Track::Planning).map(|entrant| (style(entrant), tables::planner(entrant)))))
            div .plots {
                @for track in [Track::Planning, Track::EndToEnd] {
                    @for condition in Condition::ALL {
                        @let curves: Vec<Series> = on(track).map(|entrant| series(entrant, condition)).collect();
                        @let title = format!("Regret, %: {}, {}", name(track), name(condition));
                        (plot(&title, "fields in the mission", &SIZES.map(|size| size as f64), &curves))
                    }
                }
            }
        }
    }
}

fn suite_tables(suite: &Suite) -> Markup {
    html! {
        @for condition in Condition::ALL {
            @let headlines = tables::headlines(suite, condition);
            h3 { (headlines.title) }
            (table(&headlines))
        }
        h3 { "Each score, by size and split" }
        @for entrant in ENTRANTS {
            details {
                summary { (tables::entrant_name(entrant)) }
                @for condition in Condition::ALL { (folded(&tables::by_group(suite, entrant, condition))) }
            }
        }
    }
}

fn folded(part: &Table) -> Markup {
    html! { details { summary { (part.title) } (table(part)) } }
}

fn table(table: &Table) -> Markup {
    html! {
        div .scroll {
            table {
                @for (number, row) in table.rows.iter().enumerate() {
                    tr {
                        @for (column, text) in row.iter().enumerate() {
                            @if number == 0 || column == 0 { th { (text) } } @else { td { (text) } }
                        }
                    }
                }
            }
        }
    }
}

fn outcome(Shown { score, .. }: &Shown) -> String {
    format!(
        "Ending: {}, after {:.2} km. Cross-track RMS {:.2} m, maximum {:.2} m. {} in {}.",
        name(score.ending),
        score.totals.distance_m / 1000.0,
        score.cross_track_m.rms,
        score.cross_track_m.max,
        count(score.totals.interventions, "intervention"),
        count(score.totals.steps, "step"),
    )
}

fn picture(drive: &Shown) -> Picture {
    let mut picture = Picture { caption: outcome(drive), ..Picture::default() };
    crate::drive::draw(&drive.course.path, drive.trail.clone(), &mut picture);
    picture
}
