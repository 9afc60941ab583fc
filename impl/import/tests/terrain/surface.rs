//! The slopes of measured ground, and the polygons round the steep parts.

use fieldproof_map::geometry::coord;
use geo::{CoordsIter, Intersects, MultiPolygon, Validation};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

/// A Gaussian hill. It is steepest 71 m from its top, by 0.086 for each 10 m of its height.
fn hill(height_m: f64) -> impl Fn(Point) -> f64 + Copy {
    move |at| 300.0 + height_m * (-at.distance_squared(Point::new(30.0, 40.0)) / 1e4).exp()
}

/// Noise with a standard deviation of 0.15 m.
fn noisy(height: impl Fn(Point) -> f64) -> impl FnMut(Point) -> f64 {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    move |at| height(at) + (0..3).map(|_| random.random_range(-0.15..0.15)).sum::<f64>()
}

fn closed(terrain: &Terrain, limit: f64) -> impl Fn(Point) -> bool {
    let shapes = MultiPolygon(terrain.steeper_than(limit));
    assert!(shapes.is_valid());
    move |at| shapes.intersects(&coord(at))
}

#[test]
fn a_plane_keeps_its_slope_at_any_size_and_rotation_of_the_pixels() {
    for (pixel_m, side, turn) in [(0.3, 500, 0.0), (1.0, 100, 0.0), (5.0, 90, 0.5), (30.0, 20, 2.0)]
    {
        let terrain = Dem { pixel_m, side, turn, ..DEM }.terrain(plane);
        let error = terrain.gradient(Point::splat(50.0)).distance(Point::new(0.06, -0.03));
        assert!(
            error < 1e-4 && terrain.steepest() < 0.068,
            "{pixel_m}: {error} {}",
            terrain.steepest()
        );
    }
}

#[test]
fn heights_are_read_in_the_unit_of_their_band() {
    let metadata = r#"<Item name="UNITTYPE" sample="0" role="unittype">ft</Item>"#;
    assert!(slope_error(&Dem { metadata, ..DEM }.terrain(|at| plane(at) / 0.3048), plane) < 1e-4);
}

#[test]
fn rounding_and_noise_make_no_cliffs() {
    let gentle = hill(8.0);
    for (pixel_m, side) in [(1.0, 400), (2.0, 200), (10.0, 40), (30.0, 16)] {
        let dem = Dem { pixel_m, side, ..DEM };
        let errors = [dem.terrain(|at| gentle(at).round()), dem.terrain(noisy(gentle))];
        let errors = errors.map(|terrain| slope_error(&terrain, gentle));
        assert!(errors.iter().all(|error| *error < 0.035), "{pixel_m}: {errors:?}");
    }
}

#[test]
fn a_bank_stays_steep_among_rounding_and_noise() {
    let bank = |at: Point| plane(at) + (at.x - 50.0).clamp(-1.5, 1.5);
    for terrain in [DEM.terrain(bank), DEM.terrain(|at| bank(at).round()), DEM.terrain(noisy(bank))]
    {
        let is_closed = closed(&terrain, 0.25);
        assert!(places(0.0, 100.0).all(|at| match (at.x - 50.0).abs() {
            ..1.5 => is_closed(at),
            12.0.. => !is_closed(at),
            _ => true,
        }));
    }
}

#[test]
fn a_ditch_a_step_and_a_cliff_stay_steep_in_heights_of_whole_metres() {
    let ditch = |at: Point| 0.02 * at.y - (1.5 - (at.x - 50.0).abs()).clamp(0.0, 1.0);
    let step = |height_m: f64| move |at: Point| if at.x > 50.0 { height_m } else { 0.0 };
    for terrain in [DEM.terrain(ditch), DEM.terrain(step(0.7)), DEM.terrain(step(2.0))] {
        let is_closed = closed(&terrain, 0.25);
        assert!((0..100).all(
            |y| is_closed(Point::new(50.0, y.into())) && !is_closed(Point::new(30.0, y.into()))
        ));
    }
}

#[test]
fn the_bounds_on_slope_and_bend_hold_and_the_gradient_matches_the_heights() {
    let terrain = DEM.terrain(noisy(|at| if at.x > 150.0 { f64::NAN } else { hill(40.0)(at) }));
    let step = Point::new(0.006, 0.008);
    for at in places(-150.0, 250.0) {
        let (gradient, bend) = (terrain.gradient(at), terrain.sharpest_bend(at, 0.01));
        let rise_m = terrain.height_m(at + step) - terrain.height_m(at);
        assert!((rise_m - gradient.dot(step)).abs() <= 0.5 * bend * 1e-4 + 1e-12, "{at}");
        assert!(gradient.length() <= terrain.steepest());
    }
}

#[test]
fn few_vertices_cover_all_steep_ground_and_little_else() {
    let terrain = DEM.terrain(hill(30.0));
    let is_closed = closed(&terrain, 0.2);
    for at in places(-90.0, 190.0) {
        let slope = terrain.gradient(at).length();
        assert!(if is_closed(at) { slope > 0.15 } else { slope <= 0.2 }, "{at}: {slope}");
    }
    let vertices = MultiPolygon(terrain.steeper_than(0.2)).coords_count();
    assert!(vertices < 150, "{vertices}");
    assert!(is_closed(Point::new(-110.0, 50.0)) && Terrain::default().steeper_than(0.0).is_empty());
}

#[test]
fn a_small_void_is_filled_and_a_large_one_is_closed() {
    let (pond, lake) = (Point::splat(50.0), Point::new(150.0, 20.0));
    let is_void = |at: Point| at.distance(pond) < 8.0 || at.distance(lake) < 30.0;
    let terrain = DEM.terrain(|at| if is_void(at) { -1.0 } else { plane(at) });
    let is_closed = closed(&terrain, 0.1);
    assert!(slope_error(&terrain, plane) < 1e-4 && terrain.steepest() < 0.068);
    assert!(is_closed(lake) && !places(0.0, 100.0).any(is_closed));
}

#[test]
fn the_debug_text_is_short_and_tells_any_two_grids_apart() {
    let text = |last_m| {
        format!(
            "{:?}",
            fieldproof_map::terrain::Grid::new(Point::ZERO, 2.0, 2, vec![0.0, 1.0, 2.0, last_m])
        )
    };
    assert!(text(3.0) == text(3.0) && text(3.0) != text(3.001) && text(3.0).len() < 100);
}
