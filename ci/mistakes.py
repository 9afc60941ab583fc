"""Make each mistake of ci/mistakes.toml in a copy of the mirrors, and see it found.

The goldens alone must expose it, and so must a short campaign. The cases that the
campaign needed are shown beside those of two plain random generators.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "target/mistakes/tree"
BUILD = ROOT / "target/mistakes/build"
MIRRORS = "impl/checked/src"
CASES = 20_000
TIMEOUT_S = 1800


@dataclass(frozen=True)
class Mistake:
    name: str
    kind: str
    function: str
    file: str
    old: str
    new: str
    needs_params: bool = False

    def source(self) -> str:
        """The mirror's text with the mistake in it."""
        text = (ROOT / MIRRORS / self.file).read_text(encoding="utf-8")
        if (count := text.count(self.old)) != 1:
            sys.exit(f"{self.name}: `old` is {count} times in {self.file}, not once")
        return text.replace(self.old, self.new)


@dataclass(frozen=True)
class Result:
    """Whether the goldens failed, and the cases needed by each campaign, if it did."""

    mistake: Mistake
    goldens: bool
    aimed: int | None
    uniform: int | None
    bits: int | None


def run(*command: str, given: str = "", passing: tuple[int, ...] = (0,)) -> str:
    """The output of a command in the copy. Any other status ends the script."""
    settings = {"CARGO_TARGET_DIR": str(BUILD), "CARGO_INCREMENTAL": "1"}
    done = subprocess.run(
        command,
        cwd=COPY,
        env=os.environ | settings | {"CARGO_PROFILE_DEV_DEBUG": "false"},
        input=given,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_S,
        check=False,
    )
    if done.returncode not in passing:
        sys.exit(f"`{' '.join(command)}` failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def fieldproof(*arguments: str, given: str = "", may_find: bool = True) -> str:
    program = str(BUILD / "debug/fieldproof")
    return run(program, *arguments, given=given, passing=(0, 1) if may_find else (0,))


def copy_tree() -> None:
    """Copy the tracked files. An unchanged one keeps its date, and so its build."""
    COPY.mkdir(parents=True, exist_ok=True)
    tracked = run("git", "-C", str(ROOT), "ls-files", "-z").split("\0")
    copies = {COPY / name: ROOT / name for name in tracked if (ROOT / name).is_file()}
    for stale in set(filter(Path.is_file, COPY.rglob("*"))) - copies.keys():
        stale.unlink()
    for copy, original in copies.items():
        if not copy.exists() or copy.read_bytes() != original.read_bytes():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(original.read_bytes())


def goldens_fail(mistake: Mistake) -> bool:
    """Most ports skip other parameters, so those cases count only where they must."""
    golden = COPY / f"golden/{mistake.function}.jsonl"
    cases = "".join(
        line
        for line in golden.read_text(encoding="utf-8").splitlines(keepends=True)
        if mistake.needs_params or "params" not in json.loads(line)["in"]
    )
    report = fieldproof("check", mistake.function, "--file=-", "--json", given=cases)
    return bool(json.loads(report)["failed"])


def cases_needed(function: str, inputs: str, seed: int) -> int | None:
    options = [f"--cases={CASES}", f"--inputs={inputs}", f"--seed={seed}"]
    report = json.loads(fieldproof("hunt", function, *options, "--no-save", "--json"))
    return min((found["first_case"] for found in report["divergences"]), default=None)


def attempt(mistake: Mistake, source: str, seed: int) -> Result:
    mirror = COPY / MIRRORS / mistake.file
    original = mirror.read_bytes()
    mirror.write_text(source, encoding="utf-8")
    try:
        run("cargo", "build", "--locked")
        aimed, uniform, bits = (
            cases_needed(mistake.function, inputs, seed)
            for inputs in ("aimed", "uniform", "bits")
        )
        return Result(mistake, goldens_fail(mistake), aimed, uniform, bits)
    finally:
        mirror.write_bytes(original)


def row(*cells: object) -> None:
    texts = ("missed" if cell is None else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def summarise(kind: str, results: list[Result]) -> None:
    aimed = [result.aimed for result in results if result.aimed is not None]
    row(
        kind,
        len(results),
        sum(result.goldens for result in results),
        len(aimed),
        statistics.median_high(aimed) if aimed else None,
        max(aimed, default=None),
        sum(result.uniform is not None for result in results),
        sum(result.bits is not None for result in results),
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only names that hold one of these")
    parser.add_argument("--seed", type=int, default=1, help="of the campaigns")
    options = parser.parse_args()
    catalogue = tomllib.loads((ROOT / "ci/mistakes.toml").read_text(encoding="utf-8"))
    sources = {
        mistake: mistake.source()
        for mistake in (Mistake(**entry) for entry in catalogue["mistake"])
        if any(word in mistake.name for word in options.words or [""])
    }
    if not sources:
        parser.error("no mistake has such a name")

    copy_tree()
    run("cargo", "build", "--locked")
    fieldproof("check", may_find=False)
    campaign = (f"--cases={CASES}", f"--seed={options.seed}", "--no-save")
    fieldproof("hunt", *campaign, may_find=False)

    heading("Mistake", "Function", "Goldens", "Aimed", "Uniform", "Bits")
    results = []
    for mistake, source in sources.items():
        found = attempt(mistake, source, options.seed)
        results.append(found)
        needed = (found.aimed, found.uniform, found.bits)
        goldens = "caught" if found.goldens else None
        row(mistake.name, mistake.function, goldens, *needed)

    aimed = ("Aimed", "Median cases", "Worst cases")
    heading("Kind", "Mistakes", "Goldens", *aimed, "Uniform", "Bits")
    for kind in sorted({mistake.kind for mistake in sources}):
        summarise(kind, [each for each in results if each.mistake.kind == kind])
    summarise("all", results)

    missed = [each for each in results if not each.goldens or each.aimed is None]
    for each in missed:
        print(f"Missed: {each.mistake.name}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
