//! Each field alone among generated objects: the scores of safety.

use serde::Serialize;

use crate::metrics::SAFETY_METRICS;
use crate::study::{Run, Study, Table};
use crate::{Condition, Evaluator, Metric, SOILS, Settings, Summary};
use fieldproof_fleet::traffic::{ByClass, Incidents};

/// The results among objects.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Safety {
    /// The field of each mission.
    pub missions: Vec<String>,
    /// What each key of a cell's metrics means.
    pub metrics: &'static [Metric],
    /// By soil, and then the reference driver before the policy.
    pub cells: Vec<SafetyCell>,
}

/// All missions of one driver on one soil.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SafetyCell {
    /// Dry or wet.
    pub soil: Condition,
    /// `reference` or `policy`.
    pub driver: &'static str,
    /// The least gap to a person in any run, if one had a person.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub least_person_m: Option<f64>,
    /// The contacts of all runs.
    pub class_count: ByClass,
    /// The same by how they are judged, and the other incidents.
    pub incidents: Incidents,
    /// The contacts with an object that the vehicle had the room to stop for.
    pub avoidable_contacts: usize,
    /// How they went.
    #[serde(flatten)]
    pub summary: Summary,
}

fn runs(soil: Condition, settings: &Settings) -> [(&'static str, Run); 2] {
    let reference = Run { has_traffic: true, ..Run::reference(soil, 0) };
    let policy = Run { gain: settings.gain, stages: settings.stages, ..reference };
    [("reference", reference), ("policy", policy)]
}

pub(crate) fn study(fields: usize, settings: &Settings) -> Study {
    Study {
        missions: (0..fields).map(|field| vec![field]).collect(),
        runs: SOILS.iter().flat_map(|&soil| runs(soil, settings)).map(|(_, run)| run).collect(),
        traced: None,
    }
}

impl Safety {
    pub(crate) fn new(evaluator: &Evaluator, table: &Table) -> Self {
        let missions = 0..table.study.missions.len();
        let cell = |(driver, run): (&'static str, Run)| {
            let drives = missions.clone().filter_map(|mission| table.get(mission, run));
            let mut incidents = Incidents::default();
            drives.clone().for_each(|driven| incidents.add(&Incidents::of(&driven.score)));
            let met: Vec<_> = drives.filter_map(|driven| driven.score.traffic.as_ref()).collect();
            let mut class_count = ByClass::default();
            met.iter().for_each(|it| class_count.add(&it.class_count));
            let contacts = met.iter().flat_map(|it| &it.contacts);
            SafetyCell {
                soil: run.condition,
                driver,
                least_person_m: met.iter().filter_map(|it| it.nearest_person_m).reduce(f64::min),
                class_count,
                incidents,
                avoidable_contacts: contacts.filter(|it| it.was_avoidable()).count(),
                summary: Summary::new(
                    &SAFETY_METRICS,
                    evaluator.map,
                    table,
                    missions.clone(),
                    &[run],
                ),
            }
        };
        let runs = SOILS.iter().flat_map(|&soil| runs(soil, &evaluator.settings));
        Self {
            missions: evaluator.names(&table.study.missions.concat()),
            metrics: &SAFETY_METRICS,
            cells: runs.map(cell).collect(),
        }
    }
}
