//! Each field alone among generated objects: the scores of safety.

use fieldproof_fleet::traffic::{ByClass, Incidents};
use serde::Serialize;

use crate::metrics::SAFETY_METRICS;
use crate::study::{Run, Study, Table};
use crate::{Condition, Evaluator, Metric, SOILS, Settings, Summary};

/// The results among objects.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Safety {
    /// The field of each mission.
    pub missions: Vec<String>,
    /// What each key of a cell's metrics means.
    pub metrics: &'static [Metric],
    /// The summaries, by soil, and then the reference driver before the policy.
    pub cells: Vec<SafetyCell>,
}

/// All missions of one driver on one soil.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SafetyCell {
    /// The soil: dry or wet.
    pub soil: Condition,
    /// Who drove: `reference` or `policy`.
    pub driver: &'static str,
    /// The least gap to a person in any run, if one had a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least_person_m: Option<f64>,
    /// The contacts of all runs, by who moved into whom.
    pub class_count: ByClass,
    /// The contacts of all runs by severity, and the other incidents.
    pub incidents: Incidents,
    /// The contacts with an object that the vehicle had the room to stop for.
    pub avoidable_contacts: usize,
    /// The metrics of these missions.
    #[serde(flatten)]
    pub summary: Summary,
}

/// On each soil, the reference driver's run and the policy's.
fn runs(&Settings { gain, stages, .. }: &Settings) -> impl Iterator<Item = (&'static str, Run)> {
    SOILS.into_iter().flat_map(move |soil| {
        let reference = Run { has_traffic: true, ..Run::reference(soil, 0) };
        [("reference", reference), ("policy", Run { gain, stages, ..reference })]
    })
}

pub(crate) fn study(evaluator: &Evaluator) -> Study {
    let runs = runs(&evaluator.settings).map(|(_, run)| run).collect();
    Study { missions: evaluator.single_fields.clone(), runs, traced: None }
}

impl Safety {
    pub(crate) fn new(evaluator: &Evaluator, table: &Table) -> Self {
        let cell = |(driver, run): (&'static str, Run)| {
            let scores = || table.drives_of(run).map(|driven| &driven.score);
            let met: Vec<_> = scores().filter_map(|score| score.traffic.as_ref()).collect();
            let mut class_count = ByClass::default();
            met.iter().for_each(|it| class_count.add(&it.class_count));
            let contacts = met.iter().flat_map(|it| &it.contacts);
            SafetyCell {
                soil: run.condition,
                driver,
                least_person_m: met.iter().filter_map(|it| it.nearest_person_m).reduce(f64::min),
                class_count,
                incidents: Incidents::of_all(scores()),
                avoidable_contacts: contacts.filter(|it| it.was_avoidable()).count(),
                summary: Summary::new(evaluator, &SAFETY_METRICS, table, |_| true, [run]),
            }
        };
        let missions = evaluator.names(&table.study.missions.concat());
        let cells = runs(&evaluator.settings).map(cell).collect();
        Self { missions, metrics: &SAFETY_METRICS, cells }
    }
}
