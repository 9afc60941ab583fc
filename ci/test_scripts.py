"""Tests ci/full and ci/variants.py, each on a small checkout of its own."""

import shutil
import subprocess
from pathlib import Path

import pytest
from variants import MIRRORS, ROOT, Program, Variant, Workshop

JOBS = """
job part-1 "" "echo 1 >>target/ran" "The first"
job part-2 "" "test -e target/mended; echo 2 >>target/ran" "The second"
job last "" "echo 3 >>target/ran" "The third"
job data "" "skip 'no data'" "One that is skipped"
job tool "no-such-tool" true "One that lacks a tool"
job filter "" 'rust_tests --lib -- "$(cat target/filter)"' "One with a filter"
"""
LIBRARY = """const STEP: i32 = 1;

pub fn next(x: [i32; 1]) -> i32 {
    x[0] + STEP
}

#[test]
fn adds() {}
"""
FILES = {
    ".gitignore": "/target\n",
    "Cargo.toml": f"""[workspace]
[package]
name = "small"
edition = "2024"
[lib]
path = "{MIRRORS}/lib.rs"
""",
    f"{MIRRORS}/lib.rs": LIBRARY,
    "src/main.rs": 'fn main() { print!("{}", small::next([5])) }',
    "ci/jobs.sh": JOBS,
}


def commit(checkout: Path) -> None:
    git = "git -c user.name=Test -c user.email=test@example.org -c commit.gpgsign=false"
    script = f"git init -q && git add -A && {git} commit -q --allow-empty -m Next"
    subprocess.run(script, shell=True, cwd=checkout, check=True)


@pytest.fixture
def checkout(tmp_path: Path) -> Path:
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for script in ("ci/full", "ci/tools.sh"):
        shutil.copy(ROOT / script, tmp_path / script)
    (tmp_path / "target").mkdir()
    subprocess.run(["cargo", "generate-lockfile"], cwd=tmp_path, check=True)
    commit(tmp_path)
    return tmp_path


def full(checkout: Path, arguments: str, status: int = 0) -> tuple[str, str]:
    """The numbers of the jobs that ran to their end, and all that was printed."""
    ran = checkout / "target/ran"
    ran.write_text("")
    command = [checkout / "ci/full", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True)
    printed = " ".join((done.stdout + done.stderr).split())
    assert done.returncode == status, printed
    return ran.read_text().replace("\n", ""), printed


def test_a_run_stops_at_a_failure_and_resumes_there(checkout: Path) -> None:
    ran, printed = full(checkout, "part last", status=1)
    assert ran == "1" and "part-2 FAILED" in printed and "last not run" in printed
    assert full(checkout, "--keep-going part last", status=1)[0] == "3"
    (checkout / "target/mended").touch()
    assert full(checkout, "part last")[0] == "2"
    assert full(checkout, "part last")[0] == ""
    assert full(checkout, "--again part")[0] == "12"
    ran, printed = full(checkout, "--list")
    assert ran == "" and "part-2 passed in" in printed and "tool not run" in printed


def test_a_pass_counts_only_for_its_commit_and_a_clean_tree(checkout: Path) -> None:
    assert full(checkout, "last")[0] == "3"
    (checkout / "new").touch()
    assert full(checkout, "part-1 last")[0] == "13"
    (checkout / "new").unlink()
    assert full(checkout, "part-1 last")[0] == "1"
    commit(checkout)
    assert full(checkout, "part-1 last")[0] == "13"


def test_a_missing_tool_or_job_is_found_before_any_work(checkout: Path) -> None:
    ran, printed = full(checkout, "", status=1)
    assert ran == "" and "no-such-tool is needed" in printed
    ran, printed = full(checkout, "last par", status=2)
    assert ran == "" and "there is no job par" in printed


def test_a_skipped_job_has_not_passed(checkout: Path) -> None:
    assert "data skipped" in full(checkout, "data")[1]
    assert "data not run" in full(checkout, "--list")[1]


def test_a_filter_that_matches_no_test_fails(checkout: Path) -> None:
    (checkout / "target/filter").write_text("subtracts")
    assert "no test matches" in full(checkout, "filter", status=1)[1]
    (checkout / "target/filter").write_text("adds")
    assert "1 passed" in full(checkout, "filter")[1]


def test_each_variant_computes_what_its_own_text_says(checkout: Path) -> None:
    def output(program: Program) -> str:
        return subprocess.check_output(program.path, env=program.environment, text=True)

    changes = [("+", "-"), ("= 1", "= 3"), ("+ STEP", "+ true"), ("+", "*")]
    variants = [Variant(f"{MIRRORS}/lib.rs", LIBRARY.replace(*it)) for it in changes]
    unchanged = []
    verdicts = Workshop("variants", ["build"], checkout).judge(
        variants, lambda it: unchanged.append(output(it)), lambda _, it: output(it)
    )
    # Those that share a build come first.
    assert list(verdicts) == [(0, "4"), (3, "5"), (1, "8"), (2, None)]
    assert unchanged == ["6"]
