"""A planner in a few lines: scouts some fields, waits at a block, and then goes round it.

python3 examples/skills/planner.py F01 F02 -- --scenario examples/scenarios/busy-lane.json
"""

import json
import subprocess
import sys
from typing import Any

WAITS = 2
ROUTES = 3

Event = dict[str, Any]


class Vehicle:
    """Talks to `fieldproof skills`."""

    def __init__(self, options: list[str]) -> None:
        command = ["fieldproof", "skills", *options]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def run(self, **request: object) -> str:
        """Sends a skill, and gives its result."""
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request), file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            event: Event = json.loads(line)
            if event["event"] == "skill_ended":
                print(f"{event['t']:7.1f} s  {event['skill']}: {event['result']}")
                return str(event["result"])
        sys.exit("the vehicle has stopped talking")


def persist(vehicle: Vehicle, **request: object) -> bool:
    """Sees one driving skill through its blocks."""
    for _ in range(ROUTES):
        result = vehicle.run(**request)
        for _ in range(WAITS):
            if result == "blocked":
                vehicle.run(skill="wait", seconds=10)
                result = vehicle.run(skill="continue")
        if result != "blocked":
            break
    return result == "done"


def main(arguments: list[str]) -> int:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    vehicle = Vehicle(arguments[split + 1 :])
    scouted = [
        persist(vehicle, skill="scout", field=field) for field in arguments[:split]
    ]
    is_home = persist(vehicle, skill="return_home")
    vehicle.process.communicate()
    return 0 if is_home and all(scouted) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
