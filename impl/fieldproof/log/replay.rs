//! Computes each decision of a log again, from its recorded inputs.

use std::io::Read;
use std::sync::Arc;

use anyhow::Result;
use fieldproof_cases::divergence::Compared;
use fieldproof_checked::{WellFormed, guard};
use fieldproof_fleet::{Course, Memory, Params, Pilot, Stages, Vicinity};
use fieldproof_harness::{Error, Oracle};
use fieldproof_sim::Scan;

use super::report::{Divergence, Place};
use super::sequence::{self, Item, Player};
use super::{Reader, Replayed, records};
use crate::drive::{Models, Shadowed};

/// Computes each decision again in Rust. With an oracle, Lean also answers each checked call.
///
/// Each step starts from what the log says of the one before, so a changed record shows in its own
/// step and at most in the next. It is an error only if Lean cannot check.
pub fn replay(reader: Reader<impl Read>, lean: Option<Oracle>) -> Result<Replayed> {
    let params = reader.params;
    let models = lean.map(|oracle| Models::new(oracle, &params));
    let mut replay = Replay {
        params: &params,
        models: models.as_ref(),
        shadow: None,
        compared: Ok(Compared::default()),
        mission: None,
    };
    let mut report = sequence::play(reader, &mut replay);
    replay.end_shadow();
    let Compared { calls, divergences } = replay.compared?;
    (report.lean_calls, report.lean_functions) = (calls.values().sum(), calls);
    report.divergences.extend(divergences.into_iter().map(Box::new).map(Divergence::Lean));
    Ok(report.judged())
}

struct Replay<'a> {
    params: &'a Params,
    models: Option<&'a Models<'a>>,
    shadow: Option<Shadowed<'a>>,
    compared: Result<Compared, Error>,
    mission: Option<Known>,
}

/// What the next decision follows from, as far as it has not been lost.
struct Known {
    mission: u64,
    stages: Stages,
    contract: Option<WellFormed<guard::Params>>,
    vicinity: Option<Vicinity>,
    courses: u64,
    course: Option<Arc<Course>>,
    memory: Option<Memory>,
    scan: Scan,
    has_scan: bool,
}

impl Player for Replay<'_> {
    fn play(&mut self, item: Item, report: &mut Replayed) -> Result<()> {
        match (item, &mut self.mission) {
            (Item::Mission(start), _) => self.start(&start)?,
            (Item::Course(course), Some(known)) => {
                // A later course is followed from its start.
                if let Some(memory) = known.memory.as_mut().filter(|_| known.courses > 0) {
                    memory.base = Default::default();
                }
                (known.course, known.courses) = (Some(course), known.courses + 1);
            }
            (Item::Scan(ranges_m), Some(known)) => {
                known.scan.set_ranges(&ranges_m);
                known.has_scan = true;
            }
            (Item::Vicinity(near), Some(known)) => known.vicinity = Some(near.vicinity()?),
            (Item::Gap, Some(known)) => {
                (known.memory, known.vicinity, known.has_scan) = (None, None, false);
            }
            (Item::Decision(place, decision), _) => self.decide(place, &decision, report)?,
            _ => {}
        }
        Ok(())
    }
}

impl Replay<'_> {
    fn start(&mut self, start: &records::Mission) -> Result<()> {
        self.end_shadow();
        self.mission = None;
        self.shadow = self.models.map(|models| models.watch(start.mission as usize));
        self.mission = Some(Known {
            mission: start.mission,
            stages: start.stages(),
            contract: start.guard()?,
            vicinity: None,
            courses: 0,
            course: None,
            memory: Some(start.memory.memory()?),
            scan: Scan::default(),
            has_scan: false,
        });
        Ok(())
    }

    fn decide(
        &mut self,
        place: Place,
        recorded: &records::Decision,
        report: &mut Replayed,
    ) -> Result<()> {
        let known = self.mission.as_mut().filter(|known| known.mission == place.mission);
        let Some(known) = known else { return Ok(()) };
        let before = known.memory.replace(recorded.outcome.memory.memory()?);
        let (Some(before), Some(course), true) = (before, &known.course, known.has_scan) else {
            return Ok(());
        };
        let mut chunks = Vec::new();
        let (measured, wish) = (recorded.measured.measured()?, recorded.wish.wish(&mut chunks)?);
        (known.scan.reach_m, known.scan.age_s) = (recorded.scan_reach_m, recorded.scan_age_s);

        let mut pilot = Pilot::new(self.params, known.stages, course.clone(), measured, &mut ());
        if let Some(contract) = known.contract {
            let Some(vicinity) = known.vicinity.clone() else { return Ok(()) };
            pilot = pilot.under(contract).among(vicinity);
        }
        anyhow::ensure!(pilot.recall(before), "the step before it ends off the course");
        self.shadow.iter_mut().for_each(|shadow| shadow.follows_step(place.step.saturating_sub(1)));
        pilot.see(measured);
        let decision = pilot.decide(recorded.time_s, &known.scan, &wish, &mut self.shadow);
        report.decisions += 1;
        let outcome =
            records::Outcome::new(&decision, pilot.verdicts(), &pilot.memory(), known.stages);
        report.compare(place, &recorded.outcome, &outcome);
        Ok(())
    }

    fn end_shadow(&mut self) {
        match (self.shadow.take().map(Shadowed::finish), &mut self.compared) {
            (Some(Ok(later)), Ok(compared)) => compared.add(later),
            (Some(Err(cause)), Ok(_)) => self.compared = Err(cause),
            _ => {}
        }
    }
}
