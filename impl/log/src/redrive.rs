//! Drives a simulated vehicle again with the control requests and the objects of a log.

use std::io::Read;

use anyhow::{Context, Result};
use fieldproof_fleet::{Drive, DriveObserver, Job, Slot, Step};
use fieldproof_map::land::Land;
use fieldproof_sim::Object;

use crate::reader::Reader;
use crate::recorder::SimulatedJob;
use crate::records::{self, Decision, Outcome, Record};
use crate::report::Replayed;
use crate::sequence::{self, Item};

/// Drives each mission of a log again on some land, and compares each decision and each state.
///
/// A mission is left at its first difference, since all that follows would differ too.
pub fn drive_again(reader: Reader<impl Read>, land: &Land) -> Replayed {
    let (params, mut state) = (reader.params, LastState(None));
    // A mission's start waits for its course, with which the drive begins.
    let (mut start, mut drive) = (None::<records::Mission>, None::<Drive>);
    sequence::play(reader, &mut |item, report| {
        match (item, &mut drive) {
            (Item::Mission(mission), _) => (start, drive) = (Some(mission), None),
            (Item::Gap, _) => (start, drive) = (None, None),
            (Item::Course(course), Some(drive)) => drive.follow(course, &mut ()),
            (Item::Course(course), None) => {
                let Some(start) = start.take() else { return Ok(()) };
                let job = start.job.as_ref().context("it is not a whole simulated drive")?;
                let SimulatedJob { conditions, seed, fault } =
                    serde_json::from_str(job).context("its job cannot be read")?;
                let job = Job {
                    conditions,
                    seed,
                    fault,
                    stages: start.stages(),
                    ..Job::new(course.clone())
                };
                // The log says when to stop. Its course has no fields, and would end at once as a route.
                drive
                    .insert(Slot::new(land, &params)?.start(job, &mut ())?)
                    .follow(course, &mut ());
            }
            (Item::Input(Record::Objects(records::Objects { objects })), Some(drive)) => {
                drive.set_objects(&objects.iter().map(Object::from).collect::<Vec<_>>())?;
            }
            (Item::Decision(place, recorded), Some(running)) => {
                let again = step_again(running, &recorded, &mut state)?;
                report.decisions += 1;
                if !report.compare(place, &*recorded, &again) {
                    drive = None;
                }
            }
            (Item::State(place, recorded), Some(_)) => {
                let again = state.0.take().context("its state is repeated")?;
                report.states += 1;
                if !report.compare(place, &recorded, &again) {
                    drive = None;
                }
            }
            _ => {}
        }
        Ok(())
    })
}

/// The state after the last step.
struct LastState(Option<records::State>);

impl DriveObserver for LastState {
    fn step(&mut self, step: &Step) {
        self.0 = Some(records::State::new(step.number, step.report));
    }
}

/// Takes a step with a recorded control request, and gives the decision's record.
fn step_again(drive: &mut Drive, recorded: &Decision, state: &mut LastState) -> Result<Decision> {
    let senses = drive.senses();
    let measured = senses.measured.into();
    let (scan_reach_m, scan_age_s) = (senses.scan.reach_m, senses.scan.age_s);
    let (decision, _) = drive.step_with(&recorded.wish.request(&mut Vec::new())?, state);
    let outcome =
        Outcome::new(&decision, drive.verdicts(), &drive.pilot().memory(), drive.pilot().stages());
    Ok(Decision { measured, scan_reach_m, scan_age_s, outcome, ..recorded.clone() })
}
