"""Numba compilation that keeps a function's type, and waits until the function is called."""

from collections.abc import Callable
from functools import cache, cached_property, partial, update_wrapper
from typing import Any, TypeVar, cast

from . import _BUILT_IN

F = TypeVar("F", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[F], F]:
    """`numba.njit`, cached on disk and free of the GIL.

    Numba's cache watches only the kernel's own file, so a kernel uses no kernel or constant of
    another file.
    """

    def wrap(function: F) -> F:
        return cast(F, _Kernel(function, options))

    return wrap


def load_numba_if_needed() -> None:
    """Import numba now if a module with a kernel has been imported."""
    if _Kernel.any_made:
        _quick_cache()


class _Kernel:
    """Importing numba takes half a second, which a process that only plans a run can save."""

    any_made = False

    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._function, self._options = function, options
        update_wrapper(self, function)
        _Kernel.any_made = True

    @cached_property
    def _compiled(self) -> Any:
        import numba

        try:
            compiled = numba.njit(cache=True, nogil=True, **self._options)(self._function)
            if self._function.__module__.startswith(_BUILT_IN):
                compiled._cache = _quick_cache()(self._function)
            return compiled
        except RuntimeError:  # Installation and home are both read-only, as in a container.
            return numba.njit(nogil=True, **self._options)(self._function)

    @property
    def _numba_type_(self) -> Any:
        """How numba sees this object, so that one kernel can call another."""
        return self._compiled._numba_type_

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self._compiled(*arguments, **keywords)


@cache
def _quick_cache() -> Any:
    """Numba's cache, without loading all that compiling needs: 0.3 s in each process.

    A kernel that hashes text would need more, so this is only for our own, which are tested.
    """
    from numba.core.caching import FunctionCache
    from numba.core.runtime import rtsys

    class QuickCache(FunctionCache):  # type: ignore[misc]
        def load_overload(self, signature: Any, context: Any) -> Any:
            # Compiled code needs only the runtime. The compiler refreshes the context itself.
            context.refresh = partial(rtsys.initialize, context)
            try:
                return super().load_overload(signature, context)
            finally:
                del context.refresh

    return QuickCache
