//! Drives one stretch of a leg, only as far as the scans have shown the ground free.

use fieldproof_checked::guard::Rule;
use fieldproof_checked::residual::Command;
use fieldproof_checked::shield::{OBSTACLE, UNUSABLE};
use fieldproof_map::line::Station;

use super::belief::Belief;
use super::line::Stretch;
use super::space::{Barrier, Collision, FreeSpace, Hit};
use super::tracking::{RearWheelFeedback, stopping};
use crate::decision::{Decision, Situation};
use crate::driver::PathFollower;
use crate::ending::Ending;
use crate::time::STEP_S;

/// A scan goes into the grid after this distance, or after this many steps.
const LOOK_EACH_M: f64 = 0.5;
const LOOK_EACH_STEPS: u32 = 20;
/// The step at which the line ahead is swept.
const SWEEP_STEP_M: f64 = 0.1;
/// The vehicle stops this far before the shield's margin would meet something.
const STAND_OFF_M: f64 = 0.15;
/// The vehicle gives up a manoeuvre that cannot be finished within this distance.
const ABANDON_M: f64 = 1.2;
/// The vehicle has reached a stop from this near.
const ARRIVED_M: f64 = 0.02;
/// The steps that a stop from a creep takes, and one from any speed.
const SETTLE_STEPS: u32 = 4;
const BRAKE_STEPS: u32 = 30;
/// The line is given up with the nose this far from it.
const MAX_NOSE_OFFSET_M: f64 = 0.15;
/// The vehicle is held if it gains less than this distance in this many steps.
const PROGRESS_M: f64 = 0.05;
const STALL_STEPS: u32 = 200;
/// A coverage ends when the pose or the scan could not be trusted for this many steps.
const UNTRUSTED_STEPS: u32 = 50;

/// Why the vehicle stands before the end of a stretch.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Halt {
    /// The line ahead is closed.
    #[error("{0}")]
    Closed(Hit),
    /// The nose was too far from the line.
    #[error("the nose left the line")]
    Astray,
    /// The coverage is over.
    #[error("{0}")]
    Ended(Ending),
}

/// What is asked of one stretch.
#[derive(Clone, Debug)]
pub(super) struct Task {
    pub stretch: Stretch,
    /// Up to here the stretch runs along the last aisle of the leg before.
    pub rest_m: f64,
    /// From here on the stretch runs along an aisle, which is worth driving up to what closes it.
    pub row_from_m: f64,
    /// With this distance left and all of it free, the next leg may take over in motion.
    pub hand_over_m: f64,
}

#[derive(Clone, Copy, Debug)]
enum Phase {
    /// The vehicle follows the line. Near its end the next leg may take over.
    Driving { may_hand_over: bool },
    /// The vehicle brakes for more steps, at the end of the stretch or for a reason. At 0 it stands.
    Stopping { steps: u32, halt: Option<Halt> },
}

#[derive(Clone, Debug)]
pub(super) struct Driver {
    pub task: Task,
    pub follower: RearWheelFeedback,
    phase: Phase,
    /// The command for this control period, and the curvature of that for the last.
    pub command: Command,
    pub steering: f64,
    /// The first place of the line ahead that is closed, and where the manoeuvre is given up.
    closed: Option<(f64, Collision)>,
    abandon_m: f64,
    /// Where the vehicle last took in a scan, and the steps since.
    looked: (f64, u32),
    /// Where the vehicle last made progress, and the steps since.
    gained: (f64, u32),
    untrusted_steps: u32,
}

impl Driver {
    /// Starts on a task, with the command for the present control period.
    pub fn new(task: Task, steering: f64, belief: &mut Belief, now: &Situation) -> Self {
        let mut driver = Self {
            task,
            follower: RearWheelFeedback::default(),
            phase: Phase::Driving { may_hand_over: false },
            command: Command::default(),
            steering,
            closed: None,
            abandon_m: f64::INFINITY,
            looked: (f64::NEG_INFINITY, 0),
            gained: (0.0, 0),
            untrusted_steps: 0,
        };
        driver.drive(belief, now);
        driver
    }

    /// Whether the vehicle has come to a stand, or the next leg may take over.
    pub fn is_over(&self) -> bool {
        match self.phase {
            Phase::Driving { may_hand_over } => may_hand_over,
            Phase::Stopping { steps, .. } => steps == 0,
        }
    }

    /// Why the vehicle stops before the end of the stretch, if it does.
    pub fn halt(&self) -> Option<Halt> {
        if let Phase::Stopping { halt, .. } = self.phase { halt } else { None }
    }

    /// Notes that the vehicle was told to stand, which is no stall.
    pub fn pause(&mut self) {
        self.gained.1 = 0;
    }

    /// Takes in what the last decision has led to, and works out the next command.
    pub fn step(&mut self, belief: &mut Belief, decision: &Decision, now: &Situation) {
        self.steering = self.command.curvature;
        // The pilot has no base command for a pose that it does not trust.
        let is_lost = now.senses.base.command.speed.is_nan();
        if is_lost {
            self.command.speed = 0.0;
        } else {
            belief.locate(now);
        }
        // The shield judges the scan in the direction that is asked for, so a request stays.
        if is_lost || decision.safe.violated == UNUSABLE {
            self.untrusted_steps += 1;
            if self.untrusted_steps >= UNTRUSTED_STEPS {
                let ending = if is_lost { Ending::LostPose } else { Ending::UnusableScan };
                self.stop(0, Some(Halt::Ended(ending)));
            }
            return;
        }
        self.untrusted_steps = 0;
        if let Phase::Stopping { steps, .. } = &mut self.phase {
            return *steps = steps.saturating_sub(1);
        }
        let (arc_m, (gained_m, held_steps)) = (self.follower.arc_m, self.gained);
        self.gained =
            if arc_m > gained_m + PROGRESS_M { (arc_m, 0) } else { (gained_m, held_steps + 1) };
        self.looked.1 += 1;
        match self.gained.1 > STALL_STEPS {
            true => self.stop(0, Some(held(belief, decision))),
            false => self.drive(belief, now),
        }
    }

    fn drive(&mut self, belief: &mut Belief, now: &Situation) {
        let (params, state) = (belief.params, belief.state);
        self.follower = self.follower.next(params, &self.task.stretch, &state);
        let (arc_m, length_m) = (self.follower.arc_m, self.task.stretch.length_m);
        if arc_m >= self.looked.0 + LOOK_EACH_M || self.looked.1 >= LOOK_EACH_STEPS {
            belief.look(now);
            self.sweep_ahead(belief.space());
        }
        let stop_m = match self.closed {
            Some((at_m, _)) => self.abandon_m.min(at_m - stand_off_m(belief)),
            None => length_m,
        };
        let may_hand_over = self.closed.is_none() && length_m - arc_m <= self.task.hand_over_m;
        let braking_steps = (state.speed_mps.abs() / STEP_S) as u32;
        if stop_m - arc_m <= ARRIVED_M {
            let halt = self.closed.map(|(_, met)| Halt::Closed(met.on_map(&belief.block)));
            self.stop(SETTLE_STEPS + braking_steps, halt);
        } else if self.follower.nose_offset_m > MAX_NOSE_OFFSET_M {
            self.stop(BRAKE_STEPS + braking_steps, Some(Halt::Astray));
        } else {
            let command =
                stopping(self.follower.command, &self.task.stretch, state.gear, stop_m - arc_m);
            let most = params.vehicle.steering.curvature_rate() * STEP_S;
            let curvature = self.steering + (command.curvature - self.steering).clamp(-most, most);
            (self.command, self.phase) =
                (Command { curvature, ..command }, Phase::Driving { may_hand_over });
        }
    }

    fn stop(&mut self, steps: u32, halt: Option<Halt>) {
        self.command = Command { curvature: self.steering, speed: 0.0 };
        self.phase = Phase::Stopping { steps, halt };
    }

    /// Finds the first place of the line ahead that is closed.
    fn sweep_ahead(&mut self, space: FreeSpace) {
        let (Task { stretch, row_from_m, .. }, arc_m) = (&self.task, self.follower.arc_m);
        let station = |arc_m: f64| Station::new(stretch.pose(arc_m));
        let (space, speed_mps) = (space.leaving(&station(arc_m)), space.params.shield.max_speed);
        let sight_m = 2.0 + speed_mps + speed_mps * speed_mps;
        let closed = (1..=(sight_m / SWEEP_STEP_M) as u32)
            .map(|step| arc_m + f64::from(step) * SWEEP_STEP_M)
            .take_while(|&at_m| at_m < stretch.length_m + SWEEP_STEP_M)
            .map(|at_m| at_m.min(stretch.length_m))
            .find_map(|at_m| Some((at_m, space.meets(&station(at_m))?)));
        self.closed = closed.or(self.closed.filter(|_| self.abandon_m.is_finite()));
        if self.closed.is_some_and(|(at_m, met)| at_m < *row_from_m && met.what != Barrier::Unseen)
        {
            self.abandon_m = self.abandon_m.min(arc_m + ABANDON_M);
        }
        self.looked = (arc_m, 0);
    }
}

fn stand_off_m(belief: &Belief) -> f64 {
    belief.params.shield.obstacle_margin + STAND_OFF_M
}

/// Why the vehicle does not move although it is asked to.
fn held(belief: &Belief, decision: &Decision) -> Halt {
    let (body, pose, stand_off_m) =
        (&belief.params.vehicle.body, belief.state.pose, stand_off_m(belief));
    let is_guarded =
        matches!(decision.guarded, Some(Rule::Obstacle | Rule::Forbidden | Rule::Person));
    let room_m = decision.input.obstacle_distance;
    let room_m = if is_guarded { room_m.min(stand_off_m) } else { room_m };
    if !is_guarded && (decision.safe.violated & OBSTACLE == 0 || room_m > 2.0 * stand_off_m) {
        return Halt::Ended(Ending::Stalled);
    }
    let end_m =
        if decision.input.speed < 0.0 { -body.rear_m - room_m } else { body.front_m + room_m };
    let ahead = Collision { what: Barrier::Obstacle, at: pose.advance(0.0, end_m).at() };
    // It may be beside the body, where the grid has it.
    let near = FreeSpace { padding_m: stand_off_m, unseen_blocks: false, ..belief.space() };
    let met = near.meets(&Station::new(pose)).filter(|met| met.what == Barrier::Obstacle);
    Halt::Closed(met.unwrap_or(ahead).on_map(&belief.block))
}
