"""Adds a checked function to a copy of the checkout, with the very text of the manual's example."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "target/added/tree"
PAGE = (ROOT / "docs/reference/adding-a-function.md").read_text()


def insert(file: str, before: str, text: str) -> None:
    """Puts lines before the first line that starts with a pattern."""
    old = (COPY / file).read_text()
    place = re.search(f"(?m)^{before}", old)
    assert place, f"{file} has no line `{before}`"
    (COPY / file).write_text(old[: place.start()] + text + old[place.start() :])


def shell(script: str) -> str:
    settings = os.environ | {"CARGO_TARGET_DIR": str(ROOT / "target/added/build")}
    words = ["bash", "-ec", script.replace(" --release", " --quiet")]
    return subprocess.check_output(words, cwd=COPY, env=settings, text=True)


def main() -> None:
    shutil.rmtree(COPY, ignore_errors=True)
    shutil.copytree(ROOT, COPY, ignore=shutil.ignore_patterns("target", ".*", "corpus"))
    blocks = re.findall(r"(?ms)^```[\w,]+\n(.*?)^```$", PAGE)
    model, mirror, entry, declaration, commands = blocks
    module, function = re.findall(r"`(mod \w+;|Function::of.*?)`", PAGE)

    insert("spec/Fieldproof/Shield.lean", "end ", model)
    insert("impl/checked/src/shield.rs", r"(#\[cfg\(test|\Z)", mirror)
    insert("impl/checks/lean/Bridge/Shield.lean", "  entry ", entry)
    (COPY / "impl/checks/src/registry/clearance.rs").write_text(declaration)
    insert("impl/checks/src/registry/mod.rs", "mod ", module + "\n")
    insert("impl/checks/src/registry/mod.rs", " +Function::of", function + "\n")

    print(shell(commands))
    replayed = json.loads(shell("cargo run --quiet -- check clearance --json"))
    assert replayed["ok"] and replayed["passed"] > 100, replayed


if __name__ == "__main__":
    main()
