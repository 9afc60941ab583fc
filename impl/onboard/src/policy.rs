//! The interface of a learned driver.

use std::any::Any;

use fieldproof_checked::action::Normalised;

use crate::chunk::Chunk;
use crate::decision::ActionKind;
use crate::observation::Observation;

/// A policy. It answers for a batch of vehicles at once, as a network does best.
///
/// For results that do not depend on threads and batches, each action must follow from its own
/// agent alone.
pub trait Policy: Sync {
    /// Writes one action for each agent. Any doubles will do: the chain makes them safe.
    fn act(&self, agents: &mut [Agent], actions: &mut [Normalised]);

    /// Adds any chunks to the empty list of each agent, best first. The action applies if none is
    /// accepted.
    #[inline]
    fn propose(&self, _agents: &mut [Agent], _chunks: &mut [Vec<Chunk>]) {}

    /// What the policy's actions mean.
    fn kind(&self) -> ActionKind {
        ActionKind::Residual
    }

    /// Whether the policy will answer no more. A fleet then soon cancels its queue, and any outcome
    /// since is not the policy's own.
    fn has_given_up(&self) -> bool {
        false
    }
}

/// One vehicle of a batch, as its policy sees it.
pub struct Agent<'a> {
    /// What the vehicle knows now.
    pub observation: Observation<'a>,
    /// The mission's seed, for a policy that draws at random.
    pub seed: u64,
    /// What the policy has kept for this vehicle. It is empty at the start of a mission.
    pub state: &'a mut PolicyState,
}

/// A value of any type that a policy keeps for one vehicle, such as the state of a recurrent network.
#[derive(Debug, Default)]
pub struct PolicyState(Option<Box<dyn Any + Send + Sync>>);

impl PolicyState {
    /// The kept value. If there is none of this type, its default is kept from now on.
    pub fn get<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        self.0.take_if(|kept| !kept.is::<T>());
        let kept = self.0.get_or_insert_with(|| Box::<T>::default());
        kept.downcast_mut().expect("a value of another type was dropped")
    }
}
