//! Computes each decision of a log again, from its recorded inputs.

use std::io::Read;
use std::sync::Arc;

use anyhow::Result;
use fieldproof_checked::{WellFormed, guard};
use fieldproof_fleet::{Base, Course, Memory, Observer, Params, Pilot, Stages, Vicinity};
use fieldproof_sim::Scan;

use crate::reader::Reader;
use crate::records::{self, Record};
use crate::report::{Place, Replayed};
use crate::sequence::{self, Item};

/// Computes each decision of a log again, and shows its checked calls to an observer. `prepare`
/// readies the observer for each mission, with step 0, and for each step that can be computed.
///
/// Each step starts from what the log says of the one before, so a changed record shows in its own
/// step and at most in the next.
pub fn replay_with<O: Observer>(
    reader: Reader<impl Read>,
    observer: &mut O,
    mut prepare: impl FnMut(&mut O, Place),
) -> Replayed {
    let (params, mut mission) = (reader.params, None::<MissionState>);
    sequence::play(reader, &mut |item, report| {
        match (item, &mut mission) {
            (Item::Mission(start), _) => {
                mission = None;
                prepare(observer, Place { mission: start.mission, step: 0 });
                mission = Some(MissionState::new(&start)?);
            }
            (Item::Course(course), Some(known)) => {
                if let Some(memory) = known.memory.as_mut().filter(|_| known.course.is_some()) {
                    memory.base = Base::at_point(&course, course.resumes_at.unwrap_or(0));
                }
                known.course = Some(course);
            }
            (Item::Input(Record::Scan(ranges_m)), Some(known)) => {
                known.scan.get_or_insert_default().set_ranges(&ranges_m);
            }
            (Item::Input(Record::Vicinity(near)), Some(known)) => {
                known.vicinity = Some(near.vicinity()?)
            }
            (Item::Gap, Some(known)) => {
                (known.memory, known.vicinity, known.scan) = (None, None, None)
            }
            (Item::Decision(place, recorded), Some(known)) if known.mission == place.mission => {
                let prepare = |observer: &mut O| prepare(observer, place);
                if let Some(outcome) = known.decide(&params, &recorded, observer, prepare)? {
                    report.decisions += 1;
                    report.compare(place, &recorded.outcome, &outcome);
                }
            }
            _ => {}
        }
        Ok(())
    })
}

/// What the next decision follows from, as far as it has not been lost.
#[derive(Default)]
struct MissionState {
    mission: u64,
    stages: Stages,
    contract: Option<WellFormed<guard::Params>>,
    vicinity: Option<Vicinity>,
    course: Option<Arc<Course>>,
    memory: Option<Memory>,
    scan: Option<Scan>,
}

impl MissionState {
    fn new(start: &records::Mission) -> Result<Self> {
        let (contract, memory) = (start.guard()?, Some(start.memory.memory()?));
        Ok(Self {
            mission: start.mission,
            stages: start.stages(),
            contract,
            memory,
            ..Self::default()
        })
    }

    /// Computes a decision again, unless one of its inputs is lost.
    fn decide<O: Observer>(
        &mut self,
        params: &Params,
        recorded: &records::Decision,
        observer: &mut O,
        prepare: impl FnOnce(&mut O),
    ) -> Result<Option<records::Outcome>> {
        let before = self.memory.replace(recorded.outcome.memory.memory()?);
        let (Some(before), Some(course), Some(scan)) = (before, &self.course, &mut self.scan)
        else {
            return Ok(None);
        };
        let mut chunks = Vec::new();
        let (measured, request) =
            (recorded.measured.measured()?, recorded.wish.request(&mut chunks)?);
        (scan.reach_m, scan.age_s) = (recorded.scan_reach_m, recorded.scan_age_s);

        let mut pilot = Pilot::new(params, self.stages, course.clone(), measured, &mut ());
        if let Some(contract) = self.contract {
            let Some(vicinity) = self.vicinity.clone() else { return Ok(None) };
            pilot = pilot.under(contract).among(vicinity);
        }
        anyhow::ensure!(pilot.recall(before), "the step before it ends off the course");
        pilot.see(measured);
        prepare(observer);
        let decision = pilot.decide(recorded.time_s, scan, &request, observer);
        Ok(Some(records::Outcome::new(&decision, pilot.verdicts(), &pilot.memory(), self.stages)))
    }
}
