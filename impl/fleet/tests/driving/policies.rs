//! What a policy keeps for each vehicle, and the controller's checks in a simulated mission.

use std::f64::consts::PI;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};

use fieldproof_checked::action::Normalised;
use fieldproof_checked::reward::Failure;
use fieldproof_fleet::{Agent, Ending, Fleet, Job, Params, Policy, Segment};
use fieldproof_map::{Point, Pose};

use crate::common::{FARM, course, drive, job, meadow};

/// Counts each vehicle's steps in its own state, and all of them together.
#[derive(Default)]
struct Counting(AtomicU64);

impl Policy for Counting {
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]) {
        for agent in agents {
            let counted = agent.state.get::<u64>();
            assert_eq!(*counted, agent.observation.steps());
            *counted += 1;
            self.0.fetch_add(1, Ordering::Relaxed);
        }
        actions.fill(Normalised::default());
    }
}

#[test]
fn a_policy_keeps_a_state_for_each_vehicle_that_starts_empty_with_each_mission() {
    let (params, policy) = (Params::default(), Counting::default());
    let mut fleet = Fleet::new(&FARM.land, &params).unwrap();
    (fleet.threads, fleet.slots) = (NonZero::<usize>::MIN, NonZero::new(2).unwrap());
    let scores = fleet.drive_all([0, 2, 3, 5].map(|field| job(&[field])), &policy).unwrap();
    let steps: u64 = scores.into_iter().map(|score| score.unwrap().totals.steps).sum();
    assert_eq!(policy.0.into_inner(), steps);
}

#[test]
fn the_controller_stops_a_simulated_vehicle_that_faces_against_its_path_and_gives_up() {
    let (land, params) = (meadow(&[]), Params::default());
    let course = course(&land, &[(0.0, 100.0)]);
    let turned = Pose::new(Point::new(50.0, 0.0), PI);
    let segment = Segment::new(&params, &course, 50..=100, turned).ok();
    let (score, rows) = drive(&land, &params, Job { segment, ..Job::new(course) });
    assert_eq!((score.ending, score.totals.steps), (Ending::Lost, 52));
    assert!(rows.iter().all(|row| row.decision.command.speed == 0.0));
    assert_eq!(rows.last().unwrap().progress.failure, Failure::Lost);
}
