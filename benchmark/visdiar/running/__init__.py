"""Running a system on a protocol: folds, cache, executors and contract checks."""

from .. import _from_stub

__getattr__, __dir__, __all__ = _from_stub(__name__, __file__)
