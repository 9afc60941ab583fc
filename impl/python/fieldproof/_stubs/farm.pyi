from collections.abc import Sequence
from os import PathLike
from typing import Any, Self, final

@final
class Params:
    def __new__(
        cls, file: str | PathLike[str] | None = None, *, toml: str | None = None
    ) -> Self: ...
    def to_toml(self) -> str: ...
    def to_dict(self) -> dict[str, Any]: ...

@final
class Map:
    def __new__(
        cls,
        file: str | PathLike[str] | None = None,
        *,
        seed: int | None = None,
        home: Sequence[float] | None = None,
        params: Params | None = None,
    ) -> Self: ...
    @property
    def fields(self) -> list[str]: ...
    @property
    def notes(self) -> list[str]: ...
