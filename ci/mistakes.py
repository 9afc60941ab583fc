"""Make each mistake of ci/mistakes.toml in a copy of the mirrors, and see it found.

The goldens alone must expose it, and so must a short campaign. The cases that the
campaign needed are shown beside those of two plain random generators.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tomllib
from dataclasses import dataclass

from variants import MIRRORS, ROOT, Program, Variant, Workshop, shard

CASES = 20_000
TIMEOUT_S = 900


@dataclass(frozen=True)
class Mistake:
    name: str
    kind: str
    function: str
    file: str
    old: str
    new: str
    needs_params: bool = False

    def variant(self) -> Variant:
        """The mirror's text with the mistake in it."""
        text = (ROOT / MIRRORS / self.file).read_text(encoding="utf-8")
        if (count := text.count(self.old)) != 1:
            sys.exit(f"{self.name}: `old` is {count} times in {self.file}, not once")
        return Variant(f"{MIRRORS}/{self.file}", text.replace(self.old, self.new))


@dataclass(frozen=True)
class Result:
    """Whether the goldens failed, and the cases needed by each campaign, if it did."""

    mistake: Mistake
    goldens: bool
    aimed: int | None
    uniform: int | None
    bits: int | None


def run(
    fieldproof: Program, *arguments: str, given: str = "", may_find: bool = True
) -> str:
    """The output of a command in the copy. Any other status ends the script."""
    done = subprocess.run(
        [fieldproof.path, *arguments],
        cwd=fieldproof.folder,
        env=fieldproof.environment,
        input=given,
        capture_output=True,
        encoding="utf-8",
        timeout=TIMEOUT_S,
        check=False,
    )
    if done.returncode not in (0, int(may_find)):
        sys.exit(
            f"`fieldproof {' '.join(arguments)}` failed:\n{done.stdout}{done.stderr}"
        )
    return done.stdout


def goldens_fail(fieldproof: Program, mistake: Mistake) -> bool:
    """Most ports skip other parameters, so those cases count only where they must."""
    golden = ROOT / f"golden/{mistake.function}.jsonl"
    cases = "".join(
        line
        for line in golden.read_text(encoding="utf-8").splitlines(keepends=True)
        if mistake.needs_params or "params" not in json.loads(line)["in"]
    )
    report = run(
        fieldproof, "check", mistake.function, "--file=-", "--json", given=cases
    )
    return bool(json.loads(report)["failed"])


def cases_needed(
    fieldproof: Program, function: str, inputs: str, seed: int
) -> int | None:
    options = [f"--cases={CASES}", f"--inputs={inputs}", f"--seed={seed}"]
    report = json.loads(
        run(fieldproof, "hunt", function, *options, "--no-save", "--json")
    )
    return min((found["first_case"] for found in report["divergences"]), default=None)


def attempt(fieldproof: Program, mistake: Mistake, seed: int) -> Result:
    aimed, uniform, bits = (
        cases_needed(fieldproof, mistake.function, inputs, seed)
        for inputs in ("aimed", "uniform", "bits")
    )
    return Result(mistake, goldens_fail(fieldproof, mistake), aimed, uniform, bits)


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
    parser.add_argument("--shard", type=shard, default="1/1", metavar="I/N")
    options = parser.parse_args()
    catalogue = tomllib.loads((ROOT / "ci/mistakes.toml").read_text(encoding="utf-8"))
    mistakes = [
        Mistake(**entry)
        for entry in catalogue["mistake"]
        if any(word in entry["name"] for word in options.words or [""])
    ][options.shard]
    if not mistakes:
        parser.error("no mistake has such a name")

    def require_sound(fieldproof: Program) -> None:
        functions = sorted({mistake.function for mistake in mistakes})
        run(fieldproof, "check", *functions, may_find=False)
        campaign = (f"--cases={CASES}", f"--seed={options.seed}", "--no-save")
        run(fieldproof, "hunt", *functions, *campaign, may_find=False)

    heading("Mistake", "Function", "Goldens", "Aimed", "Uniform", "Bits")
    results = []
    for index, found in Workshop("mistakes", ["build", "--bin=fieldproof"]).judge(
        [mistake.variant() for mistake in mistakes],
        require_sound,
        lambda index, fieldproof: attempt(fieldproof, mistakes[index], options.seed),
    ):
        mistake = mistakes[index]
        if found is None:
            sys.exit(f"{mistake.name}: it does not compile")
        results.append(found)
        needed = (found.aimed, found.uniform, found.bits)
        goldens = "caught" if found.goldens else None
        row(mistake.name, mistake.function, goldens, *needed)

    aimed = ("Aimed", "Median cases", "Worst cases")
    heading("Kind", "Mistakes", "Goldens", *aimed, "Uniform", "Bits")
    for kind in sorted({mistake.kind for mistake in mistakes}):
        summarise(kind, [each for each in results if each.mistake.kind == kind])
    summarise("all", results)

    missed = [each for each in results if not each.goldens or each.aimed is None]
    for each in missed:
        print(f"Missed: {each.mistake.name}", file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
