//! Computes each decision of a log again, from its recorded inputs.

use std::io::Read;
use std::sync::Arc;

use anyhow::Result;
use fieldproof_checked::{WellFormed, guard};
use fieldproof_fleet::{Base, Course, Memory, Observer, Params, Pilot, Stages, Vicinity};
use fieldproof_sim::Scan;

use crate::reader::Reader;
use crate::records;
use crate::report::{Place, Replayed};
use crate::sequence::{self, Item, Player};

/// Checks each call of a checked function in a replay. The unit type checks none.
pub trait Shadow {
    /// Ends the mission in hand, and starts another.
    fn start_mission(&mut self, mission: u64);

    /// The observer of a step of the mission in hand. Steps count from 1, and some may be left out.
    fn observer(&mut self, step: u64) -> &mut impl Observer;
}

impl Shadow for () {
    fn start_mission(&mut self, _: u64) {}

    fn observer(&mut self, _: u64) -> &mut impl Observer {
        self
    }
}

/// Computes each decision of a log again, and shows its checked calls to a shadow.
///
/// Each step starts from what the log says of the one before, so a changed record shows in its own
/// step and at most in the next.
pub fn replay_with(reader: Reader<impl Read>, shadow: &mut impl Shadow) -> Replayed {
    let params = reader.params;
    sequence::play(reader, &mut Replay { params: &params, shadow, mission: None })
}

struct Replay<'a, S> {
    params: &'a Params,
    shadow: &'a mut S,
    mission: Option<MissionState>,
}

/// What the next decision follows from, as far as it has not been lost.
struct MissionState {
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

impl<S: Shadow> Player for Replay<'_, S> {
    fn play(&mut self, item: Item, report: &mut Replayed) -> Result<()> {
        match (item, &mut self.mission) {
            (Item::Mission(start), _) => self.start(&start)?,
            (Item::Course(course), Some(known)) => {
                if let Some(memory) = known.memory.as_mut().filter(|_| known.courses > 0) {
                    memory.base = Base::at_point(&course, course.resumes_at.unwrap_or(0));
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

impl<S: Shadow> Replay<'_, S> {
    fn start(&mut self, start: &records::Mission) -> Result<()> {
        self.mission = None;
        self.shadow.start_mission(start.mission);
        self.mission = Some(MissionState {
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
        let (measured, request) =
            (recorded.measured.measured()?, recorded.wish.request(&mut chunks)?);
        (known.scan.reach_m, known.scan.age_s) = (recorded.scan_reach_m, recorded.scan_age_s);

        let mut pilot = Pilot::new(self.params, known.stages, course.clone(), measured, &mut ());
        if let Some(contract) = known.contract {
            let Some(vicinity) = known.vicinity.clone() else { return Ok(()) };
            pilot = pilot.under(contract).among(vicinity);
        }
        anyhow::ensure!(pilot.recall(before), "the step before it ends off the course");
        pilot.see(measured);
        let decision =
            pilot.decide(recorded.time_s, &known.scan, &request, self.shadow.observer(place.step));
        report.decisions += 1;
        let outcome =
            records::Outcome::new(&decision, pilot.verdicts(), &pilot.memory(), known.stages);
        report.compare(place, &recorded.outcome, &outcome);
        Ok(())
    }
}
