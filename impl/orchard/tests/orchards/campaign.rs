//! Generated blocks. A failure prints the command that drives it again.

use fieldproof_map::Point;
use fieldproof_orchard::report::{Approach, Ending, Leg, RefusedKind};
use fieldproof_orchard::{Block, End, LongLine, Orchard, Report, Settings, StrayTree, cover};
use fieldproof_sim::Conditions;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

use crate::reachable::Truth;

fn generated(seed: u64, max_aisles: usize) -> Orchard {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
    let block = Block {
        aisles: random.random_range(1..=max_aisles),
        pitch_m: random.random_range(2.5..=6.0),
        headland_m: random.random_range(7.0..=12.0),
        row_length_m: random.random_range(10.0..=45.0),
        origin: [(); 2].map(|()| random.random_range(-500.0..500.0)),
        heading_deg: random.random_range(-180.0..180.0),
        ..Block::default()
    };
    let mut orchard = Orchard { block, ..Orchard::default() };
    let [low, high] = block.fence();
    for _ in 0..random.random_range(0..=2 + block.aisles / 2) {
        let end = End::BOTH[random.random_range(0..2)];
        let aisle = random.random_range(0..block.aisles);
        let (out_m, across_m) = match random.random_range(0..8) {
            0 if aisle + 1 < block.aisles => {
                let past_m = random.random_range(0.5..block.headland_m);
                orchard.long_lines.push(LongLine { after_aisle: aisle, end, past_m });
                continue;
            }
            1 => (
                random.random_range(-2.0..4.0),
                block.across_m(aisle) + random.random_range(-1.2..1.2),
            ),
            2 => {
                (-random.random_range(0.0..block.row_length_m), random.random_range(low.y..high.y))
            }
            _ => (random.random_range(0.0..block.headland_m), random.random_range(low.y..high.y)),
        };
        let Point { x, y } = block.to_map(Point::new(block.along_m(end, out_m), across_m));
        orchard.stray_trees.push(StrayTree { x, y, radius_m: random.random_range(0.1..0.5) });
        if orchard.check().is_err() {
            orchard.stray_trees.pop();
        }
    }
    orchard
}

fn command(
    Orchard { block: b, stray_trees, long_lines, .. }: &Orchard,
    settings: &Settings,
) -> String {
    let strays = stray_trees.iter().map(|t| format!(" --stray {},{},{}", t.x, t.y, t.radius_m));
    let end = |line: &LongLine| if line.end == End::Far { "far" } else { "mouth" };
    let lines = long_lines
        .iter()
        .map(|l| format!(" --long-line {},{},{}", l.after_aisle, l.past_m, end(l)));
    let noise = (settings.conditions != Conditions::DRY)
        .then(|| format!(" --noise --seed {}", settings.seed));
    let more: String = strays.chain(lines).chain(noise).collect();
    format!(
        "orchard run --aisles {} --pitch {} --headland {} --row-length {} --origin {},{} --heading {}{more}",
        b.aisles, b.pitch_m, b.headland_m, b.row_length_m, b.origin[0], b.origin[1], b.heading_deg
    )
}

/// What is wrong with a run.
fn faults(orchard: &Orchard, report: &Report) -> Vec<String> {
    let (block, figures, truth) = (&orchard.block, &report.figures, Truth::new(orchard));
    let is_plain = orchard.unsurveyed().next().is_none() && block.headland_m >= 7.5;
    let whole = [
        (report.ending == Ending::Complete, format!("{}", report.ending)),
        (figures.contacts == 0, "a contact".into()),
        (figures.least_fence_gap_m > 0.0, "beyond the fence".into()),
        (figures.worst_cross_track_m < 0.1, format!("{} m off a row", figures.worst_cross_track_m)),
        (!is_plain || report.ok(), format!("{} of a plain block", report.covered)),
    ];
    let is_covered = |aisle: &usize| report.refused.iter().all(|refused| refused.aisle != *aisle);
    let covered: Vec<usize> = (0..block.aisles).filter(is_covered).collect();
    let is_real = |at: Point| {
        let near = |outline: Vec<Point>| {
            let sides = outline.iter().zip(outline.iter().cycle().skip(1));
            sides
                .map(|(&a, &b)| fieldproof_map::geometry::nearest_on_segment(a, b, at))
                .any(|on| on.distance(at) < 0.3)
        };
        orchard.unsurveyed().any(near)
    };
    let reasons = report.refused.iter().map(|refused| {
        let is_true = refused.kind != RefusedKind::CutShort
            && refused.hit.is_none_or(|hit| is_real(Point::new(hit.x, hit.y)))
            && !truth.can_cover(refused.aisle, &covered);
        (is_true, format!("aisle {}: {}", refused.aisle, refused.reason))
    });
    whole.into_iter().chain(reasons).filter(|(holds, _)| !holds).map(|(_, fault)| fault).collect()
}

/// Each fourth block is driven with noise.
fn judge(orchards: Vec<Orchard>) {
    let drive = |(index, orchard): (usize, &Orchard)| {
        let seed = index as u64;
        let conditions = if index % 4 == 3 { Conditions::DRY.noisy(seed) } else { Conditions::DRY };
        let settings = Settings { conditions, seed, fault: None };
        let report = Report { track: Vec::new(), ..cover(orchard, &settings, ()).unwrap().0 };
        let faults = faults(orchard, &report);
        let failure =
            format!("{index}: {}\n  {}", command(orchard, &settings), faults.join("\n  "));
        (report, (!faults.is_empty()).then_some(failure))
    };
    let (reports, failures): (Vec<Report>, Vec<_>) =
        orchards.par_iter().enumerate().map(drive).unzip();
    print_totals(&reports);
    let failures: Vec<String> = failures.into_iter().flatten().collect();
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

fn print_totals(reports: &[Report]) {
    let refused = |kind| reports.iter().flat_map(|r| &r.refused).filter(|r| r.kind == kind).count();
    let legs = || reports.iter().flat_map(|report| &report.legs);
    let most = |of: fn(&Report) -> f64| reports.iter().map(of).fold(f64::MIN, f64::max);
    println!(
        "{} blocks, {} aisles: {} blocked, {} unreachable; {} searched legs, {} stopped early; \
         cross-track {:.4} m, gap to the fence {:.3} m",
        reports.len(),
        reports.iter().map(|report| report.aisles).sum::<usize>(),
        refused(RefusedKind::Blocked),
        refused(RefusedKind::Unreachable),
        legs().filter(|leg| matches!(leg.approach, Approach::Search { .. })).count(),
        legs().filter(|leg| leg.halted_by.is_some()).count(),
        most(|report| report.figures.worst_cross_track_m),
        -most(|report| -report.figures.least_fence_gap_m),
    );
    let is_turn =
        |leg: &&Leg| matches!(leg.approach, Approach::Turn { .. }) && leg.refusals.is_empty();
    let (turns, others): (Vec<&Leg>, Vec<&Leg>) = legs().partition(is_turn);
    let recoveries = others.into_iter().filter(|leg| {
        !matches!(leg.approach, Approach::Straight | Approach::BackOut) || !leg.refusals.is_empty()
    });
    for (name, legs) in [("turns", turns), ("recoveries", recoveries.collect())] {
        let mut times_ms: Vec<f64> = legs.iter().map(|leg| 1e3 * leg.plan_seconds).collect();
        times_ms.sort_by(f64::total_cmp);
        let at = |percent: usize| times_ms.get(times_ms.len().saturating_sub(1) * percent / 100);
        println!(
            "{} {name}: median, 95 %, 99 % and most {:.2?} ms",
            legs.len(),
            [50, 95, 99, 100].map(at)
        );
    }
}

fn plain(aisles: usize, pitch_m: f64, headland_m: f64) -> Orchard {
    let block = Block { aisles, pitch_m, headland_m, row_length_m: 6.0, ..Block::default() };
    Orchard { block, ..Orchard::default() }
}

#[test]
fn each_aisle_of_a_small_block_is_covered_or_has_a_true_reason() {
    judge((0..16).map(|seed| generated(seed, 8)).collect());
}

#[test]
fn the_narrowest_blocks_without_obstacles_are_covered_whole() {
    judge(
        (1..=4)
            .flat_map(|aisles| [2.5, 2.7, 3.2, 5.2, 6.0].map(|pitch_m| plain(aisles, pitch_m, 7.5)))
            .collect(),
    );
}

#[test]
#[ignore = "takes minutes"]
fn each_aisle_of_two_hundred_blocks_is_covered_or_has_a_true_reason() {
    judge((1000..1200).map(|seed| generated(seed, 40)).collect());
}

#[test]
#[ignore = "takes minutes"]
fn each_block_without_obstacles_is_covered_whole() {
    let pitches = |step_m: f64| {
        (0..).map(move |step| 2.5 + f64::from(step) * step_m).take_while(|&p| p < 6.001)
    };
    let few = (1..=7).flat_map(|aisles| {
        pitches(0.05).flat_map(move |pitch_m| {
            [7.5, 9.7, 12.0].map(|headland_m| plain(aisles, pitch_m, headland_m))
        })
    });
    let many =
        (8..=40).flat_map(|aisles| pitches(0.5).map(move |pitch_m| plain(aisles, pitch_m, 7.5)));
    judge(few.chain(many).collect());
}
