"""Routes, and what a call may write over."""

import pickle
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from fieldproof import Drive, Error, Map, Orchard, Params, Skills, plan, run


def log_skills(farm: Map, file: Path, force: bool = False) -> None:
    with Skills(farm, log=file, force=force) as skills:
        skills.goto("West")


SHORT = Orchard(block={"aisles": 1, "row_length_m": 5})
WRITERS: dict[str, Callable[..., object]] = {
    "route": lambda farm, file, **more: plan(farm).write_route(file, **more),
    "log": lambda farm, file, **more: run(farm, ["West"], log=file, **more),
    "trace": lambda farm, file, **more: run(farm, ["West"], trace=file, **more),
    "svg": lambda farm, file, **more: run(farm, ["West"], svg=file, **more),
    "drive": lambda farm, file, **more: Drive(farm, log=file, **more).step(),
    "skills": log_skills,
    "orchard": lambda _, file, **more: SHORT.run(trace=file, **more),
    "turn": lambda _, file, **more: SHORT.turn(3.5, 8.2, svg=file, **more),
    "masks": lambda _, file, **more: SHORT.write_masks(file.parent, **more),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_foreign_file_is_replaced_only_by_force(
    name: str, farm: Map, tmp_path: Path
) -> None:
    write, file = WRITERS[name], tmp_path / "speed_mask.yaml"
    file.write_bytes(b"mine")
    with pytest.raises(Error, match="speed_mask.yaml.*force"):
        write(farm, file)
    assert file.read_bytes() == b"mine"
    write(farm, file, force=True)
    write(farm, file)
    assert file.read_bytes() != b"mine"


def test_force_does_not_replace_the_map(farm_file: Path, tmp_path: Path) -> None:
    file = Path(shutil.copy(farm_file, tmp_path))
    (tmp_path / "link.csv").symlink_to(file)
    with pytest.raises(Error, match="would lose"):
        plan(Map(file), cost="length").write_route(tmp_path / "link.csv", force=True)


def test_a_route_file_matches_the_command(
    farm: Map, farm_file: Path, command: Callable[..., Any], tmp_path: Path
) -> None:
    ours, theirs = tmp_path / "ours.plan", tmp_path / "theirs.plan"
    command("plan", "--map", farm_file, "--accept-assumed", "--route", theirs)
    assert "mission items" in plan(farm).write_route(ours)[0]
    assert ours.read_bytes() == theirs.read_bytes()


def test_an_electric_vehicle_reports_kwh(farm: Map) -> None:
    electric = Params(toml="vehicle.drive.electric = true")
    mission = run(farm, ["West"], params=electric)["missions"][0]
    assert mission["battery_kwh"] == mission["fuel_j"] / 3.6e6


def test_accept_assumed_is_required_and_survives_a_pickle(farm_file, farm, tmp_path):
    with pytest.raises(Error, match="accept_assumed"):
        plan(Map(farm_file)).write_route(tmp_path / "a.csv")
    plan(pickle.loads(pickle.dumps(farm))).write_route(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().startswith("lon,")
    with pytest.raises(Error, match="closed, cross or use"):
        Map(farm_file, roads="maybe")
    with pytest.raises(Error, match="missing.tif"):
        Map(farm_file, dem="missing.tif")
