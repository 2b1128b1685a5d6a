"""The benchmark for who speaks or signs when, from video. Names load on first use."""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

_BUILT_IN = ("visdiar_baselines.", "visdiar_datasets.")
"""How the modules of the plugins that ship with the harness begin."""


def _from_stub(
    package: str, file: str
) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """A package's `__getattr__`, `__dir__` and `__all__`, for the names in its `__init__.pyi`.

    Unlike with lazy_loader, a name may come from a lower layer, outside the package.
    """
    stub = ast.parse(Path(file).with_suffix(".pyi").read_bytes())
    imports = (node for node in stub.body if isinstance(node, ast.ImportFrom))
    places = {alias.name: node for node in imports for alias in node.names}

    def load(name: str) -> Any:
        if (node := places.get(name)) is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        module = import_module("." * node.level + (node.module or name), package)
        value = getattr(module, name) if node.module else module
        setattr(sys.modules[package], name, value)
        return value

    return load, lambda: sorted(places), sorted(places)


__getattr__, __dir__, __all__ = _from_stub(__name__, __file__)
