//! The coverage of an orchard as a skill of the controller.

use fieldproof_fleet::controller::{Activity, Controller, NotTaken, Report};
use fieldproof_fleet::skills::{Code, Skill};
use fieldproof_fleet::{ControlRequest, Drive, Ending, Job, Slot};
use fieldproof_map::Pose;
use fieldproof_orchard::{Block, Orchard};

fn block() -> Block {
    Block { aisles: 4, row_length_m: 15.0, ..Block::default() }
}

/// Runs a test on a vehicle that has just been told to cover the block.
fn covering(test: impl FnOnce(Drive)) {
    let orchard = Orchard { block: block(), ..Orchard::default() };
    let (land, params) = (orchard.land(), orchard.machine.params().unwrap());
    let job = Job::standing(&land, block().pose_to_map(Pose::default()), &params).unwrap();
    let mut drive = Slot::new(&land, &params).unwrap().start(job, &mut ()).unwrap();
    drive.controller_mut().stand_by();
    let narrow = drive.controller_mut().cover(Block { pitch_m: 1.5, ..block() }, &mut ());
    assert!(matches!(narrow, Err(NotTaken::Unfit(_))));
    drive.controller_mut().cover(block(), &mut ()).unwrap();
    assert_eq!(drive.controller_mut().cover(block(), &mut ()), Err(NotTaken::NotFree));
    test(drive);
}

fn steps(drive: &mut Drive, count: usize, request: ControlRequest) {
    for _ in 0..count {
        drive.step_with(&request, &mut ());
        assert!(!drive.vehicle().report().contact);
    }
}

#[test]
fn a_block_is_covered_on_plans_that_another_thread_gives_late() {
    for late_steps in [4, 60] {
        covering(|mut drive| {
            while drive.controller().coverage().unwrap().ending().is_none() {
                assert!(drive.time_s() < 1000.0);
                let request = drive.controller().plan_request();
                steps(
                    &mut drive,
                    if request.is_some() { late_steps } else { 1 },
                    ControlRequest::FOLLOW,
                );
                let Some(request) = request else { continue };
                let answer = std::thread::scope(|it| it.spawn(|| request.solve()).join().unwrap());
                drive.controller_mut().take_plan(answer.clone(), &mut ()).unwrap();
                let again = drive.controller_mut().take_plan(answer, &mut ());
                assert_eq!(again, Err(NotTaken::Outdated));
            }
            assert_eq!(drive.controller().activity(), Activity::Idle(Some(Code::Done)));
            let legs = drive.controller().coverage().unwrap().legs();
            assert!(legs.len() == 4 && legs.iter().all(|leg| leg.halted_by.is_none()), "{legs:?}");
        });
    }
}

#[test]
fn a_plan_for_an_earlier_coverage_is_refused() {
    covering(|mut drive| {
        let earlier = drive.controller().plan_request().unwrap().solve();
        drive.controller_mut().report(Report::Ending(Ending::Interrupted));
        steps(&mut drive, 3, ControlRequest::FOLLOW);
        let controller = drive.controller_mut();
        controller.cover(Block { aisles: 2, ..block() }, &mut ()).unwrap();
        assert_eq!(controller.take_plan(earlier, &mut ()), Err(NotTaken::Outdated));
        let own = controller.plan_request().unwrap().solve();
        assert_eq!(controller.take_plan(own, &mut ()), Ok(()));
    });
}

#[test]
fn a_coverage_obeys_its_callers_stop_and_ends_on_a_reported_contact() {
    covering(|mut drive| {
        drive.controller_mut().plan(&mut ());
        steps(&mut drive, 300, ControlRequest::STOP);
        assert_eq!(drive.totals().distance_m, 0.0);
        steps(&mut drive, 30, ControlRequest::FOLLOW);
        assert!(drive.vehicle().report().speed_mps > 0.3);
        drive.controller_mut().report(Report::Touching("the bumper".into()));
        steps(&mut drive, 30, ControlRequest::FOLLOW);
        assert_eq!(drive.controller().coverage().unwrap().ending(), Some(Ending::Collision));
        assert_eq!(drive.controller().activity(), Activity::Idle(Some(Code::Failed)));
        assert!(drive.vehicle().report().speed_mps.abs() < 0.01);
    });
}

#[test]
fn a_coverage_ends_on_a_stop_request_and_on_each_reported_ending() {
    let stop: fn(&mut Controller) = |it| it.request(Skill::Stop {}, &mut ()).unwrap();
    let stuck: fn(&mut Controller) = |it| it.report(Report::Ending(Ending::Stuck));
    let stuck_and_hit: fn(&mut Controller) = |it| {
        [Ending::Stuck, Ending::Collision]
            .into_iter()
            .for_each(|ending| it.report(Report::Ending(ending)))
    };
    for (order, ending) in
        [(stop, Ending::Interrupted), (stuck, Ending::Stuck), (stuck_and_hit, Ending::Collision)]
    {
        covering(|mut drive| {
            drive.controller_mut().plan(&mut ());
            steps(&mut drive, 30, ControlRequest::FOLLOW);
            let queued = drive.controller_mut().append(Skill::scout("F01"), &mut ());
            assert_eq!(queued, Err(NotTaken::NoMap));
            assert!(drive.vehicle().report().speed_mps > 0.3);
            order(drive.controller_mut());
            steps(&mut drive, 30, ControlRequest::FOLLOW);
            assert_eq!(drive.controller().coverage().unwrap().ending(), Some(ending));
            assert!(drive.vehicle().report().speed_mps.abs() < 0.01);
        });
    }
}

#[test]
fn a_coverage_starts_only_in_the_mouth_of_the_first_aisle() {
    covering(|mut drive| {
        drive.controller_mut().plan(&mut ());
        steps(&mut drive, 120, ControlRequest::FOLLOW);
        drive.controller_mut().request(Skill::Stop {}, &mut ()).unwrap();
        steps(&mut drive, 30, ControlRequest::FOLLOW);
        let refused = drive.controller_mut().cover(block(), &mut ());
        assert!(matches!(refused, Err(NotTaken::Elsewhere { .. })), "{refused:?}");
    });
}
