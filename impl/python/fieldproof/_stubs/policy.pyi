from collections.abc import Callable, Sequence
from typing import Any, Literal, Self, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

_Action: TypeAlias = Literal["residual", "flat"]
_Act: TypeAlias = Callable[[dict[str, NDArray[np.float32]]], ArrayLike]
_Propose: TypeAlias = Callable[[list[dict[str, Any]]], Sequence[Sequence[ArrayLike]]]
_Policy: TypeAlias = (
    Policy | _Act | Literal["zero", "random", "hostile", "adversary", "chunks", "weave"]
)

@final
class Policy:
    def __new__(
        cls,
        act: _Act,
        *,
        propose: _Propose | None = None,
        groups: Sequence[str] | None = None,
        action: _Action = "residual",
        batch: int = 64,
        name: str | None = None,
    ) -> Self: ...
