from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self, final

from .conditions import Conditions, _Fault, _Path

@final
class Orchard:
    def __new__(
        cls,
        file: _Path | None = None,
        *,
        block: Mapping[str, Any] | None = None,
        machine: Mapping[str, float] | None = None,
        stray_trees: Sequence[Mapping[str, float]] | None = None,
        long_lines: Sequence[Mapping[str, Any]] | None = None,
    ) -> Self: ...
    def run(
        self,
        *,
        conditions: Conditions | None = None,
        fault: _Fault | None = None,
        seed: int = 0,
        log: _Path | None = None,
        trace: _Path | None = None,
        svg: _Path | None = None,
        force: bool = False,
    ) -> dict[str, Any]: ...
    def turn(
        self,
        offset_m: float,
        room_m: float,
        *,
        svg: _Path | None = None,
        force: bool = False,
    ) -> dict[str, Any]: ...
    def write_masks(self, folder: _Path, *, force: bool = False) -> list[Path]: ...
