//! One vehicle, from a reset through the control steps of a mission.

use fieldproof_checked::number::clamp;
use fieldproof_map::geometry::{coord, wrap};
use fieldproof_map::{Point, Pose};
use fieldproof_onboard::sensors::{self, AuxiliarySensors};
use fieldproof_onboard::tracker::CROP_DEPTH_REACH_M;
use fieldproof_onboard::vehicle::soil::Soils;
use geo::{Intersects, Rect};

use crate::caster::Caster;
use crate::conditions::Hardware;
use crate::contact::Contact;
use crate::crop::{Axle, Crushed};
use crate::gearbox::Gearbox;
use crate::lidar::{Lidar, Sweep};
use crate::motion::{Motion, Travel};
use crate::noise::NoiseSource;
use crate::params::{ScanSource, within};
use crate::presence::Presence;
use crate::{
    Command, Conditions, Energy, Footprint, Gear, Measured, Object, OutOfRange, Params, Report,
    STEP_S, Scan, TICKS, World,
};

/// How far from the origin a mission may start.
const MAX_START_M: f64 = 1e7;
/// The track through crop for which a new vehicle has room.
const RESERVED_TRACK_M: f64 = 14_000.0;

/// How a mission starts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Start {
    /// The pose of the rear axle.
    pub pose: Pose,
    /// The initial speed. A negative one starts in reverse.
    pub speed_mps: f64,
    /// The initial curvature of the steering.
    pub curvature: f64,
    /// Decides the noise of the sensors.
    pub seed: u64,
}

/// A simulated vehicle. It keeps its allocations from one mission to the next, and no state.
#[derive(Debug)]
pub struct Vehicle {
    params: Params,
    hardware: Hardware,
    soils: Soils,
    conditions: Conditions,
    errors: NoiseSource,
    /// The errors as they were before the last scan, so that a rescan draws the same ones.
    errors_before_scan: NoiseSource,
    motion: Motion,
    gearbox: Gearbox,
    tread_speed_mps: f64,
    contact: Contact,
    crushed: Crushed,
    presence: Presence,
    caster: Caster,
    lidar: Option<Box<Lidar>>,
    report: Report,
}

impl Vehicle {
    /// A vehicle that waits for [`Self::reset`].
    pub fn new(params: &Params) -> Result<Self, OutOfRange> {
        params.check()?;
        let mut vehicle = Self {
            params: *params,
            hardware: Conditions::DRY.hardware(*params),
            soils: Soils::new(&params.body, Conditions::DRY.soil_water),
            conditions: Conditions::DRY,
            errors: NoiseSource::new(0),
            errors_before_scan: NoiseSource::new(0),
            motion: Motion { heading: Point::X, direction: 1.0, ..Motion::default() },
            gearbox: Gearbox::default(),
            tread_speed_mps: 0.0,
            contact: Contact::new(params),
            crushed: Crushed::default(),
            presence: Presence::default(),
            caster: Caster::new(&params.scan),
            lidar: (params.scan.source == ScanSource::Sweep).then(|| Box::new(Lidar::new(params))),
            report: Report::default(),
        };
        vehicle.reserve(RESERVED_TRACK_M);
        Ok(vehicle)
    }

    /// Makes room for a mission that drives this far through crop and edge band, up to 1000 km.
    /// A step allocates only past that, and a new vehicle has room for 14 km.
    pub fn reserve(&mut self, track_m: f64) {
        self.crushed.reserve(clamp(track_m, 0.0, 1e6), self.params.body.over_tyres_m());
    }

    /// Starts a mission, with all crop standing.
    pub fn reset(
        &mut self,
        world: &World,
        start: Start,
        conditions: &Conditions,
    ) -> Result<&Report, OutOfRange> {
        conditions.check()?;
        let (top_mps, lock) = (self.params.drive.top_speed_mps, self.params.steering.max_curvature);
        within("start.x", start.pose.x, -MAX_START_M..=MAX_START_M)?;
        within("start.y", start.pose.y, -MAX_START_M..=MAX_START_M)?;
        within("start.yaw", start.pose.yaw, -1e6..=1e6)?;
        within("start.speed_mps", start.speed_mps, -top_mps..=top_mps)?;
        within("start.curvature", start.curvature, -1e6..=1e6)?;

        self.hardware = conditions.hardware(self.params);
        self.soils = Soils::new(&self.hardware.params.body, conditions.soil_water);
        (self.conditions, self.errors) = (*conditions, NoiseSource::new(start.seed));
        self.errors_before_scan = self.errors.clone();
        let pose = Pose { yaw: wrap(start.pose.yaw), ..start.pose };
        let backwards = start.speed_mps < 0.0;
        self.motion = Motion {
            pose,
            heading: pose.heading(),
            speed_mps: start.speed_mps.abs(),
            direction: if backwards { -1.0 } else { 1.0 },
            steering: clamp(start.curvature, -lock, lock),
            steering_change: 0.0,
        };
        self.gearbox = Gearbox::new(if backwards { Gear::Reverse } else { Gear::Low });
        self.tread_speed_mps = start.speed_mps;
        self.contact.reset();
        self.crushed.clear();
        self.presence = Presence::default();
        self.caster.reset();
        self.report = Report::default();
        let travel = Travel { curvature: self.motion.steering, ..Travel::default() };
        self.update_report(world, self.footprint(), &travel);
        if let Some(lidar) = &mut self.lidar {
            lidar.reset(world, &self.report);
        }
        Ok(&self.report)
    }

    /// Drives one control step, with a command for each tick. A gear that is asked for is
    /// engaged once the vehicle nearly stands, after the pause in neutral.
    ///
    /// A value that is not finite counts as 0, as does a speed against the gear.
    pub fn step(
        &mut self,
        world: &World,
        commands: &[Command; TICKS],
        gear: Option<Gear>,
    ) -> &Report {
        let (from, axle) = (self.footprint(), self.axle());
        self.gearbox.step(gear, self.motion.speed_mps, self.params.drive.shift_s);
        let soil = self.soils.of(world.ground.at(self.between_axles()).surface);
        let (slope, gear) = (self.report.slope, self.gearbox.engaged);
        let travel = self.motion.step(&self.hardware, soil, slope, gear, commands);
        self.tread_speed_mps = self.motion.direction * travel.tread_m * (1.0 / STEP_S);

        let (moved_axle, report) = (self.axle(), &mut self.report);
        report.energy = Energy::of(&travel, &self.hardware.params, soil);
        report.rut_m = soil.rut_m(travel.slip.abs());
        [report.crushed_crop_m2, report.crushed_edge_m2] =
            self.crushed.crush(world.ground, axle, moved_axle, self.motion.direction < 0.0);
        self.update_report(world, from, &travel);
        self.caster.scan.age_s += STEP_S;
        if let Some(lidar) = &mut self.lidar {
            lidar.advance(world, &self.report);
        }
        &self.report
    }

    /// Leaves the brakes a share of their strength, until the next reset.
    pub fn weaken_brakes(&mut self, share: f64) {
        self.hardware.params.drive.braking_mps2 = share * self.params.drive.braking_mps2;
    }

    /// Reads the sensors: it casts the [`Self::scan`] at the world and at some objects, and
    /// measures the pose and the speed.
    pub fn sense(&mut self, world: &World, objects: &[Object]) -> Measured {
        let Report { pose, speed_mps, curvature, gear, .. } = self.report;
        let mut measured = Measured { pose, speed_mps, curvature, gear };
        let (noise, scale) = (&self.params.noise, self.conditions.sensor_noise);
        if scale > 0.0 {
            let mut error = |deviation: f64| self.errors.draw() * (deviation * scale);
            measured.pose.x += error(noise.position_m);
            measured.pose.y += error(noise.position_m);
            measured.pose.yaw = wrap(measured.pose.yaw + error(noise.yaw_deg.to_radians()));
            measured.speed_mps += error(noise.speed_mps);
            self.errors_before_scan = self.errors.clone();
        }
        self.rescan(world, objects);
        measured
    }

    /// Casts only the scan again, as after the objects have changed. It draws the same noise as the
    /// scan that it replaces, so a drive does not depend on how often it has scanned.
    pub fn rescan(&mut self, world: &World, objects: &[Object]) {
        self.errors = self.errors_before_scan.clone();
        let deviation_m = self.params.noise.range_m * self.conditions.sensor_noise;
        if let Some(lidar) = &mut self.lidar {
            lidar.cast(world, objects);
            if deviation_m > 0.0 {
                self.errors.perturb(lidar.sweep.ranges_m.as_flattened_mut(), deviation_m);
            }
            return lidar.filter(&self.report, &mut self.caster.scan);
        }
        let Report { pose, heading, contact, .. } = self.report;
        let origin = pose.at() + heading * self.params.scan.origin_m;
        self.caster.cast(world.obstacles, objects, origin, heading, contact);
        let scan = &mut self.caster.scan;
        if self.conditions.sensor_noise > 0.0 && !scan.is_clear() {
            self.errors.perturb(scan.ranges_m_mut(), deviation_m);
        }
    }

    /// The scan of the last [`Self::sense`]. Each step ages it, and after a reset it is stale.
    pub fn scan(&self) -> &Scan {
        &self.caster.scan
    }

    /// The lidar returns behind the last scan, if the scan's source is the sweep.
    pub fn sweep(&self) -> Option<&Sweep> {
        self.lidar.as_ref().map(|lidar| &lidar.sweep)
    }

    /// The report of the last step, or of the reset.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The parameters, before any spread or shift.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The speeds of the treads: front left, front right, rear left, rear right.
    pub fn wheel_speeds_mps(&self) -> [f64; 4] {
        let arc = |wheel: Point| Point::X + wheel.perp() * self.report.curvature;
        self.wheels().map(|wheel| self.tread_speed_mps * arc(wheel).length())
    }

    /// The wheels in the frame of the vehicle.
    fn wheels(&self) -> [Point; 4] {
        let (ahead, left) = (self.params.body.wheelbase_m, 0.5 * self.params.body.track_m);
        [(ahead, left), (ahead, -left), (0.0, left), (0.0, -left)].map(Point::from)
    }

    fn between_axles(&self) -> Point {
        self.motion.pose.at() + self.motion.heading * (0.5 * self.params.body.wheelbase_m)
    }

    fn footprint(&self) -> Footprint {
        Footprint::of_body(&self.params.body, self.motion.pose.at(), self.motion.heading)
    }

    fn axle(&self) -> Axle {
        let (body, at) = (&self.params.body, self.motion.pose.at());
        let left = self.motion.heading.perp() * (0.5 * body.over_tyres_m());
        [at + left, at - left]
    }

    /// Reports the state, and what is round the vehicle after it moved from a footprint.
    fn update_report(&mut self, world: &World, from: Footprint, travel: &Travel) {
        let (to, wheels, middle) = (self.footprint(), self.wheels(), self.between_axles());
        let (motion, body, report) = (&self.motion, &self.params.body, &mut self.report);
        (report.pose, report.heading) = (motion.pose, motion.heading);
        // The sum makes a standstill +0 in either gear.
        report.speed_mps = motion.direction * motion.speed_mps + 0.0;
        (report.curvature, report.gear) = (motion.steering, self.gearbox.engaged);
        report.yaw_rate = report.speed_mps * travel.curvature;
        report.lateral_acceleration_mps2 = report.speed_mps * report.yaw_rate;
        let gradient = world.terrain.gradient(middle);
        report.slope = Point::new(gradient.dot(to.heading), gradient.dot(to.heading.perp()));
        (report.distance_m, report.slip) = (travel.distance_m, travel.slip);

        let half_size_m = (body.half_size_m() - body.crop_shrink_m).max(Point::ZERO);
        report.on_crop = self.presence.is_on_crop(world.ground, &Footprint { half_size_m, ..to });
        let crop_depth_m = || world.ground.crop_depth_m(to.centre, CROP_DEPTH_REACH_M);
        report.crop_depth_m = if report.on_crop { crop_depth_m() } else { 0.0 };
        (report.contact, report.obstacle_distance_m) = self.contact.sweep(world, from, to);
        let on_map = |wheel| coord(motion.pose.at() + to.heading.rotate(wheel));
        let holds_wheels = |edge: Rect| wheels.into_iter().all(|it| edge.intersects(&on_map(it)));
        report.off_edge = !world.edge.is_none_or(holds_wheels);
    }
}

/// These sensors are simulated without noise.
impl AuxiliarySensors for Vehicle {
    fn motion(&self) -> sensors::Motion {
        sensors::Motion {
            yaw_rate: self.report.yaw_rate,
            lateral_acceleration_mps2: self.report.lateral_acceleration_mps2,
            pitch: self.report.pitch(),
            roll: self.report.roll(),
            wheel_speeds_mps: self.wheel_speeds_mps(),
        }
    }

    fn soil_water(&self) -> Option<f64> {
        Some(self.conditions.soil_water)
    }
}
