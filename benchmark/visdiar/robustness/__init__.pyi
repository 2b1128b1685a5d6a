from ..degradation import degrade as degrade
from ..degradation import reapply as reapply
from .curves import Curves as Curves
from .curves import Point as Point
from .sweeps import sweep as sweep
