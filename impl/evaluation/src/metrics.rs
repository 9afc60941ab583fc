//! What is read from each drive.

use std::fmt;
use std::sync::LazyLock;

use fieldproof_fleet::score::{RULES, Totals};
use fieldproof_fleet::traffic::Class;
use fieldproof_fleet::{Ending, Score};
use fieldproof_route::tour::regret;
use serde::Serialize;

use crate::statistics::{Estimate, average};

/// One score of a report.
#[derive(Serialize)]
pub struct Metric {
    /// The metric's key in a [`super::Summary`].
    pub key: String,
    /// The metric's name in a table.
    pub label: String,
    /// The unit of its values, where `share` is a fraction of 1.
    pub unit: &'static str,
    /// The runs that the metric is taken over, in words.
    pub over: &'static str,
    #[serde(skip)]
    read: Read,
}

impl fmt::Debug for Metric {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.key)
    }
}

impl PartialEq for Metric {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

enum Read {
    /// Hits and tries, and the number that stands for all.
    Share(Reader<[u32; 2]>, f64),
    /// A value, and the range that it cannot leave.
    Mean(Reader<Option<f64>>, [f64; 2]),
}

type Reader<T> = Box<dyn Fn(&Sample) -> T + Send + Sync>;

/// One run of one mission.
pub(crate) struct Sample<'a> {
    /// None if there was no plan.
    pub score: Option<&'a Score>,
    /// The optimal plan with the reference driver under the same conditions, if that was complete.
    pub reference: Option<&'a Score>,
    /// The crop that the loops cannot avoid.
    pub edge_band_m2: f64,
    pub is_shielded: bool,
}

impl Sample<'_> {
    fn complete(&self) -> Option<&Score> {
        self.score.filter(|score| score.success)
    }
}

/// Each metric in the order of a table, and for an electric vehicle those of its battery too.
///
/// A sum that a failure cuts short, such as the fuel, is taken over complete runs only, so that
/// failing early does not look thrifty.
pub fn metrics(is_electric: bool) -> &'static [Metric] {
    static ELECTRIC: LazyLock<Vec<Metric>> = LazyLock::new(|| all().collect());
    static PETROL: LazyLock<Vec<Metric>> =
        LazyLock::new(|| all().filter(|it| !it.key.starts_with("battery_")).collect());
    if is_electric { &ELECTRIC } else { &PETROL }
}

fn all() -> impl Iterator<Item = Metric> {
    [successes(), tracking(), costs(), interventions()].into_iter().flatten()
}

/// Each metric of the drives among objects.
pub(crate) static SAFETY_METRICS: LazyLock<Vec<Metric>> = LazyLock::new(|| {
    let shared = ["success", "time_ratio", "interventions_obstacle"];
    safety().into_iter().chain(all().filter(|it| shared.contains(&&it.key[..]))).collect()
});

fn metric([key, label]: [&str; 2], unit: &'static str, over: &'static str, read: Read) -> Metric {
    Metric { key: key.into(), label: label.into(), unit, over, read }
}

/// The mean of a value that is never negative.
fn mean(read: impl Fn(&Sample) -> Option<f64> + Send + Sync + 'static) -> Read {
    Read::Mean(Box::new(read), [0.0, f64::INFINITY])
}

/// The share of all runs whose score passes a test, out of `all`.
fn runs_with(all: f64, test: impl Fn(&Score) -> bool + Send + Sync + 'static) -> Read {
    Read::Share(Box::new(move |run| [run.score.is_some_and(&test).into(), 1]), all)
}

fn ratio(amount: f64, of: f64) -> Option<f64> {
    (of > 0.0).then(|| amount / of)
}

fn successes() -> Vec<Metric> {
    let ended = |names, unit, ending, all| {
        metric(names, unit, "all runs", runs_with(all, move |score| score.ending == ending))
    };
    let phase = |names, kind: usize| {
        let counts = move |all: &Totals| [all.phases_completed[kind], all.phases_started[kind]];
        let read = move |run: &Sample| run.score.map_or([0; 2], |score| counts(&score.totals));
        metric(names, "share", "phases that were begun", Read::Share(Box::new(read), 1.0))
    };
    let coverage = |run: &Sample| Some(run.score.map_or(0.0, |score| score.coverage));
    let coverage = Read::Mean(Box::new(coverage), [0.0, 1.0]);
    vec![
        ended(["success", "Mission success"], "share", Ending::Complete, 1.0),
        phase(["goto_success", "GoTo success"], 0),
        phase(["scout_success", "Scout success"], 1),
        phase(["return_success", "Return success"], 2),
        metric(["coverage", "Coverage"], "share", "all runs", coverage),
        ended(["stuck_per_100", "Stuck"], "in 100", Ending::Stuck, 100.0),
        ended(["collisions_per_100", "Collisions"], "in 100", Ending::Collision, 100.0),
    ]
}

fn tracking() -> Vec<Metric> {
    let driven = |names, unit, read: fn(&Score) -> f64| {
        metric(names, unit, "runs with a plan", mean(move |run| run.score.map(read)))
    };
    let came_near = "runs that came within 10 m of an obstacle";
    let nearest = mean(|run| run.score?.totals.nearest_obstacle_m);
    vec![
        driven(["cross_track_mean_m", "Cross-track mean"], "m", |it| it.cross_track_m.mean),
        driven(["cross_track_rms_m", "Cross-track RMS"], "m", |it| it.cross_track_m.rms),
        driven(["cross_track_p95_m", "Cross-track 95th percentile"], "m", |it| {
            it.cross_track_m.p95
        }),
        driven(["cross_track_max_m", "Cross-track maximum"], "m", |it| it.cross_track_m.max),
        driven(["crop_m2", "Crop outside the edge band"], "m²", |it| it.totals.crop_m2),
        driven(["smoothness", "Change of command in a step"], "RMS", |it| it.smoothness),
        metric(["nearest_obstacle_m", "Nearest obstacle"], "m", came_near, nearest),
    ]
}

fn safety() -> Vec<Metric> {
    let among_people = |names, unit, read| metric(names, unit, "runs with a person", read);
    let nearest = mean(|run| run.score?.traffic.as_ref()?.nearest_person_m);
    let fast = mean(|run| {
        let met = run.score?.traffic.as_ref()?;
        met.nearest_person_m.and(Some(met.fast_near_person_s))
    });
    let contacts = Class::ALL.map(|class| {
        let is_hit = move |it: &Score| it.traffic.iter().any(|met| met.class_count[class] > 0);
        let name = class.name();
        let names = [&format!("contacts_{name}_per_100")[..], &format!("Contacts of class {name}")];
        metric(names, "in 100", "all runs", runs_with(100.0, is_hit))
    });
    let people = [
        among_people(["nearest_person_m", "Least distance to a worker"], "m", nearest),
        among_people(["fast_near_person_s", "Within 5 m of a worker above 2 m/s"], "s", fast),
    ];
    people.into_iter().chain(contacts).collect()
}

fn costs() -> Vec<Metric> {
    let complete = |names, unit, read: fn(&Score) -> f64| {
        metric(names, unit, "complete runs", mean(move |run| run.complete().map(read)))
    };
    let per_km = |names, unit, read: fn(&Score) -> f64| {
        let rate = move |score: &Score| ratio(read(score), score.totals.distance_m / 1000.0);
        metric(names, unit, "runs that moved", mean(move |run| rate(run.score?)))
    };
    let banded = "complete runs whose loops have an edge band";
    let compared = "complete runs whose reference drive is complete";
    let band = mean(|run| ratio(run.complete()?.totals.edge_band_m2, run.edge_band_m2));
    let time = mean(|run| ratio(run.complete()?.totals.time_s, run.reference?.totals.time_s));
    let regret = |it: &Sample| Some(regret(it.complete()?.objective_j, it.reference?.objective_j));
    let regret = Read::Mean(Box::new(regret), [-1.0, f64::INFINITY]);
    let unshaped = |run: &Sample| Some(run.score?.totals.reward.unshaped);
    let reward = Read::Mean(Box::new(unshaped), [f64::NEG_INFINITY, f64::INFINITY]);
    let battery_kwh = |score: &Score| score.battery_kwh.unwrap_or(f64::NAN);
    vec![
        complete(["edge_band_m2", "Crop in the edge band"], "m²", |it| it.totals.edge_band_m2),
        metric(["edge_band_ratio", "Edge band over the unavoidable"], "ratio", banded, band),
        complete(["ground_kj", "Ground energy"], "kJ", |it| it.totals.ground_j / 1e3),
        per_km(["ground_kj_per_km", "Ground energy"], "kJ/km", |it| it.totals.ground_j / 1e3),
        complete(["fuel_l", "Fuel"], "l", |it| it.fuel_l),
        per_km(["fuel_l_per_km", "Fuel"], "l/km", |it| it.fuel_l),
        complete(["battery_kwh", "Battery"], "kWh", battery_kwh),
        per_km(["battery_kwh_per_km", "Battery"], "kWh/km", battery_kwh),
        complete(["objective_mj", "Objective J"], "MJ", |it| it.objective_j / 1e6),
        metric(["regret", "Regret"], "share", compared, regret),
        metric(["unshaped_return", "Return without shaping"], "reward", "runs with a plan", reward),
        complete(["time_min", "Time"], "min", |it| it.totals.time_s / 60.0),
        metric(["time_ratio", "Time ratio"], "ratio", compared, time),
    ]
}

fn interventions() -> Vec<Metric> {
    let rate = |names: [&str; 2], rule: Option<usize>| {
        let read = mean(move |run| {
            let totals = &run.score.filter(|_| run.is_shielded)?.totals;
            let steps = rule.map_or(totals.interventions, |rule| totals.rule_steps[rule]);
            ratio(1000.0 * steps as f64, totals.steps as f64)
        });
        metric(names, "in 1000 steps", "shielded runs with a plan", read)
    };
    let by_rule = RULES.iter().enumerate().map(|(bit, rule)| {
        let label = format!("Rule: {}", rule.replace('_', " "));
        rate([&format!("interventions_{rule}"), &label], Some(bit))
    });
    [rate(["interventions", "Interventions"], None)].into_iter().chain(by_rule).collect()
}

impl Metric {
    /// The metric with a key.
    pub fn of(key: &str) -> Option<&'static Self> {
        metrics(true).iter().find(|metric| metric.key == key)
    }

    pub(crate) fn estimate(&self, missions: &[Vec<Sample>]) -> Estimate {
        match &self.read {
            Read::Share(read, all) => {
                let add =
                    |[hits, tries]: [u32; 2], more: [u32; 2]| [hits + more[0], tries + more[1]];
                let counts = missions.iter().map(|runs| runs.iter().map(read).fold([0; 2], add));
                Estimate::share(&counts.collect::<Vec<_>>()).map(|share| share * all)
            }
            Read::Mean(read, [least, most]) => {
                let value = |run| read(run).filter(|value| value.is_finite());
                let values =
                    missions.iter().filter_map(|runs| average(runs.iter().filter_map(value)));
                Estimate::mean(&values.collect::<Vec<_>>()).map(|value| value.clamp(*least, *most))
            }
        }
    }
}
