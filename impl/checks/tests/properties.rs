//! Proved properties, checked on the Rust itself. Each test has the name of its theorem.

use fieldproof_cases::wire::{Put, Wire};
use fieldproof_cases::{Case, Style, bits};
use fieldproof_checked::{WellFormed, residual, reward, shaping, shield};
use fieldproof_checks::{Local, registry};
use fieldproof_harness::campaign::Block;
use fieldproof_harness::subject::rust_answer;
use float_cmp::approx_eq;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 2_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

/// The inputs that a campaign of a function draws.
fn generated(name: &str) -> Vec<Vec<f64>> {
    let function = registry().find(name).unwrap();
    (0..16)
        .flat_map(|number| Block::new(function, 1, number).cases())
        .map(|case| case.input)
        .collect()
}

/// Those inputs, and inputs of any doubles, which proptest can shrink.
fn input<T: Wire<Local> + std::fmt::Debug>(name: &str) -> impl Strategy<Value = T> {
    let generated = generated(name);
    let any = prop::collection::vec(
        prop_oneof![4 => -8.0..8.0, 1 => prop::num::f64::ANY],
        generated[0].len(),
    );
    prop_oneof![prop::sample::select(generated), any].prop_map(|wire| T::take(&mut &wire[..]))
}

fn shield_params() -> impl Strategy<Value = WellFormed<shield::Params>> {
    let scaled = prop::collection::vec(prop_oneof![9 => 0.1..3.0, 1 => Just(0.0)], 10)
        .prop_filter_map("ill-formed", |scales| {
            let values: Vec<f64> = shield::defaults()
                .to_wire()
                .iter()
                .zip(scales)
                .map(|(value, scale)| value * scale)
                .collect();
            shield::check(Wire::take(&mut &values[..])).ok()
        });
    prop_oneof![Just(shield::defaults()), scaled]
}

/// Arc lengths that do not decrease, each with a speed.
fn path() -> impl Strategy<Value = (Vec<f64>, Vec<f64>)> {
    prop::collection::vec((prop_oneof![Just(0.0), 0.0..3.0], 0.0..6.0), 1..30).prop_map(|points| {
        let arcs = points.iter().scan(0.0, |arc, point| {
            *arc += point.0;
            Some(*arc)
        });
        (arcs.collect(), points.iter().map(|point| point.1).collect())
    })
}

/// For a bound that is proved on exact numbers, and so holds up to rounding.
fn at_most(value: f64, bound: f64) -> bool {
    value <= bound || approx_eq!(f64, value, bound, ulps = 8, epsilon = 1e-12)
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn shield_actuator(p in shield_params(), i in input::<shield::Input>("shield")) {
        let out = shield::shield(&p, &i);
        prop_assert!(out.curvature.abs() <= p.max_curvature && (p.min_speed..=p.max_speed).contains(&out.speed));
    }

    #[test]
    fn shield_speed_between(p in shield_params(), i in input::<shield::Input>("shield")) {
        let speed = shield::shield(&p, &i).speed;
        prop_assert!(!i.speed.is_finite() || (i.speed.min(0.0)..=i.speed.max(0.0)).contains(&speed));
    }

    #[test]
    fn shield_idempotent(p in shield_params(), i in input::<shield::Input>("shield")) {
        let once = shield::shield(&p, &i);
        let twice = shield::shield(&p, &shield::Input { curvature: once.curvature, speed: once.speed, ..i });
        prop_assert_eq!((twice.curvature, twice.speed, twice.intervened), (once.curvature, once.speed, false));
    }

    #[test]
    fn shield_intervened_iff_violated(p in shield_params(), i in input::<shield::Input>("shield")) {
        let out = shield::shield(&p, &i);
        prop_assert!(out.violated == shield::UNUSABLE || out.intervened == (out.violated != 0));
    }

    #[test]
    fn shield_stop_of_not_finite(p in shield_params(), i in input::<shield::Input>("shield"), field in 2..10_usize) {
        let mut wire = i.to_wire();
        wire[field] = f64::NAN;
        let out = shield::shield(&p, &Wire::take(&mut &wire[..]));
        prop_assert_eq!((out.speed.to_bits(), out.violated), (0, shield::UNUSABLE));
    }

    #[test]
    fn shield_curvature_eq(p in shield_params(), i in input::<shield::Input>("shield")) {
        let curvature = shield::shield(&p, &i).curvature;
        prop_assert!(!i.speed_cap.is_finite() || bits(curvature) == bits(shield::shield_curvature(&p, &i)));
    }

    #[test]
    fn shield_stop_distance(p in shield_params(), i in input::<shield::Input>("shield")) {
        let speed = shield::shield(&p, &i).speed.abs();
        prop_assert!(speed == 0.0 || at_most(p.obstacle_margin + shield::stop_distance(&p, speed), i.obstacle_distance));
    }

    #[test]
    fn shield_corner_lateral(p in shield_params(), i in input::<shield::Input>("shield")) {
        let out = shield::shield(&p, &i);
        let lateral = out.speed * out.speed * out.curvature.abs();
        prop_assert!(at_most(lateral, p.lateral_acceleration) || out.speed.abs() <= i.base_speed.abs());
    }

    #[test]
    fn stop_cap_nonneg(p in shield_params(), room in prop::num::f64::ANY) {
        prop_assert!(shield::stop_cap(&p, room) >= 0.0);
    }

    #[test]
    fn envelope_eq_minimum(p in shield_params(), (arcs, limits) in path()) {
        for (point, cap) in shield::envelope(&p, &arcs, &limits).unwrap().into_iter().enumerate() {
            let braking = |later: usize| 2.0 * p.envelope_deceleration * (arcs[later] - arcs[point]);
            let reachable = (point..arcs.len()).map(|later| (limits[later].powi(2) + braking(later)).sqrt());
            prop_assert!(cap <= limits[point]);
            prop_assert!(approx_eq!(f64, cap, reachable.fold(f64::INFINITY, f64::min), epsilon = 1e-12));
        }
    }

    #[test]
    fn compose_zero_gain_float(i in input::<residual::Input>("residual"), gain in prop::sample::select(&[0.0, -0.0, -1.0, f64::NAN])) {
        let out = residual::residual_command(&residual::defaults(), &residual::Input { gain, ..i });
        prop_assert_eq!([out.curvature, out.speed].map(f64::to_bits), [i.base_curvature, i.base_speed].map(f64::to_bits));
    }

    #[test]
    fn residual_command_sign(i in input::<residual::Input>("residual")) {
        let speed = residual::residual_command(&residual::defaults(), &i).speed;
        prop_assert!(!i.base_speed.is_finite() || speed.partial_cmp(&0.0) == i.base_speed.partial_cmp(&0.0));
    }

    #[test]
    fn compose_within_interval(i in input::<residual::Input>("residual")) {
        let p = residual::defaults();
        let allowed = i.base_curvature - p.curvature_range..=i.base_curvature + p.curvature_range;
        prop_assert!(!i.base_curvature.is_finite() || allowed.contains(&residual::residual_command(&p, &i).curvature));
    }

    #[test]
    fn bounded_strict_mono(lower in -1e6..40.0, gap in 0.0..50.0) {
        let p = reward::defaults();
        prop_assert!(p.floor < reward::bounded(&p, lower));
        prop_assert!(at_most(reward::bounded(&p, lower), reward::bounded(&p, lower + gap)));
    }

    #[test]
    fn spec_failure_cross_step(wire in prop::sample::select(generated("dense_terms"))) {
        let p = reward::defaults();
        let events = reward::event_reward(&p, reward::Milestone::FieldScouted, reward::Failure::Stuck, true);
        let terms = reward::dense_terms(&p, &Wire::take(&mut &wire[..]));
        // A step that the guards refuse earns nothing.
        let earned = terms.and_then(|terms| reward::reward(&p, &terms, events, false, 0.0)).unwrap_or(f64::MIN);
        prop_assert!(at_most(earned, -1113.25));
    }

    #[test]
    fn cost_to_go_of_steps_well_formed((arcs, speeds) in path()) {
        let steps = shaping::cost_to_go(&shaping::defaults(), &arcs, &speeds).unwrap();
        prop_assert!(steps.is_sorted_by(|a, b| a >= b) && steps.last() == Some(&0.0));
    }

    #[test]
    fn shaped_return_terminal((arcs, speeds) in path(), progress in prop::collection::vec(0.0..60.0, 2..20)) {
        let p = shaping::defaults();
        let steps = shaping::cost_to_go(&p, &arcs, &speeds).unwrap();
        let table = shaping::table(&arcs, &steps).unwrap();
        let shaped = progress.windows(2).rev().enumerate().fold(0.0, |later, (from_end, step)| {
            shaping::shaping(&p, &table, step[0], step[1], from_end == 0).unwrap() + p.discount * later
        });
        prop_assert!(approx_eq!(f64, shaped, -shaping::potential(&p, &table, progress[0]), epsilon = 1e-9));
    }
}

/// Lean has one NaN, and a processor has many. No answer may depend on which one it was.
#[test]
fn the_sign_and_payload_of_a_nan_change_nothing() {
    let mut tried = 0;
    for function in registry().all() {
        let cases = (0..20).flat_map(|number| Block::new(function, 1, number).cases());
        for case in cases.filter(|case| case.input.iter().any(|double| double.is_nan())) {
            let other = |&double: &f64| {
                if double.is_nan() { f64::from_bits(0xfff0_0000_0000_0001) } else { double }
            };
            let changed = Case { input: case.input.iter().map(other).collect(), ..case.clone() };
            assert_eq!(
                rust_answer(&changed).json(function, Style::Bits),
                rust_answer(&case).json(function, Style::Bits)
            );
            tried += 1;
        }
    }
    assert!(tried > 1_000, "only {tried} cases had a NaN");
}
