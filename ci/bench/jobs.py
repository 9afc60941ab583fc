"""The jobs of `interfaces.py`, as a program in Python does them."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np

import fieldproof


def scout(fields: int) -> int:
    vehicle = fieldproof.Skills(fieldproof.Map())
    lines = Path(f"skills-{fields}.jsonl").read_text().splitlines()
    ends = [vehicle.scout(json.loads(line)["field"])[-1] for line in lines]
    return sum(end["result"] == "done" for end in ends)


def drive_each_field(repeat: int, **settings: Any) -> Any:
    farm = fieldproof.Map()
    return fieldproof.run(farm, each_field=True, repeat=repeat, **settings)["digest"]


def run(name: str, size: int) -> Any:
    match name:
        case "shield":
            columns = np.fromfile(f"shield-{size}.bin").reshape(-1, 10).T
            return int(fieldproof.checked.shield(*columns).violated.sum())
        case "hunt":
            return fieldproof.hunt(["shield"], cases=size)["cases"]
        case "map":
            return len(fieldproof.Map(f"farm-{size}.geojson").fields)
        case "plan":
            farm = fieldproof.Map(f"farm-{size}.geojson")
            return fieldproof.plan(farm, cost="length").cost
        case "run":
            return drive_each_field(size)
        case "traffic":
            return drive_each_field(size, traffic=True)
        case "log":
            return drive_each_field(size, log="python.mcap")
        case "replay":
            return fieldproof.replay(f"log-{size}.mcap")["decisions"]
        case "skills":
            return scout(size)
        case "evaluate":
            judge = fieldproof.Evaluator(
                fieldproof.Map(), only="protocol", missions=size
            )
            return judge.evaluate("random").report()["verdicts"]
        case "orchard":
            orchard = fieldproof.Orchard(block={"aisles": size})
            return orchard.run()["worst_cross_track_m"]
    raise SystemExit(f"there is no job `{name}`")


if __name__ == "__main__":
    print(json.dumps(run(sys.argv[1], int(sys.argv[2]))))
