"""Orchards."""

import signal
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from fieldproof import Conditions, Error, Orchard, replay


def test_an_orchard_report_matches_the_command(
    command: Callable[..., Any], tmp_path: Path
) -> None:
    orchard = Orchard(
        block={"aisles": 3, "row_length_m": 12}, stray_trees=[{"x": -50, "y": 51}]
    )
    log, svg = tmp_path / "log.mcap", tmp_path / "run.svg"
    report = orchard.run(conditions=Conditions(noise=True), seed=2, log=log, svg=svg)
    options = "--aisles=3 --row-length=12 --stray=-50,51 --noise --seed=2".split()
    own = command("orchard", "run", *options)
    for leg in report["legs"] + own["legs"]:
        del leg["plan_seconds"]
    assert report == own and report["covered"] == 3
    assert replay(log)["ok"] and "<svg" in svg.read_text()


def test_turns_and_masks_match_the_command(
    command: Callable[..., Any], checkout: Path, tmp_path: Path
) -> None:
    orchard = Orchard(checkout / "examples/orchards/surveyed.toml")
    own = command("orchard", "turn", "--offset=3.5", "--room=8.2")
    assert orchard.turn(3.5, 8.2) == own and own["kind"] != "none"
    files = command("orchard", "masks", "--out", tmp_path / "own")["files"]
    written = [path.read_bytes() for path in orchard.write_masks(tmp_path / "masks")]
    assert written == [Path(file).read_bytes() for file in files]


def test_a_bad_block_names_its_key() -> None:
    with pytest.raises(Error, match="block: .*unknown field `pitch`"):
        Orchard(block={"pitch": 3})
    with pytest.raises(Error, match="block.pitch_m"):
        Orchard(block={"pitch_m": 1}).run()
    with pytest.raises(Error, match="no levels of grip"):
        Orchard().run(conditions=Conditions(grip=1))


def test_ctrl_c_has_ended_the_run_when_it_is_raised(tmp_path: Path) -> None:
    log = tmp_path / "log.mcap"

    def interrupt() -> None:
        while not log.exists():
            time.sleep(0.001)
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        Orchard(block={"row_length_m": 2000}).run(log=log, trace=tmp_path / "run.csv")
    assert list(tmp_path.iterdir()) == [log] and replay(log)["interrupted"]
