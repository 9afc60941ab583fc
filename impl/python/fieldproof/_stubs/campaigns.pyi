from collections.abc import Mapping, Sequence
from typing import Any

def hunt(
    functions: Sequence[str] | None = None,
    *,
    cases: int = 1000000,
    seed: int = 1,
    shard: str = "1/1",
    threads: int | None = None,
) -> dict[str, Any]: ...
def merge_campaigns(reports: Sequence[Mapping[str, Any]]) -> dict[str, Any]: ...
