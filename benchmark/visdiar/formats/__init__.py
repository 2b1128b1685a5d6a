"""Readers and writers of turns, scored regions and dataset manifests."""

from ..exports import from_stub

__getattr__, __dir__, __all__ = from_stub(__name__, __file__)
