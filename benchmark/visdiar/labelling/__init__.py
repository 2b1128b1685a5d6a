"""Labelling one's own videos: the Python side of `bench diarize`."""

from .. import _from_stub

__getattr__, __dir__, __all__ = _from_stub(__name__, __file__)
