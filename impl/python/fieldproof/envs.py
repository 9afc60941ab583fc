"""Gymnasium environments. Their keywords are those of `fieldproof.Episodes`."""

import math
import operator
import secrets
import weakref
from collections import deque
from collections.abc import Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from ._arrays import doubles
from ._fieldproof import Episodes, EpisodeSlots, Error, Refused

Observation = dict[str, NDArray[np.float32]]
Info = dict[str, Any]
Extent = Literal["segment", "mission"]

_METADATA = {"render_modes": ["rgb_array"], "render_fps": 10}
_FIGURES, _TERMS = EpisodeSlots.FIGURES, EpisodeSlots.TERMS
_INFO_TYPES = {"intervened": bool, "violated": int, "cross_track_m": float}
# The system clears the pages of a new array, which for a large one takes as long as filling it.
_LARGE_BYTES = 1 << 20


class _Slots:
    """What `Env` and `VectorEnv` share: the spaces, the seeds, and the arrays to write into."""

    def __init__(
        self, episodes: Episodes, count: int, threads: int, copy: bool
    ) -> None:
        self.native = EpisodeSlots(episodes, count, threads)
        self.count = count
        self.is_seeded = [False] * count
        self.action_space = spaces.Box(-1.0, 1.0, (2,), np.float32)
        boxes: list[tuple[str, spaces.Space[Any]]] = []
        self.places: list[tuple[str, slice, tuple[int, ...]]] = []
        self.size = 0
        for name, shape, least, most in episodes.groups:
            boxes.append((name, spaces.Box(least, most, shape, np.float32)))
            start, self.size = self.size, self.size + math.prod(shape)
            self.places.append((name, slice(start, self.size), tuple(shape)))
        self.observation_space: spaces.Space[Any] = spaces.Dict(boxes)
        self.spare: deque[NDArray[np.float32]] = deque(maxlen=2)
        self.kept: NDArray[np.float32] | None = None
        if not copy:
            self.kept = self.rows()

    def rows(self) -> NDArray[np.float32]:
        """An array to write into. A large one is used again once no view of it is left."""
        if self.kept is not None:
            return self.kept
        shape = (self.count, self.size)
        memory = self.spare.pop() if self.spare else np.empty(shape, np.float32)
        if memory.nbytes < _LARGE_BYTES:
            return memory
        # Its base is no array, so each view holds on to this one.
        rows = np.asarray(memory.data)
        weakref.finalize(rows, self.spare.append, memory)
        return rows

    def reset(
        self, chosen: list[bool], seeds: Sequence[int | None]
    ) -> NDArray[np.float32]:
        if len(seeds) != self.count:
            raise Error(f"expected {self.count} seeds, but got {len(seeds)}")
        given = list(map(_seed, seeds, self.is_seeded))
        rows = self.rows()
        self.native.reset(chosen, given, rows)
        self.is_seeded = [was or now for was, now in zip(self.is_seeded, chosen)]
        return rows

    def step(
        self, actions: ArrayLike, shape: tuple[int, ...]
    ) -> tuple[NDArray[np.float32], NDArray[np.float64], list[tuple[int, str, bool]]]:
        given = doubles("an action", actions)
        if given.shape != shape:
            raise Error(f"expected actions of the shape {shape}, but got {given.shape}")
        rows = self.rows()
        numbers = np.empty((self.count, len(_FIGURES) + len(_TERMS)))
        return rows, numbers, self.native.step(given.reshape(-1, 2), rows, numbers)

    def split(self, rows: NDArray[np.float32]) -> Observation:
        """Views of the groups of one row, or of many."""
        batch = rows.shape[:-1]
        return {
            name: rows[..., at].reshape(batch + shape)
            for name, at, shape in self.places
        }


def _seed(seed: Any, is_seeded: bool) -> int | None:
    """As in Gymnasium, an environment that was never given a seed takes one from the system."""
    if seed is None:
        return None if is_seeded else secrets.randbits(64)
    try:
        return operator.index(seed) % 2**64
    except TypeError:
        raise Error(f"a seed is a whole number or None, not {seed!r}") from None


def _checked(render_mode: str | None) -> str | None:
    if render_mode not in (None, "rgb_array"):
        raise Error(f'render_mode is None or "rgb_array", not {render_mode!r}')
    return render_mode


class Env(gymnasium.Env[Observation, ArrayLike], EzPickle):
    """One vehicle. `info` has each term of the reward, and on the last step the `ending`."""

    metadata = _METADATA

    def __init__(
        self, extent: Extent, render_mode: str | None = None, **settings: Any
    ) -> None:
        EzPickle.__init__(self, extent, render_mode, **settings)
        self.render_mode = _checked(render_mode)
        self.episodes = Episodes(extent, **settings)
        self._slots = _Slots(self.episodes, 1, 1, copy=True)
        self._is_running = False
        self.observation_space = self._slots.observation_space
        self.action_space = self._slots.action_space

    def reset(
        self, *, seed: int | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """Starts the first episode of a seed, or else the next one."""
        super().reset(seed=seed)
        rows = self._slots.reset([True], [seed])
        self._is_running = True
        return self._slots.split(rows[0]), {}

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, Info]:
        """Drives 0.1 s. Any two numbers will do: a NaN counts as 0, and the rest is clipped."""
        if not self._is_running:
            raise gymnasium.error.ResetNeeded(
                "no episode is under way: call reset first"
            )
        try:
            rows, numbers, ended = self._slots.step(action, (2,))
        except Refused:
            self._is_running = False
            raise
        named = dict(zip(_FIGURES + _TERMS, numbers[0].tolist()))
        info: Info = {name: kind(named[name]) for name, kind in _INFO_TYPES.items()}
        info["reward_terms"] = {name: named[name] for name in _TERMS}
        terminated = truncated = False
        for _, ending, truncated in ended:
            terminated, self._is_running = not truncated, False
            info.update(ending=ending, is_success=ending == "complete")
        return self._slots.split(rows[0]), named["reward"], terminated, truncated, info

    def render(self) -> Any:
        """The 72 m round the vehicle, with north at the top."""
        return self._slots.native.frame(0) if self.render_mode else None


class VectorEnv(
    gymnasium.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]], EzPickle
):
    """Many vehicles, stepped in one call, with the same bits on any count of `threads`.

    The step that ends an episode gives its real last observation. The next step of that vehicle
    ignores the action, starts an episode and gives a reward of 0. To have no such steps, call
    `reset(options={"reset_mask": terminated | truncated})` in between.

    With `copy=False` each call writes over the observations of the last.
    """

    metadata = {**_METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int,
        extent: Extent,
        threads: int = 1,
        copy: bool = True,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        if num_envs < 1 or threads < 1:
            raise Error("num_envs and threads must be 1 or more")
        EzPickle.__init__(
            self, num_envs, extent, threads, copy, render_mode, **settings
        )
        self.num_envs, self.render_mode = num_envs, _checked(render_mode)
        self.episodes = Episodes(extent, **settings)
        self._slots = _Slots(self.episodes, num_envs, threads, copy)
        self.single_observation_space = self._slots.observation_space
        self.single_action_space = self._slots.action_space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self,
        *,
        seed: int | np.integer[Any] | Sequence[int | None] | None = None,
        options: Info | None = None,
    ) -> tuple[Observation, Info]:
        """Resets all, or those of `options["reset_mask"]`. One `seed` counts up along the vector."""
        if not isinstance(seed, Sequence | np.ndarray):
            first = _seed(seed, is_seeded=True)
            super().reset(seed=first)
            seed = [
                None if first is None else first + at for at in range(self.num_envs)
            ]
        chosen = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs))
        if chosen.shape != (self.num_envs,) or chosen.dtype != bool:
            raise Error(f"reset_mask must be {self.num_envs} booleans")
        return self._slots.split(self._slots.reset(chosen.tolist(), seed)), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[
        Observation, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info
    ]:
        """Drives 0.1 s with each vehicle. Each key of `info` has its mask under `_key`."""
        rows, numbers, ended = self._slots.step(actions, (self.num_envs, 2))
        named = dict(zip(_FIGURES + _TERMS, numbers.T.copy()))
        figures: Info = {
            name: named[name].astype(kind) for name, kind in _INFO_TYPES.items()
        }
        stepped = named["stepped"] > 0
        figures["reward_terms"] = _masked(
            {name: named[name] for name in _TERMS}, stepped
        )
        info = _masked(figures, stepped)
        terminated, truncated = np.zeros((2, self.num_envs), bool)
        if ended:
            endings = np.full(self.num_envs, None, object)
            for at, ending, truncates in ended:
                endings[at], terminated[at], truncated[at] = (
                    ending,
                    not truncates,
                    truncates,
                )
            last = {"ending": endings, "is_success": endings == "complete"}
            info.update(_masked(last, terminated | truncated))
        return self._slots.split(rows), named["reward"], terminated, truncated, info

    def render(self) -> Any:
        """A frame for each vehicle."""
        frames = map(self._slots.native.frame, range(self.num_envs))
        return tuple(frames) if self.render_mode else None


def _masked(info: Info, mask: NDArray[np.bool_]) -> Info:
    return info | {f"_{key}": mask.copy() for key in info}


for _extent in ("segment", "mission"):
    gymnasium.register(
        f"fieldproof/{_extent.title()}-v0",
        entry_point=f"{__name__}:Env",
        vector_entry_point=f"{__name__}:VectorEnv",
        kwargs={"extent": _extent},
    )
