"""Lets the goldens alone judge each mutant of the mirrors that cargo-mutants lists.

.cargo/mutants.toml names the test, and leaves out the equivalent mutants.
"""

import argparse
import json
import re
import subprocess
import sys
import tomllib
from collections import Counter
from typing import Any

from variants import ROOT, Program, Variant, Workshop, shard

TIMEOUT_S = 30
# A mutant may fill a list without end.
MEMORY_KIB = 4 << 20
# Unoptimised, the reading of the goldens would take most of the time.
PROFILE = [
    "--config=profile.test.opt-level=1",
    "--config=profile.test.package.fieldproof-checked.opt-level=0",
]


def variant(mutant: dict[str, Any]) -> Variant:
    text = (ROOT / mutant["file"]).read_text(encoding="utf-8")
    lines = text.splitlines(keepends=True)
    start, end = (
        sum(map(len, lines[: place["line"] - 1])) + place["column"] - 1
        for place in (mutant["span"]["start"], mutant["span"]["end"])
    )
    return Variant(mutant["file"], text[:start] + mutant["replacement"] + text[end:])


def verdict(test: Program) -> str:
    try:
        done = subprocess.run(
            ["sh", "-c", f'ulimit -v {MEMORY_KIB}; exec "$0"', test.path],
            cwd=test.folder,
            env=test.environment,
            capture_output=True,
            timeout=TIMEOUT_S,
        )
    except subprocess.TimeoutExpired:
        return "timed out"
    return "caught" if done.returncode else "missed"


def require_sound(test: Program) -> None:
    if verdict(test) != "missed":
        sys.exit("The goldens fail without a mutant.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only names that hold one of these")
    parser.add_argument("--shard", type=shard, default="1/1", metavar="I/N")
    options = parser.parse_args()
    settings = tomllib.loads((ROOT / ".cargo/mutants.toml").read_text(encoding="utf-8"))
    listing = ["cargo", "mutants", "--package=fieldproof-checked", "--list", "--json"]
    mutants = [
        mutant
        for mutant in json.loads(subprocess.check_output(listing, cwd=ROOT))
        if any(word in mutant["name"] for word in options.words or [""])
        # cargo-mutants does not apply its exclusions to a deleted field.
        and not any(re.search(it, mutant["name"]) for it in settings["exclude_re"])
    ][options.shard]
    if not mutants:
        parser.error("no mutant has such a name")

    cargo = ["test", "--no-run", *PROFILE, *settings["additional_cargo_args"]]
    counts: Counter[str] = Counter()
    for index, found in Workshop("mutants", cargo).judge(
        [*map(variant, mutants)], require_sound, lambda _, test: verdict(test)
    ):
        counts[found or "do not compile"] += 1
        if found in ("missed", "timed out"):
            print(f"{found}: {mutants[index]['name']}", flush=True)
    print(
        f"{len(mutants)} mutants:", ", ".join(f"{n} {it}" for it, n in counts.items())
    )
    return 1 if counts["missed"] else 0


if __name__ == "__main__":
    sys.exit(main())
