"""The benchmark for who speaks or signs when, from video. Names load on first use."""

from .exports import from_stub

__getattr__, __dir__, __all__ = from_stub(__name__, __file__)
