//! Each seed has the scale and the difficulties of a real farm.

use super::*;

#[test]
fn each_seed_gives_the_sizes_and_distances_of_a_real_farm() {
    for farm in (0..SEEDS).map(farm) {
        let home = geo::Point(coord(farm.home.unwrap().at));
        let of = |measure: &dyn Fn(&Polygon) -> f64| {
            spread(farm.fields.iter().map(|field| measure(&field.boundary)))
        };
        // The least, the median and the most of each.
        let figures = [
            of(&|field| field.unsigned_area() / 1e4),
            of(&|field| Euclidean.length(field.exterior())),
            of(&|field| Euclidean.distance(field.centroid().unwrap(), home)),
            of(&|field| open_share(&farm, field)),
        ];
        let ranges = [
            [0.08..0.25, 0.65..1.05, 20.0..30.0],
            [120.0..210.0, 350.0..520.0, 1800.0..3200.0],
            [24.0..200.0, 280.0..700.0, 800.0..1300.0],
            [0.05..0.35, 0.5..0.75, 0.95..1.01],
        ];
        let mut checks = ranges.as_flattened().iter().zip(figures.as_flattened());
        assert!(
            checks.all(|(range, figure)| range.contains(figure)),
            "{}: {figures:.2?}",
            farm.title
        );
        assert!((1400.0..1600.0).contains(&farm.edge.unwrap().width()));
    }
}

#[test]
fn each_seed_gives_the_obstacles_and_awkward_fields_of_a_real_farm() {
    use ObstacleKind::{Barrier, Structure, Trees, Water};
    for farm in (0..SEEDS).map(farm) {
        for kind in [Structure, Barrier, Trees, Water] {
            assert!(farm.obstacles.iter().any(|obstacle| obstacle.kind == kind));
        }
        for surface in [Surface::Paved, Surface::Gravel, Surface::Dirt, Surface::Grass] {
            assert!(farm.lanes.iter().any(|lane| lane.surface == surface), "{}", farm.title);
        }
        let count = |has: &dyn Fn(&Polygon) -> bool| {
            farm.fields.iter().filter(|field| has(&field.boundary)).count()
        };
        let is_step =
            |line: geo::Line| (line.dy().abs() - outline::STEP_M).abs() + line.dx().abs() < 1e-9;
        let stepped = count(&|field| field.exterior().lines().any(is_step));
        let notched = |widths_m: std::ops::Range<f64>| {
            count(&|field| {
                let step = |line: geo::Line| point(line.delta());
                let steps: Vec<_> = field.exterior().lines().map(step).collect();
                let turns_right =
                    |a: Point, b: Point| a.perp_dot(b) < -0.9 * a.length() * b.length();
                let is_floor = |w: &[Point]| {
                    turns_right(w[0], w[1]) && turns_right(w[1], w[2]) && w[0].length() > 7.0
                };
                steps.windows(3).any(|w| is_floor(w) && widths_m.contains(&w[1].length()))
            })
        };
        let strips = count(&|field| field.buffer(-12.0).0.is_empty());
        let inside = farm.edge.unwrap().to_polygon().buffer(-1.0);
        let on_edge = count(&|field| !inside.contains(field));
        let hemmed_in = count(&|field| open_share(&farm, field) < 0.5);
        let plots =
            count(&|field| field.unsigned_area() < 3500.0 && open_share(&farm, field) < 0.6);
        let acute = count(&|field| {
            let hull = field.convex_hull().simplify(3.0);
            let steps: Vec<_> =
                hull.exterior().lines().map(|line| point(line.delta()).normalize()).collect();
            steps.windows(2).any(|pair| pair[0].dot(pair[1]) < -0.5)
        });
        let counts = [
            stepped,
            notched(5.0..15.0),
            notched(15.0..45.0),
            strips,
            on_edge,
            hemmed_in,
            plots,
            acute,
        ];
        let least = [3, 2, 2, 2, 6, 10, 10, 1];
        assert!(
            counts.iter().zip(least).all(|(&count, least)| count >= least),
            "{}: {counts:?}",
            farm.title
        );

        let places =
            (0..900).map(|i| Point::new(f64::from(i % 30), f64::from(i / 30)) * 47.0 - 700.0);
        let [.., steepest] = spread(places.map(|at| farm.terrain.gradient(at).length()));
        assert!((0.035..=0.06).contains(&steepest), "{steepest}");
    }
}

#[test]
fn lanes_come_in_pieces_and_some_dead_ends_have_room_to_turn() {
    for farm in (0..SEEDS).map(farm) {
        let widened: Vec<_> =
            farm.lanes.iter().map(|lane| lane.centre.buffer(0.5 * lane.width_m)).collect();
        assert!(geo::unary_union(&widened).0.len() >= 2, "{}", farm.title);
        let ends = farm
            .lanes
            .iter()
            .flat_map(|lane| [lane.centre.0[0], lane.centre.0[lane.centre.0.len() - 1]]);
        let dead_ends =
            ends.filter(|end| widened.iter().filter(|lane| lane.contains(end)).count() == 1);
        let yards = farm.areas.iter().filter(|area| matches!(area.cover, Cover::Yard(_)));
        let middles: Vec<_> = yards.map(|yard| yard.shape.buffer(-11.0)).collect();
        let (roomy, tight): (Vec<_>, Vec<_>) =
            dead_ends.partition(|end| middles.iter().any(|middle| middle.contains(end)));
        assert!(roomy.len() >= 3 && tight.len() >= 5, "{}", farm.title);
    }
}
