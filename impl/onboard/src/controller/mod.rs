//! The controller of one vehicle, real or simulated.
//!
//! Call [`Controller::step`] each 0.1 s, and send its command to a drive-by-wire that stops by
//! itself when none comes, as a [`Watchdog`](crate::Watchdog) does. A step takes any doubles, never
//! plans, and gives a stop for whatever it cannot trust. `docs/controller.md` has the rules.
//!
//! ```
//! use fieldproof_map::Map;
//! use fieldproof_onboard::controller::{Activity, Controller, Reading, TimedScan};
//! use fieldproof_onboard::skills::{Server, Settings, Skill};
//! use fieldproof_onboard::{Gear, Measured, Params, ControlRequest};
//! use fieldproof_route::EdgeCosts;
//!
//! let params = Params::default();
//! let map = Map::build(fieldproof_synthetic::farm_of(1, 8), params.turning())?;
//! let reading = Reading {
//!     time_s: 0.0,
//!     measured: Measured { pose: map.home.pose, speed_mps: 0.0, curvature: 0.0, gear: Gear::Low },
//!     scan: Some(TimedScan { time_s: 0.0, reach_m: 40.0, ranges_m: &[f64::INFINITY; 360] }),
//! };
//! let server = Server::new(&map, EdgeCosts::lengths(&map).into(), &params, Settings::default())?;
//! let mut controller = Controller::new(server, &reading, &mut ())?;
//! controller.request(Skill::scout("F01"), &mut ())?;
//! assert_eq!(controller.activity(), Activity::NeedsPlan);
//! controller.plan(&mut ());
//! let output = controller.step(&reading, ControlRequest::FOLLOW, &mut ());
//! assert_eq!((output.activity, output.fault), (Activity::Busy, None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod navigator;
mod orchards;
mod orders;
mod plans;
mod policies;
mod signals;
#[cfg(feature = "simulation")]
mod simulation;

use std::collections::VecDeque;
use std::sync::Arc;

use fieldproof_map::land::Land;
use navigator::Navigator;
use signals::MAX_WAITING;
pub use signals::{Activity, ControlFault, NotTaken, Output, Report};
#[cfg(feature = "simulation")]
pub use simulation::SimulatedStart;

use crate::chain::Stages;
use crate::course::Course;
use crate::decision::{ControlRequest, Senses};
use crate::ending::Ending;
use crate::observer::Observer;
use crate::orchard::Coverage;
use crate::params::Params;
use crate::pilot::Pilot;
use crate::sensors::Measured;
pub use crate::sensors::{Reading, TimedScan};
use crate::skills::event::{Code, Event, Happening::ObjectSeen};
use crate::skills::server::Server;
use crate::skills::skill::Skill;

/// A vehicle that stays off its course for this long needs a new plan.
const MAX_ASTRAY_PERIODS: u32 = 50;

/// The controller of one vehicle. On a real vehicle its commands always pass the shield and the guard.
#[derive(Clone, Debug)]
pub struct Controller<'a> {
    navigator: Navigator<'a>,
    server: Option<Server<'a>>,
    coverage: Option<Box<Coverage<'a>>>,
    guidance: Guidance,
    waiting: VecDeque<Skill>,
    result: Option<Code>,
    route_ending: Option<Ending>,
    /// The reports that take effect with the next reading.
    reports: Vec<Report>,
    /// Whether a touch has been reported since the last decision.
    is_touching: bool,
    events: VecDeque<Event>,
    max_events: usize,
}

/// Who chooses the course, and says when to drive it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Guidance {
    /// The running skill chooses. Without one the vehicle stands.
    Skills,
    /// A prepared route has been followed since this time.
    Route { since_s: f64 },
    /// The coverage of an orchard has run since this time.
    Coverage { since_s: f64 },
    /// The caller chooses, as when a log is driven again.
    #[cfg(feature = "simulation")]
    Caller,
}

impl<'a> Controller<'a> {
    /// A controller with nothing to do yet. Its first step may take the same reading again.
    pub fn new(
        mut server: Server<'a>,
        first: &Reading,
        observer: &mut impl Observer,
    ) -> Result<Self, NotTaken> {
        server.router().is_real = true;
        let without_skills = Self::on_land(&server.map().land, server.params(), first, observer)?;
        Ok(Self { server: Some(server), ..without_skills })
    }

    /// A controller that knows some ground and obstacles, but no fields and no lanes. It takes all of
    /// that land as surveyed, so it refuses no route for assumed ground.
    pub fn on_land(
        land: &'a Land,
        params: &'a Params,
        first: &Reading,
        observer: &mut impl Observer,
    ) -> Result<Self, NotTaken> {
        params.check()?;
        if !(first.time_s.is_finite() && is_on_a_farm(&first.measured)) {
            return Err(NotTaken::Blind);
        }
        let course = Arc::new(Course::standing(land, first.measured.pose, params)?);
        let pilot = Pilot::new(params, Stages::Shielded, course, first.measured, observer);
        let pilot = pilot.under(params.contract.on(land).of(params)?);
        let mut navigator =
            Navigator::new(land, params, pilot, [first.time_s, f64::INFINITY], observer);
        navigator.clock.update_scan(&mut navigator.scan, first, params);
        Ok(Self::of(navigator))
    }

    fn of(navigator: Navigator<'a>) -> Self {
        Self {
            navigator,
            server: None,
            coverage: None,
            guidance: Guidance::Skills,
            waiting: VecDeque::new(),
            result: None,
            route_ending: None,
            reports: Vec::new(),
            is_touching: false,
            // With room for the end of a route.
            events: VecDeque::with_capacity(1),
            max_events: MAX_WAITING,
        }
    }

    /// The command for a reading: [`Self::sense`], and then [`Self::decide`].
    ///
    /// It allocates only for chunks, an event, an orchard's grid, or a new count of beams.
    #[inline]
    pub fn step(
        &mut self,
        reading: &Reading,
        request: ControlRequest,
        observer: &mut impl Observer,
    ) -> Output {
        self.sense(reading, observer);
        self.decide(request, observer)
    }

    /// The first half of a step: it takes a reading, and judges what the last decision has led to.
    /// A policy can [observe](Self::observation) the result before the second half.
    #[inline]
    pub fn sense(&mut self, reading: &Reading, observer: &mut impl Observer) {
        // Skills count in periods, so a wait or a hold lasts as long at any rate of steps.
        for _ in 0..self.navigator.sense(reading) {
            self.judge(observer);
        }
    }

    /// The second half of a step: the command for the last reading. The request counts only while a
    /// skill or a route drives. A second decision on one reading is a stop.
    #[inline]
    pub fn decide(&mut self, request: ControlRequest, observer: &mut impl Observer) -> Output {
        let request = match (self.guidance, &self.server) {
            // What the vehicle touches may be hidden from its scan.
            _ if std::mem::take(&mut self.is_touching) => request.stopped(),
            (Guidance::Skills, Some(server)) => server.limit(request),
            (Guidance::Skills, None) => request.stopped(),
            (Guidance::Coverage { .. }, _) => {
                self.coverage.as_mut().map_or(ControlRequest::STOP, |it| it.request(request))
            }
            _ => request,
        };
        let (decision, fault) = self.navigator.decide(request, observer);
        Output { decision, gear: self.pilot().gear().gear, fault, activity: self.activity() }
    }

    /// Reports what other sensors have found. It takes effect with the next reading.
    pub fn report(&mut self, report: Report) {
        self.is_touching |= matches!(report, Report::Touching(_));
        self.reports.push(report);
    }

    /// Judges one control period.
    #[inline]
    fn judge(&mut self, observer: &mut impl Observer) {
        let imposed = if self.reports.is_empty() { None } else { self.take_reports() };
        if self.navigator.last.is_none() {
            // Nothing is judged before the first decision on a course, so the ending waits for it.
            return self.reports.extend(imposed.map(Report::Ending));
        }
        if let Guidance::Coverage { .. } = self.guidance {
            return self.judge_coverage(imposed, observer);
        }
        let ending = self.navigator.track(imposed, observer);
        if let (Some(server), Some(decision)) = (&mut self.server, &self.navigator.last) {
            server.judge(decision, ending, &self.navigator.situation());
        }
        if let Some(ending) = ending {
            self.finish_route(ending, ending.reason(), observer);
        }
        if self.navigator.astray_periods >= MAX_ASTRAY_PERIODS {
            let cause = "the vehicle is far from its path, or faces against it";
            self.navigator.astray_periods = 0;
            if let Some(server) = &mut self.server {
                server.fail(cause.into(), &self.navigator.situation());
            }
            self.finish_route(Ending::Lost, Some(cause), observer);
        }
        if self.server.is_some() {
            self.start_waiting(observer);
        }
    }

    /// Ends the route, if one is followed, since its tracking says so.
    fn finish_route(
        &mut self,
        ending: Ending,
        cause: Option<&'static str>,
        observer: &mut impl Observer,
    ) {
        if let Guidance::Route { .. } = self.guidance {
            self.route_ending = Some(ending);
            self.end_route(ending.into(), cause.map(Into::into), observer);
        }
    }

    /// Passes the reports on to the skills, and gives a collision or else the first other ending.
    #[cold]
    fn take_reports(&mut self) -> Option<Ending> {
        let (now, mut imposed) = (self.navigator.situation(), None);
        for report in self.reports.drain(..) {
            match (report, &mut self.server) {
                (Report::Ending(Ending::Collision), _) => imposed = Some(Ending::Collision),
                (Report::Ending(ending), _) => imposed = imposed.or(Some(ending)),
                (Report::Touching(_), _) if self.guidance != Guidance::Skills => {
                    imposed = Some(Ending::Collision);
                }
                (Report::Touching(cause), Some(server)) => server.note_touching(cause, &now),
                (Report::Contact(contact), Some(server)) => server.note_contact(contact, &now),
                (Report::ObjectSeen(it), Some(server)) => server.emit(ObjectSeen(it), &now),
                (_, None) => {}
            }
        }
        imposed
    }

    /// What the vehicle is doing.
    #[inline]
    pub fn activity(&self) -> Activity {
        let (is_steady, now) = (self.navigator.is_steady, || self.navigator.situation());
        match &self.server {
            _ if self.coverage().is_some_and(Coverage::needs_plan) => Activity::NeedsPlan,
            _ if self.guidance != Guidance::Skills => Activity::Busy,
            Some(server) if is_steady && server.needs_plan(&now()) => Activity::NeedsPlan,
            Some(server) if server.skill().is_some() => Activity::Busy,
            _ => Activity::Idle(self.result),
        }
    }

    /// Whether a control request counts now, since a route or a skill with a plan drives.
    #[inline]
    pub fn is_driving(&self) -> bool {
        self.guidance != Guidance::Skills || self.server().and_then(Server::driving).is_some()
    }

    /// Whether the controller runs skills, and so has a use for [reports](Self::report) of objects.
    #[inline]
    pub fn takes_skills(&self) -> bool {
        self.server.is_some() || self.coverage.is_some()
    }

    /// How the last route ended, by the controller's own tracking.
    #[inline]
    pub fn route_ending(&self) -> Option<Ending> {
        self.route_ending
    }

    /// The skills, if the controller has a farm's map.
    #[inline]
    pub fn server(&self) -> Option<&Server<'a>> {
        self.server.as_ref()
    }

    /// The pilot, with its course, the last base command and the verdicts on the last chunks.
    #[inline]
    pub fn pilot(&self) -> &Pilot<'a> {
        &self.navigator.pilot
    }

    /// What the chain reads for the next decision.
    #[inline]
    pub fn senses(&self) -> Senses<'_> {
        self.navigator.senses()
    }
}

/// Whether each number of a measurement is one that a vehicle on a farm can have.
fn is_on_a_farm(Measured { pose, speed_mps, curvature, .. }: &Measured) -> bool {
    [pose.x, pose.y, pose.yaw, *speed_mps, *curvature].iter().all(|it| it.abs() <= 1e6)
}
