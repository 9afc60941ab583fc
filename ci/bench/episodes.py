"""Prints the steps a second of the environments on one core, beside those of highway-env.

It needs fieldproof and highway-env installed. The setups take turns, and each figure is the best
of five, by CPU time. Resets are included.
"""

import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import fieldproof

TURNS = 5
NO_CROP = ["proprioception", "path", "scan", "critic"]
# Its lightest scene, with one tick of physics in a step and a scan like ours.
HIGHWAY = {
    "observation": {"type": "LidarObservation", "cells": 360, "maximum_range": 30},
    "action": {"type": "ContinuousAction"},
    "vehicles_count": 4,
    "simulation_frequency": 10,
    "policy_frequency": 10,
}

Setup = Callable[[], int]
rng = np.random.default_rng(0)


def single(env: gymnasium.Env[Any, Any], steps: int) -> Setup:
    env.reset(seed=0)
    actions = rng.uniform(-0.05, 0.05, (steps, 2)).astype(np.float32)

    def turn() -> int:
        for action in actions:
            if any(env.step(action)[2:4]):
                env.reset()
        return steps

    return turn


def vector(count: int, steps: int, **settings: Any) -> Setup:
    envs = gymnasium.make_vec("fieldproof/Segment-v0", count, **settings)
    envs.reset(seed=0)
    actions = rng.uniform(-1, 1, (steps, count, 2)).astype(np.float32)
    return lambda: sum(int(envs.step(it)[4]["_reward_terms"].sum()) for it in actions)


def main() -> None:
    farm = fieldproof.Map()
    one = gymnasium.make("fieldproof/Segment-v0", map=farm, groups=NO_CROP)
    peer = gymnasium.make("highway_env:highway-fast-v0", config=HIGHWAY)
    setups = {
        "highway-env": single(peer, 500),
        "one vehicle, no map crop": single(one, 20_000),
        "64 vehicles, no map crop": vector(64, 1500, map=farm, groups=NO_CROP),
        "64 vehicles, all groups": vector(64, 600, map=farm),
        "1024 vehicles, no map crop": vector(1024, 200, map=farm, groups=NO_CROP),
        "1024 vehicles, all groups": vector(1024, 30, map=farm),
        "the same, copy=False": vector(1024, 30, map=farm, copy=False),
    }
    rates = dict.fromkeys(setups, 0.0)
    for _ in range(TURNS):
        for name, turn in setups.items():
            started = time.thread_time()
            rates[name] = max(rates[name], turn() / (time.thread_time() - started))
    for name, rate in rates.items():
        print(
            f"{name:28}{rate:10,.0f} a second{rate / rates['highway-env']:7.0f} times"
        )


if __name__ == "__main__":
    main()
