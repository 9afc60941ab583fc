//! A simulated vehicle with the controller that ships, stepped together.

use std::sync::Arc;

use fieldproof_checked::action::{Normalised, to_action};
use fieldproof_checked::automaton::State;
use fieldproof_checked::gear::Direction;
use fieldproof_checked::shaping;
use fieldproof_map::land::Land;
use fieldproof_onboard::controller::{Reading, SimulatedStart, TimedScan};
use fieldproof_onboard::observation::{self, Layout};
use fieldproof_onboard::skills::Server;
use fieldproof_onboard::tracker::Status;
use fieldproof_onboard::{
    ActionKind, Agent, Call, Chunk, ControlRequest, Controller, Course, Decision, Ending,
    Hindrance, Observation, Observer, Params, Pilot, PolicyState, Progress, Proposal, Senses,
    Verdict, Watchdog, chunk, time_of,
};
use fieldproof_sim::{Command, Gear, Measured, Object, OutOfRange, Report, STEP_S, Start, Vehicle};

use crate::job::{Fault, Job};
use crate::observer::{DriveObserver, Step};
use crate::perception;
use crate::reward::{Driven, knots};
use crate::score::{Score, Tally, Totals};
use crate::segment::Segment;
use crate::slot::Slot;
use crate::traffic::{Staged, Traffic};
use crate::widening::contract_under;

/// A vehicle on a mission. Its controller has read the sensors, and waits for the policy's action.
#[derive(Debug)]
pub struct Drive<'a> {
    slot: Slot<'a>,
    job: Job,
    controller: Controller<'a>,
    watchdog: Watchdog,
    policy_state: PolicyState,
    /// What the sensors last gave, with any fault in it.
    measured: Measured,
    /// The ranges of a scanner that has failed.
    faulty_ranges_m: Vec<f64>,
    /// The last final command.
    action: Normalised,
    tally: Tally,
}

impl<'a> Slot<'a> {
    /// Puts the vehicle on the first point of a job's path, at the speed of the profile there.
    pub fn start(
        self,
        job: Job,
        observer: &mut impl DriveObserver,
    ) -> Result<Drive<'a>, OutOfRange> {
        Drive::start(self, job, None, observer)
    }
}

impl<'a> Drive<'a> {
    pub(crate) fn start(
        mut slot: Slot<'a>,
        job: Job,
        server: Option<Server<'a>>,
        observer: &mut impl DriveObserver,
    ) -> Result<Self, OutOfRange> {
        let (params, land, segment) = (slot.params, slot.land, job.segment.as_ref());
        let first = &job.course.path.points[segment.map_or(0, Segment::first)];
        let rolling = Command {
            curvature: if first.speed_mps > 0.0 { first.curvature } else { 0.0 },
            speed: if first.backwards { 0.0 - first.speed_mps } else { first.speed_mps },
        };
        let pose = segment.map_or_else(|| first.station().pose(), |segment| segment.pose);
        let (speed_mps, curvature) = (rolling.speed, rolling.curvature);
        let start = Start { pose, speed_mps, curvature, seed: job.seed };
        let gear = slot.vehicle.reset(&slot.world(), start, &job.conditions)?.gear;
        let measured = Measured { pose, speed_mps, curvature, gear };
        slot.traffic.reset(job.scenario.clone());
        let start = SimulatedStart {
            land,
            mapped: slot.mapped.clone(),
            params,
            contract: contract_under(params, &job.conditions, land)?,
            stages: job.stages,
            server,
            course: job.course.clone(),
            joins_at: segment.map(Segment::first),
            time_limit_s: slot.track(&job, &mut observer.controller()),
            measured,
            scan: slot.vehicle.scan().clone(),
        };
        let mut drive = Self {
            slot,
            job,
            controller: Controller::simulated(start, &mut observer.controller()),
            watchdog: Watchdog::new(params.driver.link_delay_s).engaged_with(rolling),
            policy_state: PolicyState::default(),
            measured,
            faulty_ranges_m: Vec::new(),
            action: to_action(&params.shield, rolling),
            tally: Tally::new(),
        };
        drive.measure();
        drive.pass_reading(observer);
        Ok(drive)
    }

    /// The job that is being driven.
    pub fn job(&self) -> &Job {
        &self.job
    }

    /// The parameters of the vehicle and of its task.
    pub fn params(&self) -> &'a Params {
        self.slot.params
    }

    /// The true ground and obstacles.
    pub fn land(&self) -> &'a Land {
        self.slot.land
    }

    /// The count of the steps so far.
    pub fn steps(&self) -> u64 {
        self.tally.totals.steps
    }

    /// The totals of the steps so far.
    pub fn totals(&self) -> &Totals {
        &self.tally.totals
    }

    /// The time of the steps so far.
    pub fn time_s(&self) -> f64 {
        time_of(self.steps())
    }

    /// The phase of the mission, by the true state.
    pub fn phase(&self) -> State {
        self.slot.judge.state
    }

    /// The true vehicle.
    pub fn vehicle(&self) -> &Vehicle {
        &self.slot.vehicle
    }

    /// The objects round the vehicle.
    pub fn traffic(&self) -> &Traffic {
        &self.slot.traffic
    }

    /// The vehicle's controller.
    pub fn controller(&self) -> &Controller<'a> {
        &self.controller
    }

    /// The vehicle's controller, to give it orders. The judge follows any new course that it takes.
    pub fn controller_mut(&mut self) -> &mut Controller<'a> {
        &mut self.controller
    }

    /// The controller's pilot.
    pub fn pilot(&self) -> &Pilot<'a> {
        self.controller.pilot()
    }

    /// What the chain will read in this step.
    pub fn senses(&self) -> Senses<'_> {
        self.controller.senses()
    }

    /// What a policy may know before this step.
    pub fn observation(&self) -> Observation<'_> {
        self.controller.observation(&self.slot.vehicle)
    }

    /// The vehicle as a policy gets it.
    #[inline]
    pub fn agent(&mut self) -> Agent<'_> {
        let observation = self.controller.observation(&self.slot.vehicle);
        Agent { observation, seed: self.job.seed, state: &mut self.policy_state }
    }

    /// Writes the row that a network is trained on. Only the critic's group reads the truth.
    pub fn write_for_training(
        &self,
        layout: &Layout,
        row: &mut [f32],
    ) -> Result<(), observation::Error> {
        let critic = || {
            let (course, segment) = (&*self.job.course, self.job.segment.as_ref());
            let furthest = self.slot.judge.furthest;
            let (arcs, steps) = knots(course, segment, furthest.segment..=furthest.segment + 1);
            let left =
                shaping::table(arcs, steps).map(|it| shaping::remaining(&it, furthest.arc_m));
            let ends_mission = segment.is_none_or(|segment| segment.ends_mission(course));
            Some([left.unwrap_or(0.0).max(0.0) * STEP_S / 60.0, ends_mission.into()])
        };
        layout.write_with_critic(&self.observation(), critic, row)
    }

    /// What a model needs to propose chunks for this step.
    pub fn observe(&self) -> chunk::Observation<'_> {
        self.observation().for_chunks()
    }

    /// The chunk that follows the path. See [`Pilot::default_chunk`].
    pub fn default_chunk(&self) -> Chunk {
        self.observation().default_chunk()
    }

    /// A chunk at an offset beside the path. See [`Pilot::chunk_along`].
    pub fn chunk_along(&self, line: impl Fn(f64) -> f64) -> Chunk {
        self.observation().chunk_along(line)
    }

    /// The verdict on each chunk of the last step.
    pub fn verdicts(&self) -> &[Verdict] {
        self.pilot().verdicts()
    }

    /// Replaces the objects that the caller moves, and scans again.
    pub fn set_objects(&mut self, rows: &[Object]) -> Result<(), OutOfRange> {
        self.slot.traffic.set_rows(rows)?;
        self.rescan();
        Ok(())
    }

    /// Replaces the objects that have scripts, which start anew, and scans again. The scenario may
    /// have been laid along any course. The rows stay.
    pub fn set_scenario(&mut self, scenario: Option<Arc<Staged>>) {
        let Self { slot, job, controller, .. } = self;
        job.scenario = scenario.clone();
        slot.traffic.set_scenario(scenario);
        slot.traffic.follow(&job.course);
        if job.time_limit_s.is_none() {
            slot.judge.allow(slot.traffic.delay_s());
            controller.allow(slot.traffic.delay_s());
        }
        self.rescan();
    }

    /// Follows another course from where the vehicle is, for as long as the caller steps.
    pub fn follow(&mut self, course: Arc<Course>, observer: &mut impl DriveObserver) {
        self.controller.follow_for_caller(course, &mut observer.controller());
        self.judge_new_course(observer);
    }

    /// Has the judge and the objects follow the controller's course, and says whether that is new.
    #[inline]
    pub(crate) fn judge_new_course(&mut self, observer: &mut impl DriveObserver) -> bool {
        let course = self.controller.pilot().course();
        let is_new = !Arc::ptr_eq(course, &self.job.course);
        if is_new {
            (self.job.course, self.job.segment) = (course.clone(), None);
            self.slot.track(&self.job, &mut observer.controller());
        }
        is_new
    }

    /// The control request for an action of either kind, at the job's gain.
    #[inline]
    pub fn request_for(
        &mut self,
        kind: ActionKind,
        action: Normalised,
        observer: &mut impl DriveObserver,
    ) -> ControlRequest<'static> {
        self.controller.request_for(kind, action, self.job.gain, &mut observer.controller())
    }

    /// Drives one control step with a policy's action, and reads the sensors for the next one.
    /// After the step that gives an ending, [`Self::finish`] the drive. It does not allocate.
    #[inline]
    pub fn step(&mut self, action: Normalised, observer: &mut impl DriveObserver) -> Progress {
        self.step_with(&ControlRequest::residual(action, self.job.gain), observer).1
    }

    /// Drives one control step with any control request, as [`Self::step`] does with an action.
    #[inline]
    pub fn step_with(
        &mut self,
        request: &ControlRequest,
        observer: &mut impl DriveObserver,
    ) -> (Decision, Progress) {
        self.judge_new_course(observer);
        let is_heard = self.fault() != Some(Fault::SilentController);
        let Self { slot, job, controller, watchdog, .. } = self;
        let (params, course, world) = (slot.params, &*job.course, slot.world());
        observer.traffic(&slot.traffic);
        let decision = controller.decide(*request, &mut observer.controller()).decision;
        let ticks = watchdog.step(is_heard.then_some(decision.command), &mut observer.controller());
        let (commands, Senses { base, scan, .. }) =
            (ticks.map(|tick| tick.command), controller.senses());
        let gear = decision
            .shift
            .filter(|_| is_heard)
            .map(|to| if to == Direction::Reverse { Gear::Reverse } else { Gear::Low });
        let before = slot.traffic.has_had_objects.then(|| *slot.vehicle.report());
        let report = slot.vehicle.step(&world, &commands, gear);
        let among_objects = before.map(|before| {
            let is_driving = request.proposal != Proposal::Stop && controller.is_driving();
            slot.traffic.step(
                params,
                scan,
                [&before, report],
                slot.judge.furthest.arc_m,
                is_driving,
            )
        });
        let report = among_objects.as_ref().unwrap_or(report);

        if job.time_limit_s.is_none() {
            slot.judge.allow_for(&params.task, &decision, report.speed_mps);
        }
        // Only the truth completes a mission, but one that the controller has given up is over.
        let given_up = controller.route_ending().filter(|&ending| ending != Ending::Complete);
        let Report { pose, speed_mps, slip, crop_depth_m, off_edge, contact, .. } = *report;
        let imposed = contact.then_some(Ending::Collision).or(given_up);
        // The judge changes stretch when the driver does.
        let projection = slot.judge.projection.next(course, base.stretch, pose.at());
        let status = Status { pose, projection, speed_mps, slip, crop_depth_m, off_edge, imposed };
        let progress = slot.judge.step(&params.task, course, &status, &mut observer.controller());

        let output = to_action(&params.shield, decision.command);
        observer.controller().call(Call::ToAction { input: decision.command, output });
        let (actions, segment) = ([self.action, output], job.segment.as_ref());
        let driven =
            Driven { params, course, segment, decision: &decision, report, progress, actions };
        let reward = driven.reward(&mut observer.controller());
        let step = Step {
            number: self.tally.totals.steps + 1,
            base,
            decision: &decision,
            report,
            traffic: &slot.traffic,
            progress: &progress,
            reward,
        };
        let hindrance = if is_heard { decision.hindrance() } else { Some(Hindrance::Watchdog) };
        self.tally.add(&step, hindrance, actions);
        self.tally.totals.chunks.count(controller.pilot().verdicts());
        observer.step(&step);
        self.action = actions[1];
        self.measure();
        if self.controller.takes_skills() {
            let reports = perception::reports(
                &self.controller,
                &self.slot.traffic,
                self.measured.pose,
                progress.ending,
            );
            reports.for_each(|report| self.controller.report(report));
        }
        self.pass_reading(observer);
        (decision, progress)
    }

    /// Ends the drive, and gives its score and the vehicle for another mission.
    pub fn finish(self, ending: Ending) -> (Score, Slot<'a>) {
        let Self { slot, job, tally, .. } = self;
        let score = tally.score(ending, slot.judge.coverage(&job.course), &job.course, slot.params);
        (Score { traffic: slot.traffic.encounters().cloned(), ..score }, slot)
    }

    /// Ends the drive without a score, and gives the vehicle for another mission.
    pub fn abandon(self) -> Slot<'a> {
        self.slot
    }

    #[inline]
    fn fault(&self) -> Option<Fault> {
        self.job.fault.filter(|&(_, from)| self.steps() >= from).map(|(fault, _)| fault)
    }

    /// Reads the sensors, and breaks what the job's fault breaks.
    #[inline]
    fn measure(&mut self) {
        self.measured = self.slot.vehicle.sense(&self.slot.world(), self.slot.traffic.objects());
        let beams = self.slot.params.vehicle.scan.beams;
        match self.fault() {
            Some(Fault::DeadScan) => self.faulty_ranges_m.resize(beams, 0.0),
            Some(Fault::NanScan) => self.faulty_ranges_m.resize(beams, f64::NAN),
            Some(Fault::NanPose) => self.measured.pose.x = f64::NAN,
            Some(Fault::WeakBrakes) => self.slot.vehicle.weaken_brakes(1.0 / 3.0),
            _ => {}
        }
    }

    #[inline]
    fn pass_reading(&mut self, observer: &mut impl DriveObserver) {
        let (time_s, scan) = (self.time_s(), self.slot.vehicle.scan());
        let ranges_m = match self.fault() {
            Some(Fault::StaleScan) => None,
            Some(Fault::EmptyScan | Fault::DeadScan | Fault::NanScan) => {
                Some(&self.faulty_ranges_m[..])
            }
            _ => Some(scan.ranges_m()),
        };
        let scan = ranges_m.map(|ranges_m| TimedScan { time_s, reach_m: scan.reach_m, ranges_m });
        let reading = Reading { time_s, measured: self.measured, scan };
        self.controller.sense(&reading, &mut observer.controller());
    }

    /// Replaces the step's last scan, so that only the objects that are there now count.
    fn rescan(&mut self) {
        self.slot.vehicle.rescan(&self.slot.world(), self.slot.traffic.objects());
        // No time has passed, so the controller has nothing to tell.
        self.pass_reading(&mut ());
    }
}
