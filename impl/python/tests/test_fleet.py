"""Whole missions, policies, single steps and logs."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import fieldproof
from fieldproof import Conditions, Drive, Error, Map, Policy, replay, run

BIN = {"objects": [{"kind": "bin", "along_m": 40}]}


def steer(observation: dict[str, Any]) -> Any:
    """Each row follows from its own observation, whatever the batch."""
    cross_track_m, nearest_m = observation["path"][:, 128], observation["scan"].min(1)
    return np.stack([-cross_track_m, nearest_m / 100], axis=1)


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("", {}),
        (
            "Öst --policy random --gain 0.5 --seed 7 --repeat 2 --conditions shifted --noise",
            {
                "fields": "Öst",
                "policy": "random",
                "gain": 0.5,
                "seed": 7,
                "repeat": 2,
                "conditions": Conditions("shifted", noise=True),
            },
        ),
        (
            "--each-field --policy hostile --unshielded --traffic=walk,lead",
            {
                "each_field": True,
                "policy": "hostile",
                "unshielded_baseline": True,
                "traffic": ["walk", "lead"],
            },
        ),
        ("West --fault dead-scan@5", {"fields": ["West"], "fault": ("dead_scan", 5)}),
    ],
)
def test_a_run_has_the_digest_and_the_report_of_the_command(
    farm: Map,
    farm_file: Path,
    command: Callable[..., Any],
    options: str,
    keywords: dict[str, Any],
) -> None:
    own = command("run", "--map", farm_file, *options.split())
    report = run(farm, **pickle.loads(pickle.dumps(keywords)))
    assert report["digest"] == own["digest"] and report["steps"] > 100
    assert report | {"step_seconds": 0} == own | {"step_seconds": 0}


def test_a_policy_drives_the_same_bits_in_batches_and_step_by_step(farm: Map) -> None:
    sizes, threads = set(), set()

    def recording(observation: dict[str, Any]) -> Any:
        sizes.add(len(observation["path"]))
        threads.add(threading.get_ident())
        return steer(observation)

    given: Any = {"conditions": Conditions(noise=True), "seed": 3, "gain": 0.5}
    policy = Policy(recording, groups=["path", "scan"], batch=3)
    report = run(farm, "West", policy=policy, repeat=3, threads=1, **given)
    assert report["ok"] and max(sizes) == 3 and threads == {threading.get_ident()}

    drive, reward = Drive(farm, "West", **given), 0.0
    while drive.score is None:
        reward += drive.step(steer(drive.observe_groups(["path", "scan"]))[0])["reward"]
    assert drive.score.items() <= report["missions"][0].items()
    terms = drive.score["reward"]
    assert reward == pytest.approx(terms["unshaped"] + terms["shaping"])
    assert drive.score["digest"] != run(farm, "West", **given)["missions"][0]["digest"]
    with pytest.raises(Error, match="the drive is over"):
        drive.step()


def test_a_flat_policy_observes_its_own_groups_and_gives_the_command(farm: Map) -> None:
    drive = Drive(farm, "West", action="flat")
    shapes = {name: it.shape for name, it in drive.observe_groups().items()}
    assert shapes["flat_map_crop"] == (1, 5, 64, 64) and "critic" not in shapes
    stand = Policy(lambda _: [[0, 0]], groups=["flat_path"], action="flat")
    (mission,) = run(farm, "West", policy=stand)["missions"]
    assert mission["ending"] == "time_limit" and mission["distance_m"] < 1


@pytest.mark.parametrize("error", [KeyError("own"), KeyboardInterrupt()])
def test_an_exception_in_the_policy_ends_the_run_and_its_log(
    farm: Map, tmp_path: Path, error: BaseException
) -> None:
    calls = []

    def fail(observation: dict[str, Any]) -> Any:
        calls.append(1)
        if len(calls) == 20:
            raise error
        return np.zeros((len(observation["scan"]), 2))

    files: Any = {"log": tmp_path / "log.mcap", "trace": tmp_path / "trace.csv"}
    with pytest.raises(type(error)) as raised:
        run(farm, policy=Policy(fail, batch=2), repeat=10**6, threads=2, **files)
    assert raised.value is error and len(calls) == 20
    assert not files["trace"].exists()


@pytest.mark.parametrize("answer", [None, "no", [0, 0], [[0, 0, 0]], [[0, 0]] * 2, []])
def test_an_answer_of_another_shape_is_an_error(farm: Map, answer: Any) -> None:
    with pytest.raises(Error, match="the policy"):
        run(farm, "West", policy=lambda _: answer)


def test_ctrl_c_ends_a_run_whose_log_then_replays(farm: Map, tmp_path: Path) -> None:
    log = tmp_path / "log.mcap"

    def interrupt() -> None:
        while not log.exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        run(farm, "West", repeat=10**9, log=log, threads=1)
    report = replay(log)
    assert report["interrupted"] and not report["cut_off"] and not report["divergences"]


def test_the_files_of_a_run_are_written_and_replay(farm: Map, tmp_path: Path) -> None:
    log, trace, svg = (tmp_path / name for name in ["a.mcap", "a.csv", "a.svg"])
    best = fieldproof.plan(farm, "West")
    report = run(farm, plan=best, log=log, trace=trace, svg=svg)
    assert report["ok"]
    assert len(trace.read_text().splitlines()) == 1 + report["steps"]
    assert "Driven track" in svg.read_text()
    again = replay(log, drive_on=farm)
    assert again["ok"] and again["decisions"] == report["steps"]


def test_chunks_get_verdicts_and_are_logged(farm: Map, tmp_path: Path) -> None:
    with Drive(farm, "West", log=tmp_path / "log.mcap") as drive:
        for _ in range(50):
            drive.step()
        observation, good = drive.observe(), drive.default_chunk()
        assert good[0, 0] == pytest.approx(observation["projection"]["arc_m"])
        assert max(observation["scan"]["ranges_m"]) == np.inf
        verdicts = drive.step(chunks=[good * [1, np.nan, 1], good.tolist(), good])[
            "verdicts"
        ]
        assert verdicts[0]["rule"] == "finite" and np.isnan(verdicts[0]["value"])
        assert [verdict.get("drives") for verdict in verdicts] == [None, True, False]
        assert drive.step(chunks=[good], deadline_s=1)["verdicts"] == [
            {"verdict": "late"}
        ]
        assert drive.step(speed_cap_mps=0.25)["speed"] == 0.25
        assert drive.step(stop=True)["speed"] == 0
    report = replay(tmp_path / "log.mcap", drive_on=farm)
    assert report["ok"] and report["decisions"] == 54


def test_a_policy_proposes_chunks_for_a_batch(farm: Map) -> None:
    def proposing(propose: Any) -> Any:
        policy = Policy(
            lambda seen: 0 * seen["scan"][:, :2], propose=propose, groups=["scan"]
        )
        return run(farm, each_field=True, policy=policy, threads=1)

    report = proposing(lambda batch: [[seen["default_chunk"]] for seen in batch])
    assert report["digest"] == run(farm, each_field=True, policy="chunks")["digest"]
    assert report["digest"] != run(farm, each_field=True)["digest"]
    with pytest.raises(Error, match="gave 0 lists of chunks for"):
        proposing(lambda batch: [])


def test_the_shield_stops_for_an_object_until_it_is_gone(farm: Map) -> None:
    drive = Drive(farm, "West")
    x, y = fieldproof.plan(farm, "West").path[40, :2]
    drive.set_objects([{"kind": "bin", "x": x, "y": np.float32(y)}])
    steps = [drive.step() for _ in range(400)]
    assert steps[-1]["violated"] & 16 and abs(drive.state[3]) < 0.1
    assert [it["kind"] for it in drive.objects] == ["bin"]
    drive.set_objects([])
    assert [drive.step() for _ in range(30)][-1]["speed"] > 1
    assert run(farm, "West", scenario=BIN)["missions"][0]["ending"] == "time_limit"


def test_bad_arguments_are_errors_that_name_them(farm: Map, farm_file: Path) -> None:
    bad: list[tuple[dict[str, Any], str]] = [
        ({"fields": "North"}, "North"),
        ({"gain": np.nan}, "gain"),
        ({"policy": "clever"}, "policy: unknown variant"),
        ({"fault": ("dead_scan", -1)}, "fault: the time"),
        ({"traffic": ["dance"]}, "traffic"),
        ({"scenario": {"objects": [{"kind": 1}]}}, "scenario"),
        ({"scenario": BIN, "traffic": True}, "not both"),
        ({"plan": [{"field": "West"}]}, r"plan: \[0\]: missing field `direction`"),
        ({"log": farm_file}, "would lose"),
    ]
    for keywords, words in bad:
        with pytest.raises(Error, match=words):
            run(farm, **keywords)
    with pytest.raises(Error, match="critic"):
        Policy(steer, groups=["critic"])
    with pytest.raises(Error, match="soil_water"):
        Conditions(soil_water=3)
    with pytest.raises(Error, match="farm.geojson"):
        replay(farm_file)
