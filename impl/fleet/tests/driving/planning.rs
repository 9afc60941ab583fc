//! Plans as requests: on another thread, with other costs and planners, and taking over in motion.

use std::sync::Arc;

use fieldproof_fleet::ControlRequest;
use fieldproof_fleet::controller::{Activity, NotTaken};
use fieldproof_fleet::skills::{Code, Skill};
use fieldproof_route::tour::Search;
use fieldproof_route::{EdgeCosts, Error, Goal, Mission, Plan, Start, TourPlanner, Visit};

use crate::common::FARM;
use crate::skills::{HOME, Planner};

fn scout(field: usize) -> Skill {
    Skill::scout(&FARM.fields[field].name)
}

fn drive_on(planner: &mut Planner, steps: usize) {
    (0..steps).for_each(|_| planner.vehicle.step(ControlRequest::FOLLOW, &mut planner.rows));
}

#[test]
fn a_plan_request_solved_on_another_thread_gives_the_same_course() {
    let (mut inline, mut apart) = (Planner::new(), Planner::new());
    inline.start(scout(3), 0);
    let controller = apart.vehicle.controller();
    controller.request(scout(3), &mut ()).unwrap();
    let request = controller.plan_request().unwrap();
    let answer = std::thread::scope(|scope| scope.spawn(|| request.solve()).join().unwrap());
    assert_eq!(controller.activity(), Activity::NeedsPlan);
    controller.take_plan(answer, &mut ()).unwrap();
    assert_eq!(controller.pilot().course(), inline.vehicle.drive().pilot().course());
    assert_eq!(apart.finish().result, Code::Done);
}

#[test]
fn a_plan_for_an_earlier_skill_is_refused() {
    let mut planner = Planner::new();
    let controller = planner.vehicle.controller();
    controller.request(scout(3), &mut ()).unwrap();
    let answer = controller.plan_request().unwrap().solve();
    controller.request(scout(0), &mut ()).unwrap();
    assert_eq!(controller.take_plan(answer, &mut ()), Err(NotTaken::Outdated));
    assert_eq!(controller.activity(), Activity::NeedsPlan);
}

/// The lengths, with each edge of the best mission to a field made a hundred times as costly.
fn costs_against_the_usual_route(field: usize) -> Arc<EdgeCosts> {
    let mut costs = EdgeCosts::lengths(&FARM);
    let mission = Mission::new(&FARM, &costs, &[field], &Start::Home).unwrap();
    let best = mission.plan(fieldproof_route::tour::Planner::Best, &Search::default()).unwrap();
    let legs = mission.legs(&best).unwrap();
    legs.iter().flat_map(|leg| &leg.edges).for_each(|&edge| costs.edges[edge] *= 100.0);
    costs.into()
}

#[test]
fn a_plan_for_new_costs_takes_over_in_motion_on_any_leg() {
    let mut changed = 0;
    for (field, steps) in (0..FARM.fields.len()).flat_map(|it| [(it, 150), (it, 900), (it, 1800)]) {
        let mut planner = Planner::new();
        planner.start(scout(field), steps);
        let old = planner.vehicle.drive().pilot().course().clone();
        planner.vehicle.controller().set_costs(costs_against_the_usual_route(field));
        let Some(request) = planner.vehicle.controller().replan_request(2.0) else { continue };
        drive_on(&mut planner, 20);
        if !planner.vehicle.is_busy() {
            continue;
        }
        let speed_mps = planner.rows.0.last().unwrap().decision.command.speed;
        planner.vehicle.controller().take_plan(request.solve(), &mut ()).unwrap();
        drive_on(&mut planner, 1);
        let after_mps = planner.rows.0.last().unwrap().decision.command.speed;
        assert!((after_mps - speed_mps).abs() < 0.3, "{speed_mps} became {after_mps}");

        let new = &planner.vehicle.drive().job().course;
        changed += usize::from((new.path.length_m() - old.path.length_m()).abs() > 20.0);
        let goals = Vec::from_iter(new.path.legs.iter().map(|leg| leg.goal));
        assert_eq!(goals, [Goal::Goto(field), Goal::Scout(field), Goal::Return]);
        assert_eq!(planner.finish().result, Code::Done);
        let home = planner.run(HOME);
        assert_eq!((home.result, home.route.unwrap().planned), (Code::Done, false));
        assert!(planner.rows.0.iter().all(|row| row.decision.fault.is_none()));
    }
    assert!(changed >= 6, "only {changed} plans took another route");
}

#[test]
fn no_later_skill_drives_a_plan_that_was_made_for_other_costs() {
    let mut planner = Planner::new();
    let controller = planner.vehicle.controller();
    controller.request(scout(3), &mut ()).unwrap();
    let answer = controller.plan_request().unwrap().solve();
    controller.set_costs(EdgeCosts::lengths(&FARM).into());
    assert_eq!(controller.take_plan(answer, &mut ()), Err(NotTaken::Outdated));

    assert_eq!(planner.run(scout(3)).result, Code::Done);
    planner.vehicle.controller().set_costs(costs_against_the_usual_route(3));
    let home = planner.run(HOME);
    assert_eq!((home.result, home.route.unwrap().planned), (Code::Done, true));
}

#[test]
fn a_plan_whose_start_the_vehicle_has_passed_is_refused() {
    let mut planner = Planner::new();
    planner.start(scout(7), 100);
    let (old, request) = {
        let controller = planner.vehicle.controller();
        (controller.pilot().course().clone(), controller.replan_request(0.0).unwrap())
    };
    drive_on(&mut planner, 200);
    let controller = planner.vehicle.controller();
    assert_eq!(controller.take_plan(request.solve(), &mut ()), Err(NotTaken::Outdated));
    assert!(Arc::ptr_eq(controller.pilot().course(), &old));
    assert_eq!(planner.finish().result, Code::Done);
}

/// A planner that always proposes these visits.
#[derive(Debug)]
struct Fixed(Vec<Visit>);

impl TourPlanner for Fixed {
    fn plan(&self, mission: &Mission, _: &Search) -> Result<Plan, Error> {
        mission.judge(&self.0)
    }
}

#[test]
fn an_outside_planner_is_followed_only_where_the_checker_accepts_its_plan() {
    let starts = [0, 1].map(|entry| {
        let mut planner = Planner::new();
        let visits = vec![Visit { field: 3, entry, clockwise: true }];
        planner.vehicle.controller().set_planner(Arc::new(Fixed(visits)));
        assert_eq!(planner.run(scout(0)).result, Code::RefusedPlan);
        planner.start(scout(3), 0);
        let path = &planner.vehicle.drive().job().course.path;
        path.points[*path.legs[1].points.start()].at
    });
    assert!(starts[0].distance(starts[1]) > 10.0, "{starts:?}");
}
