//! Drives a leg on the fleet's control step, only as far as the scans have shown the ground free.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fieldproof_checked::guard::Rule;
use fieldproof_checked::residual::Command;
use fieldproof_checked::shield::{OBSTACLE, UNUSABLE};
use fieldproof_fleet::{Decision, Drive, Params, Watch, Wish};
use fieldproof_map::Pose;
use fieldproof_map::line::Station;
use fieldproof_sim::STEP_S;

use crate::grid::Grid;
use crate::judge::Judge;
use crate::line::Stretch;
use crate::machine::OBSTACLE_MARGIN_M;
use crate::report::Ending;
use crate::space::{Barrier, Hit, Met, Space};
use crate::tracking::{Tracking, estimate};
use crate::{Block, Machine, Orchard};

/// A scan goes into the grid after this way, or after this many steps.
const LOOK_EACH_M: f64 = 0.5;
const LOOK_EACH_STEPS: u32 = 20;
/// The step at which the line ahead is swept.
const WATCH_STEP_M: f64 = 0.1;
/// The machine stops this far before its body would meet something.
const STAND_OFF_M: f64 = OBSTACLE_MARGIN_M + 0.15;
/// It gives up a manoeuvre that cannot be finished within this way.
const ABANDON_M: f64 = 1.2;
/// It has reached a stop from this near.
const ARRIVED_M: f64 = 0.02;
/// The steps that a stop from a creep takes, and one from any speed.
const SETTLE_STEPS: u32 = 4;
const BRAKE_STEPS: u32 = 30;
/// The line is given up with the nose this far from it.
const MOST_NOSE_OFFSET_M: f64 = 0.15;
/// The machine is held if it gains less than this way in this many steps.
const PROGRESS_M: f64 = 0.05;
const PATIENCE_STEPS: u32 = 200;
/// A run ends when its pose or its scan could not be trusted for this many steps.
const UNTRUSTED_STEPS: u32 = 50;

/// Why the machine stands before the end of a stretch.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Halt {
    /// The line ahead is closed.
    Closed(Hit),
    /// Its nose was too far from the line.
    Astray,
    /// The run is over.
    Ended(Ending),
}

impl Halt {
    pub fn ending(self) -> Option<Ending> {
        if let Self::Ended(ending) = self { Some(ending) } else { None }
    }
}

impl fmt::Display for Halt {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Closed(hit) => write!(formatter, "{hit}"),
            Self::Astray => write!(formatter, "the nose left the line"),
            Self::Ended(ending) => write!(formatter, "{ending}"),
        }
    }
}

/// What is asked of one stretch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task<'a> {
    pub stretch: &'a Stretch,
    /// From here on it runs along an aisle, which is worth driving right up to what closes it.
    pub row_from_m: f64,
    /// With this way left and all of it free, the caller takes over while the machine rolls.
    pub hand_over_m: f64,
}

pub(crate) struct Driver<'a, W> {
    pub block: &'a Block,
    pub machine: &'a Machine,
    pub params: &'a Params,
    pub drive: Drive<'a>,
    pub watch: (Judge<'a>, W),
    grid: Grid,
    /// The estimate, in the row frame.
    pub pose: Pose,
    pub tracking: Tracking,
    /// The last curvature that was asked for.
    steering: f64,
    stop: &'a AtomicBool,
}

impl<'a, W: Watch> Driver<'a, W> {
    /// At the origin of the row frame, with nothing seen yet.
    pub fn new(
        Orchard { block, machine, .. }: &'a Orchard,
        params: &'a Params,
        drive: Drive<'a>,
        watch: (Judge<'a>, W),
        stop: &'a AtomicBool,
    ) -> Self {
        let (grid, pose, tracking) = (Grid::new(block), Pose::default(), Tracking::default());
        Self { block, machine, params, drive, watch, grid, pose, tracking, steering: 0.0, stop }
    }

    pub fn space(&self) -> Space<'_> {
        Space::new(self.block, self.machine, &self.grid)
    }

    /// Drives the course that the [`Drive`] has, which is that of the task's stretch.
    pub fn follow(&mut self, task: Task) -> Result<(), Halt> {
        let (stretch, course) = (task.stretch, Arc::clone(&self.drive.job().course));
        self.tracking = Tracking::default();
        let (mut looked_m, mut unlooked_steps) = (f64::NEG_INFINITY, 0);
        let (mut gained_m, mut held_steps) = (0.0, 0);
        let (mut closed, mut abandon_m) = (None, f64::INFINITY);
        loop {
            self.tracking.locate(stretch, self.pose);
            let arc_m = self.tracking.arc_m;
            if arc_m >= looked_m + LOOK_EACH_M || unlooked_steps >= LOOK_EACH_STEPS {
                (looked_m, unlooked_steps) = (arc_m, 0);
                closed = self.look(stretch).or(closed.filter(|_| abandon_m.is_finite()));
                if closed.is_some_and(|(at_m, met)| {
                    at_m < task.row_from_m && met.what != Barrier::Unseen
                }) {
                    abandon_m = abandon_m.min(arc_m + ABANDON_M);
                }
            }
            let stop_m =
                closed.map_or(stretch.length_m, |(at_m, _)| abandon_m.min(at_m - STAND_OFF_M));
            if closed.is_none() && stretch.length_m - arc_m <= task.hand_over_m {
                return Ok(());
            }
            if stop_m - arc_m <= ARRIVED_M {
                self.stand(SETTLE_STEPS)?;
                return closed.map_or(Ok(()), |(_, met)| Err(Halt::Closed(met.on_map(self.block))));
            }
            if self.tracking.nose_offset_m(self.machine) > MOST_NOSE_OFFSET_M {
                return self.stand(BRAKE_STEPS).and(Err(Halt::Astray));
            }
            let measured = *self.drive.senses().measured;
            let command =
                self.tracking.command(self.machine, (stretch, &course.path), &measured, stop_m);
            let decision = self.step(command)?;
            unlooked_steps += 1;
            (gained_m, held_steps) =
                if arc_m > gained_m + PROGRESS_M { (arc_m, 0) } else { (gained_m, held_steps + 1) };
            if held_steps > PATIENCE_STEPS {
                return Err(self.held(&decision));
            }
        }
    }

    /// Takes in the scan, and gives the first place of the line ahead that is closed.
    fn look(&mut self, stretch: &Stretch) -> Option<(f64, Met)> {
        let scan = self.drive.senses().scan;
        if scan.age_s == 0.0 {
            self.grid.observe(self.pose.advance(0.0, self.params.vehicle.scan.origin_m), scan);
        }
        let here = Station::new(stretch.pose(self.tracking.arc_m));
        let (space, speed_mps) = (self.space().leaving(&here), self.machine.row_speed_mps);
        let sight_m = 2.0 + speed_mps + speed_mps * speed_mps;
        let places = (1..=(sight_m / WATCH_STEP_M) as u32)
            .map(|step| self.tracking.arc_m + f64::from(step) * WATCH_STEP_M)
            .take_while(|&arc_m| arc_m < stretch.length_m + WATCH_STEP_M);
        places
            .map(|arc_m| arc_m.min(stretch.length_m))
            .find_map(|arc_m| Some((arc_m, space.meets(&Station::new(stretch.pose(arc_m)))?)))
    }

    /// Why the machine does not move although it is asked to.
    fn held(&self, decision: &Decision) -> Halt {
        let is_guarded =
            matches!(decision.guarded, Some(Rule::Obstacle | Rule::Forbidden | Rule::Person));
        let room_m = decision.input.obstacle_distance;
        let room_m = if is_guarded { room_m.min(STAND_OFF_M) } else { room_m };
        if !is_guarded && (decision.safe.violated & OBSTACLE == 0 || room_m > 2.0 * STAND_OFF_M) {
            return Halt::Ended(Ending::Stalled);
        }
        let machine = self.machine;
        let end_m = if decision.input.speed < 0.0 {
            -machine.rear_m - room_m
        } else {
            machine.front_m + room_m
        };
        let ahead = Met { what: Barrier::Obstacle, at: self.pose.advance(0.0, end_m).at() };
        // It may be beside the body, where the grid has it.
        let near = Space { padding_m: STAND_OFF_M, unseen_blocks: false, ..self.space() };
        let met = near.meets(&Station::new(self.pose)).filter(|met| met.what == Barrier::Obstacle);
        Halt::Closed(met.unwrap_or(ahead).on_map(self.block))
    }

    /// Brakes for at least some steps, and until the machine stands.
    fn stand(&mut self, steps: u32) -> Result<(), Halt> {
        let more = (self.drive.senses().measured.speed_mps.abs() / STEP_S) as u32;
        let stop = Command { curvature: self.steering, speed: 0.0 };
        (0..steps + more).try_for_each(|_| self.step(stop).map(drop))
    }

    /// One control step, or as many as it takes until the sensors can be trusted again.
    fn step(&mut self, command: Command) -> Result<Decision, Halt> {
        if self.stop.load(Ordering::Relaxed) {
            return Err(Halt::Ended(Ending::Interrupted));
        }
        let most = self.machine.curvature_rate() * STEP_S;
        self.steering += (command.curvature - self.steering).clamp(-most, most);
        let mut command = Command { curvature: self.steering, ..command };
        let mut ending = Ending::LostPose;
        for _ in 0..UNTRUSTED_STEPS {
            let before = *self.drive.senses().measured;
            let (decision, _) = self.drive.step_with(&Wish::command(command), &mut self.watch);
            if self.drive.vehicle().report().contact {
                return Err(Halt::Ended(Ending::Contact));
            }
            let now = self.drive.senses().measured;
            let pose = estimate(self.pose, self.block.pose_to_rows(now.pose), [&before, now]);
            let rolled = self.pose.advance(now.curvature, now.speed_mps * STEP_S);
            self.pose = pose.unwrap_or(rolled);
            if pose.is_some() && decision.safe.violated != UNUSABLE {
                return Ok(decision);
            }
            ending = if pose.is_some() { Ending::UnusableScan } else { Ending::LostPose };
            // The shield judges the scan in the direction that is asked for, so a request stays.
            command.speed = if pose.is_some() { command.speed } else { 0.0 };
        }
        Err(Halt::Ended(ending))
    }
}
