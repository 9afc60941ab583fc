//! Drives a simulated vehicle again with the control requests and the objects of a log.

use std::io::Read;

use anyhow::{Context, Result};
use fieldproof_fleet::{Drive, DriveObserver, Job, Params, Slot, Step};
use fieldproof_map::land::Land;
use fieldproof_sim::Object;

use crate::reader::Reader;
use crate::recorder::Simulated;
use crate::records;
use crate::report::{Place, Replayed};
use crate::sequence::{self, Item, Player};

/// Drives each mission of a log again on some land, and compares each decision and each state.
///
/// A mission is left at its first difference, since all that follows would differ too.
pub fn drive_again(reader: Reader<impl Read>, land: &Land) -> Replayed {
    let params = reader.params;
    let mut again =
        Redrive { land, params: &params, start: None, drive: None, state: LastState(None) };
    sequence::play(reader, &mut again)
}

struct Redrive<'a> {
    land: &'a Land,
    params: &'a Params,
    /// A mission that waits for its course.
    start: Option<records::Mission>,
    drive: Option<Drive<'a>>,
    state: LastState,
}

/// The state after the last step.
struct LastState(Option<records::State>);

impl DriveObserver for LastState {
    fn step(&mut self, step: &Step) {
        self.0 = Some(records::State::new(step.number, step.report));
    }
}

impl Player for Redrive<'_> {
    fn play(&mut self, item: Item, report: &mut Replayed) -> Result<()> {
        match (item, &mut self.drive) {
            (Item::Mission(start), _) => (self.start, self.drive) = (Some(start), None),
            (Item::Gap, _) => (self.start, self.drive) = (None, None),
            (Item::Course(course), Some(drive)) => drive.follow(course, &mut ()),
            (Item::Course(course), None) => {
                let Some(start) = self.start.take() else { return Ok(()) };
                let job = start.job.as_ref().context("it is not a whole simulated drive")?;
                let Simulated { conditions, seed, fault } =
                    serde_json::from_str(job).context("its job cannot be read")?;
                let job =
                    Job { conditions, seed, fault, stages: start.stages(), ..Job::new(course) };
                self.drive = Some(Slot::new(self.land, self.params)?.start(job, &mut ())?);
            }
            (Item::Objects(records::Objects { objects }), Some(drive)) => {
                drive.set_objects(&objects.iter().map(Object::from).collect::<Vec<_>>())?;
            }
            (Item::Decision(place, recorded), Some(_)) => self.step(place, &recorded, report)?,
            (Item::State(place, recorded), Some(_)) => {
                let state = self.state.0.take().context("its state is repeated")?;
                report.states += 1;
                if !report.compare(place, &recorded, &state) {
                    self.drive = None;
                }
            }
            _ => {}
        }
        Ok(())
    }
}

impl Redrive<'_> {
    fn step(
        &mut self,
        place: Place,
        recorded: &records::Decision,
        report: &mut Replayed,
    ) -> Result<()> {
        let Some(drive) = &mut self.drive else { return Ok(()) };
        let senses = drive.senses();
        let (base, measured) = (*senses.base, senses.measured.into());
        let (scan_reach_m, scan_age_s) = (senses.scan.reach_m, senses.scan.age_s);
        let (decision, _) =
            drive.step_with(&recorded.wish.request(&mut Vec::new())?, &mut self.state);
        // The drive has gone on to the next measurement, which moves only the base.
        let memory = fieldproof_fleet::Memory { base, ..drive.pilot().memory() };
        let outcome =
            records::Outcome::new(&decision, drive.verdicts(), &memory, drive.pilot().stages());
        let again =
            records::Decision { measured, scan_reach_m, scan_age_s, outcome, ..recorded.clone() };
        report.decisions += 1;
        if !report.compare(place, recorded, &again) {
            self.drive = None;
        }
        Ok(())
    }
}
