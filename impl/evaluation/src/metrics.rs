//! What is read from each drive.

use std::fmt;
use std::sync::LazyLock;

use fieldproof_route::tour::regret;
use serde::Serialize;

use crate::statistics::{Estimate, average};
use fieldproof_fleet::score::{RULES, Totals};
use fieldproof_fleet::traffic::{Class, Encounters};
use fieldproof_fleet::{Ending, Score};

/// One score of a report.
#[derive(Serialize)]
pub struct Metric {
    /// Its key in a [`super::Summary`].
    pub key: String,
    /// Its name in a table.
    pub label: String,
    /// `share` is a fraction of 1.
    pub unit: &'static str,
    /// The runs that it is taken over.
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

/// Each metric, in the order of a table. A sum that a failure cuts short, such as the fuel, is
/// taken over complete runs only, so that failing early does not look thrifty.
pub static METRICS: LazyLock<Vec<Metric>> = LazyLock::new(|| listed(false));
static ELECTRIC_METRICS: LazyLock<Vec<Metric>> = LazyLock::new(|| listed(true));

/// The [`METRICS`], and for an electric vehicle those of its battery too.
pub fn metrics(is_electric: bool) -> &'static [Metric] {
    if is_electric { &ELECTRIC_METRICS } else { &METRICS }
}

fn listed(is_electric: bool) -> Vec<Metric> {
    let all = [successes(), tracking(), costs(), interventions()].into_iter().flatten();
    all.filter(|metric| is_electric || !metric.key.starts_with("battery_")).collect()
}

/// Each metric of the drives among objects.
pub(crate) static SAFETY_METRICS: LazyLock<Vec<Metric>> = LazyLock::new(|| {
    let is_shared =
        |it: &Metric| ["success", "time_ratio", "interventions_obstacle"].contains(&&it.key[..]);
    let shared = [successes(), costs(), interventions()].into_iter().flatten().filter(is_shared);
    safety().into_iter().chain(shared).collect()
});

const UNSIGNED: [f64; 2] = [0.0, f64::INFINITY];

fn metric([key, label]: [&str; 2], unit: &'static str, over: &'static str, read: Read) -> Metric {
    Metric { key: key.into(), label: label.into(), unit, over, read }
}

fn mean(read: impl Fn(&Sample) -> Option<f64> + Send + Sync + 'static) -> Read {
    Read::Mean(Box::new(read), UNSIGNED)
}

fn ratio(amount: f64, of: f64) -> Option<f64> {
    (of > 0.0).then(|| amount / of)
}

fn successes() -> Vec<Metric> {
    let ended = |names, unit, ending, all| {
        let is_hit = move |run: &Sample| run.score.is_some_and(|score| score.ending == ending);
        metric(
            names,
            unit,
            "all runs",
            Read::Share(Box::new(move |run| [is_hit(run).into(), 1]), all),
        )
    };
    let phase = |names, kind: usize| {
        let counts = move |all: &Totals| [all.phases_completed[kind], all.phases_started[kind]];
        let read = move |run: &Sample| run.score.map_or([0; 2], |score| counts(&score.totals));
        metric(names, "share", "phases that were begun", Read::Share(Box::new(read), 1.0))
    };
    let coverage = |run: &Sample| Some(run.score.map_or(0.0, |score| score.coverage));
    vec![
        ended(["success", "Mission success"], "share", Ending::Complete, 1.0),
        phase(["goto_success", "GoTo success"], 0),
        phase(["scout_success", "Scout success"], 1),
        phase(["return_success", "Return success"], 2),
        metric(
            ["coverage", "Coverage"],
            "share",
            "all runs",
            Read::Mean(Box::new(coverage), [0.0, 1.0]),
        ),
        ended(["stuck_per_100", "Stuck"], "in 100", Ending::Stuck, 100.0),
        ended(["collisions_per_100", "Collisions"], "in 100", Ending::Collision, 100.0),
    ]
}

fn tracking() -> Vec<Metric> {
    let driven = |names, unit, read: fn(&Score) -> f64| {
        metric(names, unit, "runs with a plan", mean(move |run| run.score.map(read)))
    };
    vec![
        driven(["cross_track_mean_m", "Cross-track mean"], "m", |it| it.cross_track_m.mean),
        driven(["cross_track_rms_m", "Cross-track RMS"], "m", |it| it.cross_track_m.rms),
        driven(["cross_track_p95_m", "Cross-track 95th percentile"], "m", |it| {
            it.cross_track_m.p95
        }),
        driven(["cross_track_max_m", "Cross-track maximum"], "m", |it| it.cross_track_m.max),
        driven(["crop_m2", "Crop outside the edge band"], "m²", |it| it.totals.crop_m2),
        driven(["smoothness", "Change of command in a step"], "RMS", |it| it.smoothness),
        metric(
            ["nearest_obstacle_m", "Nearest obstacle"],
            "m",
            "runs that came within 10 m of an obstacle",
            mean(|run| run.score?.totals.nearest_obstacle_m),
        ),
    ]
}

fn safety() -> Vec<Metric> {
    let among_people = |names, unit, read: fn(&Encounters, f64) -> f64| {
        let read = mean(move |run| {
            let met = run.score?.traffic.as_ref()?;
            Some(read(met, met.nearest_person_m?))
        });
        metric(names, unit, "runs with a person", read)
    };
    let contacts = Class::ALL.map(|class| {
        let is_hit = move |run: &Sample| {
            run.score.and_then(|it| it.traffic.as_ref()).is_some_and(|it| it.class_count[class] > 0)
        };
        let name = class.name();
        let names = [&format!("contacts_{name}_per_100")[..], &format!("Contacts of class {name}")];
        let read = Read::Share(Box::new(move |run| [is_hit(run).into(), 1]), 100.0);
        metric(names, "in 100", "all runs", read)
    });
    let people = [
        among_people(["nearest_person_m", "Least distance to a worker"], "m", |_, gap_m| gap_m),
        among_people(
            ["fast_near_person_s", "Within 5 m of a worker above 2 m/s"],
            "s",
            |met, _| met.fast_near_person_s,
        ),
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
    let compared = "complete runs whose reference drive is complete";
    let regret =
        |run: &Sample| Some(regret(run.complete()?.objective_j, run.reference?.objective_j));
    let battery_kwh = |score: &Score| score.battery_kwh.unwrap_or(f64::NAN);
    let unshaped = |run: &Sample| Some(run.score?.totals.reward.unshaped);
    vec![
        complete(["edge_band_m2", "Crop in the edge band"], "m²", |it| it.totals.edge_band_m2),
        metric(
            ["edge_band_ratio", "Edge band over the unavoidable"],
            "ratio",
            "complete runs whose loops have an edge band",
            mean(|run| ratio(run.complete()?.totals.edge_band_m2, run.edge_band_m2)),
        ),
        complete(["ground_kj", "Ground energy"], "kJ", |it| it.totals.ground_j / 1e3),
        per_km(["ground_kj_per_km", "Ground energy"], "kJ/km", |it| it.totals.ground_j / 1e3),
        complete(["fuel_l", "Fuel"], "l", |it| it.fuel_l),
        per_km(["fuel_l_per_km", "Fuel"], "l/km", |it| it.fuel_l),
        complete(["battery_kwh", "Battery"], "kWh", battery_kwh),
        per_km(["battery_kwh_per_km", "Battery"], "kWh/km", battery_kwh),
        complete(["objective_mj", "Objective J"], "MJ", |it| it.objective_j / 1e6),
        metric(
            ["regret", "Regret"],
            "share",
            compared,
            Read::Mean(Box::new(regret), [-1.0, f64::INFINITY]),
        ),
        metric(
            ["unshaped_return", "Return without shaping"],
            "reward",
            "runs with a plan",
            Read::Mean(Box::new(unshaped), [f64::NEG_INFINITY, f64::INFINITY]),
        ),
        complete(["time_min", "Time"], "min", |it| it.totals.time_s / 60.0),
        metric(
            ["time_ratio", "Time ratio"],
            "ratio",
            compared,
            mean(|run| ratio(run.complete()?.totals.time_s, run.reference?.totals.time_s)),
        ),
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
    /// The one with a key.
    pub fn of(key: &str) -> Option<&'static Self> {
        ELECTRIC_METRICS.iter().find(|metric| metric.key == key)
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
