"""Evaluations and campaigns on a local Ray of two workers. `ci/wheel` runs it with pytest.

The settings below were checked for the version of Ray that `ci/wheel` pins. For another, see with
`strace -f -e connect,bind` that it still keeps to loopback.
"""

import importlib
import os
import signal
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import fieldproof


@pytest.fixture(scope="module")
def cluster() -> Iterator[Any]:
    """Gives `fieldproof.ray`, on a Ray that contacts nothing but loopback."""
    with tempfile.TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        # With the dashboard and the statistics off, Ray's head still asks the metadata servers of
        # three clouds where it runs, unless this file in the home folder tells it.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        # The workers would otherwise look for Lean below the new home.
        cache = os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache"))
        patch.setenv("XDG_CACHE_HOME", cache)
        patch.setenv(
            "ELAN_HOME", os.environ.get("ELAN_HOME", str(Path.home() / ".elan"))
        )
        patch.setenv("HOME", home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # On Linux too. Without it, Ray trades 127.0.0.1 for the address that leads to 8.8.8.8.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        # Only now, since it reads that on import.
        ray = importlib.import_module("ray")
        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER
        ray.init(
            address="local",
            num_cpus=2,
            num_gpus=0,
            resources={"TPU": 0},  # It would ask a metadata server about one.
            include_dashboard=False,
            object_store_memory=100 << 20,
            _node_ip_address="127.0.0.1",
            _temp_dir=home,
        )
        try:
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            yield importlib.import_module("fieldproof.ray")
        finally:
            ray.shutdown()


def steering(marks: Path | None = None) -> fieldproof.Policy:
    """With a folder, each process leaves its id there, and the first to steer 100 times dies."""
    calls = [0]

    def steer(observation: dict[str, Any]) -> Any:
        calls[0] += 1
        if marks and calls[0] == 100:
            (marks / str(os.getpid())).touch()
            try:
                (marks / "killed").touch(exist_ok=False)
                os.kill(os.getpid(), signal.SIGKILL)
            except FileExistsError:
                pass
        cross_track_m = observation["path"][:, 128]
        return np.stack([-cross_track_m, np.full_like(cross_track_m, 0.25)], axis=1)

    return fieldproof.Policy(steer, groups=["path"])


def test_an_evaluation_is_that_of_one_process_though_a_worker_dies(
    cluster: Any, tmp_path: Path
) -> None:
    farm = fieldproof.Map()
    alone = fieldproof.Evaluator(farm, missions=3).evaluate(steering())
    shared = cluster.evaluate(farm, steering(tmp_path), shards=3, missions=3)
    assert shared.report() == alone.report() and shared.html() == alone.html()
    marks = {path.name for path in tmp_path.iterdir()}
    assert "killed" in marks and len(marks) >= 3 and str(os.getpid()) not in marks


def test_an_exception_in_the_policy_comes_back(cluster: Any) -> None:
    with pytest.raises(ZeroDivisionError):
        cluster.evaluate(fieldproof.Map(), lambda _: 1 / 0, shards=2, missions=1)


def test_a_campaign_is_that_of_one_process(cluster: Any) -> None:
    def findings(report: dict[str, Any]) -> dict[str, Any]:
        functions = [each | {"seconds": 0} for each in report["functions"]]
        return report | {"seconds": 0, "shards": [], "functions": functions}

    given: Any = {"functions": ["shield", "reward"], "cases": 100_000, "seed": 7}
    alone, shared = fieldproof.hunt(**given), cluster.hunt(**given, shards=5)
    assert findings(shared) == findings(alone) and shared["ok"]
    assert shared["cases"] == 200_000 and len(shared["shards"]) == 5
