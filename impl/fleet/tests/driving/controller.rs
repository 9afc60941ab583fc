use std::sync::LazyLock;

use fieldproof_checked::action::Normalised;
use fieldproof_checked::gear::Direction;
use fieldproof_fleet::controller::{
    Activity, ControlFault, Controller, NotTaken, Output, Reading, Report, TimedScan,
};
use fieldproof_fleet::skills::{Code, Server, Settings, Skill, SkillDrive};
use fieldproof_fleet::{ControlRequest, Course, Ending, Job, Slot, Verdict};
use fieldproof_map::Pose;
use fieldproof_route::{EdgeCosts, Visit};
use fieldproof_sim::{Conditions, Gear, Measured, Start, TICKS, Vehicle, World};
use fieldproof_training::{Group, Layout};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

use crate::common::{FARM, Rows, job};
use crate::skills::{HOME, PARAMS};

static EDGE_COSTS: LazyLock<EdgeCosts> = LazyLock::new(|| EdgeCosts::lengths(&FARM));
const DONE: Activity = Activity::Idle(Some(Code::Done));
/// A clock of today, whose tenths are not exact.
const EPOCH_S: f64 = 1.8e9;

fn server() -> Server<'static> {
    Server::new(&FARM, EDGE_COSTS.clone().into(), &PARAMS, Settings::default()).unwrap()
}

fn world() -> World<'static> {
    let land = &FARM.land;
    World { ground: &land.ground, obstacles: &land.obstacles, terrain: &land.terrain, edge: None }
}

fn standing(pose: Pose, time_s: f64) -> Reading<'static> {
    let measured = Measured { pose, speed_mps: 0.0, curvature: 0.0, gear: Gear::Low };
    let scan = TimedScan { time_s, reach_m: 40.0, ranges_m: &[f64::INFINITY; 360] };
    Reading { time_s, measured, scan: Some(scan) }
}

/// A controller on a vehicle that it knows nothing of.
struct Rig {
    controller: Controller<'static>,
    vehicle: Vehicle,
    time_s: f64,
}

impl Rig {
    fn new(conditions: Conditions) -> Self {
        let (mut vehicle, pose) = (Vehicle::new(&PARAMS.vehicle).unwrap(), FARM.home.pose);
        vehicle.reset(&world(), Start { pose, ..Start::default() }, &conditions).unwrap();
        let controller = Controller::new(server(), &standing(pose, EPOCH_S), &mut ()).unwrap();
        Self { controller, vehicle, time_s: EPOCH_S }
    }

    fn under_way() -> Self {
        let mut rig = Self::new(Conditions::DRY);
        rig.controller.request(Skill::scout("F01"), &mut ()).unwrap();
        (0..100).for_each(|_| _ = rig.step());
        assert!(rig.step().decision.command.speed > 1.0);
        rig
    }

    fn step(&mut self) -> Output {
        self.step_with(|_| {})
    }

    fn step_with(&mut self, damage: impl FnOnce(&mut Reading)) -> Output {
        self.controller.plan(&mut ());
        let (measured, time_s) = (self.vehicle.sense(&world(), &[]), self.time_s);
        let (reach_m, ranges_m) = (self.vehicle.scan().reach_m, self.vehicle.scan().ranges_m());
        let mut reading =
            Reading { time_s, measured, scan: Some(TimedScan { time_s, reach_m, ranges_m }) };
        damage(&mut reading);
        let output = self.controller.step(&reading, ControlRequest::FOLLOW, &mut ());
        assert!(output.fault.is_none() || output.decision.command.speed == 0.0, "{output:?}");
        let gear = if output.gear == Direction::Reverse { Gear::Reverse } else { Gear::Low };
        self.vehicle.step(&world(), &[output.decision.command; TICKS], Some(gear));
        self.time_s += 0.1;
        output
    }

    fn finish(&mut self) -> Activity {
        let mut activities = (0..30_000).map(|_| self.step().activity);
        activities.find(|activity| matches!(activity, Activity::Idle(_))).unwrap()
    }
}

#[test]
fn a_real_controller_decides_as_the_simulated_one_does() {
    let job = Job::standing(&FARM.land, FARM.home.pose, &PARAMS).unwrap();
    let mut simulated = SkillDrive::new(server(), job, &mut ()).unwrap();
    let mut controller =
        Controller::new(server(), &standing(FARM.home.pose, 0.0), &mut ()).unwrap();
    let visits = Vec::from([0, 3].map(|field| Visit { field, entry: 0, clockwise: false }));
    simulated.controller().intend(visits.clone());
    controller.intend(visits);
    let skills = [Skill::scout(&FARM.fields[0].name), Skill::scout(&FARM.fields[3].name), HOME];
    skills.iter().for_each(|skill| controller.append(skill.clone(), &mut ()).unwrap());
    controller.plan(&mut ());
    let (mut rows, mut skills) = (Rows::default(), skills.into_iter());
    loop {
        let goes_on = simulated.is_busy()
            || skills.next().is_some_and(|skill| simulated.request(skill, &mut ()));
        let (time_s, senses) = (simulated.drive().time_s(), simulated.drive().senses());
        let (reach_m, ranges_m) = (senses.scan.reach_m, senses.scan.ranges_m());
        let scan = Some(TimedScan { time_s, reach_m, ranges_m });
        let reading = Reading { time_s, measured: *senses.measured, scan };
        let output = controller.step(&reading, ControlRequest::FOLLOW, &mut ());
        simulated.step(ControlRequest::FOLLOW, &mut rows);
        assert_eq!(output.decision, rows.0.pop().unwrap().decision, "at {time_s} s");
        assert_eq!(output.activity, if goes_on { Activity::Busy } else { DONE });
        if !goes_on {
            break;
        }
    }
    let events: Vec<_> = simulated.controller().take_events().collect();
    assert_eq!(controller.take_events().collect::<Vec<_>>(), events);
    assert!(events.iter().any(|event| event.name() == "mission_complete"));
}

#[test]
fn an_actor_sees_on_a_vehicle_what_it_saw_in_its_training() {
    let groups = [Group::Proprioception, Group::Path, Group::MapCrop, Group::Scan, Group::FlatPath];
    let (layout, job) = (Layout::new(&groups, &PARAMS).unwrap(), job(&[2]));
    let mut controller =
        Controller::new(server(), &standing(FARM.home.pose, 0.0), &mut ()).unwrap();
    controller.follow(job.course.clone(), &mut ()).unwrap();
    let mut drive = Slot::new(&FARM.land, &PARAMS).unwrap().start(job, &mut ()).unwrap();
    let [mut trained, mut onboard] = [(); 2].map(|()| vec![f32::NAN; layout.size()]);
    let request = ControlRequest::residual(Normalised { curvature: 0.1, speed: -0.2 }, 1.0);
    loop {
        let (time_s, senses) = (drive.time_s(), drive.senses());
        let (reach_m, ranges_m) = (senses.scan.reach_m, senses.scan.ranges_m());
        let scan = Some(TimedScan { time_s, reach_m, ranges_m });
        let reading = Reading { time_s, measured: *senses.measured, scan };
        drive.write_for_training(&layout, &mut trained).unwrap();
        controller
            .preview(&reading, drive.vehicle(), |seen| layout.write(&seen, &mut onboard))
            .unwrap();
        assert_eq!(trained.iter().zip(&onboard).position(|(a, b)| a != b), None, "at {time_s} s");
        controller.step(&reading, request, &mut ());
        if let Some(ending) = drive.step_with(&request, &mut ()).1.ending {
            break assert_eq!(ending, Ending::Complete);
        }
    }
}

#[test]
fn the_controller_drives_a_route_on_noisy_sensors_and_a_jittering_clock() {
    let mut rig = Rig::new(Conditions::DRY.noisy(3));
    rig.controller.follow(job(&[2]).course, &mut ()).unwrap();
    assert_eq!(rig.controller.follow(job(&[2]).course, &mut ()), Err(NotTaken::NotFree));
    let mut random = rand_xoshiro::SplitMix64::seed_from_u64(1);
    for _ in 0..30_000 {
        let output = rig.step_with(|reading| reading.time_s += random.random_range(-0.04..0.04));
        assert_eq!(output.fault, None);
        if output.activity != Activity::Busy {
            break;
        }
    }
    assert_eq!(rig.controller.activity(), DONE);
    assert!(rig.vehicle.report().pose.at().distance(FARM.home.pose.at()) < 3.1);
}

#[test]
fn a_route_that_ends_at_its_start_is_driven() {
    let mut rig = Rig::new(Conditions::DRY);
    let there_and_back = Course::on(&FARM.land, job(&[2]).course.path.clone());
    let length_m = there_and_back.path.length_m();
    rig.controller.follow(there_and_back.into(), &mut ()).unwrap();
    assert_eq!(rig.finish(), DONE);
    assert!(rig.time_s - EPOCH_S > length_m / PARAMS.shield.max_speed);
}

#[test]
fn a_reported_touch_stops_a_skill_that_starts_after_it() {
    let mut rig = Rig::new(Conditions::DRY);
    rig.step();
    for _ in 0..30 {
        rig.controller.report(Report::Touching("the bumper".into()));
        let reading = standing(FARM.home.pose, rig.time_s);
        rig.controller.sense(&reading, &mut ());
        rig.controller.request(Skill::scout("F01"), &mut ()).unwrap();
        rig.controller.plan(&mut ());
        let output = rig.controller.decide(ControlRequest::FOLLOW, &mut ());
        assert_eq!((output.activity, output.decision.command.speed), (Activity::Busy, 0.0));
        rig.time_s += 0.1;
    }
    assert!((0..30).any(|_| rig.step().decision.command.speed > 0.0));
}

#[test]
fn a_route_starts_only_at_its_start_and_yields_to_a_skill() {
    let turned = Pose { yaw: FARM.home.pose.yaw + 3.0, ..FARM.home.pose };
    for pose in [turned, FARM.home.pose.advance(0.0, 5.0)] {
        let mut controller = Controller::new(server(), &standing(pose, 0.0), &mut ()).unwrap();
        let refused = controller.follow(job(&[2]).course, &mut ());
        assert!(matches!(refused, Err(NotTaken::Elsewhere { .. })));
    }
    let mut rig = Rig::new(Conditions::DRY);
    rig.controller.follow(job(&[2]).course, &mut ()).unwrap();
    (0..200).for_each(|_| _ = rig.step());
    assert!(rig.controller.request(Skill::goto("nowhere"), &mut ()).is_err());
    assert!(rig.step().decision.command.speed > 0.0);
    rig.controller.request(HOME, &mut ()).unwrap();
    assert_eq!(rig.controller.activity(), Activity::Busy, "it plans only when it stands");
    assert_eq!(rig.step().decision.command.speed, 0.0);
    assert_eq!(rig.finish(), DONE);
    let codes: Vec<_> = rig.controller.take_events().filter_map(|event| event.code()).collect();
    assert_eq!(codes, [Code::RefusedRequest, Code::Stopped, Code::Done]);
}

#[test]
fn each_bad_reading_gives_a_stop_and_good_readings_resume_the_drive() {
    type Damage = fn(&mut Reading);
    let cases: [(ControlFault, Damage); 16] = [
        (ControlFault::Clock, |it| it.time_s = f64::NAN),
        (ControlFault::Clock, |it| it.time_s = f64::INFINITY),
        (ControlFault::Clock, |it| it.time_s -= 0.11),
        (ControlFault::Clock, |it| it.time_s = -f64::MAX),
        (ControlFault::Late, |it| it.time_s += 0.2),
        (ControlFault::Late, |it| it.time_s = f64::MAX),
        (ControlFault::Pose, |it| it.measured.pose.x = f64::NAN),
        (ControlFault::Pose, |it| it.measured.pose.y += 3.0),
        (ControlFault::Pose, |it| it.measured.pose.yaw += 1.0),
        (ControlFault::Pose, |it| it.measured.speed_mps = 1e300),
        (ControlFault::Scan, |it| it.scan.as_mut().unwrap().time_s -= 0.4),
        (ControlFault::Scan, |it| it.scan.as_mut().unwrap().time_s += 0.4),
        (ControlFault::Scan, |it| it.scan.as_mut().unwrap().time_s = f64::NAN),
        (ControlFault::Scan, |it| it.scan.as_mut().unwrap().ranges_m = &[]),
        (ControlFault::Gear, |it| it.measured.gear = Gear::Neutral),
        (ControlFault::Gear, |it| it.measured.gear = Gear::Reverse),
    ];
    let mut rig = Rig::under_way();
    for (case, (fault, damage)) in cases.into_iter().enumerate() {
        assert_eq!(rig.step_with(damage).fault, Some(fault), "case {case}");
        rig.step();
        assert!(rig.step().decision.command.speed > 0.0, "case {case}");
    }
    assert_eq!(rig.finish(), DONE);
}

#[test]
fn a_frozen_clock_gives_a_stop_and_a_clock_set_back_does_not_refresh_a_stale_scan() {
    let mut rig = Rig::under_way();
    let frozen_s = rig.time_s - 0.1;
    for _ in 0..3 {
        assert_eq!(rig.step_with(|it| it.time_s = frozen_s).fault, Some(ControlFault::Clock));
    }
    rig.step();
    let faults = [(); 4].map(|()| rig.step_with(|it| it.scan = None).fault);
    assert_eq!([faults[1], faults[3]], [None, Some(ControlFault::Scan)]);
    rig.time_s -= 0.5;
    let faults = [(); 2].map(|()| rig.step_with(|it| it.scan = None).fault);
    assert_eq!(faults, [Some(ControlFault::Clock), Some(ControlFault::Scan)]);
}

#[test]
fn a_wait_lasts_equally_long_at_any_control_rate() {
    for period_s in [0.01, 0.05, 0.1, 0.2] {
        let at = |step: u32| standing(FARM.home.pose, f64::from(step) * period_s);
        let mut controller = Controller::new(server(), &at(0), &mut ()).unwrap();
        controller.request(Skill::Wait { seconds: 5.0 }, &mut ()).unwrap();
        let is_done = |step: &u32| {
            controller.step(&at(*step), ControlRequest::FOLLOW, &mut ()).activity == DONE
        };
        let steps = (0..1000).find(is_done).unwrap();
        assert!((f64::from(steps) * period_s - 5.0).abs() < 0.06, "{steps} of {period_s} s");
    }
}

#[test]
fn a_blocked_skill_drops_the_queued_skills() {
    let mut rig = Rig::under_way();
    rig.controller.append(HOME, &mut ()).unwrap();
    let blind = (0..400).map(|_| rig.step_with(|it| it.scan = None).activity).last();
    assert_eq!(blind, Some(Activity::Idle(Some(Code::Blocked))));
    rig.controller.request(Skill::Continue { speed_cap_mps: None }, &mut ()).unwrap();
    assert_eq!(rig.finish(), DONE);
    assert!(rig.controller.take_events().all(|event| event.name() != "mission_complete"));
}

#[test]
fn a_previewed_chunk_drives_and_a_plain_step_does_not_allocate() {
    let mut rig = Rig::under_way();
    let counted = allocation_counter::measure(|| (0..100).for_each(|_| _ = rig.step()));
    assert_eq!(counted.count_total, 0);
    let measured = rig.vehicle.sense(&world(), &[]);
    let reading = Reading { measured, ..standing(measured.pose, rig.time_s) };
    let chunks = [rig.controller.preview(&reading, &rig.vehicle, |seen| seen.default_chunk())];
    rig.controller.step(&reading, ControlRequest::chunks(&chunks), &mut ());
    assert_eq!(rig.controller.pilot().verdicts(), [Verdict::Accepted { drives: true }]);
    let twice = rig.controller.step(&reading, ControlRequest::chunks(&chunks), &mut ());
    assert_eq!(rig.controller.pilot().verdicts(), [Verdict::Accepted { drives: false }]);
    assert_eq!((twice.fault, twice.decision.command.speed), (Some(ControlFault::Clock), 0.0));
}

#[test]
fn readings_with_special_values_give_a_command_within_the_limits() {
    let wild = [f64::NAN, f64::INFINITY, -f64::MAX, 1e300, 9e5, -9e5, 300.0, 0.0, 5e-324];
    let (mut rig, mut random) = (Rig::under_way(), rand_xoshiro::SplitMix64::seed_from_u64(2));
    for _ in 0..300 {
        let (value, place) = (*wild.choose(&mut random).unwrap(), random.random_range(0..7));
        for _ in 0..3 {
            let output = rig.step_with(|Reading { time_s, measured, scan }| {
                let Measured { pose: Pose { x, y, yaw }, speed_mps, curvature, .. } = measured;
                let reach_m = &mut scan.as_mut().unwrap().reach_m;
                *[time_s, x, y, yaw, speed_mps, curvature, reach_m][place] = value;
            });
            let command = output.decision.command;
            assert!(command.curvature.abs() <= 0.2 && (-1.5..=6.0).contains(&command.speed));
        }
    }
    for x in wild.into_iter().take(6) {
        let far = standing(Pose { x, ..FARM.home.pose }, 0.0);
        let Ok(mut controller) = Controller::new(server(), &far, &mut ()) else { continue };
        controller.request(HOME, &mut ()).unwrap();
        controller.plan(&mut ());
        assert_eq!(controller.activity(), Activity::Idle(Some(Code::RefusedPlan)));
    }
}

#[test]
fn a_rejected_pose_does_not_advance_the_projection() {
    let mut rig = Rig::under_way();
    let base = *rig.controller.pilot().base();
    let ahead = rig.controller.pilot().course().path.points[base.projection.segment + 8].at;
    let output = rig.step_with(|it| it.measured.pose = Pose::new(ahead, it.measured.pose.yaw));
    assert_eq!(output.fault, Some(ControlFault::Pose));
    assert_eq!(rig.controller.pilot().base().projection.arc_m, base.projection.arc_m);
}

#[test]
fn an_absurd_speed_and_a_coarse_scan_give_a_stop() {
    assert_eq!(
        Rig::under_way().step_with(|it| it.measured.speed_mps = 500.0).fault,
        Some(ControlFault::Pose)
    );
    let coarse =
        |it: &mut Reading| it.scan.iter_mut().for_each(|scan| scan.ranges_m = &[f64::INFINITY; 4]);
    assert_eq!(Rig::under_way().step_with(coarse).fault, Some(ControlFault::Scan));
}

#[test]
fn a_vehicle_that_is_turned_or_moved_by_hand_stands_and_plans_anew() {
    for (points, turn_rad) in [(0, std::f64::consts::PI), (45, 0.0)] {
        let mut rig = Rig::under_way();
        let pilot = rig.controller.pilot();
        let point = pilot.course().path.points[pilot.base().projection.segment + points];
        let pose = Pose::new(point.at, fieldproof_map::geometry::angle(point.heading) + turn_rad);
        rig.vehicle.reset(&world(), Start { pose, ..Start::default() }, &Conditions::DRY).unwrap();
        assert!((0..60).all(|_| rig.step().decision.command.speed == 0.0));
        assert_eq!(rig.controller.activity(), Activity::Idle(Some(Code::Failed)));
        rig.controller.request(Skill::scout("F01"), &mut ()).unwrap();
        assert_eq!(rig.finish(), DONE);
    }
}

#[test]
fn a_route_without_progress_fails_at_the_time_limit_of_a_mission() {
    let (course, at) = (job(&[2]).course, |step: u32| f64::from(step) / 10.0);
    let limit_s = PARAMS.task.time_limit_ratio * course.path.reference_time_s;
    let mut controller =
        Controller::new(server(), &standing(FARM.home.pose, 0.0), &mut ()).unwrap();
    controller.follow(course, &mut ()).unwrap();
    let step = |step| {
        (
            step,
            controller.step(&standing(FARM.home.pose, at(step)), ControlRequest::FOLLOW, &mut ()),
        )
    };
    let (steps, last) = (0..30_000).map(step).find(|it| it.1.activity != Activity::Busy).unwrap();
    assert_eq!(
        (last.activity, last.decision.command.speed),
        (Activity::Idle(Some(Code::Failed)), 0.0)
    );
    assert!((at(steps) - limit_s).abs() < 0.2, "{steps} steps for {limit_s} s");
}
