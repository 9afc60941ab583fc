"""Campaigns against Lean, each in a process of its own.

numpy loads the system's C++ library, beside which a Lean that brings a newer one cannot be loaded.
So this file is also the script of a child that loads the native module alone.
"""

import importlib.util
import json
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

_NATIVE = "fieldproof._fieldproof"


def hunt(
    functions: Sequence[str] | None = None,
    *,
    cases: int = 1_000_000,
    seed: int = 1,
    shard: str = "1/1",
    threads: int | None = None,
) -> dict[str, Any]:
    """Compares checked functions, by default all, with their Lean models on so many cases each,
    and gives the report of `fieldproof hunt --json`.

    It finds or installs Lean as the command does, and saves no divergence.
    """
    native = importlib.import_module(_NATIVE)
    given = json.dumps([functions, cases, seed, shard, threads], default=int)
    child = [sys.executable, "-I", __file__, str(native.__file__), given]
    done = subprocess.run(child, stdout=subprocess.PIPE)
    if done.returncode != 0:
        raise native.Error(
            f"the campaign's process ended with status {done.returncode}"
        )
    answer: dict[str, Any] | str = json.loads(done.stdout)
    if isinstance(answer, str):
        raise native.Error(answer)
    return answer


def _answer(file: str, given: str) -> Any:
    spec = importlib.util.spec_from_file_location(_NATIVE, file)
    assert spec and spec.loader
    native = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(native)
    try:
        return native.hunt_in_process(*json.loads(given))
    except (TypeError, ValueError, OverflowError) as cause:
        return ", ".join([str(cause), *getattr(cause, "__notes__", [])])


if __name__ == "__main__":
    json.dump(_answer(*sys.argv[1:]), sys.stdout)
