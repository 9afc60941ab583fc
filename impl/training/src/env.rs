//! One vehicle that drives one episode after another.

use fieldproof_checked::Refusal;
use fieldproof_checked::action::Normalised;
use fieldproof_fleet::observation::expect_length;
use fieldproof_fleet::{Drive, DriveObserver, Ending, Slot, Step, StepReward};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Episodes, Error};

/// What a step gave, beside the next observation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transition {
    /// The reward, with each of its terms.
    pub reward: StepReward,
    /// How the episode ended, on its last step. See [`Ending::truncates`].
    pub ending: Option<Ending>,
    /// Whether the shield changed the command.
    pub intervened: bool,
    /// The shield's code of the rules that the proposal broke.
    pub violated: u32,
    /// How far the vehicle truly is left of the path.
    pub cross_track_m: f64,
}

/// Keeps the transition of a step, unless a guard of the reward refused it.
struct LastTransition(Option<Result<Transition, Refusal>>);

impl DriveObserver for LastTransition {
    #[inline]
    fn step(&mut self, Step { decision, progress, reward, .. }: &Step) {
        self.0 = Some(reward.map(|reward| Transition {
            reward,
            ending: progress.ending,
            intervened: decision.intervened(),
            violated: decision.safe.violated,
            cross_track_m: progress.projection.cross_track_m,
        }));
    }
}

/// A training environment. Its episodes follow from its seed and its actions alone.
#[derive(Debug)]
pub struct Env<'a> {
    episodes: &'a Episodes,
    random: Xoshiro256PlusPlus,
    drive: Option<Drive<'a>>,
    is_under_way: bool,
}

impl<'a> Env<'a> {
    /// An environment with the seed 0, which waits for [`Self::reset`].
    pub fn new(episodes: &'a Episodes) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(0);
        Self { episodes, random, drive: None, is_under_way: false }
    }

    /// The episode that is under way, or that has just ended.
    pub fn drive(&self) -> Option<&Drive<'a>> {
        self.drive.as_ref()
    }

    /// Whether an episode is under way, so that a step can be taken.
    pub fn is_under_way(&self) -> bool {
        self.is_under_way
    }

    /// Starts the first episode of a seed, or else the next one, and writes its first observation.
    pub fn reset(&mut self, seed: Option<u64>, observation: &mut [f32]) -> Result<(), Error> {
        let Episodes { map, params, layout, .. } = self.episodes;
        self.is_under_way = false;
        if let Some(seed) = seed {
            self.random = Xoshiro256PlusPlus::seed_from_u64(seed);
        }
        let job = self.episodes.draw(&mut self.random)?;
        let used = self.drive.take().map(Drive::abandon);
        let slot = used.map_or_else(|| Slot::new(&map.land, params), Ok)?;
        self.drive.insert(slot.start(job, &mut ())?).write_for_training(layout, observation)?;
        self.is_under_way = true;
        Ok(())
    }

    /// Drives one control step with any action, and writes the observation after it, also when the
    /// episode ends. It does not allocate. A reward that is refused ends the episode with an error.
    pub fn step(
        &mut self,
        action: Normalised,
        observation: &mut [f32],
    ) -> Result<Transition, Error> {
        let Episodes { settings, layout, .. } = self.episodes;
        expect_length("values of an observation", layout.size(), observation.len())?;
        let drive = self.drive.as_mut().filter(|_| self.is_under_way).ok_or(Error::NotReset)?;
        let mut last = LastTransition(None);
        let request = drive.request_for(settings.action, action, &mut last);
        drive.step_with(&request, &mut last);
        self.is_under_way = false;
        let mut transition = last.0.expect("a drive shows each step to its observer")?;
        if settings.max_steps.is_some_and(|most| drive.steps() >= most.get()) {
            transition.ending.get_or_insert(Ending::TimeLimit);
        }
        drive.write_for_training(layout, observation)?;
        self.is_under_way = transition.ending.is_none();
        Ok(transition)
    }

    /// Writes the last observation again.
    pub fn observe(&self, observation: &mut [f32]) -> Result<(), Error> {
        let drive = self.drive().ok_or(Error::NotReset)?;
        Ok(drive.write_for_training(&self.episodes.layout, observation)?)
    }
}
