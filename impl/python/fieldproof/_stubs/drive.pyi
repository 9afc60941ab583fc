from collections.abc import Mapping, Sequence
from typing import Any, Self, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .conditions import Conditions, _Fault, _Fields, _Path, _Scenario, _Traffic
from .farm import Map, Params
from .plans import _Plan
from .policy import _Action

@final
class Drive:
    def __new__(
        cls,
        map: Map,
        fields: _Fields | None = None,
        *,
        plan: _Plan | None = None,
        params: Params | None = None,
        conditions: Conditions | None = None,
        action: _Action = "residual",
        gain: float = 1.0,
        unshielded_baseline: bool = False,
        unguarded_baseline: bool = False,
        fault: _Fault | None = None,
        scenario: _Scenario | None = None,
        traffic: _Traffic | None = None,
        seed: int = 0,
        log: _Path | None = None,
        force: bool = False,
    ) -> Self: ...
    def step(
        self,
        action: ArrayLike | None = None,
        *,
        chunks: Sequence[ArrayLike] | None = None,
        deadline_s: float | None = None,
        speed_cap_mps: float | None = None,
        stop: bool = False,
    ) -> dict[str, Any]: ...
    def observe(self) -> dict[str, Any]: ...
    def observe_groups(
        self, groups: Sequence[str] | None = None
    ) -> dict[str, NDArray[np.float32]]: ...
    def default_chunk(self) -> NDArray[np.float64]: ...
    def set_objects(self, objects: Sequence[Mapping[str, Any]]) -> None: ...
    @property
    def objects(self) -> list[dict[str, Any]]: ...
    @property
    def state(self) -> tuple[float, float, float, float]: ...
    @property
    def score(self) -> dict[str, Any] | None: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_exception: object) -> None: ...
