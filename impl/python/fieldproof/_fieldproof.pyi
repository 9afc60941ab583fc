# One stub for each file of src/ that registers something.
# ruff: noqa: F403
from ._stubs.episodes import *
from ._stubs.errors import *
from ._stubs.farm import *

__version__: str
