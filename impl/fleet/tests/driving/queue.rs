//! Results do not depend on threads, slots, order or other missions.

use std::sync::Mutex;

use fieldproof_checked::action::Normalised;
use fieldproof_fleet::{
    BuiltIn, Digest, Ending, Fault, Fleet, Job, NotQueued, Order, Params, Queue, Score, Slot,
};
use fieldproof_sim::Conditions;

use crate::common::{FARM, course, job, meadow};

fn jobs() -> Vec<Job> {
    let conditions = [Conditions::DRY.noisy(1), Conditions::WET, Conditions::shifted(2)];
    (0..7)
        .map(|field| Job {
            conditions: conditions[field % 3],
            seed: field as u64,
            gain: 0.5,
            ..job(&[field])
        })
        .collect()
}

/// The scores by index, the indices as they ended, and the digest.
fn run(
    jobs: Vec<Job>,
    threads: usize,
    slots: usize,
    order: Order,
) -> (Vec<Score>, Vec<usize>, Digest) {
    let params = Params::default();
    let mut fleet = Fleet::new(&FARM.land, &params).unwrap();
    (fleet.threads, fleet.slots) = (threads.try_into().unwrap(), slots.try_into().unwrap());
    let ended = Mutex::new(Vec::new());
    fleet.drive(
        &Queue::of(order, jobs).unwrap(),
        &BuiltIn::Random,
        |_, _| (),
        |index, outcome, ()| {
            ended.lock().unwrap().push((index, outcome.unwrap()));
        },
    );
    let (mut ended, mut digest) = (ended.into_inner().unwrap(), Digest::default());
    ended.iter().for_each(|(index, score)| digest.add(*index, score));
    let indices = ended.iter().map(|(index, _)| *index).collect();
    ended.sort_by_key(|(index, _)| *index);
    (ended.into_iter().map(|(_, score)| score).collect(), indices, digest)
}

#[test]
fn scores_and_digest_are_the_same_for_any_threads_slots_and_order() {
    let jobs = jobs();
    let (scores, indices, digest) = run(jobs.clone(), 1, 1, Order::AsQueued);
    assert_eq!(indices, [0, 1, 2, 3, 4, 5, 6]);
    for (threads, slots, order) in
        [(1, 3, Order::AsQueued), (3, 2, Order::LongestFirst), (9, 16, Order::AsQueued)]
    {
        let (other_scores, _, other_digest) = run(jobs.clone(), threads, slots, order);
        assert_eq!((&other_scores, other_digest), (&scores, digest));
    }
    let (longest_first, indices, _) = run(jobs.clone(), 1, 1, Order::LongestFirst);
    assert_eq!(longest_first, scores);
    assert!(
        indices.is_sorted_by(|&a, &b| scores[a].reference_time_s >= scores[b].reference_time_s)
    );

    let mut reseeded = jobs;
    reseeded[0].seed += 1;
    assert_ne!(run(reseeded, 2, 1, Order::AsQueued).2, digest);
}

#[test]
fn one_missions_failure_does_not_disturb_another() {
    let mut jobs = jobs();
    let (sound, ..) = run(jobs.clone(), 1, 2, Order::AsQueued);
    jobs[0].fault = Some((Fault::NanScan, 50));
    jobs[1].fault = Some((Fault::NanPose, 50));
    let (scores, ..) = run(jobs, 1, 2, Order::AsQueued);
    assert!(scores[..2].iter().all(|score| score.ending == Ending::TimeLimit));
    assert_eq!(scores[2..], sound[2..]);
}

#[test]
fn a_mission_that_cannot_start_is_reported_and_the_others_are_driven() {
    let (land, params) = (meadow(&[]), Params::default());
    let sound = course(&land, &[(0.0, 10.0)]);
    let mut far = (*sound).clone();
    far.path.points[0].at.x = 1e9;
    let outcomes = Fleet::new(&land, &params)
        .unwrap()
        .drive_all([Job::new(far.into()), Job::new(sound)], &BuiltIn::Zero)
        .unwrap();
    assert_eq!(outcomes[0].as_ref().unwrap_err().key, "start.x");
    assert!(outcomes[1].as_ref().unwrap().success);
}

#[test]
fn the_queue_takes_missions_while_the_fleet_drives() {
    let (land, params) = (meadow(&[]), Params::default());
    let (job, queue) = (Job::new(course(&land, &[(0.0, 10.0)])), Queue::default());
    let (sender, ended) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        let fleet = Fleet::new(&land, &params).unwrap();
        let (queue, report) =
            (&queue, move |index, outcome, ()| sender.send((index, outcome)).unwrap());
        scope.spawn(move || fleet.drive(queue, &BuiltIn::Zero, |_, _| (), report));
        // Each is added only after the fleet has run dry.
        let pushed: Vec<_> =
            (0..5).map(|_| (queue.push(job.clone()).unwrap(), ended.recv().unwrap())).collect();
        queue.close();
        assert!(
            pushed
                .into_iter()
                .all(|(given, (index, outcome))| given == index && outcome.unwrap().success)
        );
    });
    assert_eq!(queue.push(job.clone()), Err(NotQueued::Closed));
    let flooded = Job { conditions: Conditions { soil_water: f64::NAN, ..Conditions::DRY }, ..job };
    assert!(matches!(Queue::default().push(flooded), Err(NotQueued::Conditions(_))));
}

#[test]
fn cancelling_the_queue_drops_the_missions_under_way() {
    let (land, params) = (meadow(&[]), Params::default());
    let jobs = [190.0, 5.0, 5.0].map(|length_m| Job::new(course(&land, &[(0.0, length_m)])));
    let (queue, ended) = (Queue::of(Order::AsQueued, jobs).unwrap(), Mutex::new(Vec::new()));
    let mut fleet = Fleet::new(&land, &params).unwrap();
    (fleet.threads, fleet.slots) = (1.try_into().unwrap(), 2.try_into().unwrap());
    fleet.drive(
        &queue,
        &BuiltIn::Zero,
        |_, _| (),
        |index, _, ()| {
            ended.lock().unwrap().push(index);
            queue.cancel();
        },
    );
    assert_eq!(ended.into_inner().unwrap(), [1]);
}

#[test]
fn a_step_does_not_allocate() {
    let params = Params::default();
    let job =
        Job { conditions: Conditions::WET.noisy(1), gain: 1.0, ..job(&[0, 1, 2, 3, 4, 5, 6, 7]) };
    let mut drive = Slot::new(&FARM.land, &params).unwrap().start(job, &mut ()).unwrap();
    let mut ending = None;
    let used = allocation_counter::measure(|| {
        while ending.is_none() {
            ending = drive.step(Normalised { curvature: 0.05, speed: 0.2 }, &mut ()).ending;
        }
    });
    assert_eq!((used.count_total, ending), (0, Some(Ending::Complete)));
}

#[test]
fn ten_thousand_missions_need_no_more_memory_than_a_hundred() {
    let (land, params) = (meadow(&[]), Params::default());
    let mut fleet = Fleet::new(&land, &params).unwrap();
    fleet.threads = 1.try_into().unwrap();
    let peak_bytes = |count: usize| {
        let (queue, job) = (Queue::default(), Job::new(course(&land, &[(0.0, 4.0)])));
        let next = |index: usize, _, ()| match index + 1 < count {
            true => assert_eq!(queue.push(job.clone()), Ok(index + 1)),
            false => queue.close(),
        };
        queue.push(job.clone()).unwrap();
        allocation_counter::measure(|| fleet.drive(&queue, &BuiltIn::Zero, |_, _| (), next))
            .bytes_max
    };
    assert_eq!(peak_bytes(10_000), peak_bytes(100));
}
