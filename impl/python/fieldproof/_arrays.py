"""What counts as an array of numbers. numpy alone would take None as NaN, and "1" as 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._fieldproof import Error


def array(name: str, value: Any) -> NDArray[Any]:
    """The value as an array of any type. An error starts with the name."""
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return value
    if np.ma.is_masked(value):
        raise Error(f"{name} has masked values: fill them first")
    try:
        found = np.asarray(value)
        return np.array(found.tolist()) if found.dtype.hasobject else found
    except (TypeError, ValueError) as cause:
        raise Error(f"{name} is not an array of numbers: {cause}") from None


def reals(name: str, value: Any) -> NDArray[Any]:
    """The value as an array of any real type."""
    found = array(name, value)
    if found.dtype.kind not in "biuf":
        raise Error(f"{name} must be real numbers, not {found.dtype}")
    return found


def doubles(name: str, value: Any) -> NDArray[np.float64]:
    """A copy of the value as doubles, in C order."""
    return reals(name, value).astype(np.float64, order="C")
