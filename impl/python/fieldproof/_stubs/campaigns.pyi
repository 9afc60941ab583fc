from collections.abc import Mapping, Sequence
from typing import Any

def hunt_in_process(
    functions: Sequence[str] | None,
    cases: int,
    seed: int,
    shard: str,
    threads: int | None,
) -> dict[str, Any]: ...
def merge_campaigns(reports: Sequence[Mapping[str, Any]]) -> dict[str, Any]: ...
