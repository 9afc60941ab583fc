"""Parameters, maps, errors and long calls."""

import os
import pickle
import signal
import threading
from pathlib import Path

import pytest

import fieldproof
from fieldproof import Error, Map, Params, Refused


def test_parameters_read_back_from_a_file_and_from_a_pickle(tmp_path: Path) -> None:
    params = Params(toml="[shield]\nmax_speed = 4.1")
    assert params.to_dict()["shield"]["max_speed"] == 4.1 and params != Params()
    (tmp_path / "slow.toml").write_text(params.to_toml())
    assert (
        Params(tmp_path / "slow.toml") == params == pickle.loads(pickle.dumps(params))
    )


def test_bad_input_is_an_exception_that_names_the_place(tmp_path: Path) -> None:
    with pytest.raises(Refused, match="toml:2: shaping.discount"):
        Params(toml="[shaping]\ndiscount = 1")
    with pytest.raises(Error, match="toml:1: unknown key"):
        Params(toml="colour = 1")
    with pytest.raises(Error, match="missing.geojson"):
        Map(tmp_path / "missing.geojson")
    with pytest.raises(ValueError, match="home: a longitude"):
        Map(home=(200, 50))


def test_a_map_is_made_anew_from_its_pickle(farm: Map) -> None:
    assert pickle.loads(pickle.dumps(farm)).fields == farm.fields == ["West", "Öst"]


def test_a_map_refuses_a_vehicle_that_cannot_take_its_turns(farm: Map) -> None:
    with pytest.raises(Error, match="max_curvature"):
        fieldproof.Episodes(
            "segment", map=farm, params=Params(toml="shield.max_curvature = 0.1")
        )


def test_a_long_call_lets_other_threads_run_and_answers_ctrl_c(tmp_path: Path) -> None:
    """The map is read from a pipe that stays open, so the call cannot end by itself."""
    pipe, raised = tmp_path / "farm.geojson", threading.Event()
    os.mkfifo(pipe)
    was_answered = []

    def interrupt() -> None:
        with pipe.open("w"):
            os.kill(os.getpid(), signal.SIGINT)
            was_answered.append(raised.wait(60))

    other = threading.Thread(target=interrupt, daemon=True)
    other.start()
    with pytest.raises(KeyboardInterrupt):
        Map(pipe)
    raised.set()
    other.join()
    assert was_answered == [True]


def test_each_public_name_has_a_docstring() -> None:
    names = [name for name in dir(fieldproof) if not name.startswith("_")]
    assert "Map" in names
    assert [name for name in names if not getattr(fieldproof, name).__doc__] == []
