"""Looking at a dataset: its figures, its seating, and what the features see in it."""

from ..exports import from_stub

__getattr__, __dir__, __all__ = from_stub(__name__, __file__)
