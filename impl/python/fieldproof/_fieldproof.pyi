# One stub for each file of src/ that exports something.
# ruff: noqa: F403
from ._stubs.campaigns import *
from ._stubs.checked import *
from ._stubs.conditions import *
from ._stubs.drive import *
from ._stubs.episodes import *
from ._stubs.errors import *
from ._stubs.evaluation import *
from ._stubs.farm import *
from ._stubs.fleet import *
from ._stubs.orchards import *
from ._stubs.plans import *
from ._stubs.policy import *
from ._stubs.skills import *
from ._stubs.tours import *

__version__: str
