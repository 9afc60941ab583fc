use fieldproof_map::geometry::coord;
use fieldproof_map::{Point, Pose};
use fieldproof_sim::{Conditions, Start};
use geo::{Intersects, Rect};
use rand::Rng;

use crate::farm::{Farm, assert_near, footprint, random, rectangle, village};

#[test]
fn contact_and_distance_agree_with_plain_geometry() {
    let far = Point::new(98_000.0, -99_000.0);
    let farm = Farm::default().among(village(far, 150.0, 120, 3));
    let (mut random, mut vehicle) = (random(4), farm.start_at_speed(0.0));
    let mut contacts = 0;
    for _ in 0..1000 {
        let at = far + (Point::new(random.random(), random.random()) - 0.5) * 150.0;
        let pose = Pose::new(at, random.random_range(-4.0..4.0));
        let start = Start { pose, speed_mps: 6.0, ..Start::default() };
        let contact = vehicle.reset(&farm.world(), start, &Conditions::DRY).unwrap().contact;
        let body = footprint(pose, 0.0);
        assert_eq!(contact, farm.obstacles.all().iter().any(|o| o.shape.intersects(&body)));
        contacts += u32::from(contact);
        for report in farm.drive(&mut vehicle, 0.05, 6.0, 20).iter().filter(|r| !r.contact) {
            let wanted_m = farm.obstacles.distance_m(report.pose.at() + report.heading * 1.46);
            let wanted_m = if wanted_m <= 10.0 { wanted_m } else { f64::INFINITY };
            assert_near(report.obstacle_distance_m, wanted_m, 1e-9);
        }
    }
    assert!((100..900).contains(&contacts));
}

#[test]
fn a_wire_is_hit_at_top_speed_and_contact_lasts_inside_an_obstacle() {
    let wire = (rectangle([10.0, -9.0], [10.001, 9.0]), 1.0);
    let pond = (rectangle([30.0, -20.0], [80.0, 20.0]), 0.0);
    let farm = Farm::default().among([wire, pond]);
    for report in farm.drive(&mut farm.start_at_speed(12.0), 0.0, 12.0, 80) {
        let (nose_m, tail_m) = (report.pose.x + 3.42, report.pose.x - 0.5 - 1.1);
        let touches = |from_m, to_m| from_m <= nose_m && tail_m <= to_m;
        assert_eq!(report.contact, touches(10.0, 10.001) || touches(30.0, 80.0), "{nose_m}");
    }
}

#[test]
fn a_corner_clips_a_post_between_two_steps() {
    let open = Farm::default();
    let reports = open.drive(&mut open.start_at_speed(5.0), 0.2, 5.0, 40);
    let (before, after) = (reports[38].pose, reports[39].pose);
    let midway = before.advance(0.2, 0.25);
    let post = midway.at() + midway.heading().rotate(Point::new(3.38, -0.76));
    assert!(![before, after].iter().any(|&pose| footprint(pose, -0.01).intersects(&coord(post))));
    let farm = Farm::default().among([(rectangle(post.into(), (post + 0.002).into()), 1.0)]);
    let reports = farm.drive(&mut farm.start_at_speed(5.0), 0.2, 5.0, 40);
    assert_eq!(reports.iter().position(|report| report.contact), Some(39));
}

#[test]
fn a_vehicle_leaves_the_map_when_a_wheel_does_and_not_when_its_nose_does() {
    let farm = Farm { edge: Some(Rect::new((-5.0, -5.0), (20.0, 0.7))), ..Farm::default() };
    for report in farm.drive(&mut farm.start_at_speed(2.0), 0.0, 2.0, 100) {
        assert_eq!(report.off_edge, report.pose.x + 2.87 > 20.0);
    }
    assert!(farm.start(Pose::new(Point::Y * 0.1, 0.0), 0.0, Conditions::DRY).report().off_edge);
}
