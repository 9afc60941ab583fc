from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Self, TypeAlias, final

_Path: TypeAlias = str | PathLike[str]
_Fields: TypeAlias = str | Sequence[str]
_Scenario: TypeAlias = _Path | Mapping[str, Any]
_Traffic: TypeAlias = bool | Sequence[str]
_Fault: TypeAlias = tuple[str, float]

@final
class Conditions:
    def __new__(
        cls,
        kind: Literal["dry", "wet", "shifted"] = "dry",
        *,
        soil_water: float | None = None,
        noise: bool = False,
        grip: int = 0,
    ) -> Self: ...
