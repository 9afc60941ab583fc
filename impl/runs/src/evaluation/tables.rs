//! The tables that the terminal and the page share.

use fieldproof_evaluation::statistics::Estimate;
use fieldproof_evaluation::{
    Cell, Condition, Entrant, Group, Metric, NOISY_RUNS, Protocol, Row, Safety, SafetyCell, Suite,
    Summary, Track, metrics,
};
use fieldproof_files::words::count;
use fieldproof_fleet::traffic::Incidents;

use crate::names::name;

/// The metrics that only the suite's tables show. The JSON has each metric in both parts.
const SUITE_ONLY: [&str; 11] = [
    "coverage",
    "stuck_per_100",
    "collisions_per_100",
    "smoothness",
    "nearest_obstacle_m",
    "edge_band_m2",
    "edge_band_ratio",
    "fuel_l_per_km",
    "battery_kwh_per_km",
    "objective_mj",
    "time_min",
];
const HEADLINES: [&str; 5] = ["success", "regret", "time_ratio", "cross_track_rms_m", "crop_m2"];

/// Text in rows and columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// What the table shows.
    pub title: String,
    /// The first row names the columns, and the first column the rows.
    pub rows: Vec<Vec<String>>,
}

/// The metrics that tables and plots list. The litres of an electric vehicle are only in the JSON.
pub(super) fn listed(is_electric: bool) -> impl Iterator<Item = &'static Metric> + Clone {
    metrics(is_electric).iter().filter(move |it| !(is_electric && it.key.starts_with("fuel_")))
}

fn is_electric(summary: &Summary) -> bool {
    summary.metrics.contains_key("battery_kwh")
}

/// One table for each soil, without and with noise, with a column for each gain.
pub fn protocol(protocol: &Protocol) -> Vec<Table> {
    let table = |cells: &[Cell]| {
        let runs = if cells[0].noise { NOISY_RUNS } else { 1 };
        let title =
            format!("Protocol, {}, {} of each mission", setting(&cells[0]), count(runs, "run"));
        let columns: Vec<_> =
            cells.iter().map(|it| (format!("gain {}", it.gain), &it.summary)).collect();
        let listed = listed(is_electric(&cells[0].summary));
        scores(title, &columns, listed.filter(|it| !SUITE_ONLY.contains(&&it.key[..])))
    };
    curves(protocol).map(table).collect()
}

/// The cells that differ only in their gain.
pub(super) fn curves(protocol: &Protocol) -> impl Iterator<Item = &[Cell]> {
    protocol.cells.chunk_by(|a, b| (a.soil, a.noise) == (b.soil, b.noise))
}

pub(super) fn setting(cell: &Cell) -> String {
    format!("{} soil, noise {}", name(cell.soil), if cell.noise { "on" } else { "off" })
}

/// Each score of an entrant over all missions, with a column for each condition.
pub fn by_condition(suite: &Suite, entrant: Entrant) -> Table {
    let rows = suite.rows.iter().filter(|row| (row.entrant, row.group) == (entrant, Group::All));
    let columns: Vec<_> = rows.map(|row| (name(row.condition), &row.summary)).collect();
    all_scores(format!("Suite, {}", entrant_name(entrant)), &columns)
}

/// Each score of an entrant under a condition, with a column for each size and split.
pub fn by_group(suite: &Suite, entrant: Entrant, condition: Condition) -> Table {
    let rows = suite.rows.iter().filter(|row| (row.entrant, row.condition) == (entrant, condition));
    let columns: Vec<_> = rows.map(|row| (group(row.group), &row.summary)).collect();
    all_scores(format!("Suite, {}, {}", entrant_name(entrant), name(condition)), &columns)
}

/// A few scores under a condition: of each entrant, and of the driving track by size and split.
pub fn headlines(suite: &Suite, condition: Condition) -> Table {
    let headlines = || HEADLINES.into_iter().filter_map(Metric::of);
    let is_shown = |row: &&Row| {
        row.condition == condition
            && (row.group == Group::All || row.entrant.track == Track::Driving)
    };
    let line = |row: &Row| {
        let label = match row.group {
            Group::All => entrant_name(row.entrant),
            part => format!("  {}", group(part)),
        };
        let cells = headlines().map(|metric| cell(metric, &row.summary));
        [label, row.summary.missions.to_string()].into_iter().chain(cells).collect()
    };
    let head = ["Track and plan".into(), "Missions".into()].into_iter();
    let head = head.chain(headlines().map(heading));
    let rows = [head.collect()].into_iter().chain(suite.rows.iter().filter(is_shown).map(line));
    Table { title: format!("Suite, {}", name(condition)), rows: rows.collect() }
}

/// The scores among objects, with a column for each soil and driver.
pub fn safety(safety: &Safety) -> Table {
    let column = |it: &SafetyCell| format!("{}, {}", name(it.soil), it.driver);
    let columns: Vec<_> = safety.cells.iter().map(|it| (column(it), &it.summary)).collect();
    let mut table =
        scores("Safety, among generated objects".into(), &columns, safety.metrics.iter());
    let mut add = |label, cell: &dyn Fn(&SafetyCell) -> String| {
        table.rows.push(line(label, &safety.cells, cell));
    };
    add("Nearest worker in any run, m", &|it| number_or_dash(it.least_person_m));
    add("Avoidable contacts in all runs", &|it| it.avoidable_contacts.to_string());
    for (at, (label, _)) in Incidents::default().rows().into_iter().enumerate() {
        add(label, &|it| it.incidents.rows()[at].1.to_string());
    }
    table
}

pub(super) fn planner(entrant: Entrant) -> String {
    name(&serde_json::to_value(entrant).unwrap_or_default()["planner"])
}

pub(super) fn entrant_name(entrant: Entrant) -> String {
    format!("{}, {} plan", name(entrant.track), planner(entrant))
}

fn group(group: Group) -> String {
    match group {
        Group::All => "all".into(),
        Group::Size(size) => count(size, "field"),
        Group::Split(split) => name(split),
    }
}

type Column<'a> = (String, &'a Summary);

/// A row with its label, and a cell for each column.
fn line<C>(label: &str, columns: &[C], cell: impl Fn(&C) -> String) -> Vec<String> {
    [label.into()].into_iter().chain(columns.iter().map(cell)).collect()
}

/// A number with two decimals, or a dash if there is none.
pub(super) fn number_or_dash(number: Option<f64>) -> String {
    number.map_or("–".into(), |number| format!("{number:.2}"))
}

fn all_scores(title: String, columns: &[Column]) -> Table {
    let mut table = scores(title, columns, listed(columns.iter().any(|(_, it)| is_electric(it))));
    let least = |(_, it): &Column| number_or_dash(it.least_obstacle_m);
    table.rows.push(line("Nearest obstacle in any run, m", columns, least));
    table
}

fn scores<'a>(
    title: String,
    columns: &[Column],
    metrics: impl Iterator<Item = &'a Metric>,
) -> Table {
    let mut rows = vec![
        line("Score", columns, |(name, _)| name.clone()),
        line("Runs", columns, |(_, it)| it.runs.to_string()),
    ];
    if columns.iter().any(|(_, it)| it.no_plan > 0) {
        rows.push(line("  without a plan", columns, |(_, it)| it.no_plan.to_string()));
    }
    let mut endings = Vec::new();
    for ending in columns.iter().flat_map(|(_, it)| &it.endings).map(|ended| ended.ending) {
        if !endings.contains(&ending) {
            endings.push(ending);
            rows.push(line(&format!("  {}", name(ending)), columns, |(_, it)| {
                let ended = it.endings.iter().find(|ended| ended.ending == ending);
                ended.map_or(0, |ended| ended.runs).to_string()
            }));
        }
    }
    rows.extend(metrics.map(|metric| line(&heading(metric), columns, |(_, it)| cell(metric, it))));
    Table { title, rows }
}

/// A metric's name, with the unit of [`scaled`].
pub(super) fn heading(metric: &Metric) -> String {
    match metric.unit {
        "share" => format!("{}, %", metric.label),
        "ratio" => metric.label.clone(),
        unit => format!("{}, {unit}", metric.label),
    }
}

/// A metric's estimate, in per cent if it is a share.
pub(super) fn scaled(metric: &Metric, summary: &Summary) -> Estimate {
    let scale = if metric.unit == "share" { 100.0 } else { 1.0 };
    summary.metrics[&metric.key[..]].map(|value| scale * value)
}

fn cell(metric: &Metric, summary: &Summary) -> String {
    estimate_text(&scaled(metric, summary), summary.missions)
}

/// An estimate with three digits or more, out of so many missions.
pub(super) fn estimate_text(estimate: &Estimate, missions: usize) -> String {
    let Some(mean) = estimate.mean else { return "–".into() };
    let [low, high] = estimate.interval.unwrap_or([mean; 2]);
    let size = low.abs().max(high.abs());
    let digits =
        [100.0, 10.0, 2.0, 0.1].iter().filter(|&&bound| size > 0.0 && size < bound).count();
    let text = |value: f64| format!("{value:.digits$}");
    let interval = match estimate.interval {
        None => String::new(),
        Some(_) if text(mean - low) == text(high - mean) => format!(" ±{}", text(high - mean)),
        Some(_) => format!(" [{}, {}]", text(low), text(high)),
    };
    let has_fewer = estimate.missions < missions.max(2);
    let fewer = if has_fewer { format!(" n={}", estimate.missions) } else { String::new() };
    format!("{}{interval}{fewer}", text(mean))
}
