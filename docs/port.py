"""A team's own port of the shield and the reward, ready for `--against`.

    fieldproof check --against 'python3 docs/port.py'
    fieldproof hunt shield reward --against 'python3 docs/port.py'

It reads one case a line and writes one answer a line. Python's `min(a, b)` and
`max(a, b)` keep `a` on a tie, as the models do, so the order of arguments matters.
"""

import json
import struct
import sys
from math import inf, isfinite, sqrt
from typing import Any

Record = dict[str, Any]


def decode(value: str | float) -> float:
    """Read 16 hex digits, a JSON number, "nan", "inf" or "-inf"."""
    if isinstance(value, str) and value.startswith("0x"):
        return float(struct.unpack(">d", bytes.fromhex(value[2:]))[0])
    return float(value)


def clamp(x: float, low: float, high: float) -> float:
    return low if x < low else min(x, high)


def fence(half_width: float) -> float:
    return max(0.0, half_width - 0.8 - 0.3)


def stop_cap(room: float) -> float:
    if room <= 0.0:
        return 0.0
    room = min(room, 1e300)
    return 2.0 * room / (0.5 + sqrt(0.5 * 0.5 + 2.0 * room / 0.8))


def safe_command(i: dict[str, float]) -> tuple[float, float, int]:
    """The curvature, the speed and the codes of the broken rules."""
    base_curvature = 0.0
    if isfinite(i["base_curvature"]):
        base_curvature = clamp(i["base_curvature"], -0.2, 0.2)
    may_be_broken = {"curvature", "speed", "obstacle_distance"}
    if not all(isfinite(i[name]) for name in i.keys() - may_be_broken):
        return base_curvature, 0.0, 64

    base_speed = clamp(i["base_speed"], -1.5, 6.0)
    proposed_curvature = i["curvature"] if isfinite(i["curvature"]) else base_curvature
    proposed_speed = i["speed"] if isfinite(i["speed"]) else base_speed
    left = fence(i["half_width_left"]) < i["cross_track"]
    right = fence(i["half_width_right"]) < -i["cross_track"]

    # Each rule is a code and an interval. Their order decides the sign of a zero.
    curvature_rules = [(32, -0.2, 0.2)]
    speed_rules = []
    if left or right:
        at_most_base = left != (i["direction"] < 0.0)
        low, high = (-inf, base_curvature) if at_most_base else (base_curvature, inf)
        curvature_rules.insert(0, (2, low, high))
        speed_rules.append((4, min(base_speed, 0.0), max(base_speed, 0.0)))
    curvature, curvature_codes = obey(proposed_curvature, curvature_rules)
    if not i["obstacle_distance"] > -inf:
        return curvature, 0.0, 64

    lateral_cap = sqrt(1.5 / abs(curvature)) if curvature != 0.0 else inf
    corner_cap = max(min(i["speed_cap"], lateral_cap), abs(base_speed))
    speed_rules.append((8, -corner_cap, corner_cap))
    if isfinite(i["obstacle_distance"]):
        obstacle_cap = stop_cap(i["obstacle_distance"] - 1.5)
        speed_rules.append((16, -obstacle_cap, obstacle_cap))
    speed_rules.append((32, -1.5, 6.0))
    speed, speed_codes = obey(proposed_speed, speed_rules)

    replaced = 0 if isfinite(i["curvature"]) and isfinite(i["speed"]) else 1
    return curvature, speed, replaced | curvature_codes | speed_codes


def obey(proposed: float, rules: list[tuple[int, float, float]]) -> tuple[float, int]:
    """Clamp into each interval. A code judges the proposal, not the clamped value."""
    value, codes = proposed, 0
    for code, low, high in rules:
        value = clamp(value, low, high)
        if not low <= proposed <= high:
            codes |= code
    return value, codes


def shield(given: Record) -> Record:
    i = {name: decode(value) for name, value in given.items()}
    curvature, speed, violated = safe_command(i)
    out = {
        "curvature": curvature,
        "speed": speed,
        "intervened": curvature != i["curvature"] or speed != i["speed"],
        "violated": violated,
    }
    return {"out": out}


def reward(given: Record) -> Record:
    dense = 0.0
    # Not `sum`, which compensates for rounding from Python 3.12 on.
    for term in given["terms"]:
        dense += decode(term)
    if not abs(dense) <= 1e9:
        return {"error": "the dense sum is not finite, or out of range"}
    excess = -2.0 - dense
    bounded = -2.0 - 3.0 * excess / (excess + 3.0) if dense < -2.0 else dense
    total = dense + decode(given["events"]) + (bounded - dense)
    total += -0.5 if given["intervened"] else 0.0
    total += decode(given["shaping"])
    if not isfinite(total):
        return {"error": "the reward is not finite"}
    return {"out": {"reward": total}}


def answer(case: Record) -> Record:
    function = {"shield": shield, "reward": reward}.get(case["fn"])
    if function is None or "params" in case["in"]:
        return {"unsupported": True}
    return function(case["in"])


if __name__ == "__main__":
    for line in sys.stdin:
        # `json` writes the shortest digits that read back as the same double.
        print(json.dumps(answer(json.loads(line))))
