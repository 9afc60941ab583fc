//! Turns what a pilot does into records.

use fieldproof_checks::Named;
use fieldproof_fleet::skills::Event;
use fieldproof_fleet::{
    Base, Call, Course, Decision, DriveObserver, Fault, Inputs, Job, Memory, Observer, Pilot,
    Stages, Step, Traffic, Verdict, Vicinity,
};
use fieldproof_sim::{Conditions, Object, STEP_S};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::course;
use crate::records::{self, Record};

/// Ranges that stay the same are written again after so many steps, in case a record is lost.
const SCAN_REPEAT_STEPS: u64 = 50;
/// A vicinity that stays the same is written again after so many steps.
const VICINITY_REPEAT_STEPS: u64 = 10;

/// Where records go. It keeps its first error for later, since a control step cannot take one.
pub trait Sink {
    /// Takes a record with its time on the pilot's clock.
    fn take(&mut self, time_s: f64, record: Record);

    /// Takes the reason why a record could not be made.
    fn fail(&mut self, cause: anyhow::Error);
}

/// What a simulated drive depends on, beside the course, the stages and the control requests.
#[derive(Serialize, Deserialize)]
pub(crate) struct SimulatedJob {
    pub conditions: Conditions,
    pub seed: u64,
    pub fault: Option<(Fault, u64)>,
}

/// A [`DriveObserver`] that records one pilot after another.
pub struct Recorder<S> {
    pub(crate) sink: S,
    /// The number of the next mission.
    next: u64,
    mission: Option<Recording>,
}

/// What has been recorded of one mission.
#[derive(Default)]
struct Recording {
    number: u64,
    /// The mission's record waits for the first decision, which tells the gear.
    start: Option<records::Mission>,
    /// Records that wait for the next decision, since a pilot's clock may start anywhere.
    waiting: Vec<Record>,
    records: u64,
    courses: u64,
    steps: u64,
    time_s: f64,
    memory: Memory,
    /// The pilot's state before the first decision.
    first_memory: Memory,
    stages: Stages,
    vicinity: Vicinity,
    vicinity_due: u64,
    ranges_m: Vec<f64>,
    scan_due: u64,
    objects: Vec<Object>,
}

impl<S: Sink> Recorder<S> {
    pub(crate) fn new(sink: S, first_mission: u64) -> Self {
        Self { sink, next: first_mission, mission: None }
    }

    /// Starts a mission that can be driven again. Call it before [`fieldproof_fleet::Slot::start`].
    pub fn start_job(&mut self, job: &Job) {
        let Job { conditions, seed, fault, .. } = *job;
        let json = self.json(&SimulatedJob { conditions, seed, fault });
        self.begin(job.stages, json);
    }

    /// Starts on a pilot that is under way. Such a mission replays, but cannot be driven again.
    pub fn join(&mut self, pilot: &Pilot) {
        self.begin(pilot.stages(), None);
        self.course(pilot.course());
        let (mission, _) = self.mission();
        (mission.memory, mission.first_memory) = (pilot.memory(), pilot.memory());
    }

    /// Records anything that has happened, at a time on the pilot's clock. A viewer shows it as a
    /// log message, under the name that its key `event` has.
    pub fn event(&mut self, time_s: f64, event: &impl Serialize) {
        let Some(json) = self.json(event) else { return };
        if let Some(mission) = self.mission.as_mut().filter(|mission| mission.start.is_none()) {
            mission.records += 1;
        }
        self.sink.take(time_s, Record::Event(records::Event { time_s, json }));
    }

    fn json(&mut self, value: &impl Serialize) -> Option<String> {
        serde_json::to_string(value).map_err(|cause| self.sink.fail(cause.into())).ok()
    }

    fn begin(&mut self, stages: Stages, job: Option<String>) {
        let (number, shielded) = (self.next, stages != Stages::Unshielded);
        let start = records::Mission { mission: number, shielded, job, ..Default::default() };
        // The first decision tells whether the chain has the guard.
        let (start, stages) = (Some(start), if shielded { Stages::Unguarded } else { stages });
        self.mission = Some(Recording { number, start, stages, ..Recording::default() });
        self.next += 1;
    }

    fn mission(&mut self) -> (&mut Recording, &mut S) {
        if self.mission.is_none() {
            self.begin(Stages::Shielded, None);
        }
        (self.mission.get_or_insert_default(), &mut self.sink)
    }
}

impl Recording {
    fn put(&mut self, sink: &mut impl Sink, record: Record) {
        self.records += 1;
        sink.take(self.time_s, record);
    }

    fn put_scan(&mut self, sink: &mut impl Sink, ranges_m: &[f64]) {
        let pairs = self.ranges_m.iter().zip(ranges_m);
        let changed_bits = pairs.fold(0, |bits, (old, new)| bits | (old.to_bits() ^ new.to_bits()));
        if changed_bits != 0 || self.ranges_m.len() != ranges_m.len() || self.steps >= self.scan_due
        {
            ranges_m.clone_into(&mut self.ranges_m);
            self.scan_due = self.steps + SCAN_REPEAT_STEPS;
            self.put(sink, Record::Scan(ranges_m.to_vec()));
        }
    }
}

impl<S: Sink> Observer for Recorder<S> {
    fn course(&mut self, course: &Course) {
        let (mission, _) = self.mission();
        mission.courses += 1;
        mission.waiting.extend(course::pieces(mission.courses, course).map(Record::Course));
    }

    #[inline]
    fn call(&mut self, call: Call) {
        let Some(mission) = &mut self.mission else { return };
        match call {
            Call::LaunchHold { output, .. } => mission.memory.chain.held_steps = output.held_steps,
            Call::Gear { state, output, .. } => {
                if mission.start.is_some() {
                    mission.first_memory.chain.gear = state;
                }
                mission.memory.chain.gear = output.state;
            }
            Call::Chain { params, state, output, .. } => {
                if let Some(start) = &mut mission.start {
                    start.contract = Some(params.guard.to_named().to_string());
                    (mission.first_memory.chain, mission.stages) = (*state, Stages::Shielded);
                }
                mission.memory.chain = output.state;
            }
            _ => {}
        }
    }

    fn vicinity(&mut self, vicinity: &Vicinity) {
        let (mission, _) = self.mission();
        let is_due = *vicinity != mission.vicinity || mission.steps >= mission.vicinity_due;
        if is_due && mission.stages == Stages::Shielded {
            mission.vicinity.clone_from(vicinity);
            mission.vicinity_due = mission.steps + VICINITY_REPEAT_STEPS;
            mission.waiting.push(Record::Vicinity(vicinity.into()));
        }
    }

    fn decided(&mut self, inputs: &Inputs, base: &Base, decision: &Decision, verdicts: &[Verdict]) {
        let (mission, sink) = self.mission();
        (mission.time_s, mission.memory.base) = (inputs.time_s, *base);
        mission.steps += 1;
        let start = mission.start.take().map(|start| {
            let memory = records::Memory::new(&mission.first_memory, mission.stages);
            Record::Mission(records::Mission { memory, ..start })
        });
        for record in start.into_iter().chain(std::mem::take(&mut mission.waiting)) {
            mission.put(sink, record);
        }
        mission.put_scan(sink, inputs.scan.ranges_m());
        let decision = records::Decision {
            mission: mission.number,
            step: mission.steps,
            records: mission.records,
            course: mission.courses,
            time_s: inputs.time_s,
            measured: inputs.measured.into(),
            scan_reach_m: inputs.scan.reach_m,
            scan_age_s: inputs.scan.age_s,
            wish: inputs.request.into(),
            outcome: records::Outcome::new(decision, verdicts, &mission.memory, mission.stages),
        };
        mission.put(sink, Record::Decision(Box::new(decision)));
    }

    fn event(&mut self, event: &Event) {
        Self::event(self, event.t, event);
    }
}

impl<S: Sink> DriveObserver for Recorder<S> {
    #[inline]
    fn controller(&mut self) -> impl Observer {
        self
    }

    fn traffic(&mut self, traffic: &Traffic) {
        let ((mission, _), objects) = (self.mission(), traffic.objects());
        if objects != mission.objects {
            objects.clone_into(&mut mission.objects);
            let objects = objects.iter().map(Into::into).collect();
            mission.waiting.push(Record::Objects(records::Objects { objects }));
        }
    }

    fn step(&mut self, step: &Step) {
        let (mission, sink) = self.mission();
        mission.time_s += STEP_S;
        mission.put(sink, Record::State(records::State::new(mission.steps, step.report)));
        let time_s = mission.time_s;
        for contact in step.traffic.contacts() {
            self.event(time_s, &json!({ "event": "contact_began", "contact": contact }));
        }
    }
}
