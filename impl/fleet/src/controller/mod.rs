//! Drives a real vehicle: the fleet's own pilot, tracker and skills, without the simulator.
//!
//! Call [`Controller::step`] each 0.1 s, and send its command to a drive-by-wire that stops by
//! itself when none comes. A step takes any doubles, never plans, and gives a stop for whatever it
//! cannot trust. `docs/c.md` has the rules.
//!
//! ```
//! use fieldproof_fleet::controller::{Activity, Controller, Reading, TimedScan};
//! use fieldproof_fleet::skills::{Server, Settings, Skill};
//! use fieldproof_fleet::{Params, Wish};
//! use fieldproof_map::Map;
//! use fieldproof_synthetic as synthetic;
//! use fieldproof_route::Prices;
//! use fieldproof_sim::{Gear, Measured};
//!
//! let params = Params::default();
//! let map = Map::build(synthetic::farm_of(1, 8), params.turning())?;
//! let prices = Prices::lengths(&map);
//! let reading = Reading {
//!     time_s: 0.0,
//!     measured: Measured { pose: map.home.pose, speed_mps: 0.0, curvature: 0.0, gear: Gear::Low },
//!     scan: Some(TimedScan { time_s: 0.0, reach_m: 40.0, ranges_m: &[f64::INFINITY; 360] }),
//! };
//! let server = Server::new(&map, &prices, &params, Settings::default())?;
//! let mut controller = Controller::new(server, &reading, &mut ())?;
//! controller.request(Skill::scout("F01"), &mut ())?;
//! assert_eq!(controller.activity(), Activity::NeedsPlan);
//! controller.plan(&mut ());
//! let output = controller.step(&reading, Wish::FOLLOW, &mut ());
//! assert_eq!((output.activity, output.trouble), (Activity::Busy, None));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clock;
mod onboard;
mod orders;
mod signals;

use std::collections::VecDeque;

use onboard::Onboard;
pub use signals::{Activity, NotTaken, Output, Reading, TimedScan, Trouble};

use crate::episodes::{self, Layout, Motion};
use crate::skills::{Code, Event, Server, Skill};
use crate::{Chunk, Ending, Observation, Pilot, Watch, Wish};

/// The most skills that wait for their turn, and the most events that wait to be taken.
const MOST_WAITING: usize = 1024;
/// A vehicle that stays off its course for this long needs a new plan.
const MOST_ASTRAY_PERIODS: u32 = 50;

/// The controller of one vehicle. Its commands always pass the shield and the guard.
#[derive(Clone, Debug)]
pub struct Controller<'a> {
    server: Server<'a>,
    onboard: Onboard<'a>,
    /// Set while a prepared route is followed, in place of a skill.
    route_since_s: Option<f64>,
    waiting: VecDeque<Skill>,
    result: Option<Code>,
    events: VecDeque<Event>,
}

impl<'a> Controller<'a> {
    /// A controller with nothing to do yet. Its first step may take the same reading again.
    pub fn new(
        server: Server<'a>,
        first: &Reading,
        watch: &mut impl Watch,
    ) -> Result<Self, NotTaken> {
        let onboard = Onboard::new(&server.map().land, server.params(), first, watch)?;
        let server = server.on_real_vehicle();
        let (waiting, events) = Default::default();
        Ok(Self { server, onboard, route_since_s: None, waiting, result: None, events })
    }

    /// The command for a reading. The wish counts only while a skill or a route drives.
    ///
    /// Without chunks it allocates only for an event, or when the count of the beams changes.
    #[inline]
    pub fn step(&mut self, reading: &Reading, wish: Wish, watch: &mut impl Watch) -> Output {
        let periods = self.onboard.sense(reading);
        // Skills count in periods, so a wait or a hold lasts as long at any rate of steps.
        for _ in 0..periods {
            self.examine(watch);
        }
        let wish = match self.route_since_s {
            Some(_) => wish,
            None => Wish { chunks: wish.chunks, ..self.server.limit(wish) },
        };
        let (decision, trouble) = self.onboard.decide(wish, periods, watch);
        let gear = self.onboard.pilot.memory().chain.gear.gear;
        Output { decision, gear, trouble, activity: self.activity() }
    }

    /// Judges what the last decision has led to.
    fn examine(&mut self, watch: &mut impl Watch) {
        let Some((decision, stretch)) = self.onboard.last else { return };
        let ending = self.onboard.track(stretch, watch);
        self.server.examine(&decision, ending, &self.onboard.situation());
        if let Some(ending) = ending.filter(|_| self.route_since_s.is_some()) {
            let result = if ending == Ending::Complete { Code::Done } else { Code::Failed };
            self.end_route(result, ending.reason().map(Into::into), watch);
        }
        if self.onboard.astray_periods >= MOST_ASTRAY_PERIODS {
            let cause = "the vehicle is far from its path, or faces against it";
            self.onboard.astray_periods = 0;
            self.server.fail(cause.into(), &self.onboard.situation());
            self.end_route(Code::Failed, Some(cause.into()), watch);
        }
        self.go_on(watch);
    }

    /// What the vehicle is at.
    pub fn activity(&self) -> Activity {
        if self.onboard.is_steady && self.server.wants_course(&self.onboard.situation()) {
            Activity::NeedsPlan
        } else if self.route_since_s.is_some() || self.server.skill().is_some() {
            Activity::Busy
        } else {
            Activity::Idle(self.result)
        }
    }

    /// What drives it, with the last base command and the verdicts on the last chunks.
    pub fn pilot(&self) -> &Pilot<'a> {
        &self.onboard.pilot
    }

    /// Shows what a model needs to propose for the step that will take a reading, and the reference
    /// driver's own chunk. It changes nothing.
    pub fn preview<T>(&self, reading: &Reading, show: impl FnOnce(Observation, Chunk) -> T) -> T {
        let mut onboard = self.onboard.clone();
        onboard.sense(reading);
        let Onboard { pilot, scan, clock, .. } = &onboard;
        show(pilot.observe(clock.time_s, scan), pilot.default_chunk(scan))
    }

    /// Writes what a residual actor reads for the step that will take a reading, as it was in its
    /// training. It changes nothing.
    pub fn observe(
        &self,
        reading: &Reading,
        motion: Motion,
        layout: &Layout,
        observation: &mut [f32],
    ) -> Result<(), episodes::Error> {
        let mut onboard = self.onboard.clone();
        onboard.sense(reading);
        if let Some((_, stretch)) = onboard.last {
            onboard.track(stretch, &mut ());
        }
        layout.write(&onboard.sight(), || motion, None, observation)
    }
}
