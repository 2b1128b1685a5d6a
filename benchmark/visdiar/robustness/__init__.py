"""Degraded inputs, and how each system's error grows with them."""

from ..exports import from_stub

__getattr__, __dir__, __all__ = from_stub(__name__, __file__)
