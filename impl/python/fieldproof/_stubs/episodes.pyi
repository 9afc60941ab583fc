from collections.abc import Sequence
from typing import ClassVar, Literal, Self, final

import numpy as np
from numpy.typing import NDArray

from .farm import Map, Params

@final
class Episodes:
    def __new__(
        cls,
        extent: Literal["segment", "mission"],
        *,
        map: Map | None = None,
        params: Params | None = None,
        missions: str | Sequence[str | Sequence[str]] | None = None,
        action: Literal["residual", "flat"] = "residual",
        gain: float = 1.0,
        unshielded_baseline: bool = False,
        unguarded_baseline: bool = False,
        groups: Sequence[str] | None = None,
        reward: Literal["v1", "bounded", "residual"] | None = None,
        shaping: bool = True,
        soil_water: Sequence[float] | None = None,
        noise: bool = True,
        max_episode_steps: int | None = None,
    ) -> Self: ...
    @property
    def groups(self) -> list[tuple[str, list[int], float, float]]: ...
    @property
    def params(self) -> Params: ...
    @property
    def missions(self) -> list[list[str]]: ...
    def unmet_hypotheses(self) -> list[str]: ...

@final
class EpisodeSlots:
    FIGURES: ClassVar[list[str]]
    TERMS: ClassVar[list[str]]
    def __new__(cls, episodes: Episodes, count: int, threads: int) -> Self: ...
    def reset(
        self,
        chosen: Sequence[bool],
        seeds: Sequence[int | None],
        observations: NDArray[np.float32],
    ) -> None: ...
    def step(
        self,
        actions: NDArray[np.float64],
        observations: NDArray[np.float32],
        numbers: NDArray[np.float64],
    ) -> list[tuple[int, str, bool]]: ...
    def frame(self, index: int) -> NDArray[np.uint8]: ...
