"""Prints the steps a second of ir-sim, for one car with a scan like ours among a few buildings."""

import importlib
import json
import tempfile
import time
from pathlib import Path

STEPS = 1500

WORLD = {
    "world": {"width": 200, "height": 200, "step_time": 0.1, "collision_mode": "stop"},
    "robot": {
        "kinematics": {"name": "acker"},
        "shape": {"name": "rectangle", "length": 3.92, "width": 1.6, "wheelbase": 2.87},
        "state": [100, 70, 0, 0],
        "goal": [190, 190, 0],
        "vel_max": [6, 0.52],
        "sensors": [
            {"name": "lidar2d", "range_max": 30, "angle_range": 6.2832, "number": 360}
        ],
    },
    "obstacle": [
        {"shape": {"name": "rectangle", "length": 10, "width": 6}, "state": [x, y, 0]}
        for x, y in [(100, 55), (145, 100), (100, 145), (55, 100)]
    ],
}


def main() -> None:
    # By name, so that the type checker does not need the package.
    irsim = importlib.import_module("irsim")
    with tempfile.TemporaryDirectory() as folder:
        world = Path(folder, "world.yaml")
        world.write_text(json.dumps(WORLD))
        env = irsim.make(str(world), headless=True, log_level="ERROR")
    started = time.perf_counter()
    for _ in range(STEPS):
        # A circle of 30 m radius, inside the buildings.
        env.step([4.0, 0.0954])
    seconds = time.perf_counter() - started
    if env.robot.collision or len(env.get_lidar_scan()["ranges"]) != 360:
        raise SystemExit("ir-sim did not drive the scene as it was meant")
    print(STEPS / seconds)


if __name__ == "__main__":
    main()
