"""Times array calls of the shield beside a plain Rust loop on the same inputs.

The two take turns, and each is timed at its best, since the machine may be noisy. The argument is
the built `main.rs`.
"""

import subprocess
import sys
import tempfile
import timeit
from typing import Any

import numpy as np

from fieldproof import checked

ROWS = 200_000
TURNS = 30
RUST = [sys.argv[1], "arrays"]


def inputs(spread: float) -> Any:
    """A row for each input. With a spread of 1 each rule acts often, and with 0.01 none does."""
    centres = np.array([0.02, 3, 0.02, 3, 0, 3, 3, 1, 5, 20])
    ranges = np.array([0.25, 4, 0.2, 3, 2.5, 2, 2, 0, 1.5, 20])
    shares = np.random.default_rng(0).uniform(-spread, spread, (10, ROWS))
    return centres[:, None] + ranges[:, None] * shares


def compare(name: str, columns: Any) -> None:
    rust_s = python_s = np.inf
    with tempfile.NamedTemporaryFile() as file:
        columns.T.tofile(file.name)
        for _ in range(TURNS):
            seconds, codes = subprocess.check_output([*RUST, file.name]).split()
            assert int(codes) == checked.shield(*columns).violated.sum()
            times = timeit.repeat(lambda: checked.shield(*columns), number=1, repeat=5)
            rust_s, python_s = min(rust_s, float(seconds)), min(python_s, *times)
    print(
        f"{name}: {ROWS / rust_s / 1e6:.1f} million a second in Rust,"
        f" {ROWS / python_s / 1e6:.1f} in Python: {rust_s / python_s:.0%}"
    )


compare("Each rule acts", inputs(1))
compare("No rule acts", inputs(0.01))
one = inputs(1)[:, 0].tolist()
best_s = min(timeit.repeat(lambda: checked.shield(*one), number=100, repeat=100)) / 100
print(f"A call with single values: {best_s * 1e6:.1f} µs")
