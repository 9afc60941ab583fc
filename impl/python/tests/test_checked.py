"""The checked functions, on single values and on arrays."""

import json
import pickle
import struct
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from fieldproof import Error, Params, Refused, Registered, checked

PLACE = (0.02, 3.0, 0.4, 3.0, 3.0, 1.0, 5.0, 10.0)
"""The shield's inputs after the proposal."""


def read(value: Any) -> Any:
    """A value of a golden file as Python's."""
    if isinstance(value, dict):
        return {key: read(item) for key, item in value.items()}
    if isinstance(value, list):
        return [read(item) for item in value]
    if isinstance(value, str) and value.startswith("0x"):
        return struct.unpack(">d", bytes.fromhex(value[2:]))[0]
    return value


def written(value: Any) -> Any:
    """A Python value as a golden file has it."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [written(item) for item in value]
    if isinstance(value, float):
        return "0x" + struct.pack(">d", value if value == value else np.nan).hex()
    return value


def goldens(checkout: Path, name: str) -> list[dict[str, Any]]:
    lines = (checkout / "golden" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def keywords(case: dict[str, Any]) -> dict[str, Any]:
    given = read(case["in"])
    given |= given.pop("params", {})
    return {"from_" if key == "from" else key: value for key, value in given.items()}


def outputs(result: Any, case: dict[str, Any]) -> dict[str, Any]:
    """The outputs of a call, by name."""
    if isinstance(result, tuple):
        return dict(result._asdict())  # type: ignore[attr-defined]
    (name,) = case["out"]
    return {name: result}


def test_each_golden_file_has_its_function(checkout: Path) -> None:
    names = {path.stem for path in (checkout / "golden").glob("*.jsonl")}
    assert names == set(checked.FUNCTIONS) and "shield" in dir(checked)


@pytest.mark.parametrize("name", checked.FUNCTIONS)
def test_the_goldens_replay_bit_for_bit(checkout: Path, name: str) -> None:
    function = getattr(checked, name)
    for case in goldens(checkout, name):
        if "error" in case:
            with pytest.raises(Refused):
                function(**keywords(case))
        else:
            found = written(outputs(function(**keywords(case)), case))
            # As text, since True == 1.
            assert json.dumps(found) == json.dumps(case["out"]), case["id"]


def takes_arrays(entry: Registered) -> bool:
    inputs, _, results = ([field[1] for field in some] for some in entry.fields)
    return bool(set(inputs) - {"other"}) and "other" not in results


@pytest.mark.parametrize(
    "entry", [it for it in Registered.all() if takes_arrays(it)], ids=lambda it: it.name
)
def test_the_goldens_replay_as_arrays(checkout: Path, entry: Registered) -> None:
    """Cases with the same parameters and the same lists make one call."""
    many = {field[0] for field in entry.fields[0] if field[1] != "other"}
    many = {"from_" if name == "from" else name for name in many}
    calls = defaultdict(list)
    for case in goldens(checkout, entry.name):
        if "out" in case:
            shared = {k: v for k, v in keywords(case).items() if k not in many}
            calls[json.dumps(written(shared))].append(case)
    assert calls
    for same, cases in calls.items():
        given = list(map(keywords, cases))
        arrays = {name: np.array([each[name] for each in given]) for name in many}
        result = checked.FUNCTIONS[entry.name](**arrays, **read(json.loads(same)))
        for name, column in outputs(result, cases[0]).items():
            expected = [case["out"][name] for case in cases]
            assert json.dumps(written(column)) == json.dumps(expected)


def test_arrays_broadcast_in_any_layout_and_type() -> None:
    curvatures = np.array([[-0.25], [0.0], [0.125]], dtype=np.float32)
    speeds = np.arange(-2, 8)
    expected = [[checked.shield(c, s, *PLACE) for s in speeds] for (c,) in curvatures]
    unaligned = np.frombuffer(b"\0" + speeds.astype(float).tobytes(), offset=1)
    for given in [
        speeds,
        speeds.tolist(),
        speeds.astype(">f8"),
        speeds.astype(np.float16),
        speeds.astype(object),
        speeds[::-1].astype(float)[::-1],
        np.repeat(speeds.astype(float), 2)[::2],
        np.asfortranarray(np.tile(speeds.astype(float), (3, 1))),
        unaligned,
    ]:
        found = checked.shield(curvatures, given, *PLACE)
        assert [array.dtype for array in found] == [float, float, bool, np.int64]
        assert np.array_equal(np.stack(found, axis=-1), np.array(expected, float))
    assert checked.stop_cap(np.empty((0, 3))).shape == (0, 3)
    assert type(checked.stop_cap(np.array(4.0))) is float


def test_a_long_array_is_whole_and_a_refusal_names_its_place() -> None:
    x = np.linspace(-1, 1, 100_001)
    assert np.array_equal(checked.clamp(x, -0.5, x[::-1] + 2), np.clip(x, -0.5, None))
    terms = np.zeros((3, 20_000, 10))
    terms[2, 123, 4] = np.nan
    with pytest.raises(Refused, match=r"at \[2, 123\]: an input is not finite"):
        checked.reward(terms, 0, False, 0)


def test_parameters_are_keywords() -> None:
    table = Params(toml="shield.max_speed = 2").to_dict()["shield"]
    assert checked.shield(0, [1, 3], *PLACE, **table).speed.tolist() == [1, 2]
    assert checked.shield_params(max_speed=2)._asdict() == table
    for room in [4, [4], []]:
        with pytest.raises(Refused, match="latency must be finite and not negative"):
            checked.stop_cap(room, latency=-1)


def test_bad_input_names_the_argument() -> None:
    bad: Any
    for bad in [
        "4",
        None,
        [None],
        ["4"],
        [1j],
        [[1], [1, 2]],
        np.ma.MaskedArray([1, 2], [False, True]),
    ]:
        with pytest.raises(Error, match="room"):
            checked.stop_cap(bad)
    for steps in [-1, 0.5, [1, -1], [np.nan], [2**40]]:
        with pytest.raises(Error, match="held_steps must be a whole number"):
            checked.launch_hold(steps, 0, 0, 0, 0)
    for gear in ["sideways", ["forward", "sideways"], [0]]:
        with pytest.raises(Error, match="gear must be one of forward"):
            checked.gear(gear, 0, 1, 1)
    with pytest.raises(Error, match="do not broadcast"):
        checked.min([1, 2], [1, 2, 3])
    with pytest.raises(Error, match="command must be a dict of curvature, speed"):
        checked.resend({"speed": 1}, 0)
    with pytest.raises(TypeError, match="latancy"):
        checked.stop_cap(4, latancy=1)
    for values, named in [((), {}), ((4, 5), {}), ((4,), {"room": 4})]:
        with pytest.raises(TypeError, match="argument"):
            checked.stop_cap(*values, **named)


def test_functions_and_results_can_be_pickled() -> None:
    result = checked.shield(0, 7, *PLACE)
    assert pickle.loads(pickle.dumps((checked.shield, result))) == (
        checked.shield,
        result,
    )
