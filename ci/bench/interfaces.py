"""Times each feature through each interface that has it, at its usual size and at ten times that.

Each figure is of a whole process on one thread, from its start to its result: the least CPU time
of its turns, and its peak memory. All interfaces must give the same result. The inputs are made
in the current folder.
"""

import argparse
import json
import os
import random
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
# Turns go on until an interface has had so many, or so much time.
TURNS, ENOUGH_S = 3, 4.0
# Each input of the shield with its centre and its range. Each rule acts often.
SHIELD = {
    "curvature": (0.02, 0.25),
    "speed": (3, 4),
    "base_curvature": (0.02, 0.2),
    "base_speed": (3, 3),
    "cross_track": (0, 2.5),
    "half_width_left": (3, 2),
    "half_width_right": (3, 2),
    "direction": (1, 0),
    "speed_cap": (5, 1.5),
    "obstacle_distance": (20, 20),
}

Reading = Callable[[Iterator[str]], Any]


def key(name: str, then: Callable[[Any], Any] = lambda value: value) -> Reading:
    return lambda lines: then(json.loads("".join(lines))[name])


def codes(lines: Iterator[str]) -> int:
    return sum(json.loads(line)["out"]["violated"] for line in lines)


def skills_done(lines: Iterator[str]) -> int:
    return sum(json.loads(line).get("result") == "done" for line in lines)


@dataclass
class Job:
    name: str
    title: str  # `{}` stands for the size, here and in the command.
    size: int | None
    command: str
    result: Reading
    also: str  # The interfaces beside the command and Rust.


EACH = "run --each-field --repeat {}"
# fmt: off
JOBS = [
    Job("verify", "The gate, with nothing changed", None, "verify", key("ok"), ""),
    Job("audit", "The audit", None, "audit", key("theorems", len), ""),
    Job("check", "A replay of the goldens, {} times", 1, "check --file goldens-{}.jsonl", key("passed"), ""),
    Job("shield", "The shield on {} cases", 100_000, "eval < shield-{}.jsonl", codes, "Python C"),
    Job("hunt", "A campaign of {} cases", 3_000_000, "hunt shield --cases {}", key("cases"), "Python"),
    Job("map", "A map of {} fields", 60, "map farm-{}.geojson", key("fields", len), "Python C"),
    Job("plan", "A map and a tour of {} fields", 60, "plan --map farm-{}.geojson --cost length", key("cost"), "Python C"),
    Job("run", "Each field, {} times", 1, EACH, key("digest"), "Python C"),
    Job("traffic", "Among objects, {} times", 1, EACH + " --traffic", key("digest"), "Python"),
    Job("shadow", "With the shadow, {} times", 1, EACH + " --shadow", key("digest"), ""),
    Job("log", "With a log, {} times", 1, EACH + " --log log-{}.mcap", key("digest"), "Python C"),
    Job("replay", "A replay of that log, {} times", 1, "replay log-{}.mcap", key("decisions"), "Python"),
    Job("skills", "{} skills", 5, "skills skills-{}.jsonl", skills_done, "Python C"),
    Job("evaluate", "The protocol on {} missions", 2, "evaluate --only protocol --missions {}", key("verdicts"), "Python"),
    Job("orchard", "An orchard of {} aisles", 18, "orchard run --aisles {}", key("worst_cross_track_m"), "Python"),
]
# fmt: on


def make_shield_cases(count: int) -> None:
    rng = random.Random(count)
    with (
        open(f"shield-{count}.jsonl", "w") as text,
        open(f"shield-{count}.bin", "wb") as doubles,
    ):
        for _ in range(count):
            case = {k: c + r * rng.uniform(-1, 1) for k, (c, r) in SHIELD.items()}
            print(json.dumps({"fn": "shield", "in": case}), file=text)
            doubles.write(struct.pack("10d", *case.values()))


def make_input(name: str, size: int, rust: list[str]) -> None:
    if name == "shield":
        make_shield_cases(size)
    elif name == "check":
        with open(f"goldens-{size}.jsonl", "wb") as file:
            for golden in sorted(HERE.glob("../../golden/*.jsonl")) * size:
                file.write(golden.read_bytes())
    elif name in ("map", "plan") and not Path(f"farm-{size}.geojson").exists():
        subprocess.check_output([*rust, "make-farm", str(size)])
    elif name == "skills":
        fields = random.Random(size).sample(range(1, 51), size)
        lines = [json.dumps({"skill": "scout", "field": f"F{n:02}"}) for n in fields]
        Path(f"skills-{size}.jsonl").write_text("\n".join(lines))


def measure(words: list[str], read: Reading) -> tuple[float, float, Any]:
    """CPU seconds, peak MB and the result. GNU time starts it, or it would inherit our peak."""
    command, source = (words[:-2], words[-1]) if "<" in words else (words, os.devnull)
    with open(source) as given, open("output", "w+") as output:
        timed = ["time", "--quiet", "-f", "%U %S %M", "-o", "usage"]
        done = subprocess.run(
            timed + command,
            stdin=given,
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"RAYON_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
        if done.returncode > 1 or output.tell() == 0:
            raise SystemExit(f"{command}: {done.stderr.decode()}")
        user_s, system_s, peak_kib = map(float, Path("usage").read_text().split())
        output.seek(0)
        return user_s + system_s, peak_kib * 1024 / 1e6, read(output)


def row(job: Job, size: int, programs: dict[str, list[str]]) -> list[str]:
    make_input(job.name, size, programs["Rust"])
    runs: dict[str, list[tuple[float, float, Any]]] = {
        name: [] for name in ["Command", "Rust", *job.also.split()]
    }
    for _ in range(TURNS):
        for name, turns in runs.items():
            if sum(turn[0] for turn in turns) >= ENOUGH_S:
                continue
            if name == "Command":
                words = job.command.replace("{}", str(size)).split()
                turns.append(measure(programs[name] + words, job.result))
            else:
                words = [*programs[name], job.name, str(size)]
                turns.append(measure(words, lambda it: json.loads("".join(it))))
    results = {name: turns[0][2] for name, turns in runs.items()}
    if any(result != results["Command"] for result in results.values()):
        raise SystemExit(f"{job.name} {size}: the results differ: {results}")
    best = {name: min(turn[:2] for turn in turns) for name, turns in runs.items()}
    cells = {name: f"{s:.2f} s, {mb:,.0f} MB" for name, (s, mb) in best.items()}
    title = job.title.replace("{}", f"{size:,}").replace(" 1 times", " once")
    return [title, *(cells.get(name, "") for name in programs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("command", "rust", "c"):
        parser.add_argument(name)
    parser.add_argument("jobs", nargs="*")
    given = parser.parse_args()
    programs = {
        "Command": [given.command, "--json"],
        "Rust": [given.rust, "job"],
        "Python": [sys.executable, str(HERE / "jobs.py")],
        "C": [given.c],
    }
    print(f"| Job | {' | '.join(programs)} |\n|---|---|---|---|---|")
    for job in JOBS:
        if job.name in (given.jobs or [job.name]):
            for size in [job.size, 10 * job.size] if job.size else [0]:
                print(f"| {' | '.join(row(job, size, programs))} |", flush=True)


if __name__ == "__main__":
    main()
