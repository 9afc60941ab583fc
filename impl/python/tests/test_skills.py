"""Skills."""

import math
from pathlib import Path
from typing import Any

import pytest

from fieldproof import Error, Map, Skills, plan, replay, run


def result(events: list[dict[str, Any]]) -> str:
    return str([it for it in events if it["event"] == "skill_ended"][-1]["result"])


def test_three_skills_drive_the_bits_of_a_run(farm: Map, tmp_path: Path) -> None:
    with Skills(farm, log=tmp_path / "log.mcap") as vehicle:
        assert result(vehicle.goto("West")) == "done"
        vehicle.scout("West", steps=10)
        assert vehicle.is_busy and result(vehicle.proceed()) == "done"
        assert "mission_complete" in [it["event"] for it in vehicle.return_home()]
        assert vehicle.digest == run(farm, "West")["missions"][0]["digest"]
    assert replay(tmp_path / "log.mcap")["ok"]
    with pytest.raises(Error, match="the drive is over"):
        vehicle.stop()


def test_a_blocked_skill_goes_on_when_the_path_is_clear(farm: Map) -> None:
    vehicle = Skills(farm, blocked_s=1)
    x, y = plan(farm, "West").path[40, :2]
    vehicle.set_objects([{"kind": "bin", "x": x, "y": y}])
    assert vehicle.scout("West", until="object_seen")[-1]["name"] == "bin"
    assert result(vehicle.proceed()) == "blocked"
    vehicle.set_objects([])
    assert result(vehicle.wait(1)) == "done" and vehicle.objects == []
    vehicle.resume(speed_cap_mps=0.5, steps=100)
    assert 0.3 < vehicle.state[3] < 0.6
    (answer,) = vehicle.propose([vehicle.default_chunk()])
    assert answer["verdicts"] == [{"verdict": "accepted", "drives": True}]
    assert result(vehicle.stop()) == "done"
    assert abs(vehicle.observe()["state"]["speed_mps"]) < 0.3


def test_a_plan_decides_the_entry_of_a_skill(farm: Map) -> None:
    (best,) = plan(farm, "West").visits
    ends = []
    for entry in [1, 2]:
        vehicle = Skills(farm)
        vehicle.set_plan([best | {"entry": entry}])
        vehicle.goto("West")
        ends.append(vehicle.state[:2])
    assert math.dist(*ends) > 5


def test_a_bad_skill_is_refused_and_a_bad_argument_raises(farm: Map) -> None:
    vehicle = Skills(farm)
    assert result(vehicle.goto("North")) == "refused_request"
    assert result(vehicle.goto("West", speed_cap_mps=math.nan)) == "refused_request"
    assert result(vehicle.goto("West", speed_cap_mps=99)) == "refused_limit"
    with pytest.raises(Error, match="there is no event"):
        vehicle.goto("West", until="dawn")
    with pytest.raises(Error, match="objects"):
        vehicle.set_objects([{"kind": "bin", "x": math.nan, "y": 0}])
    with pytest.raises(Error, match="start"):
        Skills(farm, start=(math.inf, 0, 0))
    with pytest.raises(Error, match="seed"):
        Skills(farm, seed=-1)
    with pytest.raises(Error, match="steps"):
        vehicle.goto("West", steps=-1)
    with pytest.raises(TypeError, match="observe"):
        vehicle.goto("West", observe=True)  # type: ignore[call-arg]
    with pytest.raises(Error, match="chunks must be real numbers"):
        vehicle.propose([[[None, 0, 0]]])  # type: ignore[list-item, unused-ignore]
