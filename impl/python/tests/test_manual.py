"""The manual's Python lines run."""

import re
import shutil
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_snippets_of_the_manual_run_in_order(
    page: str,
    checkout: Path,
    farm_file: Path,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    """One that needs a cluster is marked `py`, and `ci/test_ray.py` makes its calls."""
    snippets = re.findall(r"```python\n(.*?)```", (checkout / page).read_text(), re.S)
    assert snippets
    monkeypatch.chdir(tmp_path)
    shutil.copy(farm_file, "farm.geojson")
    Path("vehicle.toml").write_text("shield.max_speed = 5")
    exec(compile("".join(snippets), page, "exec"), {})
