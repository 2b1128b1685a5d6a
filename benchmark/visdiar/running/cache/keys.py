"""The code and the weights that a cache key stands for."""

import ast
import os
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from ... import _BUILT_IN
from ...digests import digest, file_digest, sha256
from ...errors import InputError
from ...registry import origins
from ...system import System

HARNESS = Path(__file__).parents[2]
INSTALLED = [Path(sysconfig.get_path(kind)) for kind in ("purelib", "platlib")]
_in_use: list[str] = []


def weight_files(system: System) -> tuple[Path, ...]:
    """The files that a system declares, with those in each folder."""
    # A system may also have a parameter of this name.
    named = declared() if callable(declared := getattr(system, "weights", None)) else ()
    paths = map(Path, [named] if isinstance(named, str | Path) else named)
    files = (f for path in paths for f in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    return tuple(filter(Path.is_file, files))


def files_digest(system: System) -> str:
    """A digest of the files that a system declares, and of those that its parameters name."""
    named: list[object] = []
    for path in named_paths(system.parameters):
        if path.is_file():
            named.append(path)
        elif not Path.cwd().is_relative_to(path.resolve()):
            # By size and time, since a folder that only happens to bear the name may be huge.
            stats = ((file, file.stat()) for file in sorted(path.rglob("*")) if file.is_file())
            named += [(str(file), stat.st_size, stat.st_mtime_ns) for file, stat in stats]
    return digest(weight_files(system), named)


def named_paths(value: object) -> Iterator[Path]:
    """The files and folders that a parameter's value names, as text or as paths."""
    if isinstance(value, str | Path):
        if os.path.exists(path := os.path.expanduser(value)):  # noqa: PTH110, PTH111
            yield Path(path)
    elif isinstance(value, Mapping | list | tuple):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from named_paths(each)


def use_files(files: str) -> None:
    """Give the `files_digest` of the system that runs in this worker from now on."""
    _in_use[:] = [files]


def files_in_use(owner: Any) -> str:
    """That digest, for a plugin's feature or step. Built-in ones read no system's files."""
    return "" if owner.__module__.startswith((*_BUILT_IN, "visdiar.")) else "".join(_in_use)


def source_digest(cls: Any) -> str:
    """A digest of a class or function: its modules, their imports, and the harness's decoding.

    An installed library counts by when it was installed, not by its source.
    """
    return _source(cls)[0]


def source_files(cls: Any) -> dict[Path, str]:
    """The files behind `source_digest`, each with the SHA-256 that it had then."""
    return {file: sha for file, sha in _source(cls)[1].items() if isinstance(file, Path)}


def reread_sources() -> None:
    """Forget the digests of code, which may have been edited while this process lived."""
    _source.cache_clear()


def changed(files: Mapping[Path, str]) -> list[Path]:
    """Those files that no longer have this SHA-256."""
    return [file for file, sha in files.items() if not file.is_file() or file_digest(file) != sha]


@cache
def _source(cls: Any) -> tuple[str, dict[Path | str, str]]:
    found: dict[Path | str, str] = {}
    typed_in = []
    for base in getattr(cls, "__mro__", [cls]):
        module = sys.modules.get(base.__module__)
        if base.__module__.partition(".")[0] in {"visdiar", *sys.stdlib_module_names}:
            continue
        if (file := getattr(module, "__file__", None)) and Path(file).is_file():  # Not "<stdin>".
            _follow(Path(file), getattr(module, "__package__", None) or "", found)
        # Such a class can depend on variables that no file shows.
        if not file or base.__module__ == "__main__" or "<locals>" in base.__qualname__:
            typed_in.append(base)
    return digest(cls.__qualname__, sorted(found.values()), typed_in, _harness_digest()), found


@cache
def _harness_digest() -> str:
    names = (
        "turns",
        "recording",
        "feature",
        "inputs/tracks",
        "running/people",
        "protocol",
        "running/cache/features",
        "running/fit_predict",
    )
    core = [HARNESS / f"{name}.py" for name in names]
    decoding = sorted((HARNESS / "media").glob("*.py"))
    return digest([sha256(file) for file in (*core, *decoding)], _installed("av"))


def _follow(file: Path, package: str, found: dict[Path | str, str]) -> None:
    if file in found:
        return
    found[file] = sha256(file)
    if file.suffix != ".py":
        return
    for name in _imports(file, package):
        top = name.partition(".")[0]
        if top in {"visdiar", *sys.stdlib_module_names}:
            continue
        for module, origin in origins(name):
            if module == top and not package:
                _require_neighbour(file, top, origin)
            if top != package.partition(".")[0] and any(map(origin.is_relative_to, INSTALLED)):
                found[module] = _installed(module)
                break
            inside = module if origin.stem == "__init__" else module.rpartition(".")[0]
            _follow(origin, inside, found)


def _require_neighbour(file: Path, name: str, origin: Path) -> None:
    """A script's folder comes last on the path, so another module can hide one beside it."""
    for _, own in origins(name, [str(file.parent)]):
        if not (own.samefile(file) or own.samefile(origin)):
            raise InputError(
                f"{file.name} imports {name}, but here that name means {origin}. Rename {own}."
            )


def _imports(file: Path, package: str) -> Iterator[str]:
    nodes: list[ast.AST] = [ast.parse(file.read_bytes())]
    for node in nodes:
        # No expression holds an import, and they are most of the tree.
        nodes += (each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr))
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def _installed(name: str) -> str:
    return repr([(module, origin.stat().st_mtime_ns) for module, origin in origins(name)])
