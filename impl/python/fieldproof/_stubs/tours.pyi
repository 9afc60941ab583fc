from collections.abc import Sequence
from typing import Any, Literal, Self, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .conditions import Conditions, _Fields
from .farm import Map, Params

_Cost: TypeAlias = Literal["energy", "length"]
_Planner: TypeAlias = Literal["best", "nearest-first", "as-listed"]

@final
class CostTable:
    def __new__(
        cls,
        *,
        option_fields: ArrayLike,
        from_home: ArrayLike,
        between: ArrayLike,
        visit: ArrayLike,
        to_home: ArrayLike,
    ) -> Self: ...
    @staticmethod
    def of(
        map: Map,
        fields: _Fields | None = None,
        *,
        cost: _Cost = "energy",
        params: Params | None = None,
        conditions: Conditions | None = None,
        seed: int = 0,
    ) -> CostTable: ...
    @property
    def option_fields(self) -> list[int]: ...
    @property
    def from_home(self) -> NDArray[np.float64]: ...
    @property
    def between(self) -> NDArray[np.float64]: ...
    @property
    def visit(self) -> NDArray[np.float64]: ...
    @property
    def to_home(self) -> NDArray[np.float64]: ...
    @property
    def visits(self) -> list[dict[str, Any]] | None: ...
    def solve(
        self, *, planner: _Planner = "best", seed: int = 0, effort: int = 1
    ) -> Tour: ...
    def judge(self, options: Sequence[int]) -> Tour: ...

@final
class Tour:
    @property
    def options(self) -> list[int]: ...
    @property
    def cost(self) -> float: ...
    @property
    def lower_bound(self) -> float: ...
    @property
    def exact(self) -> bool: ...
