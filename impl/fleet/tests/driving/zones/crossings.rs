//! Gates, bridges and implied gaps, for vehicles of each size.

use fieldproof_map::survey::ObstacleKind;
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
fn a_lane_alone_crosses_nothing() {
    let params = Params::default();
    assert_b_is_skipped(&two_fields().wall(obstacle("barrier"), FENCE, 0.0), &params, "a fence");
    assert_b_is_skipped(&two_fields().wall(obstacle("water"), RIVER, 0.0), &params, "water");
}

#[test]
fn a_gate_lets_through_what_fits() {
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
fn a_gate_is_no_bridge() {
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
        assert_b_is_skipped(&file.forbidding(file::band(&line, 0.28)), &rover(), "locked gate");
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
