"""Builds and judges changed copies of the mirrors, for ci/mistakes.py and ci/mutants.py.

A build for each variant would take hours, so most share one. A function with variants
starts with a switch that holds the whole changed body of each, and the environment
chooses one. A variant that does not fit there, such as a changed constant, or that does
not compile there, gets a build of its own.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent
MIRRORS = "impl/checked/src"
# As rustfmt lays it out. A `const fn` cannot read the switch.
FUNCTION = re.compile(
    r"(?ms)^( *)(?:pub\S* )?fn [^;{]*?(?:\[[^]]*][^;{]*?)*\{\n(.*?)^\1}\n"
)
SWITCH = """
pub(crate) fn variant() -> usize {
    extern crate std;
    static CHOSEN: std::sync::OnceLock<usize> = std::sync::OnceLock::new();
    *CHOSEN.get_or_init(|| std::env::var("VARIANT").unwrap().parse().unwrap())
}
"""

T = TypeVar("T")


@dataclass(frozen=True)
class Variant:
    """The whole text of one file of the mirrors, with one change."""

    file: str
    text: str


@dataclass(frozen=True)
class Program:
    """What a build has made, with the folder and the environment to run it in."""

    path: str
    folder: Path
    environment: dict[str, str]


def shard(text: str) -> slice:
    """The items that are in the shard `I/N`."""
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError("a shard is I/N, with I from 1 to N")
    return slice(int(found[1]) - 1, None, int(found[2]))


def with_switches(text: str, variants: dict[int, str]) -> tuple[str, dict[int, range]]:
    """A file with the variants that change only one body, and the lines of each."""
    result, done, lines = "", 0, {}
    for function in FUNCTION.finditer(text):
        if "-> impl" in function[0]:
            continue  # Its bodies would each return another type.
        before, after = text[: function.start(2)], text[function.end(2) :]
        result, done = result + before[done:], len(before)
        result += "match crate::variant() {\n"
        for number, variant in variants.items():
            is_inside = variant.startswith(before) and variant.endswith(after)
            if is_inside and number not in lines:
                first = result.count("\n") + 1
                body = variant[len(before) : len(variant) - len(after)]
                result += f"{number} => return {{\n{body}}},\n"
                lines[number] = range(first, result.count("\n") + 1)
        result += "_ => {}\n}\n"
    return result + text[done:], lines


def places(span: dict[str, Any]) -> Iterator[tuple[str, int]]:
    """The file and the line of an error, and those of each macro call behind it."""
    yield span["file_name"], span["line_start"]
    if span["expansion"]:
        yield from places(span["expansion"]["span"])


class Workshop:
    """A copy of a checkout below its target/, in which one cargo command makes one program."""

    def __init__(self, name: str, cargo: Sequence[str], root: Path = ROOT) -> None:
        self.tree = root / "target" / name / "tree"
        self.cargo = ["cargo", *cargo, "--locked", "--message-format=json"]
        self.environment = os.environ | {
            "CARGO_TARGET_DIR": str(root / "target" / name / "build"),
            "CARGO_INCREMENTAL": "1",
            "CARGO_PROFILE_DEV_DEBUG": "false",
            "RUST_BACKTRACE": "0",
        }
        listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=root, text=True)
        tracked = {name for name in listed.split("\0") if (root / name).is_file()}
        for stale in filter(Path.is_file, self.tree.rglob("*")):
            if stale.relative_to(self.tree).as_posix() not in tracked:
                stale.unlink()
        mirrors = {name for name in tracked if name.startswith(f"{MIRRORS}/")}
        self.mirrors = {name: (root / name).read_text("utf-8") for name in mirrors}
        for file in tracked - mirrors:
            self.write(file, (root / file).read_bytes())

    def write(self, file: str, content: bytes) -> None:
        """An unchanged file keeps its date, and so its build."""
        path = self.tree / file
        if not path.exists() or path.read_bytes() != content:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def build(self, changed: dict[str, str]) -> tuple[str, set[tuple[str, int]]]:
        """The path of the program, or else the places of the errors in the mirrors."""
        for file, text in (self.mirrors | changed).items():
            # Or each crate that calls a function would compile all its variants again.
            self.write(file, re.sub(r"#\[inline.*]", "", text).encode())
        done = subprocess.run(
            self.cargo,
            cwd=self.tree,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
        )
        reports = [json.loads(line) for line in done.stdout.splitlines()]
        if done.returncode == 0:
            return next(
                filter(None, (it.get("executable") for it in reports[::-1]))
            ), set()
        messages = (report["message"] for report in reports if "message" in report)
        errors = [message for message in messages if message["level"] == "error"]
        spans = (
            span for error in errors for span in error["spans"] if span["is_primary"]
        )
        found = {it for span in spans for it in places(span) if it[0] in self.mirrors}
        if not found:
            sys.exit("".join(error["rendered"] for error in errors) + done.stderr)
        return "", found

    def build_shared(self, variants: dict[int, Variant]) -> tuple[str, list[int]]:
        """One program with all variants that fit and compile, and their numbers."""
        while True:
            changed = {}
            owners: dict[tuple[str, int], int] = {}
            for file, text in self.mirrors.items():
                own = {n: it.text for n, it in variants.items() if it.file == file}
                changed[file], lines = with_switches(text, own)
                owners |= {(file, line): n for n in lines for line in lines[n]}
            changed[f"{MIRRORS}/lib.rs"] += SWITCH
            path, errors = self.build(changed)
            if path:
                return path, sorted(set(owners.values()))
            broken = {owners[place] for place in errors if place in owners}
            if not broken:
                sys.exit(f"The mirrors in {self.tree} do not compile: {sorted(errors)}")
            variants = {n: it for n, it in variants.items() if n not in broken}

    def program(self, path: str, number: int) -> Program:
        return Program(path, self.tree, self.environment | {"VARIANT": str(number)})

    def judge(
        self,
        variants: Sequence[Variant],
        require_sound: Callable[[Program], object],
        judge: Callable[[int, Program], T],
    ) -> Iterator[tuple[int, T | None]]:
        """The index of each variant with its verdict, or None if it does not compile.

        `require_sound` is first shown the shared build with no variant chosen.
        """
        path, shared = self.build_shared(dict(enumerate(variants)))
        require_sound(self.program(path, len(variants)))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            yield from pool.map(lambda n: (n, judge(n, self.program(path, n))), shared)
        for number in sorted(set(range(len(variants))) - set(shared)):
            path, _ = self.build({variants[number].file: variants[number].text})
            yield number, judge(number, self.program(path, number)) if path else None
