use fieldproof_checked::automaton::State;
use fieldproof_fleet::{ActionKind, Ending, Params};
use fieldproof_map::geometry::{angle, coord, wrap};
use fieldproof_map::splits::Split;
use fieldproof_map::{Point, Pose};
use fieldproof_route::EdgeCosts;
use fieldproof_training::{Env, Episodes, Error, Group, Missions, Settings};
use geo::{Distance, Euclidean};

use super::{FARM, ZERO, episodes, observing, roll_out};

fn gap_m(pose: Pose) -> f64 {
    let corners = [(-0.5, -0.8), (3.42, -0.8), (3.42, 0.8), (-0.5, 0.8)];
    let corners = corners.map(|it| coord(pose.at() + pose.heading().rotate(Point::from(it))));
    let body = geo::Polygon::new(corners.into_iter().collect(), Vec::new());
    let mut gap_m = f64::INFINITY;
    FARM.land.obstacles.for_walls_near(pose.at(), 6.0, |wall| {
        let wall = geo::Line::new(coord(wall.from), coord(wall.to));
        gap_m = gap_m.min(Euclidean.distance(&wall, &body));
    });
    gap_m
}

#[test]
fn episode_starts_have_their_stated_kinds_offsets_and_lengths() {
    const DRAWS: usize = 4000;
    let episodes = episodes(observing(&[Group::Critic]));
    let mut env = Env::new(&episodes);
    let (mut kinds, mut drawn) = ([0.0_f64; 4], Vec::new());
    for _ in 0..DRAWS {
        env.reset(None, &mut [0.0; 2]).unwrap();
        let drive = env.drive().unwrap();
        let (job, report) = (drive.job(), drive.vehicle().report());
        let (segment, path) = (job.segment.as_ref().unwrap(), &job.course.path);
        let (first, last) = (&path.points[segment.first()], &path.points[segment.last()]);
        assert_eq!(FARM.fields[job.course.fields[0]].split, Split::Train);
        assert_eq!((job.conditions.wire_spread, job.conditions.sensor_noise), (0.5, 1.0));
        assert_eq!(report.speed_mps, first.speed_mps);

        let leg = path.legs.iter().rposition(|leg| *leg.points.start() <= segment.first()).unwrap();
        assert_eq!(drive.phase(), [State::Goto(0), State::Scout(0), State::Return][leg]);
        let (leg_end, length_m) = (*path.legs[leg].points.end(), last.arc_m - first.arc_m);
        assert!(segment.last() <= leg_end && length_m <= 300.0);
        assert!(segment.last() == leg_end || length_m >= 120.0);

        let offset = report.pose.at() - first.at;
        let turn_deg = wrap(report.pose.yaw - angle(first.heading)).to_degrees();
        if segment.first() == 0 && offset == Point::ZERO {
            assert!(
                report.pose.at().distance(FARM.home.pose.at()) < 1e-6 && report.speed_mps == 0.0
            );
            kinds[0] += 1.0;
        } else {
            assert!(!first.backwards && gap_m(report.pose) >= 0.5);
            assert!(offset.dot(first.heading).abs() < 1e-9);
            kinds[1 + leg] += 1.0;
        }
        let whole_m = if segment.last() == leg_end { 200.0 } else { length_m };
        drawn.push([first.heading.perp_dot(offset), turn_deg, job.conditions.soil_water, whole_m]);
    }
    for (count, share) in kinds.into_iter().zip([0.15, 0.30, 0.35, 0.20]) {
        assert!((count / DRAWS as f64 - share).abs() < 0.025, "{kinds:?}");
    }
    let ranges = [(-0.5, 0.5), (-5.0, 5.0), (0.5, 1.3), (120.0, 300.0)];
    for (column, (low, high)) in ranges.into_iter().enumerate() {
        let shares = || drawn.iter().map(|row| (row[column] - low) / (high - low));
        let (least, most) = (shares().fold(1.0, f64::min), shares().fold(0.0, f64::max));
        assert!((0.0..0.02).contains(&least) && (0.98..=1.0).contains(&most), "{column}");
    }
}

#[test]
fn the_reference_driver_reaches_the_end_of_each_segment_without_braking_for_it() {
    let episodes = episodes(observing(&[Group::Critic]));
    let (mut env, mut at_home, mut at_speed) = (Env::new(&episodes), 0, 0);
    for _ in 0..150 {
        let (seen, steps) = roll_out(&mut env, 2, ZERO);
        let (drive, ending) = (env.drive().unwrap(), steps.last().unwrap().ending.unwrap());
        let (job, report) = (drive.job(), drive.vehicle().report());
        let end = &job.course.path.points[job.segment.as_ref().unwrap().last()];
        if seen[0][1] == 1.0 {
            assert_eq!((ending, ending.truncates()), (Ending::Complete, false));
            at_home += 1;
        } else {
            assert_eq!((ending, ending.truncates()), (Ending::SegmentEnd, true));
            assert!(report.pose.at().distance(end.at) < 2.5);
            at_speed += usize::from(report.speed_mps > 3.5);
        }
    }
    assert!(at_home > 5 && at_speed > 20, "{at_home} {at_speed}");
}

#[test]
fn a_vehicle_that_stands_is_truncated_after_one_and_a_half_reference_times_and_ten_seconds() {
    let episodes = episodes(Settings { action: ActionKind::Flat, ..observing(&[Group::Critic]) });
    let (mut env, mut judged) = (Env::new(&episodes), 0);
    for _ in 0..12 {
        let (seen, steps) = roll_out(&mut env, 2, ZERO);
        let job = env.drive().unwrap().job();
        let segment = job.segment.as_ref().unwrap();
        let own = &job.course.path.points[segment.first()..=segment.last()];
        if own.len() > 30 && own.iter().all(|point| !point.backwards) {
            let limit_s = 1.5 * 60.0 * f64::from(seen[0][0]) + 10.0;
            assert_eq!(steps.last().unwrap().ending, Some(Ending::TimeLimit));
            assert!((steps.len() as f64 * 0.1 - limit_s).abs() < 0.11);
            judged += 1;
        }
    }
    assert!(judged > 3);
}

#[test]
fn settings_that_give_no_episodes_are_refused() {
    let usual = Settings::default;
    for (settings, words) in [
        (Settings { gain: f64::NAN, ..usual() }, "gain must be"),
        (Settings { soil_water: [1.0, 0.5], ..usual() }, "the least soil_water"),
        (Settings { soil_water: [1.0, f64::INFINITY], ..usual() }, "soil_water must be"),
        (observing(&[]), "one or more groups"),
        (observing(&[Group::Scan, Group::Path, Group::Scan]), "once"),
        (Settings { missions: Missions::Listed(vec![]), ..usual() }, "no field"),
        (Settings { missions: Missions::Listed(vec![vec![99]]), ..usual() }, "field"),
    ] {
        let made =
            Episodes::new(FARM.clone(), &Params::default(), &EdgeCosts::lengths(&FARM), settings);
        let message = made.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let episodes = episodes(observing(&[Group::Critic]));
    let mut env = Env::new(&episodes);
    assert_eq!(env.step(ZERO, &mut [0.0; 2]), Err(Error::NotReset));
    assert!(matches!(env.reset(None, &mut [0.0; 3]), Err(Error::Layout(_))));
    roll_out(&mut env, 2, ZERO);
    assert_eq!(env.step(ZERO, &mut [0.0; 2]), Err(Error::NotReset));
}

#[test]
fn a_mission_of_no_fields_gives_episodes_too() {
    let missions = Missions::Listed(vec![vec![]]);
    let episodes = episodes(Settings { missions, ..observing(&[Group::Critic]) });
    let steps = roll_out(&mut Env::new(&episodes), 2, ZERO).1;
    assert_eq!(steps.last().unwrap().ending, Some(Ending::Complete));
}
