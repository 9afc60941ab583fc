//! Goes through the records of a log, and finds each that is lost, repeated or out of place.

use std::io::Read;
use std::sync::Arc;

use anyhow::Result;
use fieldproof_files::format;
use fieldproof_fleet::{Course, time_of};

use crate::course::Pieces;
use crate::reader::Reader;
use crate::records::{self, Record};
use crate::report::{Place, Replayed};

/// What a replay has to act on.
pub(crate) enum Item {
    Mission(records::Mission),
    Course(Arc<Course>),
    /// A decision of the last mission, on its last course.
    Decision(Place, Box<records::Decision>),
    State(Place, records::State),
    /// A scan, a vicinity or objects, which the decisions from now on take as their input.
    Input(Record),
    /// Records are lost, so what the earlier ones said may not hold any more.
    Gap,
}

/// Acts on the items of a log. Its error is a problem of the log, after which it is told of a gap.
type Player<'a> = dyn FnMut(Item, &mut Replayed) -> Result<()> + 'a;

#[derive(Default)]
struct Sequence {
    report: Replayed,
    /// The count of the records so far, and of those of the current mission.
    records: u64,
    mission_records: u64,
    /// The current mission with its last step.
    place: Option<Place>,
    pieces: Pieces,
    /// The number of its last whole course.
    course: Option<u64>,
    /// Whether its clock is the simulator's, which follows from the step.
    is_simulated: bool,
    has_ended: bool,
}

/// Plays all of a log, and gives the verdict.
pub(crate) fn play(mut reader: Reader<impl Read>, player: &mut Player) -> Replayed {
    let mut sequence = Sequence { records: 1, ..Sequence::default() };
    for entry in &mut reader {
        match entry {
            Ok(record) => sequence.take(record, player),
            Err(damage) => sequence.report.problem(format!("{damage:#}")),
        }
    }
    let cut_off = reader.framing.is_cut || !sequence.has_ended;
    let mut report = sequence.report;
    if !sequence.has_ended && !reader.framing.is_cut && report.problem_count == 0 {
        report.problem("the file is whole, but its last record is missing".into());
    }
    if report.decisions == 0 {
        report.problem("there is no decision to compute again".into());
    }
    let ok = report.divergences.is_empty() && report.problem_count == 0 && report.unchecked == 0;
    Replayed { format: format::REPORT, ok, cut_off, written_by: reader.header.version, ..report }
}

impl Sequence {
    fn take(&mut self, record: Record, player: &mut Player) {
        if std::mem::take(&mut self.has_ended) {
            self.report.problem("records follow the last one".into());
        }
        match record {
            Record::Header(_) => self.report.problem("there is a second header".into()),
            Record::Mission(mission) => self.mission(mission, player),
            Record::Course(piece) => self.piece(&piece, player),
            Record::Decision(decision) => self.decision(decision, player),
            Record::Scan(_) | Record::Vicinity(_) | Record::Objects(_) => {
                self.play(Item::Input(record), player)
            }
            Record::State(state) => match self.place.filter(|place| place.step == state.step) {
                Some(place) => self.play(Item::State(place, state), player),
                None => self.problem(&format!("the state of step {} is out of place", state.step)),
            },
            Record::Event(_) => self.report.events += 1,
            Record::End(records::End { records, interrupted }) => {
                if records != self.records {
                    let read = self.records;
                    self.report.problem(format!("{records} records were written, and {read} read"));
                }
                (self.has_ended, self.report.interrupted) = (true, interrupted);
            }
        }
        self.records += 1;
        self.mission_records = self.mission_records.saturating_add(1);
    }

    fn mission(&mut self, start: records::Mission, player: &mut Player) {
        let mission = start.mission;
        if self.place.is_some_and(|place| place.mission >= mission) {
            self.problem(&format!("mission {mission} is repeated or out of place"));
        }
        (self.place, self.course) = (Some(Place { mission, step: 0 }), None);
        (self.mission_records, self.is_simulated) = (0, start.job.is_some());
        self.report.missions += 1;
        self.play(Item::Mission(start), player);
    }

    fn piece(&mut self, piece: &records::Course, player: &mut Player) {
        self.course = None;
        match self.pieces.add(piece) {
            Ok(None) => {}
            Ok(Some(course)) => {
                self.course = Some(piece.course);
                self.play(Item::Course(Arc::new(course)), player);
            }
            Err(cause) => self.problem(&format!("course {} is unusable: {cause}", piece.course)),
        }
    }

    fn decision(&mut self, decision: Box<records::Decision>, player: &mut Player) {
        let place = Place { mission: decision.mission, step: decision.step };
        let before = self.place.replace(place).filter(|before| before.mission == place.mission);
        let counted = std::mem::replace(&mut self.mission_records, decision.records);
        self.report.last = Some(place);
        if before.is_none() {
            self.course = None;
        }
        if let Some(gap) = gap(before, &decision, counted) {
            self.problem(&gap);
            self.play(Item::Gap, player);
        }
        let due_s = time_of(place.step.saturating_sub(1));
        if self.is_simulated && before.is_some() && decision.time_s != due_s {
            self.problem(&format!("its time is {:?} s, and not {due_s} s", decision.time_s));
        }
        let checked = self.report.decisions;
        if self.course == Some(decision.course) {
            self.play(Item::Decision(place, decision), player);
        } else if self.course.take().is_some() || place.step == 1 {
            self.problem(&format!("its course {} is missing", decision.course));
            self.play(Item::Gap, player);
        }
        self.report.unchecked += u64::from(self.report.decisions == checked);
    }

    fn play(&mut self, item: Item, player: &mut Player) {
        if let Err(cause) = player(item, &mut self.report) {
            self.problem(&format!("{cause:#}"));
            let _ = player(Item::Gap, &mut self.report);
        }
    }

    fn problem(&mut self, problem: &str) {
        let place = self.place.map(|place| format!("{place}: ")).unwrap_or_default();
        self.report.problem(format!("{place}{problem}"));
    }
}

/// What is lost or repeated since the mission's last decision, given the count of its records.
fn gap(before: Option<Place>, decision: &records::Decision, counted: u64) -> Option<String> {
    let Some(before) = before else { return Some("the start of the mission is missing".into()) };
    let next = before.step.saturating_add(1);
    Some(match decision.step.checked_sub(next) {
        None => "it is repeated or out of place".into(),
        Some(0) if counted == decision.records => return None,
        Some(0) => "a record before it is missing or repeated".into(),
        Some(1) => format!("step {next} is missing"),
        Some(_) => format!("steps {next} to {} are missing", decision.step - 1),
    })
}
