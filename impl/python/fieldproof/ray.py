"""Evaluations and campaigns on a Ray cluster: `pip install "./impl/python[ray]"`.

Each shard is a task on one core, which Ray runs again if its worker dies. Rust merges the shards,
and the result is that of one process. Call `ray.init` first: nothing here starts a cluster.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import ray  # type: ignore[import-not-found, unused-ignore]

import fieldproof

if TYPE_CHECKING:
    from ._stubs.policy import _Policy

_T = TypeVar("_T")
_MAX_SHARDS = 65536


def evaluate(
    map: fieldproof.Map,
    policy: "_Policy",
    *,
    shards: int,
    options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> fieldproof.Evaluation:
    """What `Evaluator(map, **settings).evaluate(policy)` gives.

    Each worker must find the map's file at the same path. `options` are Ray's for each task, such
    as `num_gpus` or `max_retries`.
    """
    evaluator = fieldproof.Evaluator(map, **settings)

    def drive(shard: str) -> str:
        return fieldproof.Evaluator(map, **settings).shard(policy, shard, threads=1)

    return evaluator.merge(_each_shard(drive, shards, options))


def hunt(
    functions: Sequence[str] | None = None,
    *,
    shards: int,
    options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """What `fieldproof.hunt(functions, **settings)` gives, but for the times and the shards."""

    def compare(shard: str) -> dict[str, Any]:
        return fieldproof.hunt(functions, **settings, shard=shard, threads=1)

    return fieldproof.merge_campaigns(_each_shard(compare, shards, options))


def _each_shard(
    work: Callable[[str], _T], count: int, options: Mapping[str, Any] | None
) -> list[_T]:
    if not 1 <= count <= _MAX_SHARDS:
        raise fieldproof.Error(f"shards is from 1 to {_MAX_SHARDS}")
    if not ray.is_initialized():
        raise fieldproof.Error("call ray.init first, to say which cluster to use")
    # The policy may be large, so it goes into the object store once.
    shared = ray.put(work)
    task: Any = ray.remote(_call).options(**(options or {}))
    tasks = [task.remote(shared, f"{number}/{count}") for number in range(1, count + 1)]
    try:
        return list(ray.get(tasks))
    except BaseException:
        for each in tasks:
            ray.cancel(each)
        raise


def _call(work: Callable[[str], _T], shard: str) -> _T:
    return work(shard)
