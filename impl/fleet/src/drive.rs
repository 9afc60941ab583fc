//! The control step of one simulated vehicle.

use std::sync::Arc;

use fieldproof_checked::Refusal;
use fieldproof_checked::action::{Normalised, to_action};
use fieldproof_checked::automaton::State;
use fieldproof_checked::gear::Direction;
use fieldproof_sim::{Command, Gear, Measured, Object, OutOfRange, Report, STEP_S, Scan, Vehicle};

use crate::clock::time_of;
use crate::pay::{Driven, action_of, pay};
use crate::score::{Tally, Totals};
use crate::traffic::Staged;
use crate::{
    Base, Chunk, Course, Decision, Ending, Fault, Hindrance, Job, Observation, Pay, Pilot,
    Progress, Proposal, Score, Senses, Slot, Traffic, Verdict, Watch, Wish,
};

/// All of one control step.
#[derive(Clone, Copy, Debug)]
pub struct Step<'a> {
    /// Counting from 1. The step ends at this many tenths of a second.
    pub number: u64,
    /// What the reference driver asked for.
    pub base: &'a Base,
    /// What the chain made of it.
    pub decision: &'a Decision,
    /// The true state after it.
    pub report: &'a Report,
    /// The objects after it.
    pub traffic: &'a Traffic,
    /// What it did for the mission.
    pub progress: &'a Progress,
    /// Its reward, unless a guard refused it.
    pub pay: Result<Pay, Refusal>,
}

/// A vehicle on a mission. It has read its sensors, and waits for the policy's action.
#[derive(Debug)]
pub struct Drive<'a> {
    pub(crate) slot: Slot<'a>,
    job: Job,
    pilot: Pilot<'a>,
    /// The last final command.
    pub(crate) action: Normalised,
    /// The last action of a flat policy.
    pub(crate) asked: Normalised,
    tally: Box<Tally>,
}

impl<'a> Drive<'a> {
    pub(crate) fn new(slot: Slot<'a>, job: Job, pilot: Pilot<'a>) -> Self {
        let Measured { curvature, speed_mps: speed, .. } = *pilot.measured();
        let action = to_action(&slot.params.shield, Command { curvature, speed });
        let mut drive = Self { slot, job, pilot, action, asked: action, tally: Box::default() };
        drive.sense();
        drive
    }

    /// What is being driven.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// The count of the steps so far.
    pub fn steps(&self) -> u64 {
        self.tally.totals.steps
    }

    /// The sums so far.
    pub fn totals(&self) -> &Totals {
        &self.tally.totals
    }

    /// The time of the steps so far.
    pub fn time_s(&self) -> f64 {
        time_of(self.steps())
    }

    /// The phase of the mission.
    pub fn phase(&self) -> State {
        self.slot.tracker.state
    }

    /// What the chain will read in this step.
    pub fn senses(&self) -> Senses<'_> {
        Senses { base: self.pilot.base(), measured: self.pilot.measured(), scan: self.slot.scan() }
    }

    /// What drives it.
    pub fn pilot(&self) -> &Pilot<'a> {
        &self.pilot
    }

    /// What a model needs to propose chunks for this step.
    pub fn observe(&self) -> Observation<'_> {
        self.pilot.observe(self.time_s(), self.slot.scan())
    }

    /// See [`Pilot::default_chunk`].
    pub fn default_chunk(&self) -> Chunk {
        self.pilot.default_chunk(self.slot.scan())
    }

    /// See [`Pilot::chunk_along`].
    pub fn chunk_along(&self, line: impl Fn(f64) -> f64) -> Chunk {
        self.pilot.chunk_along(self.slot.scan(), line)
    }

    /// What became of each chunk of the last step.
    pub fn verdicts(&self) -> &[Verdict] {
        self.pilot.verdicts()
    }

    /// The true vehicle.
    pub fn vehicle(&self) -> &Vehicle {
        &self.slot.vehicle
    }

    /// The objects round it.
    pub fn traffic(&self) -> &Traffic {
        &self.slot.traffic
    }

    /// Replaces the objects that the caller moves, and scans again.
    pub fn set_objects(&mut self, rows: &[Object]) -> Result<(), OutOfRange> {
        self.slot.traffic.set_rows(rows)?;
        self.look_again();
        Ok(())
    }

    /// Replaces the objects that have scripts, which start anew, and scans again. The scenario may
    /// have been laid along any course. The rows stay.
    pub fn set_scenario(&mut self, scenario: Option<Arc<Staged>>) {
        let Self { slot, job, .. } = self;
        job.scenario = scenario.clone();
        slot.traffic.set_scenario(scenario);
        slot.traffic.follow(&job.course);
        if job.time_limit_s.is_none() {
            slot.tracker.allow(slot.traffic.delay_s());
        }
        self.look_again();
    }

    /// Goes on along another course, which starts where the vehicle is.
    pub fn follow(&mut self, course: Arc<Course>, watch: &mut impl Watch) {
        (self.job.course, self.job.segment) = (course.clone(), None);
        self.slot.track(&self.job, watch);
        self.pilot.follow(course, watch);
        self.pilot.see(*self.pilot.measured());
    }

    /// Drives one control step with a policy's action, and reads the sensors for the next one.
    /// After the step that gives an ending, [`Self::finish`] the drive. It does not allocate.
    #[inline]
    pub fn step(&mut self, action: Normalised, watch: &mut impl Watch) -> Progress {
        self.step_with(&Wish::residual(action, self.job.gain), watch).1
    }

    /// The same with any wish.
    #[inline]
    pub fn step_with(&mut self, wish: &Wish, watch: &mut impl Watch) -> (Decision, Progress) {
        let (time_s, is_heard) = (self.time_s(), self.fault() != Some(Fault::SilentController));
        let Self { slot, job, pilot, .. } = self;
        let (params, course, world) = (slot.params, &*job.course, slot.world());
        watch.traffic(&slot.traffic);
        let decision = pilot.decide(time_s, slot.scan(), wish, watch);
        let commands = pilot.send(is_heard.then_some(decision.command), watch);
        let base = pilot.base();
        let gear = decision
            .shift
            .filter(|_| is_heard)
            .map(|to| if to == Direction::Reverse { Gear::Reverse } else { Gear::Low });
        let among_objects;
        let report = if slot.traffic.is_idle() {
            slot.vehicle.step(&world, &commands, gear)
        } else {
            among_objects =
                slot.step_among_objects(&commands, gear, wish.proposal != Proposal::Stop);
            &among_objects
        };

        if job.time_limit_s.is_none() {
            slot.tracker.allow_for(&params.task, &decision, report.speed_mps);
        }
        let progress = slot.tracker.step(&params.task, course, base.stretch, report, watch);
        let actions = [self.action, action_of(params, &decision, watch)];
        let segment = job.segment.as_ref();
        let driven = Driven { decision: &decision, report, progress: &progress, actions, segment };
        let pay = pay(params, course, &driven, watch);
        let step = Step {
            number: self.tally.totals.steps + 1,
            base,
            decision: &decision,
            report,
            traffic: &slot.traffic,
            progress: &progress,
            pay,
        };
        let hindrance = if is_heard { decision.hindrance() } else { Some(Hindrance::Watchdog) };
        self.tally.add(&step, hindrance, actions);
        self.tally.totals.chunks.count(pilot.verdicts());
        watch.step(&step);
        self.action = actions[1];
        self.sense();
        (decision, progress)
    }

    /// The score, and the vehicle for another mission.
    pub fn finish(self, ending: Ending) -> (Score, Slot<'a>) {
        let (course, ground_weight) = (&self.job.course, self.slot.params.reward.ground_weight);
        let coverage = self.slot.tracker.coverage(course);
        let (time_s, is_electric) =
            (course.path.reference_time_s, self.slot.params.vehicle.drive.electric);
        let score = self.tally.score(ending, coverage, time_s, ground_weight, is_electric);
        (Score { traffic: self.slot.traffic.encounters().cloned(), ..score }, self.slot)
    }

    #[inline]
    fn fault(&self) -> Option<Fault> {
        self.job.fault.filter(|&(_, from)| self.steps() >= from).map(|(fault, _)| fault)
    }

    #[inline]
    fn sense(&mut self) {
        let mut measured = self.slot.vehicle.sense(&self.slot.world(), self.slot.traffic.objects());
        if let Some(fault) = self.fault() {
            self.spoil(fault, &mut measured);
        }
        self.pilot.see(measured);
    }

    /// In place of the step's last scan, so that only the objects that are there now count.
    fn look_again(&mut self) {
        self.slot.vehicle.look(&self.slot.world(), self.slot.traffic.objects());
        if let Some((fault, _)) = self.job.fault.filter(|&(_, from)| from == self.steps()) {
            self.slot.spoilt = None;
            self.spoil(fault, &mut self.pilot.measured().clone());
        }
    }

    #[cold]
    fn spoil(&mut self, fault: Fault, measured: &mut Measured) {
        let spoil: fn(&mut Scan) = match fault {
            Fault::EmptyScan => |scan| scan.set_ranges(&[]),
            Fault::DeadScan => |scan| scan.ranges_m_mut().fill(0.0),
            Fault::NanScan => |scan| scan.ranges_m_mut().fill(f64::NAN),
            Fault::StaleScan => |scan| scan.age_s += STEP_S,
            Fault::NanPose => {
                measured.pose.x = f64::NAN;
                return;
            }
            Fault::WeakBrakes => return self.slot.vehicle.weaken_brakes(1.0 / 3.0),
            Fault::SilentController => return,
        };
        let Slot { vehicle, spoilt, .. } = &mut self.slot;
        spoil(spoilt.get_or_insert_with(|| vehicle.scan().clone()));
    }
}
