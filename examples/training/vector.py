"""fieldproof's vector environment, in the form that Stable-Baselines3 takes."""

from collections import deque
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from fieldproof.envs import Observation, VectorEnv


def rows(observation: Observation) -> NDArray[np.float32]:
    """The groups of each vehicle, one after another."""
    return np.hstack([group.reshape(len(group), -1) for group in observation.values()])


class Vector(VecEnv):
    """Resets in the step that ends an episode, and tells the trainer which ends to bootstrap."""

    def __init__(self, envs: VectorEnv) -> None:
        self.envs = envs
        space = spaces.flatten_space(envs.single_observation_space)
        super().__init__(envs.num_envs, space, envs.single_action_space)
        self.returns = np.zeros(envs.num_envs)
        #: The ending and the unshaped return of the last episodes.
        self.ended: deque[tuple[str, float]] = deque(maxlen=500)

    def reset(self) -> NDArray[np.float32]:
        observation, _ = self.envs.reset(seed=self._seeds)
        self._reset_seeds()
        self.returns[:] = 0
        return rows(observation)

    def step_async(self, actions: NDArray[Any]) -> None:
        self.actions = actions

    def step_wait(self) -> Any:
        observation, rewards, terminated, truncated, info = self.envs.step(self.actions)
        seen, done = rows(observation), terminated | truncated
        self.returns += rewards - info["reward_terms"]["shaping"]
        infos: list[dict[str, Any]] = [{} for _ in done]
        for at in np.flatnonzero(done):
            infos[at] = {
                "terminal_observation": seen[at],
                "TimeLimit.truncated": truncated[at],
            }
            self.ended.append((info["ending"][at], self.returns[at]))
        if done.any():
            seen = rows(self.envs.reset(options={"reset_mask": done})[0])
            self.returns[done] = 0
        return seen, rewards.astype(np.float32), done, infos

    def close(self) -> None:
        self.envs.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.envs, attr_name) for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def set_attr(self, *arguments: Any, **keywords: Any) -> None:
        raise NotImplementedError("the vehicles are no Python objects")

    def env_method(self, *arguments: Any, **keywords: Any) -> list[Any]:
        raise NotImplementedError("the vehicles are no Python objects")
