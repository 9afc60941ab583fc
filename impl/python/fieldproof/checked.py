"""The checked functions, on single values and on numpy arrays.

Each function of the registry is here by its name, as in `checked.stop_cap(room=4)`. `FUNCTIONS`
has them all, and `print(checked.shield.__doc__)` lists the inputs, parameters and outputs of one.
"""

import inspect
from collections import namedtuple
from collections.abc import Sequence
from keyword import iskeyword
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._fieldproof import Error, Refused, Registered

# Rust gets so many rows at a time. They stay in the cache, and Ctrl-C is heard between two calls.
_ROWS = 16384
_DTYPES = {"float": np.float64, "bool": np.bool_, "int": np.int64, "str": np.intp}


class _Field(NamedTuple):
    name: str
    kind: str
    words: Sequence[str]
    length: int | None
    """That of the last axis, if one value is a row."""

    def is_many(self, value: Any) -> bool:
        if self.kind == "other" or isinstance(value, float | int | str):
            return False
        return self.array(value).ndim > (self.length is not None)

    def array(self, value: Any) -> NDArray[Any]:
        if np.ma.is_masked(value):
            raise Error(f"{self.name} has masked values: fill them first")
        try:
            array = np.asarray(value)
            if array.dtype == object:
                array = np.array(array.tolist())
        except (TypeError, ValueError) as cause:
            raise Error(f"{self.name} is not an array of numbers: {cause}") from None
        if self.kind != "str" and array.dtype.kind not in "biuf":
            raise Error(f"{self.name} must be real numbers, not {array.dtype}")
        return array

    def columns(self, value: Any) -> list[NDArray[Any]]:
        if self.kind == "other":
            return []
        array = self.array(value)
        if self.kind == "str":
            matches = array.astype(str)[..., None] == np.array(self.words)
            if not matches.any(axis=-1).all():
                raise Error(f"{self.name} must be one of {', '.join(self.words)}")
            array = matches.argmax(axis=-1)
        if self.length is None:
            return [array]
        if array.shape[-1:] != (self.length,):
            raise Error(f"the last axis of {self.name} must have {self.length} values")
        return [array[..., at] for at in range(self.length)]

    def joined(self, columns: list[NDArray[Any]]) -> NDArray[Any]:
        array = np.stack(columns, axis=-1) if self.length else columns[0]
        return np.array(self.words)[array] if self.kind == "str" else array

    def __str__(self) -> str:
        kinds = {"str": " | ".join(self.words), "other": "a list or a dict"}
        row = f", {self.length} of them" if self.length else ""
        return f"    {self.name}: {kinds.get(self.kind, self.kind)}{row}"


class Function:
    """A checked function.

    Inputs come by position or by name, and parameters that are not to have their defaults by name.
    One output is returned alone, and several as a named tuple. An input that is a number, a flag or
    a word may be an array of them. These broadcast, and each output is then an array too.
    """

    def __init__(self, registered: Registered) -> None:
        self._registered = registered
        self._inputs, self._params, self._outputs = (
            [_Field(name + "_" * iskeyword(name), *rest) for name, *rest in fields]  # type: ignore[arg-type]
            for fields in registered.fields
        )
        self.__name__ = registered.name
        self._result = namedtuple(self.__name__, [it.name for it in self._outputs])  # type: ignore[misc]
        self._result.__reduce__ = lambda it: (_result, (self.__name__, *it))  # type: ignore[assignment, method-assign, misc]
        one = inspect.Parameter
        self.__signature__ = inspect.Signature(
            [one(it.name, one.POSITIONAL_OR_KEYWORD) for it in self._inputs]
            + [one(it.name, one.KEYWORD_ONLY, default=...) for it in self._params]
        )
        parts = {
            "Inputs": self._inputs,
            "Parameters": self._params,
            "Outputs": self._outputs,
        }
        self.__doc__ = f"The mirror of Lean's {', '.join(registered.rules)}." + "".join(
            "\n".join([f"\n\n{title}:", *map(str, fields)])
            for title, fields in parts.items()
            if fields
        )

    def __call__(self, *values: Any, **named: Any) -> Any:
        params = self.__signature__.bind(*values, **named).arguments
        inputs = [params.pop(field.name) for field in self._inputs]
        if any(map(_Field.is_many, self._inputs, inputs)):
            outputs = self._on_arrays(inputs, params)
        else:
            outputs = self._registered.call(list(map(_single, inputs)), params)
        return outputs[0] if len(outputs) == 1 else self._result(*outputs)

    def _on_arrays(self, inputs: list[Any], params: dict[str, Any]) -> list[Any]:
        if any(field.kind == "other" for field in self._outputs):
            raise Error(f"{self.__name__} gives lists or dicts, so it takes no arrays")
        columns = list(map(_Field.columns, self._inputs, inputs))
        # No block is called for an empty array, and its parameters are still to be checked.
        self._registered.check_params(params)
        with self._blocks([column for some in columns for column in some]) as blocks:
            for block in blocks:
                each = iter(block)
                given = [
                    [next(each) for _ in some] or value
                    for some, value in zip(columns, inputs, strict=True)
                ]
                if refused := self._registered.call_columns(given, params, list(each)):
                    shape = blocks.operands[-1].shape
                    at = np.unravel_index(blocks.iterindex + refused[0], shape)
                    raise Refused(f"at {list(map(int, at))}: {refused[1]}")
            filled = iter(blocks.operands[sum(map(len, columns)) :])
        return [
            field.joined([next(filled) for _ in range(field.length or 1)])
            for field in self._outputs
        ]

    def _blocks(self, columns: list[NDArray[Any]]) -> Any:
        """Runs of doubles from the broadcast inputs, and into new outputs. numpy copies only
        those that are not such runs already."""
        try:
            shape = np.broadcast_shapes(*(column.shape for column in columns))
        except ValueError:
            shapes = ", ".join(str(column.shape) for column in columns)
            raise Error(f"the shapes {shapes} do not broadcast") from None
        outputs: list[NDArray[Any]] = [
            np.empty(shape, _DTYPES[field.kind])
            for field in self._outputs
            for _ in range(field.length or 1)
        ]
        modes = ["readonly"] * len(columns) + ["writeonly"] * len(outputs)
        flags: Any = [[mode, "contig", "aligned"] for mode in modes]
        return np.nditer(
            columns + outputs,
            ["external_loop", "buffered", "zerosize_ok"],
            flags,
            [np.float64] * len(modes),
            order="C",
            casting="unsafe",
            buffersize=_ROWS,
        )

    def __repr__(self) -> str:
        return f"<checked function {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return __getattr__, (self.__name__,)


def _single(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _result(name: str, *outputs: Any) -> Any:
    return FUNCTIONS[name]._result(*outputs)


FUNCTIONS = {each.name: Function(each) for each in Registered.all()}
"""Each checked function by its name."""


def __getattr__(name: str) -> Function:
    if name not in FUNCTIONS:
        raise AttributeError(f"there is no checked function {name!r}")
    return FUNCTIONS[name]


def __dir__() -> list[str]:
    return ["FUNCTIONS", "Function", *FUNCTIONS]
