"""What the tests share."""

import json
import signal
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import fieldproof

# A shell that runs the tests in the background has them ignore Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def farm_file(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Two fields of about 70 m by 70 m."""

    def field(name: str, west: float) -> object:
        east, south, north = west + 0.001, 49.97, 49.9706
        ring = [
            [west, south],
            [east, south],
            [east, north],
            [west, north],
            [west, south],
        ]
        shape = {"type": "Polygon", "coordinates": [ring]}
        return {"type": "Feature", "properties": {"name": name}, "geometry": shape}

    path = tmp_path_factory.mktemp("farm") / "farm.geojson"
    fields = [field("West", 11.58), field("Öst", 11.5815)]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": fields}))
    return path


@pytest.fixture(scope="session")
def farm(farm_file: Path) -> fieldproof.Map:
    return fieldproof.Map(farm_file, accept_assumed=True)


@pytest.fixture(scope="session")
def checkout() -> Path:
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def command(checkout: Path) -> Callable[..., Any]:
    """Gives the JSON report of the command that `ci/python` builds."""

    def report(*arguments: object) -> Any:
        words = [checkout / "target/debug/fieldproof", *arguments, "--json"]
        done = subprocess.run(list(map(str, words)), stdout=subprocess.PIPE)
        assert done.returncode in (0, 1)
        return json.loads(done.stdout)

    return report
