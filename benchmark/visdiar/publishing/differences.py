"""Comparing what is stored with what it should be."""

from collections.abc import Iterator
from typing import Any


def differences(stored: Any, true: Any, where: str = "") -> Iterator[str]:
    """The places where two nests of dicts, lists and values differ by more than rounding."""
    if isinstance(stored, list | tuple) and isinstance(true, list | tuple):
        stored, true = dict(enumerate(stored)), dict(enumerate(true))
    if isinstance(stored, dict) and isinstance(true, dict):
        for key in stored | true:
            yield from differences(stored.get(key), true.get(key), f"{where}.{key}".lstrip("."))
    elif stored != true and not (
        isinstance(stored, float) and isinstance(true, float) and abs(stored - true) <= 1e-6
    ):
        yield f"{where} is stored as {str(stored)[:80]}, and should be {str(true)[:80]}"
