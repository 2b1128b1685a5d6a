"""Looking at a dataset: its figures, its seating, and what the features see in it."""

from .. import _from_stub

__getattr__, __dir__, __all__ = _from_stub(__name__, __file__)
