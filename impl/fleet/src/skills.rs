//! Skills on a simulated vehicle.
//!
//! ```
//! use fieldproof_fleet::skills::{Code, Server, Settings, Skill, SkillDrive};
//! use fieldproof_fleet::{Job, Params, ControlRequest};
//! use fieldproof_map::Map;
//! use fieldproof_route::EdgeCosts;
//!
//! let params = Params::default();
//! let map = Map::build(fieldproof_synthetic::farm_of(1, 8), params.turning())?;
//! let server = Server::new(&map, EdgeCosts::lengths(&map).into(), &params, Settings::default())?;
//! let job = Job::standing(&map.land, map.home.pose, &params)?;
//! let mut vehicle = SkillDrive::new(server, job, &mut ())?;
//! vehicle.request(Skill::goto("F01"), &mut ());
//! while vehicle.is_busy() {
//!     vehicle.step(ControlRequest::FOLLOW, &mut ());
//! }
//! let last = vehicle.controller().take_events().next_back();
//! assert_eq!(last.and_then(|event| event.code()), Some(Code::Done));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use fieldproof_onboard::controller::Activity;
pub use fieldproof_onboard::skills::*;
use fieldproof_onboard::{BadParams, ControlRequest, Controller};
use fieldproof_sim::{Object, OutOfRange};

use crate::drive::Drive;
use crate::job::Job;
use crate::observer::DriveObserver;
use crate::slot::Slot;
use crate::traffic::{BadScenario, Scenario};

/// A [`Drive`] whose controller runs skills, and plans as soon as it needs to. Each vehicle has its
/// own clock, objects, plan and events, so any number of them can run on any threads.
#[derive(Debug)]
pub struct SkillDrive<'a> {
    drive: Drive<'a>,
    /// A scenario that waits for the first course, along which it is laid.
    scenario: Option<Scenario>,
}

impl<'a> SkillDrive<'a> {
    /// A vehicle that waits for its first skill. See [`Job::standing`].
    pub fn new(
        server: Server<'a>,
        job: Job,
        observer: &mut impl DriveObserver,
    ) -> Result<Self, BadParams> {
        let slot = Slot::new(&server.map().land, server.params())?;
        Ok(Self { drive: Drive::start(slot, job, Some(server), observer)?, scenario: None })
    }

    /// The server that runs the skills.
    pub fn server(&self) -> &Server<'a> {
        self.drive.controller().server().expect("the drive was started with a server")
    }

    /// The controller, which has the events and takes the mission's plan.
    pub fn controller(&mut self) -> &mut Controller<'a> {
        self.drive.controller_mut()
    }

    /// The simulated drive.
    pub fn drive(&self) -> &Drive<'a> {
        &self.drive
    }

    /// Whether a skill is running.
    pub fn is_busy(&self) -> bool {
        !matches!(self.drive.controller().activity(), Activity::Idle(_))
    }

    /// Replaces the objects that the caller moves. See [`Drive::set_objects`].
    pub fn set_objects(&mut self, rows: &[Object]) -> Result<(), OutOfRange> {
        self.drive.set_objects(rows)
    }

    /// Replaces the objects that have scripts. If any is placed along the path, all appear with
    /// the next new plan. A skill on whose course they do not fit fails, and they wait for another.
    pub fn set_scenario(&mut self, scenario: Scenario) -> Result<(), BadScenario> {
        scenario.check()?;
        let laid =
            scenario.is_fixed().then(|| scenario.lay(&self.drive.job().course)).transpose()?;
        self.scenario = laid.is_none().then_some(scenario);
        self.drive.set_scenario(laid);
        Ok(())
    }

    /// Requests a skill, and tells whether it was taken. A vehicle that stands has its plan then.
    pub fn request(&mut self, skill: Skill, observer: &mut impl DriveObserver) -> bool {
        let is_taken = self.controller().request(skill, &mut observer.controller()).is_ok();
        self.follow(observer);
        is_taken
    }

    /// Brakes a vehicle that no skill drives, until it stands.
    pub fn come_to_rest(&mut self, observer: &mut impl DriveObserver) {
        let stopped_mps = self.drive.params().task.stopped_mps;
        for _ in 0..BRAKING_LIMIT_STEPS {
            if self.drive.vehicle().report().speed_mps.abs() >= stopped_mps {
                self.step(ControlRequest::STOP, observer);
            }
        }
    }

    /// Drives one control step. The control request counts only while a skill drives.
    pub fn step(&mut self, request: ControlRequest, observer: &mut impl DriveObserver) {
        self.drive.step_with(&request, observer);
        self.follow(observer);
    }

    /// Plans if need be, and lays a scenario that waits along the new course.
    fn follow(&mut self, observer: &mut impl DriveObserver) {
        self.controller().plan(&mut observer.controller());
        if !self.drive.judge_new_course(observer) {
            return;
        }
        let course = &self.drive.job().course;
        let waiting = self.scenario.as_ref().filter(|_| course.path.length_m() > 0.0);
        match waiting.map(|scenario| scenario.lay(course)) {
            Some(Ok(laid)) => {
                self.drive.set_scenario(Some(laid));
                self.scenario = None;
            }
            Some(Err(cause)) => {
                let cause = format!("the scenario does not fit the route: {cause}");
                self.controller().fail_skill(cause, &mut observer.controller());
            }
            None => {}
        }
    }
}
