from collections.abc import Sequence
from typing import Any, Literal, Self, final

from .farm import Map, Params
from .policy import _Policy

@final
class Evaluator:
    def __new__(
        cls,
        map: Map,
        *,
        params: Params | None = None,
        gain: float = 1.0,
        unshielded_baseline: bool = False,
        unguarded_baseline: bool = False,
        only: Literal["protocol", "suite", "safety"] | None = None,
        missions: int | None = None,
        seed: int = 0,
    ) -> Self: ...
    def evaluate(
        self, policy: _Policy, *, threads: int | None = None
    ) -> Evaluation: ...
    def shard(
        self, policy: _Policy, shard: str, *, threads: int | None = None
    ) -> str: ...
    def merge(self, shards: Sequence[str]) -> Evaluation: ...

@final
class Evaluation:
    def report(self) -> dict[str, Any]: ...
    def html(self) -> str: ...
