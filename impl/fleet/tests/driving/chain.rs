//! Whatever a policy or a sensor says, no command breaks a rule of the shield.

use std::sync::atomic::{AtomicU64, Ordering};

use fieldproof_checked::action::Normalised;
use fieldproof_fleet::{
    BuiltIn, ControlRequest, Decision, DriveObserver, Fleet, Job, Order, Params, Pilot, Queue,
    Stages, Step,
};
use fieldproof_map::Pose;
use fieldproof_sim::{Gear, Measured, Scan};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{FARM, course, job, meadow};

/// The first rule that the final command breaks, worked out without the shield's code.
fn broken_rule(Decision { input, command, guarded, .. }: &Decision) -> Option<&'static str> {
    let (curvature, speed) = (command.curvature, command.speed);
    let (base_curvature, base_speed) = (input.base_curvature, input.base_speed);
    let fence = |half_width: f64| (half_width - 0.8 - 0.3).max(0.0);
    let (is_left, is_right) = (
        input.cross_track > fence(input.half_width_left),
        -input.cross_track > fence(input.half_width_right),
    );
    let leftwards = (curvature - base_curvature) * input.direction;
    let is_usable = base_speed.is_finite()
        && base_curvature.is_finite()
        && input.cross_track.is_finite()
        && !input.obstacle_distance.is_nan();
    let stop_m = 0.5 * speed.abs() + speed * speed / 1.6;
    let rules = [
        ("actuator", curvature.abs() <= 0.2 && (-1.5..=6.0).contains(&speed)),
        ("unusable", is_usable || speed == 0.0),
        // The guard's own stop keeps the curvature that it last accepted.
        (
            "geofence curvature",
            guarded.is_some() && speed == 0.0
                || !(is_left && leftwards > 0.0 || is_right && leftwards < 0.0),
        ),
        (
            "geofence speed",
            !(is_left || is_right) || (base_speed.min(0.0)..=base_speed.max(0.0)).contains(&speed),
        ),
        (
            "corner",
            speed == 0.0
                || speed.abs()
                    <= input.speed_cap.min((1.5 / curvature.abs()).sqrt()).max(base_speed.abs()),
        ),
        ("obstacle", speed == 0.0 || 1.5 + stop_m <= input.obstacle_distance + 1e-12),
    ];
    rules.into_iter().find_map(|(rule, holds)| (!holds).then_some(rule))
}

#[derive(Default)]
struct Breaches(u64);

impl DriveObserver for Breaches {
    fn step(&mut self, step: &Step) {
        self.0 += u64::from(broken_rule(step.decision).is_some());
    }
}

#[test]
fn the_hostile_policy_breaks_no_rule_unless_the_shield_is_taken_out() {
    let params = Params::default();
    let count = |stages| {
        let jobs =
            (0..8).map(|field| Job { gain: 1.0, seed: field as u64, stages, ..job(&[field]) });
        let (breaches, interventions) = (AtomicU64::new(0), AtomicU64::new(0));
        let queue = Queue::of(Order::AsQueued, jobs).unwrap();
        Fleet::new(&FARM.land, &params).unwrap().drive(
            &queue,
            &BuiltIn::Hostile,
            |_, _| Breaches(0),
            |_, outcome, observer| {
                breaches.fetch_add(observer.0, Ordering::Relaxed);
                interventions.fetch_add(outcome.unwrap().totals.interventions, Ordering::Relaxed);
            },
        );
        (breaches.into_inner(), interventions.into_inner())
    };
    let (breaches, interventions) = count(Stages::Shielded);
    assert!(breaches == 0 && interventions > 1000, "{breaches} {interventions}");
    assert!(count(Stages::Unshielded).0 > 1000);
}

/// Mostly in a range, and now and then any double at all.
fn wild(usual: std::ops::Range<f64>) -> impl Strategy<Value = f64> {
    prop_oneof![30 => usual, 1 => prop::num::f64::ANY | prop::num::f64::QUIET_NAN, 1 => Just(f64::INFINITY)]
}

fn measured() -> impl Strategy<Value = Measured> {
    let values = (
        wild(-5.0..25.0),
        wild(-12.0..12.0),
        wild(-4.0..4.0),
        wild(-2.0..6.0),
        wild(-0.2..0.2),
        any::<bool>(),
    );
    values.prop_map(|(x, y, yaw, speed_mps, curvature, stands)| Measured {
        pose: Pose { x, y, yaw },
        speed_mps: if stands { 0.0 } else { speed_mps },
        curvature,
        gear: Gear::Low,
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(300) })]

    #[test]
    fn any_poses_scans_and_actions_give_a_command_within_the_shields_rules(
        steps in prop::collection::vec((measured(), prop::collection::vec(wild(2.0..40.0), 0..24), [wild(-2.0..2.0), wild(-2.0..2.0), wild(0.0..1.5)]), 1..40),
        stages in prop::sample::select(&[Stages::Shielded, Stages::Unguarded][..]),
    ) {
        thread_local!(static COURSE: std::sync::Arc<fieldproof_fleet::Course> = course(&meadow(&[]), &[(0.0, 4.0), (0.1, -6.0), (0.15, 20.0)]));
        let (params, course) = (Params::default(), COURSE.with(Clone::clone));
        let mut pilot = Pilot::new(&params, stages, course, steps[0].0, &mut ());
        let mut watchdog = fieldproof_fleet::Watchdog::new(params.driver.link_delay_s);
        for (step, (measured, ranges, [curvature, speed, gain])) in steps.into_iter().enumerate() {
            pilot.see(measured);
            let request = ControlRequest::residual(Normalised { curvature, speed }, gain);
            let decision = pilot.decide(0.1 * step as f64, &Scan::new(&ranges, 30.0), &request, &mut ());
            prop_assert_eq!(broken_rule(&decision), None, "{:?}", decision);
            prop_assert!(decision.shift.is_none() || measured.speed_mps.abs() < 0.1);
            prop_assert_eq!(watchdog.step(Some(decision.command), &mut ())[11].command, decision.command);
        }
    }
}
