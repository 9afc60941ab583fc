//! Whole runs on blocks that are made by hand.

use fieldproof_fleet::{DriveObserver, Fault, Step};
use fieldproof_map::Point;
use fieldproof_orchard::report::{Approach, Ending, RefusedKind};
use fieldproof_orchard::{
    Barrier, Block, End, Kind, LongLine, Machine, Orchard, Report, Settings, StrayTree, cover,
    order,
};
use fieldproof_sim::Conditions;

#[derive(Default)]
struct States(Vec<fieldproof_sim::Report>);

impl DriveObserver for States {
    fn step(&mut self, step: &Step) {
        self.0.push(*step.report);
    }
}

fn drive(orchard: &Orchard, settings: Settings) -> (Report, Vec<fieldproof_sim::Report>) {
    let (report, states) = cover(orchard, &settings, States::default()).unwrap();
    assert_eq!(report.figures.contacts, 0);
    assert!(report.figures.least_fence_gap_m > 0.0);
    (report, states.0)
}

fn whole(orchard: &Orchard) -> Report {
    let (report, _) = drive(orchard, Settings::default());
    assert!(report.ok() && report.figures.worst_cross_track_m <= 0.025, "{:?}", report.legs);
    report
}

/// Short rows along the map's x axis, so that the map is the row frame.
fn small(aisles: usize, strays: &[[f64; 2]]) -> Orchard {
    let block = Block {
        aisles,
        row_length_m: 24.0,
        origin: [0.0; 2],
        heading_deg: 0.0,
        ..Block::default()
    };
    let stray_trees = strays.iter().map(|&[x, y]| StrayTree { x, y, radius_m: 0.2 }).collect();
    Orchard { block, stray_trees, ..Orchard::default() }
}

fn turns(report: &Report, kind: Kind) -> usize {
    report
        .legs
        .iter()
        .filter(|leg| matches!(leg.approach, Approach::Turn { turn, .. } if turn.kind == kind))
        .count()
}

#[test]
fn the_surveyed_block_is_covered_in_order_without_a_stop() {
    let orchard = Orchard::default();
    let (report, states) = drive(&orchard, Settings::default());
    assert!(report.ok() && report.figures.worst_cross_track_m <= 0.025);
    assert!(report.legs.iter().map(|leg| leg.aisle).eq(order(18, 2)), "each turn is planned once");
    assert_eq!([Kind::UTurn, Kind::Bulb].map(|kind| turns(&report, kind)), [16, 1]);
    assert!(report.figures.largest_steering_step_rad < 0.1);
    assert!(states[10..states.len() - 40].iter().all(|state| state.speed_mps > 0.1));

    let fastest_mps = |is_slow: bool| {
        let along_m = |state: &&fieldproof_sim::Report| orchard.block.to_rows(state.pose.at()).x;
        let within =
            states.iter().filter(|state| orchard.block.is_slow(along_m(state), 0.0) == is_slow);
        within.map(|state| state.speed_mps).fold(0.0, f64::max)
    };
    assert!(fastest_mps(true) <= 0.601 && fastest_mps(false) > 1.49, "{}", fastest_mps(true));
}

#[test]
fn a_shallow_headland_forces_a_three_point_turn_with_a_stop_on_each_cusp() {
    let block = Block { headland_m: 7.5, ..Block::default() };
    let report = whole(&Orchard { block, ..Orchard::default() });
    assert_eq!((turns(&report, Kind::ThreePoint), report.figures.cusps), (1, 2));
}

#[test]
fn a_tree_line_that_only_the_scan_shows_is_passed() {
    let long_lines = vec![LongLine { after_aisle: 15, end: End::Mouth, past_m: 1.5 }];
    let report = whole(&Orchard { long_lines, ..Orchard::default() });
    assert!(report.legs.iter().all(|leg| leg.halted_by.is_none()));
}

#[test]
fn a_refused_turn_names_its_obstacle_and_hybrid_a_star_goes_round_it() {
    let report = whole(&small(5, &[[28.0, 6.0]]));
    let (leg, refusal) = (&report.legs[1], report.legs[1].refusals[0]);
    assert!(leg.aisle == 2 && matches!(leg.approach, Approach::Search { .. }), "{leg:?}");
    assert_eq!(leg.halted_by, None);
    // With the tree a little further off, its shadow leaves a path of which all is seen.
    let seen = whole(&small(5, &[[28.1, 6.1]])).legs[1].approach;
    assert!(matches!(seen, Approach::Search { is_seen: true, .. }), "{seen:?}");
    assert_eq!((refusal.depth_m, refusal.offset_m, refusal.own_footprint), (10.0, 7.0, None));
    assert!(refusal.candidates > 10 && (1.0..15.0).contains(&refusal.furthest_m), "{refusal}");
    // The best one meets the tree, or the unseen ground in its shadow.
    assert!(
        Point::new(refusal.hit.x, refusal.hit.y).distance(Point::new(28.0, 6.0)) < 1.0,
        "{refusal}"
    );
}

#[test]
fn a_blocked_aisle_is_driven_from_both_ends_and_reported() {
    for aisle in [0, 2] {
        let (report, _) = drive(&small(4, &[[12.0, 3.5 * aisle as f64]]), Settings::default());
        let [refused] = &report.refused[..] else { panic!("{:?}", report.refused) };
        assert_eq!((refused.aisle, refused.kind, report.covered), (aisle, RefusedKind::Blocked, 3));
        assert!(
            refused
                .hit
                .is_some_and(|hit| hit.what == Barrier::Obstacle && (hit.x - 12.0).abs() < 0.3)
        );
        assert!((17.0..19.0).contains(&refused.driven_m), "{refused:?}");
    }
}

#[test]
fn the_machine_backs_out_of_a_dead_end() {
    let long_lines = vec![LongLine { after_aisle: 0, end: End::Far, past_m: 10.0 }];
    let report = whole(&Orchard { long_lines, ..small(6, &[]) });
    assert_eq!((report.legs[1].aisle, report.legs[1].approach), (0, Approach::BackOut));
    assert!(report.legs[1].refusals.len() <= 2, "one search shows that the headland is shut");
}

#[test]
fn an_aisle_that_is_walled_off_is_reported_and_the_rest_are_covered() {
    let hedge = |end| LongLine { after_aisle: 3, end, past_m: 10.0 };
    let orchard = Orchard { long_lines: End::BOTH.map(hedge).into(), ..small(5, &[]) };
    let (report, _) = drive(&orchard, Settings::default());
    let refused: Vec<_> =
        report.refused.iter().map(|refused| (refused.aisle, refused.kind)).collect();
    assert_eq!(refused, [(4, RefusedKind::Unreachable)]);
}

#[test]
fn noise_leaves_the_rows_straight_and_a_seed_gives_the_same_run() {
    let settings = Settings { conditions: Conditions::DRY.noisy(3), seed: 3, fault: None };
    let [(report, states), (_, again)] = [(); 2].map(|()| drive(&small(4, &[]), settings));
    assert!(report.ok() && report.figures.worst_cross_track_m < 0.04, "{:?}", report.figures);
    assert!(states == again);
}

#[test]
fn a_tractor_and_a_small_rover_cover_a_block() {
    let tractor = Machine {
        front_m: 3.2,
        rear_m: 1.0,
        width_m: 1.6,
        wheelbase_m: 2.5,
        max_steer_rad: 0.55,
        ..Machine::default()
    };
    let rover =
        Machine { front_m: 1.0, rear_m: 0.3, width_m: 0.7, wheelbase_m: 0.8, ..Machine::default() };
    for machine in [tractor, rover] {
        whole(&Orchard { machine, ..small(5, &[]) });
    }
}

#[test]
fn a_fault_stops_the_machine_and_each_aisle_that_is_left_says_so() {
    for (fault, ending) in [
        (Fault::NanPose, Ending::LostPose),
        (Fault::DeadScan, Ending::UnusableScan),
        (Fault::StaleScan, Ending::UnusableScan),
        (Fault::SilentController, Ending::Stalled),
    ] {
        let (report, states) =
            drive(&small(3, &[]), Settings { fault: Some((fault, 180)), ..Settings::default() });
        assert_eq!((report.ending, report.refused.len()), (ending, 3));
        assert!(report.refused.iter().all(|refused| refused.kind == RefusedKind::CutShort));
        assert!(
            states[179].speed_mps > 1.0 && states[200..].iter().all(|state| state.speed_mps == 0.0)
        );
    }
}

/// A machine that hands over to the next leg with metres of its aisle left.
fn fast(mut orchard: Orchard, [pitch_m, headland_m, row_length_m]: [f64; 3]) -> Orchard {
    orchard.block = Block { pitch_m, headland_m, row_length_m, slow_percent: 100, ..orchard.block };
    (orchard.machine.row_speed_mps, orchard.machine.turn_speed_mps) = (2.5, 1.0);
    orchard
}

#[test]
fn a_turn_that_is_given_up_early_does_not_cut_the_last_aisle_short() {
    let mut orchard =
        fast(small(3, &[[10.28, 3.19], [8.12, 3.24], [5.01, 5.73]]), [2.61, 8.59, 5.0]);
    orchard.stray_trees.iter_mut().for_each(|tree| tree.radius_m = 0.05);
    orchard.machine =
        Machine { row_speed_mps: 3.0, turn_speed_mps: 1.5, steer_lag_s: 0.5, ..orchard.machine };
    let (report, _) = drive(&orchard, Settings::default());
    assert!(report.refused.iter().all(|refused| refused.aisle != 0), "{:?}", report.refused);
}

#[test]
fn the_machine_does_not_swerve_out_of_the_last_metre_of_an_aisle() {
    let mut orchard = fast(small(2, &[[26.8, 0.44], [23.01, 0.74]]), [3.88, 7.71, 20.0]);
    orchard.stray_trees[0].radius_m = 0.1;
    let (report, _) = drive(&orchard, Settings::default());
    assert!(report.figures.worst_cross_track_m <= 0.025, "{:?}", report.figures);
}

#[test]
fn a_stop_at_the_very_end_of_the_run_has_its_reason() {
    let mut orchard = small(1, &[[22.8, 0.6]]);
    (orchard.block.row_length_m, orchard.stray_trees[0].radius_m) = (20.0, 0.05);
    for seed in 0..8 {
        let settings = Settings { conditions: Conditions::DRY.noisy(seed), seed, fault: None };
        let refused = drive(&orchard, settings).0.refused;
        assert!(
            refused.iter().all(|it| it.kind == RefusedKind::Blocked && it.hit.is_some()),
            "{refused:?}"
        );
    }
}
