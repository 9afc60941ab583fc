"""The proved safety logic of a field robot, its simulator, and Gymnasium environments.

Importing it registers `fieldproof/Segment-v0` and `fieldproof/Mission-v0`.
"""

from . import checked as checked
from . import envs as envs
from ._fieldproof import *  # noqa: F403
from ._fieldproof import __version__ as __version__
from .campaigns import hunt as hunt
