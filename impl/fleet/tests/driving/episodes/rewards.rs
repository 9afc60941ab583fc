use fieldproof_checked::action::Normalised;
use fieldproof_checked::reward::Variant;
use fieldproof_fleet::{ActionKind, BuiltIn, Ending, Fleet, Stages};
use fieldproof_training::{Env, Extent, Group, Missions, Settings, Transition};

use super::{FARM, ZERO, episodes, observing, roll_out};

const AHEAD: Normalised = Normalised { curvature: 0.0, speed: 0.8 };

fn flat() -> Settings {
    Settings { action: ActionKind::Flat, ..observing(&[Group::Critic]) }
}

/// The potential, from the critic's minutes.
fn potential(observation: &[f32]) -> f64 {
    -0.55 * 600.0 * f64::from(observation[0])
}

fn events(steps: &[Transition]) -> Vec<f64> {
    steps.iter().map(|step| step.reward.events).filter(|&events| events != 0.0).collect()
}

#[test]
fn shaping_keeps_the_last_potential_at_a_truncation_and_drops_it_at_a_termination() {
    let short = Settings { max_steps: 20.try_into().ok(), ..observing(&[Group::Critic]) };
    let mut endings = Vec::new();
    for (settings, action) in [(observing(&[Group::Critic]), ZERO), (short, ZERO), (flat(), AHEAD)]
    {
        let episodes = episodes(settings);
        let mut env = Env::new(&episodes);
        for _ in 0..30 {
            let (seen, steps) = roll_out(&mut env, 2, action);
            for (pair, step) in seen.windows(2).zip(&steps) {
                let goes_on = step.ending.is_none_or(Ending::truncates);
                let next = if goes_on { potential(&pair[1]) } else { 0.0 };
                assert!((step.reward.shaping - (0.995 * next - potential(&pair[0]))).abs() < 1e-3);
            }
            let ending = steps.last().unwrap().ending.unwrap();
            if ending == Ending::SegmentEnd {
                // No more than 2 m are left, at 0.3 m/s or more.
                assert!((-0.55 * 67.0..0.0).contains(&potential(seen.last().unwrap())));
            }
            endings.push(ending);
        }
    }
    for ending in [Ending::SegmentEnd, Ending::TimeLimit, Ending::Complete, Ending::DeepInCrop] {
        assert!(endings.contains(&ending), "{ending:?} is not in {endings:?}");
    }
}

#[test]
fn a_segment_rewards_the_stop_at_home_and_no_other_milestone() {
    let episodes = episodes(observing(&[Group::Critic]));
    let (mut env, mut milestones) = (Env::new(&episodes), 0);
    for _ in 0..80 {
        let (_, steps) = roll_out(&mut env, 2, ZERO);
        let is_home = steps.last().unwrap().ending == Some(Ending::Complete);
        assert_eq!(events(&steps), if is_home { vec![50.0] } else { vec![] });
        let job = env.drive().unwrap().job();
        let last = job.segment.as_ref().unwrap().last();
        milestones +=
            job.course.path.legs[..2].iter().filter(|leg| *leg.points.end() == last).count();
        // What lies behind a start on the loop is not there to be covered again.
        assert!(steps[0].reward.terms.coverage <= 0.5);
    }
    assert!(milestones > 10);
}

#[test]
fn a_whole_mission_rewards_each_milestone_and_matches_the_fleets_drive() {
    let missions = Missions::Listed(vec![vec![0, 3]]);
    let episodes =
        episodes(Settings { extent: Extent::Mission, missions, ..observing(&[Group::Critic]) });
    let mut env = Env::new(&episodes);
    let (_, steps) = roll_out(&mut env, 2, ZERO);
    assert_eq!(events(&steps), [10.0, 50.0, 10.0, 50.0, 50.0]);

    let fleet = Fleet::new(&FARM.land, episodes.params()).unwrap();
    let job = env.drive().unwrap().job().clone();
    let totals = fleet.drive_all([job], &BuiltIn::Zero).unwrap().remove(0).unwrap().totals;
    let unshaped: f64 = steps.iter().map(|step| step.reward.total - step.reward.shaping).sum();
    assert_eq!((totals.steps, totals.reward.unshaped), (steps.len() as u64, unshaped));
}

#[test]
fn each_reward_variant_has_its_own_terms_and_penalties() {
    for (variant, shaping, deep_in_crop, has) in [
        (Variant::V1, true, -50.0, [false, false, false]),
        (Variant::Bounded, true, -1000.0, [true, false, false]),
        (Variant::Residual, true, -1200.0, [true, true, true]),
        (Variant::Residual, false, -1200.0, [true, true, false]),
    ] {
        let episodes = episodes(Settings { reward: Some(variant), shaping, ..flat() });
        let mut env = Env::new(&episodes);
        let steps: Vec<_> = (0..20).flat_map(|_| roll_out(&mut env, 2, AHEAD).1).collect();
        for step in &steps {
            assert_eq!(
                step.reward.parts().iter().fold(0.0, |sum, part| sum + part),
                step.reward.total
            );
        }
        assert_eq!([11, 12, 13].map(|at| steps.iter().any(|it| it.reward.parts()[at] != 0.0)), has);
        let failed = steps.iter().find(|step| step.ending == Some(Ending::DeepInCrop));
        assert_eq!(failed.unwrap().reward.events, deep_in_crop);
    }
}

#[test]
fn a_flat_action_is_shielded_unless_it_is_declared_a_baseline() {
    let swerve = Normalised { curvature: 0.05, speed: 0.6 };
    let [shielded, bare] = [Stages::Shielded, Stages::Unshielded].map(|stages| {
        let episodes = episodes(Settings { stages, ..flat() });
        let mut env = Env::new(&episodes);
        (0..30).flat_map(|_| roll_out(&mut env, 2, swerve).1).collect::<Vec<_>>()
    });
    let count =
        |steps: &[Transition], ending| steps.iter().filter(|it| it.ending == Some(ending)).count();
    assert!(
        shielded.iter().any(|step| step.intervened) && !bare.iter().any(|step| step.intervened)
    );
    assert!(count(&shielded, Ending::Collision) < count(&bare, Ending::Collision));
    assert!(count(&bare, Ending::Lost) > 0);
}
