"""Keeping the value of a costly function in the cache."""

from collections.abc import Callable
from functools import update_wrapper
from pathlib import Path
from typing import Generic, ParamSpec, TypeVar

from ...digests import digest
from ...locations import cache_folder
from ..workers.usage import Usage
from . import archives, reads
from .costs import charge, counted
from .keys import files_in_use, source_digest

P = ParamSpec("P")
T = TypeVar("T")


class Step(Generic[P, T]):
    """A function whose value is kept until its arguments, its source or what it reads change.

    A path among the arguments counts by its content, and a class by its source.
    """

    def __init__(self, function: Callable[P, T]) -> None:
        self._function = function
        update_wrapper(self, function)

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> T:
        file = self._file(arguments, keywords)
        if (stored := archives.read(file, "step")) is None:
            with counted() as costs:
                value = self._function(*arguments, **keywords)
            reads.note(self._function)
            archives.write(file, step=(stored := (value, costs.steps | {file.stem: costs.own})))
        reads.inherit(self._function)
        charge(stored[1])
        found: T = stored[0]
        return found

    def stored(self, *arguments: P.args, **keywords: P.kwargs) -> tuple[T, Usage] | None:
        """The value with what it cost, if the cache holds it."""
        stored = archives.read(self._file(arguments, keywords), "step")
        return stored and (stored[0], sum(stored[1].values(), Usage()))

    def _file(self, arguments: tuple[object, ...], keywords: dict[str, object]) -> Path:
        function = self._function
        code = source_digest(function), files_in_use(function), reads.list_name(function)
        values = [source_digest(each) if isinstance(each, type) else each for each in arguments]
        return cache_folder() / "steps" / f"{digest(code, values, sorted(keywords.items()))}.zip"

    def __reduce__(self) -> str:
        return self._function.__qualname__


def cached(function: Callable[P, T]) -> Step[P, T]:
    """Decorate a function of a module, such as a network's pass over a whole track. See `Step`."""
    return Step(function)
