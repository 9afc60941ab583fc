from collections.abc import Sequence
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

_Fields: TypeAlias = list[tuple[str, str, list[str], int | None]]

@final
class Registered:
    @staticmethod
    def all() -> list[Registered]: ...
    @property
    def name(self) -> str: ...
    @property
    def rules(self) -> list[str]: ...
    @property
    def fields(self) -> tuple[_Fields, _Fields, _Fields]: ...
    def call(self, inputs: Sequence[Any], params: dict[str, Any]) -> list[Any]: ...
    def call_columns(
        self,
        inputs: Sequence[Any],
        params: dict[str, Any],
        columns: Sequence[NDArray[np.float64]],
    ) -> tuple[int, str] | None: ...
