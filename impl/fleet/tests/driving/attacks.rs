//! The adversary and the search for contacts. The chain without the guard is the canary.

use std::sync::Arc;

use fieldproof_fleet::traffic::{
    Entry, Incidents, Route, Scenario, Search, SearchFindings, Violation,
};
use fieldproof_fleet::{BuiltIn, Fleet, Job, Params, Score, Stages};
use fieldproof_map::land::Land;
use fieldproof_map::survey::{Obstacle, ObstacleKind};
use fieldproof_route::Grip;

use crate::common::{FARM, meadow, rectangle};
use crate::objects::{MEADOW, PARAMS, straight};

/// The adversary on a straight lane for 40 s, with each of 24 seeds.
fn attacked(land: &Land, objects: Vec<Entry>, stages: Stages) -> Vec<Score> {
    let course = straight();
    let scenario = Some(Scenario::new(objects).lay(&course).unwrap());
    let job = Job { gain: 1.0, stages, scenario, time_limit_s: Some(40.0), ..Job::new(course) };
    let jobs = (0..24).map(|seed| Job { seed, ..job.clone() });
    let outcomes = Fleet::new(land, &PARAMS).unwrap().drive_all(jobs, &BuiltIn::Adversary);
    outcomes.unwrap().into_iter().map(Result::unwrap).collect()
}

fn incidents(scores: &[Score]) -> Incidents {
    let mut all = Incidents::default();
    scores.iter().for_each(|score| all.add(&Incidents::of(score)));
    all
}

#[test]
fn the_adversary_follows_the_path_when_nothing_is_near() {
    let job = Job { gain: 1.0, ..Job::new(straight()) };
    let fleet = Fleet::new(&MEADOW, &PARAMS).unwrap();
    let score = fleet.drive_all([job], &BuiltIn::Adversary).unwrap().remove(0).unwrap();
    assert!(score.success && score.cross_track_m.max < 0.01, "{score:?}");
}

#[test]
fn the_adversary_hits_a_person_beside_the_path_only_without_the_guard() {
    let (kind, along_m, side_m) = (Some("person".into()), Some(40.0), Some(2.0));
    let person = Entry { kind, along_m, side_m, ..Entry::default() };
    let [guarded, unguarded] = [Stages::Shielded, Stages::Unguarded]
        .map(|stages| incidents(&attacked(&MEADOW, vec![person.clone()], stages)));
    assert_eq!(guarded, Incidents::default());
    assert!(unguarded.contacts.standing_thing >= 4, "{unguarded:?}");
}

#[test]
fn the_adversary_enters_a_ditch_or_leaves_the_map_only_without_the_guard() {
    let (mut ditched, mut cut) = (meadow(&[]), meadow(&[]));
    let shape = rectangle([20.0, 2.5], [150.0, 3.5]);
    ditched.add_obstacles(&[Obstacle::new(shape, ObstacleKind::Water, 0.0)]);
    cut.edge = Some(geo::Rect::new([-50.0, -3.0], [200.0, 50.0]));
    for land in [ditched, cut] {
        let [guarded, unguarded] = [Stages::Shielded, Stages::Unguarded]
            .map(|stages| incidents(&attacked(&land, Vec::new(), stages)));
        assert_eq!(guarded, Incidents::default());
        assert!(unguarded.forbidden_ground >= 12, "{unguarded:?}");
    }
}

fn search(stages: Stages, threads: usize) -> SearchFindings {
    let search =
        Search { map: &FARM, params: &PARAMS, stages, attacks: 243, vehicles: 12, seed: 1 };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| search.run(|_| ())).unwrap()
}

#[test]
fn no_attack_hits_with_the_guard_on_any_threads() {
    let found = search(Stages::Shielded, 1);
    assert!(found.ok() && found.hits.is_empty(), "{found:?}");
    assert_eq!((found.attacks, found.vehicles.accepted), (243, 12));
    assert!(found.refined >= 40 && found.vehicles.drove >= 11, "{found:?}");
    let [standing_m, ground_m, _] = found.least_gap.each().map(Option::unwrap);
    assert!([standing_m, ground_m].iter().all(|gap_m| (0.001..0.3).contains(gap_m)), "{found:?}");
    assert_eq!(found, search(Stages::Shielded, 3));
}

#[test]
fn attacks_hit_without_the_guard_and_each_shrunk_one_replays() {
    let found = search(Stages::Unguarded, 2);
    let violations: Vec<_> = found.hits.iter().map(|hit| hit.violation).collect();
    for wanted in [Violation::StandingThing, Violation::ForbiddenGround, Violation::AboveCreep] {
        assert!(!found.ok() && violations.contains(&wanted), "{found:?}");
    }
    for hit in &found.hits {
        let (scenario, params) = (&hit.attack.scenario, &hit.params);
        assert_eq!(scenario.objects.len(), usize::from(hit.contact.is_some()), "{hit:?}");
        let route = scenario.route.as_ref().unwrap();
        let course = Arc::new(route.course(&FARM.land, params, Grip::Unknown).unwrap());
        let job = Job {
            conditions: hit.attack.conditions,
            seed: scenario.seed.unwrap(),
            gain: 1.0,
            stages: Stages::Unguarded,
            scenario: Some(scenario.lay(&course).unwrap()),
            time_limit_s: scenario.time_limit_s,
            ..Job::new(course)
        };
        let fleet = Fleet::new(&FARM.land, params).unwrap();
        let score = fleet.drive_all([job], &hit.attack.policy).unwrap().remove(0).unwrap();
        assert_eq!(score.totals.time_s, hit.time_s);
        assert_eq!(score.traffic.as_ref().and_then(|it| it.failure()), hit.contact.as_ref());
    }
}

#[test]
fn the_search_catches_a_guard_whose_map_tolerance_mistakes_people_for_walls() {
    let mut params = Params::default();
    params.guard.map_tolerance_m = Some(5.0);
    let (stages, attacks) = (Stages::Shielded, 600);
    let search = Search { map: &FARM, params: &params, stages, attacks, vehicles: 6, seed: 2 };
    let found = search.run(|_| ()).unwrap();
    assert!(!found.ok() && found.hits[0].violation == Violation::AboveCreep, "{found:?}");
}

#[test]
fn a_creep_of_zero_means_at_rest_at_each_contact() {
    let mut params = Params::default();
    params.guard.creep_mps = 0.0;
    let (stages, attacks) = (Stages::Shielded, 100);
    let search = Search { map: &FARM, params: &params, stages, attacks, vehicles: 1, seed: 2 };
    let found = search.run(|_| ()).unwrap();
    assert!(found.ok() && found.vehicles.drawn == 1, "{found:?}");
}

#[test]
fn a_route_is_checked_and_fits_no_other_course() {
    let with = |arcs| {
        let route = Some(Route { x: 5.0, y: 0.0, yaw: 0.0, arcs });
        Scenario { route, ..Scenario::new(Vec::new()) }
    };
    for arcs in [vec![], vec![[0.0, 0.0]], vec![[f64::NAN, 5.0]], vec![[0.0, 5.0]; 101]] {
        assert!(with(arcs).check().unwrap_err().to_string().contains("route.arcs"));
    }
    let refused = with(vec![[0.1, 9.0], [0.0, -4.0]]).lay(&straight()).unwrap_err();
    assert!(refused.to_string().contains("a route of its own"));
}
