//! Each field of each farm can be reached and scouted.

use super::*;

#[test]
fn shapes_are_valid_and_fields_that_touch_share_their_vertices() {
    for farm in farms() {
        let fields: Vec<_> = farm.fields.iter().map(|field| &field.boundary).collect();
        let others =
            farm.areas.iter().map(|a| &a.shape).chain(farm.obstacles.iter().map(|o| &o.shape));
        for shape in fields.iter().copied().chain(others) {
            assert!(shape.is_valid() && shape.signed_area() > 0.0, "{}: {shape:?}", farm.title);
            assert!(farm.edge.unwrap().contains(&shape.bounding_rect().unwrap()), "{}", farm.title);
        }
        for (a, b) in
            pairs(&fields).filter(|(a, b)| near(a.bounding_rect(), b.bounding_rect(), 1.0))
        {
            assert!(a.intersection(*b).unsigned_area() < 1e-3, "{}", farm.title);
            for (one, other) in [(a, b), (b, a)] {
                for &at in one.exterior().coords() {
                    let gap_m = distance_m(other, point(at));
                    let has_vertex = |within_m| {
                        other.exterior().coords().any(|&c| point(c - at).length() <= within_m)
                    };
                    assert!(gap_m > 1e-6 || has_vertex(0.0), "{}: {at:?}", farm.title);
                    // Only just past a corner do two outlines come close without touching.
                    assert!(gap_m > 0.3 || has_vertex(1.0), "{}: {at:?}", farm.title);
                }
            }
        }
    }
}

#[test]
fn lanes_keep_off_the_crop_and_obstacles_keep_off_both() {
    for farm in farms() {
        let fields = || farm.fields.iter().map(|field| &field.boundary);
        for lane in &farm.lanes {
            assert!(Euclidean.length(&lane.centre) > 3.0, "{}: {lane:?}", farm.title);
            let close =
                |shape: &&Polygon| near(shape.bounding_rect(), lane.centre.bounding_rect(), 4.0);
            for field in fields().filter(close) {
                let gap_m = Euclidean.distance(&lane.centre, field);
                assert!(gap_m > 0.5 * lane.width_m, "{}: {lane:?}", farm.title);
            }
            for shape in farm.obstacles.iter().map(|obstacle| &obstacle.shape).filter(close) {
                let gap_m = Euclidean.distance(&lane.centre, shape);
                assert!(gap_m > 3.0, "{}: {gap_m}", farm.title);
            }
        }
        for shape in farm.obstacles.iter().map(|obstacle| &obstacle.shape) {
            for field in fields().filter(|f| near(f.bounding_rect(), shape.bounding_rect(), 2.0)) {
                assert!(Euclidean.distance(field, shape) > 1.8, "{}", farm.title);
            }
        }
    }
}

#[test]
fn each_field_has_room_for_a_loop() {
    for farm in farms() {
        let inside = farm.edge.unwrap().to_polygon().buffer(-6.0);
        for field in &farm.fields {
            // Where the middle of a turn of 7.5 m can be, for a loop on the outline.
            let centres = field.boundary.intersection(&inside).buffer(-7.5);
            assert_eq!(
                centres.0.len(),
                1,
                "{} of {}: {}",
                field.name,
                farm.fields.len(),
                farm.title
            );
            let samples = samples(&field.boundary);
            let seen = samples.iter().filter(|&&at| distance_m(&centres.0[0], at) < 7.5 + 8.0);
            let share = seen.count() as f64 / samples.len() as f64;
            assert!(
                share >= 0.95,
                "{} of {}: {}: {share}",
                field.name,
                farm.fields.len(),
                farm.title
            );
        }
    }
}

#[test]
fn open_ground_leads_from_home_to_each_field() {
    for farm in farms() {
        let open = farm.areas.iter().filter(|area| area.cover != Cover::Bare);
        let widened: Vec<_> = open.map(|area| area.shape.buffer(0.5)).collect();
        // Shrinking it again parts the ground wherever the vehicle would not pass.
        let ground = geo::unary_union(&widened).buffer(-2.5);
        let home = coord(farm.home.unwrap().at);
        let reached = ground.iter().find(|piece| piece.contains(&home)).unwrap();
        for field in &farm.fields {
            let gap_m = Euclidean.distance(reached.exterior(), &field.boundary);
            let holes = reached
                .interiors()
                .iter()
                .filter(|h| near(h.bounding_rect(), field.boundary.bounding_rect(), 4.0));
            let gap_m =
                holes.map(|hole| Euclidean.distance(hole, &field.boundary)).fold(gap_m, f64::min);
            assert!(gap_m < 3.0, "{} of {}: {}", field.name, farm.fields.len(), farm.title);
        }
    }
}

#[test]
fn home_heads_north_with_the_garage_behind_and_free_yard_ahead() {
    for farm in farms() {
        let home = farm.home.unwrap();
        assert_eq!(home.yaw, Some(std::f64::consts::FRAC_PI_2));
        let room_m = |at| spread(farm.obstacles.iter().map(|o| distance_m(&o.shape, at)))[0];
        assert_eq!([room_m(home.at), room_m(home.at - Point::Y * 3.5)], [3.5, 0.0]);
        let ahead = home.at + Point::Y * 15.0;
        assert!(room_m(ahead) > 10.0, "{}", farm.title);
        let mut yards = farm.areas.iter().filter(|area| matches!(area.cover, Cover::Yard(_)));
        assert!(
            yards.any(|yard| yard.shape.buffer(-8.0).contains(&coord(ahead))),
            "{}",
            farm.title
        );
    }
}
