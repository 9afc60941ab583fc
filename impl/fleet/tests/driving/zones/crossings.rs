//! Gates, bridges and implied gaps, for vehicles of each size.

use fieldproof_map::survey::ObstacleKind;
use geo::BooleanOps;
use serde_json::Value;

use super::*;

const FENCE: (f64, f64) = (110.0, 0.3);
const RIVER: (f64, f64) = (110.0, 20.0);

fn obstacle(kind: &str) -> Value {
    json!({"fieldproof": "obstacle", "kind": kind})
}

fn gated(file: File, width_m: f64) -> File {
    let gate = json!({"fieldproof": "gate", "width": width_m});
    file.wall(obstacle("barrier"), FENCE, width_m).point(gate, [FENCE.0, 0.0])
}

#[test]
fn a_lane_without_a_gate_or_a_bridge_crosses_no_fence_and_no_water() {
    let params = Params::default();
    assert_b_is_skipped(&two_fields().wall(obstacle("barrier"), FENCE, 0.0), &params, "a fence");
    assert_b_is_skipped(&two_fields().wall(obstacle("water"), RIVER, 0.0), &params, "water");
}

#[test]
fn a_gate_lets_through_only_vehicles_that_fit() {
    for file in [two_fields(), File::of_two_fields(json!({"fieldproof": "ignore"}))] {
        assert_both(&gated(file.clone(), 2.5), &rover());
        assert_b_is_skipped(&gated(file.clone(), 2.5), &Params::default(), "a fence");
        assert_both(&gated(file.clone(), 3.0), &Params::default());
        assert_b_is_skipped(&gated(file.clone(), 3.0), &tractor(), "a fence");
        assert_both(&gated(file, 4.5), &tractor());
    }
}

#[test]
fn a_gate_or_a_bridge_may_be_a_point_a_line_or_a_polygon() {
    let (gate, bridge) =
        (json!({"fieldproof": "gate"}), json!({"fieldproof": "bridge", "width": 3.2}));
    let fenced = two_fields().wall(obstacle("barrier"), FENCE, 3.2);
    let flooded = two_fields().wall(obstacle("water"), RIVER, 3.2);
    let closed = two_fields().wall(json!({"fieldproof": "closed"}), RIVER, 3.2);
    for file in [
        fenced.clone().line(gate.clone(), &[[110.0, -1.6], [110.0, 1.6]]),
        fenced.area(gate, &rectangle([109.0, -1.6], [111.0, 1.6])),
        flooded.clone().point(bridge.clone(), [110.0, 0.0]),
        flooded.line(bridge.clone(), &[[95.0, 0.0], [125.0, 0.0]]),
        closed.line(bridge, &[[95.0, 0.0], [125.0, 0.0]]),
    ] {
        assert_both(&file, &Params::default());
        assert_b_is_skipped(&file, &tractor(), "in the way");
    }
}

#[test]
fn a_gate_opens_only_the_fence_that_it_is_on() {
    let (params, gate) = (Params::default(), json!({"fieldproof": "gate", "width": 5}));
    let second = gated(two_fields(), 5.0).wall(obstacle("barrier"), (113.0, 0.3), 0.0);
    assert_b_is_skipped(&second, &params, "a fence");
    let locked = json!({"fieldproof": "gate", "locked": true});
    let both = gated(two_fields(), 5.0).point(locked, [110.5, 0.0]);
    assert_b_is_skipped(&both, &params, "in the way");

    // In a fence that runs beside a lane, it leads across the fence and not along it.
    let fence =
        [[190.0, 1.8], [150.0, 1.8], [150.0, 85.0], [230.0, 85.0], [230.0, 1.8], [190.0, 1.8]];
    let left = file::band(&fence, 0.28).difference(&rectangle([187.5, 0.0], [192.5, 4.0]));
    let fenced = two_fields().line(obstacle("barrier"), &fence).forbidding(left);
    assert_both(&fenced.clone().point(gate, [190.0, 1.8]), &rover());
    let narrow = fenced.point(json!({"fieldproof": "gate", "width": 1.5}), [190.0, 1.8]);
    assert_b_is_skipped(&narrow, &tractor(), "a fence");
}

#[test]
fn a_gate_may_be_off_its_lane_or_askew_to_it() {
    for (north_m, lean) in [(3.0, 0.0), (-6.0, 0.0), (0.0, 0.5), (1.0, -1.0)] {
        let along = fieldproof_map::Point::new(lean, 1.0).normalize();
        let at = |m: f64| [110.0 + along.x * m, north_m + along.y * m];
        let file = two_fields()
            .within(rectangle([-70.0, -30.0], [270.0, 90.0]))
            .line(obstacle("barrier"), &[at(-200.0), at(40.0), [at(40.0)[0], 200.0]])
            .point(json!({"fieldproof": "gate", "width": 4.6}), at(0.0))
            .forbidding(file::band(&[at(-200.0), at(-2.45)], 0.28))
            .forbidding(file::band(&[at(2.45), at(40.0)], 0.28));
        for params in [rover(), Params::default(), tractor()] {
            assert_both(&file, &params);
        }
    }
}

#[test]
fn a_declared_width_holds_in_a_wider_gap() {
    let with_gap = |kind: &str, half_m: f64| {
        let side = |y: [f64; 2]| rectangle([110.0 - half_m, y[0]], [110.0 + half_m, y[1]]);
        two_fields()
            .keep_out(obstacle(kind), side([-2e3, -4.0]))
            .keep_out(obstacle(kind), side([4.0, 2e3]))
    };
    let of = |role: &str| json!({"fieldproof": role, "width": 2.4});
    for file in [
        with_gap("water", 5.0).point(of("bridge"), [110.0, 0.0]),
        with_gap("water", 5.0).line(of("bridge"), &[[104.0, 0.0], [116.0, 0.0]]),
        with_gap("barrier", 0.2).point(of("gate"), [110.0, 0.0]),
    ] {
        assert_both(&file, &rover());
        assert_b_is_skipped(&file, &tractor(), "in the way");
    }
    let locked = json!({"fieldproof": "gate", "locked": "yes", "width": 6});
    let across = with_gap("barrier", 0.2).line(locked, &[[108.0, 0.0], [112.0, 0.0]]);
    assert_b_is_skipped(&across, &rover(), "in the way");
}

#[test]
fn a_bridge_keeps_its_speed_limit_from_bank_to_bank() {
    let bridge = json!({"fieldproof": "bridge", "width": 5, "max_speed": 0.6});
    let file = two_fields().wall(obstacle("water"), RIVER, 5.0).point(bridge, [110.0, 0.0]);
    assert_both(&file.limiting(rectangle([100.0, -2.5], [120.0, 2.5]), 0.6), &Params::default());
}

#[test]
fn a_gate_does_not_open_water_beside_it() {
    let file = gated(two_fields(), 6.0).wall(obstacle("water"), (111.5, 1.0), 0.0);
    assert_b_is_skipped(&file, &Params::default(), "water");
}

#[test]
fn a_rover_finds_a_plain_gap_in_a_fence_wherever_it_is() {
    for step in 0..10 {
        let west_m = 170.0 + 3.3 * f64::from(step);
        let fence = [
            [west_m, 5.0],
            [150.0, 5.0],
            [150.0, 82.0],
            [230.0, 82.0],
            [230.0, 5.0],
            [west_m + 2.8, 5.0],
        ];
        let file =
            two_fields().line(obstacle("barrier"), &fence).forbidding(file::band(&fence, 0.28));
        assert_both(&file, &rover());
    }
}

#[test]
fn a_track_of_openstreetmap_implies_gaps_that_are_listed() {
    let (params, track) = (Params::default(), || File::of_two_fields(json!({"highway": "track"})));
    let line = [[110.0, -2000.0], [110.0, 2000.0]];
    let (fence, stream) = (json!({"barrier": "fence"}), json!({"waterway": "stream"}));
    for (tags, kind) in [(&fence, ObstacleKind::Barrier), (&stream, ObstacleKind::Water)] {
        let map = assert_both(&track().line(tags.clone(), &line), &params);
        let [gap] = &map.gaps[..] else { panic!("{:?}", map.gaps) };
        assert!(
            gap.through == kind && File::place(&map, gap.at).distance([110.0, 0.0].into()) < 3.5
        );
    }
    for shut in
        [json!({"barrier": "gate", "locked": "yes"}), json!({"barrier": "gate", "access": "no"})]
    {
        let file = track().line(fence.clone(), &line).point(shut, [110.0, 0.0]);
        assert_b_is_skipped(&file.forbidding(file::band(&line, 0.28)), &rover(), "a fence");
    }
    let locked = json!({"barrier": "gate", "locked": "yes", "width": 2});
    let hedged =
        track().line(json!({"barrier": "hedge"}), &line).point(locked.clone(), [110.0, 0.0]);
    assert_b_is_skipped(&hedged.forbidding(file::band(&line, 1.4)), &rover(), "in the way");
    // One beside the track does not block it.
    let side =
        track().line(fence.clone(), &[[70.0, 3.0], [150.0, 3.0]]).point(locked, [110.0, 3.0]);
    let map = assert_both(&side, &params);
    let points = path(&map, &params, 1).points.into_iter().map(|it| File::place(&map, it.at));
    assert!(points.filter(|at| (100.0..120.0).contains(&at.x)).all(|at| at.y.abs() < 0.1));
    // The width of a measured track is that of its bridge.
    let narrow =
        File::of_two_fields(json!({"highway": "track", "width": 2})).line(stream.clone(), &line);
    assert_both(&narrow, &rover());
    assert_b_is_skipped(&narrow, &tractor(), "water");
    // A stream that only runs beside a track stays whole.
    let beside = [[70.0, -3.0], [150.0, -3.0]];
    let file = track().line(stream, &beside).forbidding(file::band(&beside, 1.8));
    assert!(assert_both(&file, &params).gaps.is_empty());
}
