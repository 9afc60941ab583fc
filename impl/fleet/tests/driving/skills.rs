use std::sync::LazyLock;

use fieldproof_checked::residual::Command;
use fieldproof_checked::shield::{OBSTACLE, UNUSABLE};
use fieldproof_fleet::skills::{
    Code, Ended, Event, Happening, Server, Settings, Skill, SkillDrive,
};
use fieldproof_fleet::{ControlRequest, Fault, Job, Params};
use fieldproof_map::Map;
use fieldproof_map::geometry::angle;
use fieldproof_route::{EdgeCosts, Visit};
use fieldproof_sim::{Conditions, Object};
use rayon::prelude::*;

use crate::common::{FARM, Rows, drive, job};

pub static PARAMS: LazyLock<Params> = LazyLock::new(Params::default);
static EDGE_COSTS: LazyLock<EdgeCosts> = LazyLock::new(|| EdgeCosts::lengths(&FARM));
pub const HOME: Skill = Skill::ReturnHome { speed_cap_mps: None };
const CONTINUE: Skill = Skill::Continue { speed_cap_mps: None };

/// A vehicle, with all that it has done and said.
pub struct Planner<'a> {
    pub vehicle: SkillDrive<'a>,
    pub rows: Rows,
    events: Vec<Event>,
}

impl<'a> Planner<'a> {
    pub fn new() -> Self {
        Self::on(&FARM, &EDGE_COSTS, |job| job)
    }

    pub fn on(map: &'a Map, edge_costs: &'a EdgeCosts, change: impl Fn(Job) -> Job) -> Self {
        let server =
            Server::new(map, edge_costs.clone().into(), &PARAMS, Settings::default()).unwrap();
        let job = change(Job::standing(&map.land, map.home.pose, &PARAMS).unwrap());
        let vehicle = SkillDrive::new(server, job, &mut ()).unwrap();
        Self { vehicle, rows: Rows::default(), events: Vec::new() }
    }

    /// Starts a skill, and drives some steps of it.
    pub fn start(&mut self, skill: Skill, steps: usize) {
        self.vehicle.request(skill, &mut self.rows);
        (0..steps).for_each(|_| self.vehicle.step(ControlRequest::FOLLOW, &mut self.rows));
    }

    pub fn finish(&mut self) -> Ended {
        while self.vehicle.is_busy() {
            self.vehicle.step(ControlRequest::FOLLOW, &mut self.rows);
        }
        self.events.extend(self.vehicle.controller().take_events());
        let Happening::SkillEnded(ended) = &self.events.last().unwrap().happening else { panic!() };
        ended.clone()
    }

    pub fn run(&mut self, skill: Skill) -> Ended {
        self.start(skill, 0);
        self.finish()
    }

    /// Puts a box on the path, so far along it.
    pub fn block(&mut self, arc_m: f64, [length_m, width_m]: [f64; 2]) -> Object {
        let points = &self.vehicle.drive().job().course.path.points;
        let point = points.iter().find(|point| point.arc_m >= arc_m).unwrap();
        let ([x, y], yaw) = (point.at.to_array(), angle(point.heading));
        let bin = Object {
            kind: "bin".into(),
            x,
            y,
            yaw,
            length_m,
            width_m,
            height_m: 1.0,
            vx: 0.0,
            vy: 0.0,
        };
        self.vehicle.set_objects(std::slice::from_ref(&bin)).unwrap();
        bin
    }

    /// A vehicle that is blocked in transit to the first field.
    fn blocked() -> (Self, Ended) {
        let mut planner = Self::new();
        planner.start(Skill::goto("F01"), 0);
        planner.block(50.0, [1.0; 2]);
        let ended = planner.finish();
        (planner, ended)
    }

    fn names(&self) -> Vec<&str> {
        self.events.iter().map(Event::name).collect()
    }

    fn speed_mps(&self) -> f64 {
        self.vehicle.drive().vehicle().report().speed_mps
    }
}

#[test]
fn a_mission_driven_as_skills_has_the_digest_of_the_plain_mission() {
    let mut planner = Planner::new();
    let ended =
        [Skill::goto("f01"), Skill::scout("F01"), Skill::goto("H")].map(|skill| planner.run(skill));
    assert_eq!(ended.clone().map(|ended| ended.result), [Code::Done; 3]);
    assert_eq!(ended.map(|ended| ended.route.unwrap().planned), [true, false, false]);
    let complete = Happening::MissionComplete { scouted: vec!["F01".into()] };
    assert!(planner.events.iter().any(|event| event.happening == complete));
    let (score, _) = drive(&FARM.land, &PARAMS, job(&[0]));
    assert_eq!(planner.vehicle.drive().totals().digest, score.totals.digest);
}

#[test]
fn a_skill_that_is_not_the_next_leg_stops_and_plans_from_the_pose() {
    let mut planner =
        Planner::on(&FARM, &EDGE_COSTS, |job| Job { conditions: Conditions::DRY.noisy(1), ..job });
    for skill in
        [Skill::goto("F02"), Skill::scout("F03"), Skill::goto("F01"), HOME, Skill::scout("F05")]
    {
        let ended = planner.run(skill);
        assert!(ended.result == Code::Done && ended.route.unwrap().planned, "{ended:?}");
    }
    assert_eq!(planner.run(HOME).route.map(|route| route.planned), Some(false));
    assert_eq!(planner.run(HOME).result, Code::Done);
}

#[test]
fn an_intended_plan_runs_without_a_new_one_and_is_checked() {
    let visit = |field| Visit { field, entry: 0, clockwise: false };
    let mut planner = Planner::new();
    planner.vehicle.controller().intend(vec![visit(2), visit(0), visit(2)]);
    assert_eq!(planner.run(Skill::scout("F03")).result, Code::RefusedPlan);
    assert_eq!(planner.names(), ["skill_started", "plan_refused", "skill_ended"]);
    assert!(planner.rows.0.is_empty());

    planner.vehicle.controller().intend(vec![visit(2), visit(0)]);
    let ended = [Skill::scout("F03"), Skill::scout("F01"), HOME].map(|skill| planner.run(skill));
    assert_eq!(
        ended.map(|it| (it.result, it.route.unwrap().planned)),
        [true, false, false].map(|planned| (Code::Done, planned))
    );
    assert!(planner.names().contains(&"mission_complete"));
}

#[test]
fn a_blocked_skill_reports_a_counterexample_and_continue_resumes_it() {
    let (mut planner, ended) = Planner::blocked();
    assert_eq!(
        planner.names(),
        ["skill_started", "object_seen", "shield_hold", "blocked", "skill_ended"]
    );
    let found = ended.counterexample.unwrap();
    assert_eq!(
        (ended.result, found.violated & OBSTACLE, found.hold_s),
        (Code::Blocked, OBSTACLE, 10.0)
    );
    assert!(found.rules.contains(&"obstacle") && (1.3..1.6).contains(&found.obstacle_distance_m));
    assert_eq!(found.pose, planner.vehicle.drive().vehicle().report().pose);

    assert_eq!(planner.run(CONTINUE).result, Code::Blocked);
    planner.vehicle.set_objects(&[]).unwrap();
    let waited = planner.run(Skill::Wait { seconds: 5.0 });
    assert_eq!((waited.result, waited.seconds, planner.speed_mps()), (Code::Done, 5.0, 0.0));
    assert_eq!(planner.run(CONTINUE).result, Code::Done);
    assert_eq!(planner.run(CONTINUE).result, Code::RefusedRequest);
}

#[test]
fn a_new_skill_backs_off_only_if_the_object_is_still_there() {
    let (mut planner, _) = Planner::blocked();
    let ended = planner.run(Skill::goto("F01"));
    let route = ended.route.unwrap();
    assert!(
        ended.result == Code::Done && route.detour && (1.0..=8.0).contains(&route.back_off_m),
        "{ended:?}"
    );
    assert!(planner.rows.0.iter().any(|row| row.report.speed_mps < -0.5));

    let (mut planner, _) = Planner::blocked();
    planner.vehicle.set_objects(&[]).unwrap();
    assert_eq!(planner.run(Skill::goto("F01")).route.map(|route| route.planned), Some(false));
}

#[test]
fn a_vehicle_that_is_walled_in_gets_no_plan() {
    let (mut planner, _) = Planner::blocked();
    let pose = planner.vehicle.drive().vehicle().report().pose;
    let bin = planner.vehicle.drive().traffic().objects()[0].clone();
    let wall = |side: f64| {
        let yaw = pose.yaw + side * std::f64::consts::FRAC_PI_2;
        let at = pose.at() + pose.heading() * 1.5 + fieldproof_map::geometry::unit(yaw) * 4.0;
        Object { x: at.x, y: at.y, yaw, width_m: 9.0, ..bin.clone() }
    };
    planner.vehicle.set_objects(&[0.0, 1.0, 2.0, 3.0].map(wall)).unwrap();
    assert_eq!(planner.run(HOME).result, Code::RefusedPlan);
    planner.vehicle.set_objects(&[]).unwrap();
    assert_eq!(planner.run(CONTINUE).result, Code::Done);
}

#[test]
fn stop_ends_the_skill_and_brings_the_vehicle_to_rest() {
    let mut planner = Planner::new();
    planner.start(Skill::scout("F01"), 150);
    assert!(planner.speed_mps() > 1.0);
    assert_eq!(planner.run(Skill::Stop {}).result, Code::Done);
    assert_eq!(planner.events[1].code(), Some(Code::Stopped));
    assert!(planner.speed_mps().abs() < 0.1);
    assert_eq!(planner.run(CONTINUE).result, Code::Done);
    assert_eq!(planner.run(HOME).route.map(|route| route.planned), Some(false));
}

#[test]
fn a_short_wait_lasts_until_the_vehicle_stands() {
    let mut planner = Planner::new();
    planner.start(Skill::scout("F01"), 150);
    let waited = planner.run(Skill::Wait { seconds: 0.2 });
    assert!(waited.result == Code::Done && waited.seconds > 1.0 && planner.speed_mps() < 0.1);
}

#[test]
fn a_goal_that_is_reached_while_braking_counts() {
    for (skill, again) in
        [(Skill::goto("F01"), true), (Skill::scout("F01"), true), (Skill::scout("F01"), false)]
    {
        let steps = (10.0 * Planner::new().run(skill.clone()).seconds) as usize;
        let mut planner = Planner::new();
        planner.start(skill.clone(), steps - 2);
        planner.run(Skill::Stop {});
        if again {
            let ended = planner.run(skill);
            assert_eq!((ended.result, ended.seconds), (Code::Done, 0.0));
        } else {
            planner.run(HOME);
            let complete = Happening::MissionComplete { scouted: vec!["F01".into()] };
            assert!(planner.events.iter().any(|event| event.happening == complete));
        }
    }
}

#[test]
fn a_refused_request_leaves_the_running_skill_alone() {
    let capped = |cap| Skill::ReturnHome { speed_cap_mps: Some(cap) };
    let wait = |seconds| Skill::Wait { seconds };
    let mut planner = Planner::new();
    planner.start(Skill::goto("F01"), 20);
    let invalid = [
        Skill::goto("nowhere"),
        Skill::scout("H"),
        capped(0.0),
        capped(-1.0),
        capped(f64::NAN),
        wait(-1.0),
        wait(f64::INFINITY),
        CONTINUE,
    ];
    let cases = invalid.map(|skill| (skill, Code::RefusedRequest)).into_iter();
    for (skill, code) in
        cases.chain([capped(6.5), capped(0.1), wait(1e6)].map(|skill| (skill, Code::RefusedLimit)))
    {
        assert!(!planner.vehicle.request(skill.clone(), &mut ()));
        let events: Vec<_> = planner.vehicle.controller().take_events().collect();
        assert_eq!(events.last().unwrap().code(), Some(code), "{skill:?}");
        assert_eq!(
            events.iter().any(|event| event.name() == "limit_refused"),
            code == Code::RefusedLimit
        );
    }
    assert_eq!((planner.finish().id, planner.finish().result), (1, Code::Done));
}

#[test]
fn a_skills_speed_cap_only_slows_the_shielded_command() {
    let mut planner = Planner::new();
    planner.start(Skill::Goto { place: "F01".into(), speed_cap_mps: Some(0.7) }, 0);
    let flat_out = ControlRequest::command(Command { curvature: 0.0, speed: 6.0 });
    (0..30).for_each(|_| planner.vehicle.step(flat_out, &mut planner.rows));
    // It takes several times the reference time, which is no failure.
    assert_eq!(planner.finish().result, Code::Done);
    let fastest = planner.rows.0.iter().map(|row| row.report.speed_mps.abs()).fold(0.0, f64::max);
    assert!((0.6..0.75).contains(&fastest), "{fastest}");
    for decision in planner.rows.0.iter().map(|row| row.decision) {
        assert!(decision.command.speed.abs() <= decision.safe.speed.abs().min(0.7));
        assert_eq!(decision.command.curvature, decision.safe.curvature);
    }
    (0..50).for_each(|_| planner.vehicle.step(flat_out, &mut ()));
    assert!(planner.speed_mps().abs() < 0.01, "no skill drives");
}

#[test]
fn a_contact_fails_a_driving_skill_and_not_a_wait() {
    let mut planner = Planner::new();
    planner.start(Skill::Wait { seconds: 1.0 }, 2);
    let bin = planner.block(0.0, [1.0; 2]);
    let waited = planner.finish();
    assert_eq!((waited.result, waited.contacts.len()), (Code::Done, 1));
    let lasting = planner.run(Skill::goto("F01"));
    assert_eq!((lasting.result, lasting.seconds), (Code::Failed, 0.1));
    assert!(lasting.cause.unwrap().contains("contact with bin"));
    assert_eq!(planner.speed_mps(), 0.0);

    planner.vehicle.set_objects(&[]).unwrap();
    planner.start(Skill::goto("F01"), 100);
    let pose = planner.vehicle.drive().vehicle().report().pose;
    planner
        .vehicle
        .set_objects(&[Object { kind: "calf".into(), x: pose.x, y: pose.y, ..bin }])
        .unwrap();
    let ended = planner.finish();
    assert!(ended.result == Code::Failed && ended.cause.unwrap().contains("calf"));
    planner.vehicle.set_objects(&[]).unwrap();
    assert_eq!(planner.run(Skill::goto("F01")).result, Code::Done);
}

#[test]
fn a_thing_that_moves_into_a_standing_vehicle_ends_no_skill() {
    let mut planner = Planner::new();
    let bin = planner.block(0.0, [1.0; 2]);
    planner.vehicle.set_objects(&[Object { vx: 1.0, ..bin }]).unwrap();
    planner.start(Skill::goto("F01"), 5);
    planner.vehicle.set_objects(&[]).unwrap();
    let ended = planner.finish();
    assert_eq!((ended.result, ended.contacts.len()), (Code::Done, 1));
}

#[test]
fn broken_sensors_end_a_skill_with_the_vehicle_at_rest() {
    for fault in [Fault::DeadScan, Fault::NanPose, Fault::SilentController] {
        let mut planner =
            Planner::on(&FARM, &EDGE_COSTS, |job| Job { fault: Some((fault, 80)), ..job });
        let ended = planner.run(Skill::goto("F01"));
        match ended.counterexample {
            Some(found) => assert_eq!((ended.result, found.violated), (Code::Blocked, UNUSABLE)),
            None => assert_eq!((ended.result, fault), (Code::Failed, Fault::SilentController)),
        }
        assert_ne!(planner.run(HOME).result, Code::Done);
        assert!(planner.speed_mps().abs() < 0.01);
    }
}

#[test]
fn skills_give_the_same_bits_on_one_thread_and_on_two() {
    let digests = |threads| {
        let one = |field: usize| {
            let noisy =
                |job| Job { conditions: Conditions::DRY.noisy(3), seed: field as u64, ..job };
            let mut planner = Planner::on(&FARM, &EDGE_COSTS, noisy);
            planner.start(Skill::goto(&FARM.fields[field].name), 0);
            planner.block(40.0, [1.0; 2]);
            let ended = [planner.finish(), planner.run(HOME)];
            (ended, planner.vehicle.drive().totals().digest)
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| (0..4).into_par_iter().map(one).collect::<Vec<_>>())
    };
    assert_eq!(digests(1), digests(2));
}
