//! The verdicts of single steps, from a pilot without a simulator.

use fieldproof_checked::residual::Command;
use fieldproof_fleet::chunk::{MAX_CHUNKS, Quantity, Refusal, Rule, Station};
use fieldproof_fleet::{Chunk, ControlRequest, Params, Pilot, Stages, Verdict};
use fieldproof_map::ground::Class;
use fieldproof_map::land::Land;
use fieldproof_map::survey::Surface;
use fieldproof_map::{Point, Pose};
use fieldproof_sim::corridor::obstacle_distance;
use fieldproof_sim::{Gear, Measured, Scan};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::sync::LazyLock;

use crate::common::{course, meadow, paint, rectangle};

static PARAMS: LazyLock<Params> = LazyLock::new(Params::default);
static MEADOW: LazyLock<Land> = LazyLock::new(|| meadow(&[]));
const LANE: [(f64, f64); 1] = [(0.0, 100.0)];
const DRIVES: Verdict = Verdict::Accepted { drives: true };

fn pilot_on(land: &Land, arcs: &[(f64, f64)], pose: Pose, speed_mps: f64) -> Pilot<'static> {
    let gear = if speed_mps < 0.0 { Gear::Reverse } else { Gear::Low };
    let measured = Measured { pose, speed_mps, curvature: 0.0, gear };
    let mut pilot = Pilot::new(&PARAMS, Stages::Shielded, course(land, arcs), measured, &mut ());
    pilot.see(measured);
    pilot
}

fn pilot(arcs: &[(f64, f64)], speed_mps: f64) -> Pilot<'static> {
    pilot_on(&MEADOW, arcs, Pose::default(), speed_mps)
}

fn clear() -> Scan {
    Scan::new(&[f64::INFINITY; 360], PARAMS.vehicle.scan.reach_m)
}

/// A scan with one return, on the beam that is nearest to a point.
fn post(x: f64, y: f64) -> Scan {
    let (mut scan, seen) = (clear(), Point::new(x - PARAMS.vehicle.scan.origin_m, y));
    let beam = (seen.y.atan2(seen.x).to_degrees().round() as i64).rem_euclid(360);
    scan.ranges_m_mut()[beam as usize] = seen.length();
    scan
}

/// From rows of arc, offset and speed.
fn chunk(rows: &[[f64; 3]]) -> Chunk {
    let station = |&[arc_m, offset_m, speed_mps]: &[f64; 3]| Station { arc_m, offset_m, speed_mps };
    Chunk::new(rows.iter().map(station).collect())
}

fn verdict(pilot: &Pilot, scan: &Scan, rows: &[[f64; 3]]) -> Verdict {
    let mut pilot = pilot.clone();
    pilot.decide(0.0, scan, &ControlRequest::chunks(&[chunk(rows)]), &mut ());
    pilot.verdicts()[0]
}

#[track_caller]
fn refusal(pilot: &Pilot, scan: &Scan, rows: &[[f64; 3]]) -> Refusal {
    match verdict(pilot, scan, rows) {
        Verdict::Refused(refusal) => refusal,
        other => panic!("{rows:?} gave {other:?}"),
    }
}

#[track_caller]
fn refuses(pilot: &Pilot, rows: &[[f64; 3]], named: (Rule, usize, Quantity), numbers: [f64; 2]) {
    let found = refusal(pilot, &clear(), rows);
    assert_eq!((found.rule, found.index, found.quantity), named, "{found:?}");
    assert!(
        (found.value - numbers[0]).abs() + (found.limit - numbers[1]).abs() < 2e-3,
        "{found:?}"
    );
}

#[test]
fn a_refused_chunk_reports_the_rule_the_value_and_the_limit() {
    use Quantity as Q;
    let (pilot, start) = (pilot(&LANE, 2.0), [0.0, 0.0, 2.0]);
    let many: Vec<_> = (0..100).map(|index| [f64::from(index), 0.0, 2.0]).collect();
    assert_eq!(verdict(&pilot, &clear(), &many[..64]), DRIVES);
    refuses(&pilot, &many, (Rule::Count, 0, Q::Stations), [100.0, 64.0]);
    refuses(&pilot, &[], (Rule::Count, 0, Q::Stations), [0.0, 2.0]);
    refuses(&pilot, &[start, [-3.0, 0.0, 2.0]], (Rule::Increasing, 1, Q::Gap), [-3.0, 0.001]);
    refuses(&pilot, &many[3..9], (Rule::Start, 0, Q::Arc), [3.0, 1.0]);
    refuses(&pilot, &[start, [1.0, 1.0, 2.0]], (Rule::Start, 0, Q::Slope), [1.0, 0.5]);
    refuses(&pilot, &[start, [1e300, 0.0, 0.0]], (Rule::Corridor, 1, Q::Arc), [1e300, 100.0]);
    let kink = [start, [10.0, 0.0, 2.0], [12.0, 1.0, 2.0]];
    refuses(&pilot, &kink, (Rule::Curvature, 1, Q::Curvature), [0.25, 0.2]);
    refuses(&pilot, &[start, [9.0, 0.0, -1.0]], (Rule::Speed, 1, Q::Speed), [-1.0, 0.0]);
    refuses(
        &pilot,
        &[start, [1.0, 0.0, 3.0]],
        (Rule::Acceleration, 1, Q::Acceleration),
        [2.5, 1.5],
    );
    refuses(
        &pilot,
        &[start, [1.0, 0.0, 0.0]],
        (Rule::Acceleration, 1, Q::Acceleration),
        [-2.0, -1.5],
    );
}

#[test]
fn a_chunk_on_the_inside_of_a_bend_is_refused_for_curvature_in_both_gears() {
    // Left steering turns the travel to the left forwards, and to the right backwards.
    for (length_m, speed, inside_m) in [(30.0, 1.0, 1.5), (-30.0, -1.0, -1.5)] {
        let pilot = pilot(&[(0.16, length_m)], speed);
        let to = |offset_m| [[0.0, 0.0, speed], [15.0, offset_m, speed]];
        assert_eq!(verdict(&pilot, &clear(), &to(-inside_m)), DRIVES);
        let curvature = 0.16 / 0.76 + 2.0 * 0.16 * 0.01 / 0.76_f64.powi(3);
        refuses(&pilot, &to(inside_m), (Rule::Curvature, 1, Quantity::Curvature), [curvature, 0.2]);
    }
}

#[test]
fn a_chunk_is_checked_between_two_far_stations() {
    let bend = pilot(&[(0.0, 20.0), (0.16, 3.0), (0.0, 60.0)], 4.0);
    let fast = refusal(&bend, &clear(), &[[0.0, 0.0, 4.0], [40.0, 0.0, 4.0]]);
    assert_eq!(fast.rule, Rule::Speed);

    let mut land = meadow(&[]);
    paint(&mut land, &rectangle([20.0, 2.0], [23.0, 9.0]), Class::Crop, Surface::Grass);
    let gateway = pilot_on(&land, &LANE, Pose::default(), 2.0);
    let to = |offset_m| [[0.0, 0.0, 2.0], [10.0, offset_m, 2.0], [40.0, offset_m, 2.0]];
    assert_eq!(verdict(&gateway, &clear(), &to(-1.5)), DRIVES);
    let wide = refusal(&gateway, &clear(), &to(1.5));
    assert_eq!((wide.rule, wide.point), (Rule::Corridor, Some([10.0, 1.5])));

    let through = [[0.0, 0.0, 1.0], [50.0, 0.0, 0.0]];
    assert_eq!(refusal(&pilot(&LANE, 1.0), &post(15.0, 0.0), &through).rule, Rule::Obstacle);
}

#[test]
fn a_chunk_ends_at_rest_on_the_cusp() {
    let pilot = pilot(&[(0.0, 5.0), (0.0, -20.0)], 1.0);
    let to = |arc_m, speed| [[0.0, 0.0, 1.0], [arc_m, 0.0, speed]];
    assert_eq!(verdict(&pilot, &clear(), &to(5.0, 0.0)), DRIVES);
    refuses(&pilot, &to(5.0, 0.5), (Rule::Speed, 1, Quantity::Speed), [0.5, 0.0]);
    refuses(&pilot, &to(7.0, -0.5), (Rule::Corridor, 1, Quantity::Arc), [7.0, 5.0]);
}

#[test]
fn a_vehicle_beyond_a_fence_of_0_may_only_come_back() {
    let mut land = meadow(&[]);
    paint(&mut land, &rectangle([-9.0, 1.0], [120.0, 9.0]), Class::Crop, Surface::Grass);
    let pilot = pilot_on(&land, &LANE, Pose { y: 0.8, ..Pose::default() }, 1.0);
    let to = |offset_m| [[0.0, 0.8, 1.0], [10.0, offset_m, 1.0]];
    assert_eq!(verdict(&pilot, &clear(), &to(0.3)), DRIVES);
    refuses(&pilot, &to(0.8), (Rule::Corridor, 1, Quantity::Offset), [0.8, 0.4]);
    let mut back = pilot.clone();
    back.decide(0.0, &clear(), &ControlRequest::chunks(&[pilot.default_chunk(&clear())]), &mut ());
    assert_eq!(back.verdicts(), [DRIVES]);
}

#[test]
fn no_chunk_starts_at_a_vehicle_that_is_lost() {
    let origin = Pose::default();
    let lost =
        [Pose { x: -5.0, ..origin }, Pose { y: 50.0, ..origin }, Pose { yaw: 3.1, ..origin }];
    for pose in lost.into_iter().chain([Pose { x: f64::NAN, ..origin }]) {
        let pilot = pilot_on(&MEADOW, &LANE, pose, 1.0);
        assert_eq!(
            refusal(&pilot, &clear(), &[[0.0, 0.0, 1.0], [5.0, 0.0, 1.0]]).rule,
            Rule::Start
        );
    }
}

#[test]
fn the_scan_is_read_along_the_chunk() {
    let (pilot, start) = (pilot(&LANE, 2.0), [0.0, 0.0, 2.0]);
    let (straight, swerve) =
        ([start, [14.0, 0.0, 2.0]], [start, [10.0, 2.0, 2.0], [14.0, 2.0, 2.0]]);
    let ahead = refusal(&pilot, &post(20.0, 0.0), &straight);
    assert_eq!((ahead.rule, ahead.index, ahead.limit), (Rule::Obstacle, 1, 1.5 + 1.0 + 2.5));
    assert!((ahead.value - (20.0 - 3.42 - 14.0)).abs() < 1e-6, "{ahead:?}");
    assert_eq!(verdict(&pilot, &post(20.0, 0.0), &swerve), DRIVES);
    assert_eq!(verdict(&pilot, &post(20.0, 2.0), &straight), DRIVES);
    assert_eq!(refusal(&pilot, &post(20.0, 2.0), &swerve).rule, Rule::Obstacle);
}

#[test]
fn with_an_unusable_scan_even_a_standing_chunk_is_refused() {
    let mut stale = clear();
    stale.age_s = 1.0;
    let broken = [0.0, f64::NAN, -1.0].map(|range_m| Scan::new(&[range_m; 360], 30.0));
    for scan in broken.into_iter().chain([Scan::new(&[], 30.0), stale]) {
        let found = refusal(&pilot(&LANE, 0.0), &scan, &[[0.0; 3], [1.0, 0.0, 0.0]]);
        assert!(found.rule == Rule::Obstacle && found.value.is_nan(), "{found:?}");
    }
}

#[test]
fn the_first_accepted_chunk_drives_one_step_unless_a_stop_is_requested() {
    let to = |offset_m| chunk(&[[0.0, 0.0, 2.0], [10.0, offset_m, 2.0]]);
    let mut chunks = vec![Chunk { deadline_s: 0.9, ..to(-1.0) }, to(f64::NAN)];
    chunks.extend([Chunk { deadline_s: 1.0, ..to(1.0) }, to(-1.0)]);
    chunks.resize(MAX_CHUNKS + 1, Chunk { deadline_s: f64::NAN, ..to(0.0) });
    let pilot = pilot(&LANE, 2.0);
    let decide = |request| {
        let mut pilot = pilot.clone();
        (pilot.decide(1.0, &clear(), &request, &mut ()), pilot.verdicts().to_vec())
    };

    let (decision, verdicts) = decide(ControlRequest::chunks(&chunks));
    assert!(matches!(verdicts[..2], [Verdict::Late, Verdict::Refused(_)]));
    assert_eq!(verdicts[2..4], [DRIVES, Verdict::Accepted { drives: false }]);
    assert_eq!(verdicts[MAX_CHUNKS - 1..], [Verdict::Late, Verdict::TooMany]);
    // The look-ahead is 3.6 m, where the chunk is 0.36 m to the left.
    let Command { curvature, speed } = decision.command;
    assert!((curvature - 0.72 / (3.6 * 3.6 + 0.36 * 0.36)).abs() + (speed - 2.0).abs() < 1e-9);

    let (plain, none) = decide(ControlRequest::FOLLOW);
    assert!(none.is_empty() && plain.command.curvature == 0.0);
    assert_eq!(decide(ControlRequest::chunks(&chunks[..2])).0, plain);
    let (stopped, verdicts) =
        decide(ControlRequest { chunks: &chunks, cap_mps: 9.0, ..ControlRequest::STOP });
    assert!(stopped.command.speed == 0.0 && !verdicts.contains(&DRIVES));
}

#[test]
fn chunks_verdicts_and_observations_are_json() {
    let stations = json!([{"arc_m": 0, "offset_m": 0, "speed_mps": 2}]);
    let read = |value| serde_json::from_value::<Chunk>(value);
    assert_eq!(read(json!({"stations": stations})).unwrap(), chunk(&[[0.0, 0.0, 2.0]]));
    assert!(read(json!({"stations": stations, "deadline": 1})).is_err());

    let pilot = pilot(&LANE, 2.0);
    let refused = verdict(&pilot, &clear(), &[[0.0, 0.0, f64::NEG_INFINITY]]);
    let written = json!({"verdict": "refused", "rule": "finite", "index": 0, "point": [0.0, 0.0],
        "quantity": "speed", "value": "-inf", "limit": f64::MAX});
    assert_eq!(json!(refused), written);
    assert_eq!(serde_json::from_value::<Verdict>(written).unwrap(), refused);

    let seen = json!(pilot.observe(0.5, &clear()));
    assert_eq!(seen["scan"]["ranges_m"][359], "inf");
    assert_eq!(seen["projection"]["stretch_end_m"], 100.0);
    assert_eq!(seen["corridor"].as_array().unwrap().len(), 101);
}

fn wild(usual: std::ops::Range<f64>) -> impl Strategy<Value = f64> {
    prop_oneof![12 => usual, 1 => prop::num::f64::ANY]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_chunk_gets_a_verdict_and_a_refused_one_changes_no_command(
        rows in prop::collection::vec([wild(0.0..9.0), wild(-0.3..0.3), wild(0.5..1.5)], 0..5),
        [x, y, yaw, speed] in [wild(0.0..1.0), wild(-0.3..0.3), wild(-0.2..0.2), wild(0.5..1.5)],
        [range_m, reach_m] in [wild(9.0..40.0), wild(20.0..40.0)],
    ) {
        let mut pilot = pilot_on(&MEADOW, &[(0.1, 12.0), (0.0, -3.0)], Pose { x, y, yaw }, speed);
        let scan = Scan::new(&[range_m; 36], reach_m);
        let plain = pilot.clone().decide(0.0, &scan, &ControlRequest::FOLLOW, &mut ());
        prop_assert!(pilot.default_chunk(&scan).stations.len() >= 2);
        prop_assert!(!pilot.observe(0.0, &scan).corridor.is_empty());
        let decision = pilot.decide(0.0, &scan, &ControlRequest::chunks(&[chunk(&rows)]), &mut ());
        prop_assert!(pilot.verdicts() == [DRIVES] || decision.command == plain.command);
    }

    /// On one arc, the chunk's sweep has to find what the shield's finds.
    #[test]
    fn on_an_arc_a_chunk_has_the_free_distance_of_the_shield(
        curvature in -0.16..0.16f64, backwards: bool, distance_m in 6.0..14.0f64, aside_m in -2.5..2.5f64,
    ) {
        let sign = if backwards { -1.0 } else { 1.0 };
        let on_the_arc = Pose::default().advance(curvature, sign * distance_m);
        let at = on_the_arc.at() + on_the_arc.heading().perp() * aside_m;
        let scan = post(at.x, at.y);
        let free_m = obstacle_distance(&scan, curvature, backwards, &PARAMS.corridor());
        let rows = [[0.0, 0.0, sign], [18.0, 0.0, sign]];
        match verdict(&pilot(&[(curvature, sign * 30.0)], sign), &scan, &rows) {
            Verdict::Refused(found) => {
                prop_assert!((found.value + rows[found.index][0] - free_m).abs() < 0.05, "{found:?}");
            }
            _ => prop_assert!(free_m > 18.0),
        }
    }
}
