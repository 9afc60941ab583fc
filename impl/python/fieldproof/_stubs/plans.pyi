from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from .conditions import Conditions, _Fields, _Path
from .farm import Map, Params
from .tours import _Cost, _Planner

_Plan: TypeAlias = Plan | Sequence[Mapping[str, Any]]

@final
class Plan:
    @property
    def visits(self) -> list[dict[str, Any]]: ...
    @property
    def cost(self) -> float: ...
    @property
    def path(self) -> NDArray[np.float64]: ...
    @property
    def corridor(self) -> NDArray[np.float64]: ...
    @property
    def legs(self) -> list[tuple[int, int]]: ...
    def report(self) -> dict[str, Any]: ...
    def svg(self) -> str: ...
    def geojson(self) -> str: ...
    def write_route(self, file: _Path, *, force: bool = False) -> list[str]: ...

def plan(
    map: Map,
    fields: _Fields | None = None,
    *,
    visits: _Plan | None = None,
    start: Sequence[float] | None = None,
    cost: _Cost = "energy",
    params: Params | None = None,
    conditions: Conditions | None = None,
    planner: _Planner = "best",
    seed: int = 0,
    effort: int = 1,
) -> Plan: ...
