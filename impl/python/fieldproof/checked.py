"""The checked functions, on single values and on numpy arrays.

Each function of the registry is here by its name, as in `checked.stop_cap(room=4)`. `FUNCTIONS`
has them all, and `print(checked.shield.__doc__)` lists the inputs, parameters and outputs of one.
"""

import inspect
from collections import namedtuple
from collections.abc import Iterator, Sequence
from itertools import islice
from keyword import iskeyword
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays
from ._fieldproof import Error, Refused, Registered

# Rust gets so many rows at a time. They stay in the cache, and Ctrl-C is heard between two calls.
_ROWS = 16384
_SINGLE = frozenset([float, int, bool, str, np.float64])
_DOUBLE = np.dtype(np.float64)
_DTYPES = {"float": np.float64, "bool": np.bool_, "int": np.int64, "str": np.intp}


class _Field(NamedTuple):
    name: str
    kind: str
    words: Sequence[str]
    length: int | None
    """The length of the last axis, if one value is a row."""

    def columns(self, value: Any) -> list[NDArray[Any]]:
        """The columns of an array, or none for one value that serves all rows."""
        if self.kind == "other" or type(value) in _SINGLE:
            return []
        read = _arrays.array if self.kind == "str" else _arrays.reals
        array = read(self.name, value)
        if array.ndim <= (self.length is not None):
            return []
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

    def joined(self, columns: Iterator[NDArray[Any]]) -> NDArray[Any]:
        """The array of this output, from as many columns as it takes."""
        array = (
            np.stack([*islice(columns, self.length)], axis=-1)
            if self.length
            else next(columns)
        )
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
        self._input_names = [field.name for field in self._inputs]
        self._param_names = {field.name for field in self._params}
        self._dtypes = [
            _DTYPES.get(field.kind)
            for field in self._outputs
            for _ in range(field.length or 1)
        ]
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

    def __call__(self, *inputs: Any, **params: Any) -> Any:
        if params or len(inputs) != len(self._inputs):
            inputs, params = self._bound(inputs, params)
        if _SINGLE.issuperset(map(type, inputs)):
            outputs = self._registered.call(inputs, params)
        else:
            outputs = self._on_any(inputs, params)
        return outputs[0] if len(outputs) == 1 else tuple.__new__(self._result, outputs)

    def _bound(
        self, values: tuple[Any, ...], named: dict[str, Any]
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The inputs and the parameters. `Signature.bind` is slow, so it only words the error."""
        params = named.copy()
        rest = self._input_names[len(values) :]
        inputs = (*values, *[params.pop(name) for name in rest if name in params])
        if len(inputs) != len(self._inputs) or not self._param_names.issuperset(params):
            self.__signature__.bind(*values, **named)
        return inputs, params

    def _on_any(self, inputs: Sequence[Any], params: dict[str, Any]) -> list[Any]:
        columns = list(map(_Field.columns, self._inputs, inputs))
        given = [... if some else _single(it) for some, it in zip(columns, inputs)]
        arrays = [column for some in columns for column in some]
        if not arrays:
            return self._registered.call(given, params)
        if None in self._dtypes:
            raise Error(f"{self.__name__} gives lists or dicts, so it takes no arrays")
        shape = _broadcast(arrays)
        outputs = [np.empty(shape, dtype) for dtype in self._dtypes]
        if 0 in shape:
            # There is no block, and the rest is still to be checked.
            self._registered.call_columns(
                given, params, [np.empty(0) for _ in arrays + outputs]
            )
        with _blocks(arrays, outputs) as blocks:
            for block in blocks:
                if refused := self._registered.call_columns(given, params, block):
                    at = np.unravel_index(blocks.iterindex + refused[0], shape)
                    raise Refused(f"at {list(map(int, at))}: {refused[1]}")
        filled = iter(outputs)
        return [field.joined(filled) for field in self._outputs]

    def __repr__(self) -> str:
        return f"<checked function {self.__name__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return __getattr__, (self.__name__,)


def _broadcast(arrays: list[NDArray[Any]]) -> tuple[int, ...]:
    shapes = {array.shape for array in arrays}
    try:
        return shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        listed = ", ".join(str(array.shape) for array in arrays)
        raise Error(f"the shapes {listed} do not broadcast") from None


def _blocks(inputs: list[NDArray[Any]], outputs: list[NDArray[Any]]) -> Any:
    """Runs of doubles from the broadcast inputs, and into the outputs. numpy copies only those
    that are not such runs already."""
    flags: Any = [["readonly", "contig", "aligned"]] * len(inputs)
    flags += [["writeonly", "contig", "aligned"]] * len(outputs)
    return np.nditer(
        inputs + outputs,
        ["external_loop", "buffered", "zerosize_ok"],
        flags,
        [_DOUBLE] * len(flags),
        order="C",
        casting="unsafe",
        buffersize=_ROWS,
    )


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
