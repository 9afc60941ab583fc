"""Runs the commands of the manual and of `--help` on the release build, and follows the links.

A block marked `sh` or `console` needs only the installed command, and runs here. One marked `bash`
works on a checkout, and the scripts of `ci/full` do what it shows. Blocks of Rust are doctests, and
those of Python and C are run by the tests of these languages.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
PICTURES = {
    "drive.svg": "run --map examples/farm.geojson --policy hostile --traffic",
    "farm.svg": "plan F03 F15 F24 F28 F30 F41 F44 F55",
}
PATH = f"{ROOT / 'target/release'}{os.pathsep}{os.environ['PATH']}"


def shell(script: str, folder: Path) -> str:
    """Each command must succeed, but for one whose comment says that it exits with 1."""
    script = re.sub(r"(?m) +#.*exits with 1.*", " && exit 9 || test $? = 1", script)
    done = subprocess.run(
        ["bash", "-exo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"PATH": PATH},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def blocks(page: Path, *kinds: str) -> list[tuple[str, str]]:
    found = re.findall(r"(?ms)^```(\w*)\n(.*?)^```$", page.read_text())
    return [(kind, text) for kind, text in found if kind in kinds]


def helps(command: str = "fieldproof") -> Iterator[tuple[str, str]]:
    """Each command that has none below it, with its help."""
    text = shell(f"{command} --help", ROOT)
    listed = text.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"(?m)^  (?!help)([a-z]+)", listed):
        yield from helps(f"{command} {name}")
    if not listed:
        yield command, text


HELPS = dict(helps())
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@pytest.mark.parametrize("command", HELPS)
def test_the_examples_of_a_command_run(command: str, tmp_path: Path) -> None:
    examples = HELPS[command].partition("\nExamples:\n")[2]
    assert command in examples
    for file in ["examples/farm.geojson", "docs/port.py"]:
        shutil.copy(ROOT / file, tmp_path)
    shell(examples, tmp_path)


@each_page
def test_the_commands_of_a_page_run(page: Path, tmp_path: Path) -> None:
    for folder in ["docs", "examples"]:
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for kind, text in blocks(page, "sh", "console"):
        if kind == "sh":
            shell(text, tmp_path)
        for command, printed in re.findall(r"(?ms)^\$ (.*?)\n(.*?)(?=^\$ |\Z)", text):
            assert shell(command, tmp_path) == printed


@pytest.mark.parametrize("picture", PICTURES)
def test_a_picture_is_what_its_command_draws(picture: str, tmp_path: Path) -> None:
    shell(f"fieldproof {PICTURES[picture]} --svg {tmp_path / picture}", ROOT)
    is_fresh = (tmp_path / picture).read_text() == (ROOT / "docs" / picture).read_text()
    assert is_fresh


@each_page
def test_a_page_names_only_options_that_exist(page: Path) -> None:
    for command, text in HELPS.items():
        for words in re.findall(
            rf"`(?:{command}|{command[11:]}) ([^`]*)`", page.read_text()
        ):
            for option in re.findall(r"(?<!\S)--[a-z-]+", words):
                assert re.search(rf"{option}\b", text), f"{command} has no {option}"


@each_page
def test_the_rust_of_a_page_is_a_doctest(page: Path) -> None:
    listed = (ROOT / "impl/fieldproof/manual.rs").read_text()
    assert str(page.relative_to(ROOT)) in listed or not blocks(page, "rust")


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


@each_page
def test_the_links_of_a_page_lead_somewhere(page: Path) -> None:
    for file, anchor in re.findall(
        r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()
    ):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@each_page
def test_the_readme_lists_a_page(page: Path) -> None:
    assert page == PAGES[0] or f"({page.relative_to(ROOT)})" in PAGES[0].read_text()
