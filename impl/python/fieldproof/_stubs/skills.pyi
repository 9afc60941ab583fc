from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .conditions import Conditions, _Path, _Scenario
from .farm import Map, Params
from .plans import _Plan

_Events: TypeAlias = list[dict[str, Any]]
_Until: TypeAlias = str | Sequence[str] | None

@final
class Skills:
    def __new__(
        cls,
        map: Map,
        *,
        params: Params | None = None,
        conditions: Conditions | None = None,
        start: Sequence[float] | None = None,
        scenario: _Scenario | None = None,
        speed_cap_mps: float | None = None,
        blocked_s: float = 10.0,
        seed: int = 0,
        log: _Path | None = None,
        force: bool = False,
    ) -> Self: ...
    def goto(
        self,
        place: str,
        *,
        speed_cap_mps: float | None = None,
        steps: int | None = None,
        until: _Until = None,
    ) -> _Events: ...
    def scout(
        self,
        field: str,
        *,
        speed_cap_mps: float | None = None,
        steps: int | None = None,
        until: _Until = None,
    ) -> _Events: ...
    def return_home(
        self,
        *,
        speed_cap_mps: float | None = None,
        steps: int | None = None,
        until: _Until = None,
    ) -> _Events: ...
    def resume(
        self,
        *,
        speed_cap_mps: float | None = None,
        steps: int | None = None,
        until: _Until = None,
    ) -> _Events: ...
    def wait(
        self, seconds: float, *, steps: int | None = None, until: _Until = None
    ) -> _Events: ...
    def stop(self) -> _Events: ...
    def proceed(self, *, steps: int | None = None, until: _Until = None) -> _Events: ...
    def propose(self, chunks: Sequence[ArrayLike]) -> _Events: ...
    def set_objects(self, objects: Sequence[Mapping[str, Any]]) -> _Events: ...
    def set_plan(self, plan: _Plan) -> _Events: ...
    def observe(self) -> dict[str, Any]: ...
    def default_chunk(self) -> NDArray[np.float64]: ...
    @property
    def state(self) -> tuple[float, float, float, float]: ...
    @property
    def objects(self) -> list[dict[str, Any]]: ...
    @property
    def is_busy(self) -> bool: ...
    @property
    def digest(self) -> str: ...
    def close(self) -> None: ...
    def __enter__(self) -> Self: ...
    def __exit__(self, *_exception: object) -> None: ...
