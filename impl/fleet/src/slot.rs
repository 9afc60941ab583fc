//! One vehicle, and the control step of its mission.

use fieldproof_checked::Refusal;
use fieldproof_checked::action::Normalised;
use fieldproof_checked::automaton::State;
use fieldproof_checked::gear::Direction;
use fieldproof_map::Pose;
use fieldproof_map::geometry::angle;
use fieldproof_map::land::Land;
use fieldproof_sim::{
    Command, Gear, Measured, OutOfRange, Report, STEP_S, Scan, Start, Vehicle, World,
};

use crate::pay::{Driven, action_of, pay};
use crate::score::Tally;
use crate::tracker::Tracker;
use crate::{
    BadParams, Base, Chain, Decision, Ending, Fault, Job, Params, Pay, Progress, Score, Senses,
    Watch,
};

/// Even the shortest path may take this long, since the vehicle may have to steer and shift first.
const LEAST_TIME_LIMIT_S: f64 = 20.0;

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
    /// What it did for the mission.
    pub progress: &'a Progress,
    /// Its reward, unless a guard refused it.
    pub pay: Result<Pay, Refusal>,
}

/// A vehicle without a mission. It keeps its memory, so that the next one allocates little.
#[derive(Debug)]
pub struct Slot<'a> {
    land: &'a Land,
    params: &'a Params,
    vehicle: Vehicle,
    tracker: Tracker,
    /// The time limit, as a multiple of a path's reference time.
    patience: f64,
    /// What the chain reads in place of the true scan, once that has broken.
    spoilt: Option<Scan>,
}

/// A vehicle on a mission. It has read its sensors, and waits for the policy's action.
#[derive(Debug)]
pub struct Drive<'a> {
    slot: Slot<'a>,
    job: Job,
    chain: Chain,
    measured: Measured,
    base: Base,
    action: Normalised,
    tally: Box<Tally>,
}

impl<'a> Slot<'a> {
    /// A vehicle on some land.
    pub fn new(land: &'a Land, params: &'a Params) -> Result<Self, BadParams> {
        params.check()?;
        let vehicle = Vehicle::new(&params.vehicle).map_err(BadParams::Vehicle)?;
        let patience = params.task.time_limit_ratio * params.sight_delay();
        Ok(Self { land, params, vehicle, patience, tracker: Tracker::default(), spoilt: None })
    }

    /// Puts the vehicle on the first point of a job's path, at the speed of the profile there.
    pub fn start(mut self, job: Job, watch: &mut impl Watch) -> Result<Drive<'a>, OutOfRange> {
        let (params, path) = (self.params, &job.course.path);
        let first = &path.points[0];
        let rolling = Command {
            curvature: if first.speed_mps > 0.0 { first.curvature } else { 0.0 },
            speed: if first.backwards { 0.0 - first.speed_mps } else { first.speed_mps },
        };
        let pose = Pose::new(first.at, angle(first.heading));
        self.vehicle.reserve(path.length_m());
        let start =
            Start { pose, speed_mps: rolling.speed, curvature: rolling.curvature, seed: job.seed };
        let gear = self.vehicle.reset(&self.world(), start, &job.conditions)?.gear;
        let time_limit_s = self.patience * path.reference_time_s;
        self.tracker.start(&job.course, time_limit_s.max(LEAST_TIME_LIMIT_S), watch);
        self.spoilt = None;
        let direction = if gear == Gear::Reverse { Direction::Reverse } else { Direction::Forward };
        let mut drive = Drive {
            chain: Chain::new(params, job.stages, direction).engaged_with(rolling),
            measured: Measured {
                pose,
                speed_mps: rolling.speed,
                curvature: rolling.curvature,
                gear,
            },
            base: Base::default(),
            action: Normalised::default(),
            tally: Box::default(),
            slot: self,
            job,
        };
        drive.sense();
        Ok(drive)
    }

    fn world(&self) -> World<'a> {
        let Land { ground, obstacles, terrain, edge } = self.land;
        World { ground, obstacles, terrain, edge: *edge }
    }
}

impl<'a> Drive<'a> {
    /// What is being driven.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// The count of the steps so far.
    pub fn steps(&self) -> u64 {
        self.tally.totals.steps
    }

    /// The phase of the mission.
    pub fn phase(&self) -> State {
        self.slot.tracker.state
    }

    /// What the chain will read in this step.
    pub fn senses(&self) -> Senses<'_> {
        let scan = self.slot.spoilt.as_ref().unwrap_or(self.slot.vehicle.scan());
        Senses { base: &self.base, measured: &self.measured, scan }
    }

    /// The true vehicle.
    pub fn vehicle(&self) -> &Vehicle {
        &self.slot.vehicle
    }

    /// Drives one control step with a policy's action, and reads the sensors for the next one.
    /// After the step that gives an ending, [`Self::finish`] the drive. It does not allocate.
    #[inline]
    pub fn step(&mut self, action: Normalised, watch: &mut impl Watch) -> Progress {
        let is_heard = self.fault() != Some(Fault::SilentController);
        let Self { slot, job, chain, base, measured, .. } = self;
        let (params, course, world) = (slot.params, &*job.course, slot.world());
        let scan = slot.spoilt.as_ref().unwrap_or(slot.vehicle.scan());
        let decision = chain.decide(
            params,
            course,
            Senses { base, measured, scan },
            (action, job.gain),
            watch,
        );
        let commands = chain.send(is_heard.then_some(decision.command), watch);
        let gear = decision
            .shift
            .filter(|_| is_heard)
            .map(|to| if to == Direction::Reverse { Gear::Reverse } else { Gear::Low });
        let report = slot.vehicle.step(&world, &commands, gear);

        let progress = slot.tracker.step(&params.task, course, base.stretch, report, watch);
        let actions = [self.action, action_of(params, &decision, watch)];
        let pay = pay(
            params,
            course,
            &Driven { decision: &decision, report, progress: &progress, actions },
            watch,
        );
        let step = Step {
            number: self.tally.totals.steps + 1,
            base,
            decision: &decision,
            report,
            progress: &progress,
            pay,
        };
        self.tally.add(&step, actions);
        watch.step(&step);
        self.action = actions[1];
        self.sense();
        progress
    }

    /// The score, and the vehicle for another mission.
    pub fn finish(self, ending: Ending) -> (Score, Slot<'a>) {
        let (course, ground_weight) = (&self.job.course, self.slot.params.reward.ground_weight);
        let coverage = self.slot.tracker.coverage(course);
        (self.tally.score(ending, coverage, course.path.reference_time_s, ground_weight), self.slot)
    }

    #[inline]
    fn fault(&self) -> Option<Fault> {
        self.job.fault.filter(|&(_, from)| self.steps() >= from).map(|(fault, _)| fault)
    }

    #[inline]
    fn sense(&mut self) {
        self.measured = self.slot.vehicle.sense(&self.slot.world());
        if let Some(fault) = self.fault() {
            self.spoil(fault);
        }
        self.base = self.base.next(self.slot.params, &self.job.course, &self.measured);
    }

    #[cold]
    fn spoil(&mut self, fault: Fault) {
        let spoil: fn(&mut Scan) = match fault {
            Fault::EmptyScan => |scan| scan.set_ranges(&[]),
            Fault::DeadScan => |scan| scan.ranges_m_mut().fill(0.0),
            Fault::NanScan => |scan| scan.ranges_m_mut().fill(f64::NAN),
            Fault::StaleScan => |scan| scan.age_s += STEP_S,
            Fault::NanPose => {
                self.measured.pose.x = f64::NAN;
                return;
            }
            Fault::SilentController => return,
        };
        let Slot { vehicle, spoilt, .. } = &mut self.slot;
        spoil(spoilt.get_or_insert_with(|| vehicle.scan().clone()));
    }
}
