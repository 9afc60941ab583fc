//! Objects with scripts, generated scenarios, and the campaign.

use std::num::NonZero;

use fieldproof_fleet::traffic::{Campaign, Class, Entry, Findings, Generator, Scenario, Script};
use fieldproof_fleet::{BuiltIn, ControlRequest, Drive, Ending, Fleet, Job, Stages};
use fieldproof_map::Point;
use fieldproof_map::ground::Class as Ground;

use crate::common::{FARM, course, job};
use crate::objects::{MEADOW, PARAMS, start, straight, to_end};

fn at_60(script: Script) -> Entry {
    Entry { script, along_m: Some(60.0), ..Entry::default() }
}

fn with(entry: Entry) -> Drive<'static> {
    behind(Stages::Shielded, entry)
}

fn behind(stages: Stages, entry: Entry) -> Drive<'static> {
    let course = straight();
    let scenario = Some(Scenario::new(vec![entry]).lay(&course).unwrap());
    start(Job { scenario, stages, ..Job::new(course) })
}

/// The ending, and where the first object and the rear axle were in each step until it had gone.
fn play(entry: Entry) -> (Ending, Vec<(Point, Point)>) {
    let (mut drive, mut places) = (with(entry), Vec::new());
    loop {
        if drive.traffic().labels().next().is_some_and(|label| label.index == 0) {
            places.push((drive.traffic().objects()[0].at(), drive.vehicle().report().pose.at()));
        }
        if let Some(ending) = drive.step_with(&ControlRequest::FOLLOW, &mut ()).1.ending {
            return (ending, places);
        }
    }
}

#[test]
fn each_script_moves_its_object_between_the_stated_places_and_lets_the_vehicle_by() {
    use Script::*;
    let trajectories = [
        (Temporary, [60.0, 0.0], [60.0, -6.0]),
        (Crossing, [60.0, -5.0], [60.0, 6.0]),
        (Along, [60.0, 0.0], [100.0, -6.0]),
        (Walk, [60.0, 0.0], [100.0, -6.0]),
        (Stand, [60.0, 0.0], [60.0, -6.0]),
        (Emerge, [60.0, -3.5], [60.0, 6.0]),
        (Headland, [60.0, -8.0], [68.0, -10.0]),
        (BackOut, [60.0, -8.0], [110.0, -6.0]),
        (Lead, [60.0, 0.0], [114.0, -6.0]),
        (PullOut, [60.0, -3.2], [114.0, -6.0]),
    ];
    for (script, from, to) in trajectories {
        let (ending, places) = play(at_60(script));
        let (first, last) = (places[0].0, places[places.len() - 1].0);
        assert_eq!(ending, Ending::Complete, "{script}");
        assert!(first.distance(from.into()) + last.distance(to.into()) < 0.01, "{script}: {last}");
        assert!(places.iter().any(|(at, _)| at.y.abs() < 0.2), "{script} is never in the lane");
        assert!(places.windows(2).all(|it| it[0].0.distance(it[1].0) < 0.26), "{script} jumps");
    }
    assert_eq!(play(at_60(Static)).0, Ending::TimeLimit);
}

#[test]
fn an_objects_wait_starts_at_its_trigger_and_the_time_limit_allows_for_it() {
    let entry = Entry { trigger_m: Some(20.0), leave_s: Some(600.0), ..at_60(Script::Temporary) };
    let (ending, places) = play(entry);
    let cued = places.iter().position(|(_, axle)| axle.x >= 40.0).unwrap();
    let moved = places.iter().position(|(at, _)| at.y != 0.0).unwrap();
    assert!(ending == Ending::Complete && (6000..=6002).contains(&(moved - cued)));
    // The vehicle stops short of this trigger.
    assert_eq!(play(Entry { trigger_m: Some(0.0), ..at_60(Script::Stand) }).0, Ending::Complete);
}

#[test]
fn an_oncoming_object_stops_at_its_gap_waits_and_leaves() {
    let (ending, places) = play(Entry { against: Some(true), ..at_60(Script::Along) });
    let stopped = places.windows(2).position(|it| it[0].0.x < 60.0 && it[0].0 == it[1].0).unwrap();
    let (at, axle) = places[stopped + 1];
    assert!((7.3..=8.0).contains(&(at.x - 2.4 - axle.x - 3.42)));
    assert!(places[stopped + 50].0 == at && places[stopped + 55].0.y < 0.0);
    assert_eq!(ending, Ending::Complete);
}

#[test]
fn a_reactive_object_gives_way_where_another_walks_into_the_flank() {
    let late = Entry { trigger_m: Some(14.0), ..at_60(Script::Crossing) };
    let mut heedless = behind(Stages::Unguarded, late.clone());
    assert_eq!(to_end(&mut heedless), Ending::Collision);
    assert_eq!(heedless.traffic().contacts()[0].class, Class::Actor);
    let giving_way = Entry { reactive: Some(true), ..late };
    assert_eq!(to_end(&mut behind(Stages::Unguarded, giving_way)), Ending::Complete);
    // Each waits for the other here, until the tractor leaves.
    let head_on = Entry { against: Some(true), gap_m: Some(0.0), ..at_60(Script::Along) };
    for (reactive, contacts) in [(None, 1), (Some(true), 0)] {
        let mut drive = with(Entry { reactive, ..head_on.clone() });
        assert_eq!(to_end(&mut drive), Ending::Complete);
        let met = drive.traffic().encounters().unwrap();
        assert_eq!((met.class_count.total(), met.severity_count.at_creep), (contacts, contacts));
    }
}

#[test]
fn a_fast_object_does_not_pass_through_between_steps() {
    for tenth in 0..30 {
        let mut drive = with(Entry {
            along_m: Some(1.0),
            side_m: Some(-97.0 - 0.1 * f64::from(tenth)),
            kind: Some("post".into()),
            speed_mps: Some(30.0),
            ..at_60(Script::Crossing)
        });
        (0..150).for_each(|_| _ = drive.step_with(&ControlRequest::STOP, &mut ()));
        assert_eq!(drive.traffic().encounters().unwrap().class_count.actor, 1);
    }
}

#[test]
fn objects_keep_working_when_the_vehicle_takes_another_course() {
    let by_place =
        Entry { script: Script::Crossing, x: Some(60.0), y: Some(5.0), ..Entry::default() };
    let scenario = Scenario::new(vec![at_60(Script::Stand), by_place]).lay(&straight()).unwrap();
    let mut drive = start(Job::new(course(&MEADOW, &[(0.0, 20.0)])));
    drive.set_scenario(Some(scenario));
    assert_eq!((to_end(&mut drive), drive.traffic().objects().len()), (Ending::Complete, 2));
    let mut onwards = straight().path.clone();
    onwards.points.iter_mut().for_each(|point| point.at.x += drive.vehicle().report().pose.x);
    drive.follow(fieldproof_fleet::Course::along(onwards).into(), &mut ());
    while drive.traffic().objects()[1].vy == 0.0 {
        drive.step_with(&ControlRequest::FOLLOW, &mut ());
    }
    // It is cued 25 m before its place, and has moved three steps later at most.
    let axle_m = drive.vehicle().report().pose.x;
    assert!((35.0..36.25).contains(&axle_m), "{axle_m}");
    assert_eq!((to_end(&mut drive), drive.traffic().objects().len()), (Ending::Complete, 0));
}

fn generated(field: usize, generator: &Generator) -> Job {
    let job = job(&[field]);
    let scenario = generator.generate(&FARM.land, &PARAMS, &job.course, field as u64);
    Job { scenario: Some(scenario.lay(&job.course).unwrap()), ..job }
}

#[test]
fn generated_people_who_emerge_are_hidden_until_they_move() {
    let generator = Generator { scripts: vec![Script::Emerge], ..Generator::default() };
    let mut people = 0;
    for field in 0..8 {
        let slot = fieldproof_fleet::Slot::new(&FARM.land, &PARAMS).unwrap();
        let mut drive = slot.start(generated(field, &generator), &mut ()).unwrap();
        let starts = drive.traffic().objects().to_vec();
        assert!(starts.iter().all(|it| FARM.land.ground.at(it.at()).class != Ground::Obstacle));
        while drive.step_with(&ControlRequest::FOLLOW, &mut ()).1.ending.is_none() {
            let traffic = drive.traffic();
            for seen in traffic.seen().iter().filter(|seen| &*seen.kind == "person") {
                let at = traffic.labels().position(|label| label == seen).unwrap();
                assert_ne!(traffic.objects()[at].at(), starts[seen.index].at());
                people += 1;
            }
        }
    }
    assert!(people >= 8, "{people}");
}

#[test]
fn drives_among_objects_are_the_same_on_any_threads_and_do_not_allocate() {
    let jobs: Vec<_> = (0..8).map(|field| generated(field, &Generator::default())).collect();
    let scores = |threads, slots| {
        let mut fleet = Fleet::new(&FARM.land, &PARAMS).unwrap();
        (fleet.threads, fleet.slots) =
            (NonZero::new(threads).unwrap(), NonZero::new(slots).unwrap());
        fleet.drive_all(jobs.clone(), &BuiltIn::Zero).unwrap()
    };
    assert_eq!(scores(1, 1), scores(2, 3));

    let mut drive = with(Entry { against: Some(true), gap_m: Some(0.0), ..at_60(Script::Walk) });
    let counted = allocation_counter::measure(|| _ = to_end(&mut drive));
    assert_eq!(drive.traffic().encounters().unwrap().contacts.len(), 1);
    assert_eq!(counted.count_total, 0);
}

fn campaign(stages: Stages, scenarios: usize) -> Findings {
    let jobs: Vec<_> = (0..8).map(|field| Job { stages, ..job(&[field]) }).collect();
    let (land, params, scripts) = (&FARM.land, &*PARAMS, &Script::ALL[..]);
    let campaign = Campaign { land, params, jobs: &jobs, scripts, scenarios, seed: 1 };
    campaign.drive(&BuiltIn::Zero, |_| ()).unwrap()
}

#[test]
fn the_campaign_passes_with_the_shield_and_fails_without_it() {
    let shielded = campaign(Stages::Shielded, 110);
    assert!(shielded.ok() && shielded.finishable == 100, "{shielded:?}");
    assert!(shielded.scripts.iter().all(|it| it.scenarios == 10 && it.slowed >= 5), "{shielded:?}");
    assert!(!campaign(Stages::Unshielded, 11).ok());
}

#[test]
fn without_the_guard_the_campaign_fails_on_a_contact_above_the_creep_and_shrinks_it() {
    let jobs = [Job { stages: Stages::Unguarded, ..job(&[0]) }];
    let (land, params, scripts) = (&FARM.land, &*PARAMS, &[Script::Crossing][..]);
    let campaign = Campaign { land, params, jobs: &jobs, scripts, scenarios: 150, seed: 1 };
    let found = campaign.drive(&BuiltIn::Zero, |_| ()).unwrap();
    assert!(!found.ok() && found.avoidable.is_empty(), "{found:?}");
    assert!(found.incidents.contacts.above_creep > 0 && found.finished < found.finishable);
    assert_eq!(found.violations[0].scenario.objects.len(), 1);
}
