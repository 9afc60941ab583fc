//! The steering, the speed and the pose, tick by tick. The ground is that of the step's start.

use fieldproof_checked::number::{clamp, max, min};
use fieldproof_map::geometry::wrap;
use fieldproof_map::{Point, Pose};
use fieldproof_onboard::vehicle::extremes::FINAL_BRAKING_MPS2;
use fieldproof_onboard::vehicle::soil::Soil;

use crate::conditions::Hardware;
use crate::params::Steering;
use crate::{Command, GRAVITY_MPS2, Gear, STEP_S, TICK_S, TICKS};

/// The drive slips as much as it must in order to gain this.
const MIN_GAIN_MPS2: f64 = 0.1;
/// How much more the front tyres slip sideways than the rear ones.
const UNDERSTEER: f64 = 0.1;
const AIR_KG_M3: f64 = 1.2;

/// The state that the ticks change.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    pub pose: Pose,
    /// The unit vector of the pose's yaw.
    pub heading: Point,
    /// The speed over the ground, never negative.
    pub speed_mps: f64,
    /// 1 forwards and -1 backwards.
    pub direction: f64,
    /// The steering wheel, as the curvature that it stands for.
    pub steering: f64,
    /// The change of the steering in the last tick.
    pub steering_change: f64,
}

/// What happened in one control step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    pub distance_m: f64,
    /// How far the treads went round.
    pub tread_m: f64,
    /// The change of half the square of the speed.
    pub kinetic_j_kg: f64,
    pub climb_m: f64,
    /// The mean force of the air, as a share of the weight.
    pub drag: f64,
    /// The side slip times the side force, summed over the distance, for each newton of weight.
    pub scrub_m: f64,
    pub slip: f64,
    /// Whether the ground cannot give the pull that the speed takes.
    pub spinning: bool,
    /// The curvature of the track at the end.
    pub curvature: f64,
}

/// What the ground allows in one step.
struct Traction {
    /// The most speed that a tick can gain. It is negative where the vehicle cannot go on.
    gain_mps: f64,
    /// The most speed that a tick can lose.
    loss_mps: f64,
    /// The slip of wheels that spin, if they do.
    spin: Option<f64>,
}

impl Motion {
    /// Runs the ticks of one control step.
    pub fn step(
        &mut self,
        hardware: &Hardware,
        soil: &Soil,
        slope: Point,
        gear: Gear,
        commands: &[Command; TICKS],
    ) -> Travel {
        let (body, drive) = (&hardware.params.body, &hardware.params.drive);
        if gear != Gear::Neutral {
            self.direction = if gear == Gear::Low { 1.0 } else { -1.0 };
        }
        let top_mps = if gear == Gear::Neutral { 0.0 } else { drive.top_speed_mps };
        let wanted = commands.map(|c| clamp(finite(c.speed) * self.direction, 0.0, top_mps));
        let (before_mps, wanted_mps) = (self.speed_mps, wanted[TICKS - 1]);
        let drag = 0.5 * AIR_KG_M3 * drive.drag_area_m2 / (body.mass_kg * GRAVITY_MPS2)
            * (before_mps * before_mps);
        let uphill = slope.x * self.direction;
        let traction = self.traction(hardware, soil, uphill + drag, wanted_mps);
        let mut travel = self.ticks(hardware, soil, slope, &traction, commands, &wanted);

        travel.drag = drag;
        travel.spinning = traction.spin.is_some();
        travel.kinetic_j_kg = 0.5 * (self.speed_mps * self.speed_mps - before_mps * before_mps);
        let gain = (self.speed_mps - before_mps) / (GRAVITY_MPS2 * STEP_S);
        (travel.slip, travel.tread_m) = match traction.spin {
            Some(slip) => {
                (slip, max(wanted_mps * STEP_S, travel.distance_m / (1.0 - soil.peak_slip)))
            }
            None if travel.distance_m == 0.0 => (0.0, 0.0),
            None => {
                let slip = soil.slip(gain + uphill + drag);
                (slip, travel.distance_m * if slip < 0.0 { 1.0 + slip } else { 1.0 / (1.0 - slip) })
            }
        };
        travel
    }

    /// `load` is the pull that it takes to hold the speed.
    fn traction(&self, hardware: &Hardware, soil: &Soil, load: f64, wanted_mps: f64) -> Traction {
        let drive = &hardware.params.drive;
        let spin = (soil.peak_pull < load && self.speed_mps < wanted_mps)
            .then(|| max(soil.peak_slip, 1.0 - self.speed_mps / wanted_mps));
        let spare_mps2 = |pull: f64| (pull - load) * GRAVITY_MPS2;
        let best_mps2 = spare_mps2(spin.map_or(soil.peak_pull, |slip| soil.pull(slip)));
        let gain_mps2 = max(spare_mps2(soil.controlled_pull), min(best_mps2, MIN_GAIN_MPS2));
        Traction {
            gain_mps: min(gain_mps2, drive.acceleration_mps2) * TICK_S,
            loss_mps: min((soil.hold() + load) * GRAVITY_MPS2, drive.braking_mps2) * TICK_S,
            spin,
        }
    }

    fn ticks(
        &mut self,
        hardware: &Hardware,
        soil: &Soil,
        slope: Point,
        traction: &Traction,
        commands: &[Command; TICKS],
        wanted: &[f64; TICKS],
    ) -> Travel {
        let params = &hardware.params;
        let response = TICK_S / params.drive.lag_s;
        let side_slip_rad = 1.0 / soil.cornering();
        let side_force = self.speed_mps * self.speed_mps / GRAVITY_MPS2;
        let bite = 1.0 / (1.0 + UNDERSTEER * side_force * side_slip_rad / params.body.wheelbase_m);
        let tightest = soil.grip / side_force;

        let mut travel = Travel::default();
        let (mut turn_rad, mut moved) = (0.0, Point::ZERO);
        for (command, &wanted_mps) in commands.iter().zip(wanted) {
            self.steer(&params.steering, command.curvature);
            let steered = self.steering * hardware.steering_gain + hardware.steering_offset;
            travel.curvature = clamp(steered * bite, -tightest, tightest);

            let max_change_mps =
                if wanted_mps == 0.0 { -FINAL_BRAKING_MPS2 * TICK_S } else { f64::MAX };
            let change_mps = min((wanted_mps - self.speed_mps) * response, max_change_mps);
            let change_mps = min(max(change_mps, -traction.loss_mps), traction.gain_mps);
            let speed_mps = clamp(self.speed_mps + change_mps, 0.0, params.drive.top_speed_mps);
            let distance_m = 0.5 * TICK_S * (self.speed_mps + speed_mps);
            self.speed_mps = speed_mps;

            let leftwards = side_force * travel.curvature + slope.y;
            let drift = Point::new(self.direction, -leftwards * side_slip_rad) * distance_m;
            let half_turn_rad = 0.5 * travel.curvature * drift.x;
            moved += small_turn(turn_rad + half_turn_rad).rotate(drift);
            turn_rad += 2.0 * half_turn_rad;
            travel.distance_m += distance_m;
            travel.scrub_m -= leftwards * drift.y;
        }
        // The mass sits between the axles, which swings as the vehicle turns.
        let swing = (small_turn(turn_rad) - Point::X) * (0.5 * params.body.wheelbase_m);
        travel.climb_m = slope.dot(moved + swing);
        self.pose =
            Pose::new(self.pose.at() + self.heading.rotate(moved), wrap(self.pose.yaw + turn_rad));
        self.heading = self.pose.heading();
        travel
    }

    /// Runs one tick of the steering servo, within its limits of lock, rate and acceleration.
    #[inline(always)]
    fn steer(&mut self, servo: &Steering, curvature: f64) {
        let (lock, per_degree) = (servo.max_curvature, servo.max_curvature / servo.lock_deg);
        let rate = servo.rate_deg_s * per_degree * TICK_S;
        let acceleration = servo.acceleration_deg_s2 * per_degree * (TICK_S * TICK_S);
        let limit = |value: f64, bound: f64| min(max(value, -bound), bound);
        let (error, last) = (limit(finite(curvature), lock) - self.steering, self.steering_change);
        let change = limit(error * (TICK_S / servo.lag_s), rate);
        self.steering_change = min(max(change, last - acceleration), last + acceleration);
        self.steering = limit(self.steering + self.steering_change, lock);
    }
}

fn finite(value: f64) -> f64 {
    if value.is_finite() { value } else { 0.0 }
}

/// The unit vector at an angle that one step can turn, by its series.
fn small_turn(angle: f64) -> Point {
    let square = angle * angle;
    Point::new(1.0 - square * (0.5 - square * (1.0 / 24.0)), angle * (1.0 - square * (1.0 / 6.0)))
}
