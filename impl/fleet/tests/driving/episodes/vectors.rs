use fieldproof_checked::action::Normalised;
use fieldproof_fleet::Ending;
use fieldproof_training::{Env, Envs, Error, Group, Settings};

use super::{ZERO, episodes, observing, roll_out};

#[test]
fn no_transition_spans_two_episodes_and_the_last_observation_is_real() {
    let long = episodes(observing(&[Group::Path]));
    let short = episodes(Settings { max_steps: 4.try_into().ok(), ..observing(&[Group::Path]) });
    let mut alone = Env::new(&long);
    let [(first, first_steps), (second, second_steps)] =
        [(); 2].map(|()| roll_out(&mut alone, 136, ZERO));

    let (mut envs, mut row) = (Envs::new(&short, 1).unwrap(), [0.0; 136]);
    envs.reset(&[true], &[None], &mut row).unwrap();
    let stepped = [(); 6].map(|()| {
        envs.step(&[ZERO], &mut row).unwrap();
        (row.to_vec(), envs.transitions().next().unwrap().map(|it| (it.reward, it.ending)))
    });
    assert_eq!(stepped[2], (first[3].clone(), Some((first_steps[2].reward, None))));
    assert_eq!(
        stepped[3],
        (first[4].clone(), Some((first_steps[3].reward, Some(Ending::TimeLimit))))
    );
    assert_eq!(stepped[4], (second[0].clone(), None));
    assert_eq!(stepped[5], (second[1].clone(), Some((second_steps[0].reward, None))));
}

#[test]
fn an_environment_gives_the_same_bits_on_any_threads_and_among_any_others() {
    let groups = [Group::Proprioception, Group::Path, Group::Scan, Group::Critic];
    let episodes = episodes(Settings { max_steps: 70.try_into().ok(), ..observing(&groups) });
    let size = episodes.layout().size();
    let last_of = |count: usize, threads: usize| {
        let (mut envs, mut rows) = (Envs::new(&episodes, count).unwrap(), vec![0.0; count * size]);
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        envs.pool = (threads > 1).then(pool);
        let seeds: Vec<_> = (0..count as u64).rev().map(Some).collect();
        envs.reset(&vec![true; count], &seeds, &mut rows).unwrap();
        let step = |step: i32| {
            let action = Normalised { curvature: f64::from(step % 7 - 3) / 3.0, speed: f64::NAN };
            envs.step(&vec![action; count], &mut rows).unwrap();
            (rows[(count - 1) * size..].to_vec(), envs.transitions().last().unwrap().copied())
        };
        (0..200).map(step).collect::<Vec<_>>()
    };
    let alone = last_of(1, 1);
    assert!(alone == last_of(7, 1) && alone == last_of(7, 3));
}

#[test]
fn a_vector_refuses_a_step_before_its_reset_and_slices_of_other_lengths() {
    let episodes = episodes(observing(&[Group::Critic]));
    assert!(Envs::new(&episodes, 0).is_err() && Envs::new(&episodes, usize::MAX).is_err());
    let mut envs = Envs::new(&episodes, 2).unwrap();
    assert_eq!(envs.step(&[ZERO; 2], &mut [0.0; 4]), Err(Error::NotReset));
    assert!(matches!(envs.step(&[ZERO; 3], &mut [0.0; 4]), Err(Error::Layout(_))));
    assert!(matches!(envs.step(&[ZERO; 2], &mut [0.0; 5]), Err(Error::Layout(_))));
}
