mod likeness;
mod soundness;

use fieldproof_geometry::{Point, coord, point};
use fieldproof_map::splits::{Split, splits};
use fieldproof_map::survey::{Cover, ObstacleKind, Surface};
use geo::{
    Area, BooleanOps, BoundingRect, Buffer, Centroid, Contains, ConvexHull, Distance, Euclidean,
    InterpolateLine, Intersects, Length, Polygon, Simplify, Validation,
};

use super::*;

const SEEDS: u64 = 20;

/// Many farms of the usual size, and some of each smaller one.
fn farms() -> impl Iterator<Item = Survey> {
    let others = (0..2 * SEEDS).map(|seed| farm_of(seed, 1 + seed as usize % 40));
    (0..SEEDS).map(farm).chain(others).chain([farm_of(1, 300)])
}

fn distance_m(shape: &Polygon, at: Point) -> f64 {
    Euclidean.distance(shape, &geo::Point(coord(at)))
}

/// Whether the boxes round two shapes come within a distance, which spares most exact tests.
fn near(a: Option<Rect>, b: Option<Rect>, within_m: f64) -> bool {
    let (a, b, margin) = (a.unwrap(), b.unwrap(), coord(Point::splat(within_m)));
    Rect::new(a.min() - margin, a.max() + margin).intersects(&b)
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    items.iter().enumerate().flat_map(|(i, a)| items[..i].iter().map(move |b| (a, b)))
}

/// Points along an outline, about 4 m apart.
fn samples(shape: &Polygon) -> Vec<Point> {
    let ring = shape.exterior();
    let count = (Euclidean.length(ring) / 4.0) as usize;
    let at = |i| Euclidean.point_at_distance_from_start(ring, 4.0 * i as f64).unwrap();
    (0..count).map(|i| point(at(i).0)).collect()
}

/// The share of an outline that runs along a verge, with or without a lane in it.
fn open_share(farm: &Survey, field: &Polygon) -> f64 {
    let verges = farm.areas.iter().filter(|area| area.cover == Cover::Verge);
    let verges: Vec<_> =
        verges.filter(|v| near(v.shape.bounding_rect(), field.bounding_rect(), 2.0)).collect();
    let samples = samples(field);
    let open = samples.iter().filter(|&&at| verges.iter().any(|v| distance_m(&v.shape, at) < 1.5));
    open.count() as f64 / samples.len() as f64
}

/// The least, the median and the most.
fn spread(numbers: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_by(f64::total_cmp);
    [0, numbers.len() / 2, numbers.len() - 1].map(|i| numbers[i])
}

#[test]
fn a_farm_has_the_fields_asked_for_on_ground_that_grows_with_them() {
    for count in (0..130).chain([600, 3000]) {
        let farm = farm_of(7, count);
        let names: Vec<_> = farm.fields.iter().map(|field| field.name.clone()).collect();
        assert_eq!(names, (1..=count).map(|i| format!("F{i:02}")).collect::<Vec<_>>());
        let each_ha = farm.edge.unwrap().unsigned_area() / 1e4 / count as f64;
        assert!(count < 30 || (2.5..5.5).contains(&each_ha), "{count}: {each_ha}");
    }
}

#[test]
fn a_seed_always_gives_the_same_farm_and_other_seeds_differ() {
    let text = |seed| format!("{:?}", farm(seed));
    assert_eq!(text(5), text(5));
    assert_eq!(farm(5).title, "Synthetic farm, seed 5");
    assert!(farm(5).fields.iter().zip(&farm(6).fields).all(|(a, b)| a != b));
}

#[test]
fn data_splits_keep_their_proportions_and_spread_over_area_and_difficulty() {
    let rng = &mut Generator::seed_from_u64(1);
    for (count, seed) in (0..200).chain([59; 100]).zip(0..) {
        let least = [0.0, 0.47, 0.6][seed as usize % 3];
        let fields: Vec<_> = (0..count)
            .map(|_| (rng.random_range(1e3..1e5), rng.random_range(least..1.0)))
            .collect();
        let splits = splits(&fields, seed);
        assert_eq!(splits, fieldproof_map::splits::splits(&fields, seed));
        let of =
            |split| fields.iter().zip(&splits).filter(move |(_, s)| **s == split).map(|(f, _)| *f);
        for (split, usual) in [(Split::Train, 43), (Split::Validation, 6), (Split::Test, 10)] {
            assert!((of(split).count() * 59).abs_diff(usual * count) < 59, "{count} {split:?}");
        }
        let hard = fields.iter().filter(|field| field.1 < 0.5).count();
        let hard_tests = of(Split::Test).filter(|field| field.1 < 0.5).count();
        assert!(hard_tests >= hard.min(2).min(of(Split::Test).count()));
        if count >= 59 {
            let [smallest, _, largest] = spread(of(Split::Test).map(|field| field.0));
            assert!(smallest < 4e4 && largest > 6e4 && of(Split::Test).any(|field| field.1 > 0.75));
        }
    }
    assert_eq!(serde_json::to_string(&Split::Validation).unwrap(), "\"validation\"");
}
