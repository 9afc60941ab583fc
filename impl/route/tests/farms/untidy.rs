//! Generates untidy farms, on whose ground each field can be scouted.

use std::f64::consts::TAU;

use fieldproof_map::survey::{Area, Cover, ObstacleKind};
use fieldproof_map::{Point, Survey};
use geo::{BooleanOps, Polygon, Rect, Translate};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::draw::*;

type Kind = (&'static str, fn(&mut Random) -> Survey);

pub const KINDS: [Kind; 14] = [
    ("grid", |random| grid(random, 0.0)),
    ("gaps", |random| {
        let gap_m = random.random_range(1.0..30.0);
        grid(random, gap_m)
    }),
    ("scattered", scattered),
    ("alone", |random| farm([shape(random)])),
    ("plots", plots),
    ("strips", strips),
    ("pivots", pivots),
    ("hedges", hedges),
    ("paddocks", paddocks),
    ("fan", fan),
    ("woods", woods),
    ("village", village),
    ("nested", nested),
    ("corner", corner),
];

/// A farm of one kind, at any angle unless its ground has an edge.
pub fn generate((_, kind): Kind, seed: u64) -> Survey {
    let random = &mut Random::seed_from_u64(seed);
    match kind(random) {
        survey if survey.edge.is_some() => survey,
        survey => turned(survey, random.random_range(0.0..TAU), random.random()),
    }
}

fn cells(columns: u32, rows: u32) -> impl Iterator<Item = (f64, f64)> {
    (0..columns).flat_map(move |column| (0..rows).map(move |row| (column.into(), row.into())))
}

fn grid(random: &mut Random, gap_m: f64) -> Survey {
    let [width_m, height_m] = [0; 2].map(|_| random.random_range(20.0..110.0));
    let field =
        |(x, y)| rectangle(x * (width_m + gap_m), y * (height_m + gap_m), width_m, height_m);
    farm(cells(3, 3).map(field))
}

/// An awkward shape that lies within 250 m of the origin.
fn shape(random: &mut Random) -> Polygon {
    let size_m = random.random_range(50.0..160.0);
    let (arm_m, whole) =
        (size_m * random.random_range(0.08..0.4), rectangle(0.0, 0.0, size_m, size_m));
    let without = |shape: Polygon, cut: Polygon| shape.difference(&cut).0.remove(0);
    match random.random_range(0..7) {
        0 => without(whole, rectangle(arm_m, arm_m, size_m, size_m)),
        1 => without(whole, rectangle(arm_m, arm_m, size_m - 2.0 * arm_m, size_m)),
        2 => {
            let [tooth_m, gap_m] = [0; 2].map(|_| random.random_range(4.0..25.0));
            let gaps = (0..4).map(|gap| tooth_m + f64::from(gap) * (tooth_m + gap_m));
            gaps.map(|x| rectangle(x, 20.0, gap_m, size_m)).fold(whole, without)
        }
        3 => radial(Point::ZERO, 2 * random.random_range(3..8), |at| [size_m, arm_m][at % 2]),
        4 => polygon([[0.0, 0.0], [1.5 * size_m, random.random_range(-30.0..30.0)], [0.0, arm_m]]),
        5 => radial(Point::ZERO, 3000, |_| size_m + random.random_range(-0.7..0.7)),
        _ => radial(Point::ZERO, 14, |_| size_m * random.random_range(0.3..1.0)),
    }
}

fn scattered(random: &mut Random) -> Survey {
    let spacing_m = random.random_range(520.0..2500.0);
    farm(cells(2, 2).map(|(x, y)| shape(random).translate(x * spacing_m, y * spacing_m)))
}

fn plots(random: &mut Random) -> Survey {
    let spacing_m = random.random_range(5.0..40.0);
    let mut side_m = || random.random_range(4.0..=f64::min(spacing_m, 22.0));
    farm(cells(3, 2).map(|(x, y)| rectangle(x * spacing_m, y * spacing_m, side_m(), side_m())))
}

fn strips(random: &mut Random) -> Survey {
    let (gap_m, mut x) = ([0.0, 0.0, 1.0, 3.0][random.random_range(0..4)], 0.0);
    farm((0..7).map(|_| {
        let width_m = random.random_range(3.0..15.0);
        x += width_m + gap_m;
        rectangle(x - width_m, 0.0, width_m, random.random_range(60.0..150.0))
    }))
}

fn pivots(random: &mut Random) -> Survey {
    let radius_m = random.random_range(10.0..150.0);
    let spacing_m = 2.0 * radius_m + random.random_range(0.0..8.0);
    farm(cells(2, 2).map(|(x, y)| radial(Point::new(x, y) * spacing_m, 90, |_| radius_m)))
}

/// A hedge or a ditch runs along each boundary, with one gap in it.
fn hedges(random: &mut Random) -> Survey {
    let side_m = random.random_range(110.0..170.0);
    let field = |(x, y)| rectangle(x * side_m + 1.0, y * side_m + 1.0, side_m - 2.0, side_m - 2.0);
    let mut survey = farm(cells(2, 2).map(field));
    for (line, cell) in cells(3, 2) {
        for upright in [false, true] {
            let at = |along_m: f64| match upright {
                true => [line * side_m, cell * side_m + along_m],
                false => [cell * side_m + along_m, line * side_m],
            };
            let gap_m = random.random_range(7.5..14.0);
            let before_m = random.random_range(3.0..side_m - 17.0);
            let kind = if random.random() { ObstacleKind::Trees } else { ObstacleKind::Water };
            survey.obstacles.push(hedge(&[at(0.0), at(before_m)], kind));
            survey.obstacles.push(hedge(&[at(before_m + gap_m), at(side_m)], kind));
        }
    }
    survey
}

/// Fields far apart, each with a fence all round but for one gap.
fn paddocks(random: &mut Random) -> Survey {
    let mut survey = farm(cells(3, 1).map(|(x, _)| rectangle(300.0 * x, 0.0, 140.0, 120.0)));
    for (x, _) in cells(3, 1) {
        let (left, right) = (300.0 * x - 1.0, 300.0 * x + 141.0);
        let gap = left + random.random_range(15.0..110.0);
        let past = gap + random.random_range(7.5..14.0);
        let fence =
            [[gap, -1.0], [left, -1.0], [left, 121.0], [right, 121.0], [right, -1.0], [past, -1.0]];
        survey.obstacles.push(hedge(&fence, ObstacleKind::Barrier));
    }
    survey
}

/// Narrow tracks that meet at sharp angles between crops.
fn fan(random: &mut Random) -> Survey {
    let mut ends_y = vec![0.0];
    for _ in 0..4 {
        ends_y.push(ends_y[ends_y.len() - 1] + random.random_range(35.0..120.0));
    }
    let wedge = |y: &[f64]| polygon([[0.0, 0.0], [200.0, y[0]], [200.0, y[1]]]);
    let mut survey = farm(ends_y.windows(2).map(wedge));
    survey.lanes.extend(ends_y.iter().map(|&y| track(&[[0.0, 0.0], [200.0, y]], 2.5)));
    survey.lanes.push(track(&[[-120.0, random.random_range(-80.0..80.0)], [0.0, 0.0]], 3.0));
    survey.home = home(-120.0, survey.lanes[5].centre.0[0].y, None);
    survey
}

/// Clearings in a wood, at the ends of tracks that leave a through road at any angle.
fn woods(random: &mut Random) -> Survey {
    let (mut survey, mut wood) = (farm([]), rectangle(-40.0, -260.0, 760.0, 520.0));
    let mut fields = Vec::new();
    for (x, side) in [(150.0, 1.0), (250.0, -1.0), (450.0, 1.0), (550.0, -1.0)] {
        let (gate, y) =
            (x + random.random_range(-110.0..110.0), side * random.random_range(70.0..100.0));
        let clearing = rectangle(x - 60.0, y, 120.0, side * 130.0);
        wood = wood.difference(&clearing).0.remove(0);
        for bend in [[gate, 0.0], [x, 0.7 * y]] {
            wood = wood.difference(&radial(bend.into(), 16, |_| 12.0)).0.remove(0);
        }
        fields.push(clearing);
        survey.lanes.push(track(&[[gate, 0.0], [x, 0.7 * y], [x, y + side * 2.0]], 3.0));
    }
    survey.lanes.push(track(&[[-100.0, 0.0], [780.0, 0.0]], 4.0));
    survey.obstacles.push(obstacle(wood, ObstacleKind::Trees));
    Survey { fields: farm(fields).fields, home: home(-90.0, 0.0, Some(0.0)), ..survey }
}

/// Streets between houses and gardens, with a field beyond each end.
fn village(random: &mut Random) -> Survey {
    let ends = [[-190.0, -40.0], [110.0, -40.0], [-40.0, 110.0], [-40.0, -190.0]];
    let mut survey = farm(ends.map(|[x, y]| rectangle(x, y, 80.0, 80.0)));
    survey.areas.push(Area { shape: rectangle(-100.0, -100.0, 200.0, 200.0), cover: Cover::Bare });
    let width_m = random.random_range(4.0..6.0);
    survey.lanes.push(track(&[[-108.0, 0.0], [108.0, 0.0]], width_m));
    survey.lanes.push(track(&[[0.0, -108.0], [0.0, 108.0]], width_m));
    for (x, y) in cells(8, 8) {
        let [x, y] = [x, y].map(|cell| 24.0 * cell - 92.0 + random.random_range(0.0..4.0));
        survey.obstacles.push(obstacle(rectangle(x, y, 12.0, 12.0), ObstacleKind::Structure));
    }
    survey.home = home(random.random_range(-80.0..80.0), random.random_range(-20.0..20.0), None);
    survey
}

/// A field in the hole of another, near enough to its boundary for the two loops to meet.
fn nested(random: &mut Random) -> Survey {
    let (x, y) = (random.random_range(1.0..3.0), random.random_range(20.0..60.0));
    let inner = rectangle(x, y, random.random_range(30.0..80.0), random.random_range(30.0..70.0));
    let outer = rectangle(0.0, 0.0, 150.0, 150.0).difference(&inner).0.remove(0);
    farm([outer, inner])
}

fn corner(random: &mut Random) -> Survey {
    let (side_m, margin_m) = (random.random_range(100.0..160.0), random.random_range(0.0..8.0));
    let field = |(x, y)| rectangle(margin_m + x * side_m, margin_m + y * side_m, side_m, side_m);
    Survey { edge: Some(Rect::new((0.0, 0.0), (600.0, 600.0))), ..farm(cells(2, 2).map(field)) }
}
