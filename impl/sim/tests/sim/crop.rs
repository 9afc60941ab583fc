use fieldproof_map::ground::{CELL_M, Class, cell_centre, cell_index};
use fieldproof_map::survey::Surface;
use fieldproof_map::{Point, Pose};
use fieldproof_sim::{Command, Conditions, Gear, Report, Start, TICKS};
use geo::{Intersects, Rect};
use rand::Rng;

use crate::farm::{Farm, assert_near, footprint, random, rectangle, sum, village};

const FAR: Point = Point::new(-99_000.0, 87_000.0);

fn field(class: Class) -> Farm {
    Farm::default().with(&rectangle((FAR - 50.0).into(), (FAR + 50.0).into()), class, Surface::Soil)
}

fn crushed_m2(reports: &[Report]) -> f64 {
    sum(reports, |report| report.crushed_crop_m2)
}

#[test]
fn each_step_crushes_the_full_width_at_any_heading_and_speed() {
    let (crop, band) = (field(Class::Crop), field(Class::EdgeBand));
    for yaw in [0.0, 0.01, 0.7, std::f64::consts::FRAC_PI_2, 2.5, -3.0] {
        for (curvature, speed) in [(0.0, 4.0), (0.0, 0.3), (0.15, 2.0), (-0.2, -1.5)] {
            let drive = |farm: &Farm| {
                let mut vehicle = farm.start(Pose::new(FAR, yaw), speed, Conditions::DRY);
                farm.drive(&mut vehicle, curvature, speed, 60).split_off(3)
            };
            for (on_crop, on_band) in drive(&crop).iter().zip(drive(&band)) {
                assert_near(on_crop.crushed_crop_m2, 0.159 * f64::abs(speed), 1e-3);
                assert_eq!(on_band.crushed_edge_m2, on_crop.crushed_crop_m2);
                assert_eq!((on_crop.crushed_edge_m2, on_band.crushed_crop_m2), (0.0, 0.0));
                assert!(on_crop.on_crop && !on_band.on_crop);
            }
        }
    }
}

#[test]
fn ground_is_crushed_once_in_a_mission() {
    let farm = field(Class::Crop);
    let pose = Pose::new(FAR, 0.4);
    let mut vehicle = farm.start(pose, 0.0, Conditions::DRY);
    let drive = |vehicle: &mut fieldproof_sim::Vehicle, gear, speed, steps| {
        vehicle.step(&farm.world(), &[Command { curvature: 0.0, speed: 0.0 }; TICKS], Some(gear));
        crushed_m2(&farm.drive(vehicle, 0.0, speed, steps))
            + crushed_m2(&farm.drive(vehicle, 0.0, 0.0, 30))
    };
    let first_m2 = drive(&mut vehicle, Gear::Low, 2.0, 100);
    assert_near(first_m2, 1.59 * vehicle.report().pose.at().distance(FAR), 0.02);
    assert_eq!(drive(&mut vehicle, Gear::Reverse, -1.5, 100), 0.0);
    assert_eq!(drive(&mut vehicle, Gear::Low, 1.0, 100), 0.0);
    vehicle.reset(&farm.world(), Start { pose, ..Start::default() }, &Conditions::DRY).unwrap();
    assert_eq!(drive(&mut vehicle, Gear::Low, 2.0, 100), first_m2);
}

#[test]
fn a_track_over_the_edge_of_a_field_crushes_its_share() {
    let farm = field(Class::Crop);
    for inside_m in [-0.2, 0.3, 0.8, 1.4] {
        let pose = Pose::new(FAR + Point::new(-40.0, 50.795 - inside_m), 0.0);
        let reports = farm.drive(&mut farm.start(pose, 3.0, Conditions::DRY), 0.0, 3.0, 100);
        assert_near(crushed_m2(&reports) / 30.0, f64::max(inside_m, 0.0), 0.125);
    }
}

#[test]
fn crop_overlap_and_depth_match_a_search_of_each_cell() {
    let mut farm = field(Class::Crop);
    for (shape, _) in village(FAR, 100.0, 120, 1) {
        farm = farm.with(&shape, Class::EdgeBand, Surface::Soil);
    }
    let (mut random, mut vehicle) = (random(2), farm.start_at_speed(0.0));
    let (mut clear, mut deep) = (0, 0);
    for index in 0..1000 {
        let at = FAR + (Point::new(random.random(), random.random()) - 0.5) * 106.0;
        let pose =
            Pose::new(at, if index % 10 == 0 { 0.0 } else { random.random_range(-4.0..4.0) });
        let start = Start { pose, ..Start::default() };
        let report = vehicle.reset(&farm.world(), start, &Conditions::DRY).unwrap();
        let (shrunk, centre) = (footprint(pose, 0.5), at + pose.heading() * 1.46);
        let (mut on_crop, mut depth_m) = (false, 10.0_f64);
        let [column, row] = cell_index(centre);
        for cell in (-21..=21).flat_map(|x| (-21..=21).map(move |y| [column + x, row + y])) {
            let (least, most) =
                (cell_centre(cell) - CELL_M / 2.0, cell_centre(cell) + CELL_M / 2.0);
            let gap_m = centre.clamp(least, most).distance(centre);
            if farm.ground.cell(cell).class != Class::Crop {
                depth_m = depth_m.min(gap_m);
            } else if gap_m < 2.0 && !on_crop {
                on_crop = Rect::new(least.to_array(), most.to_array()).intersects(&shrunk);
            }
        }
        assert_eq!(report.on_crop, on_crop, "at {pose:?}");
        assert_near(report.crop_depth_m, depth_m, 1e-9);
        (clear, deep) = (clear + u32::from(!on_crop), deep + u32::from(depth_m > 6.0));
    }
    assert!(clear > 50 && deep > 20, "{clear} clear and {deep} deep");
}

#[test]
fn being_on_crop_does_not_depend_on_earlier_poses() {
    let patches = village(FAR, 100.0, 60, 3).into_iter();
    let farm =
        patches.fold(Farm::default(), |farm, it| farm.with(&it.0, Class::Crop, Surface::Soil));
    let (mut random, mut counts) = (random(1), [0; 2]);
    let mut placed = farm.start_at_speed(0.0);
    for _ in 0..40 {
        let (curvature, speed) = (random.random_range(-0.1..0.1), random.random_range(-1.5..6.0));
        let pose = Pose::new(FAR, random.random_range(-3.0..3.0));
        let mut vehicle = farm.start(pose, speed, Conditions::DRY);
        for report in farm.drive(&mut vehicle, curvature, speed, 150) {
            let start = Start { pose: report.pose, ..Start::default() };
            let fresh = placed.reset(&farm.world(), start, &Conditions::DRY).unwrap();
            assert_eq!(report.on_crop, fresh.on_crop, "{:?}", report.pose);
            counts[usize::from(report.on_crop)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}
