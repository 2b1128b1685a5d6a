"""Systems, protocols and papers by name, through entry points that load on first use."""

import ast
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from . import _BUILT_IN
from .errors import InputError, unknown

if TYPE_CHECKING:
    from .protocol import Protocol
    from .system import System

Kind: TypeAlias = Literal["system", "finder", "dataset", "paper", "overlay", "measure"]
FROM_FILE = "visdiar_file_"
TYPED: dict[object, str] = {}
"""The classes that were loaded by a relative `file.py:Class`, with that name."""
STAND_IN = """\
import pathlib, sys, visdiar.registry
del sys.modules[__name__]
sys.modules[__name__] = visdiar.registry.import_file(pathlib.Path({!r}))
"""


@cache
def _entries() -> list[EntryPoint]:
    every = entry_points()
    return [each for kind in get_args(Kind) for each in every.select(group=f"visdiar.{kind}s")]


def names(kind: Kind) -> list[str]:
    """The registered names of one kind."""
    return sorted({each.name for each in _entries() if each.group == f"visdiar.{kind}s"})


def expand_systems(systems: Iterable[str]) -> list[str]:
    """Each name once, with "all" standing for every registered system."""
    listed = (names("system") if each == "all" else [each] for each in systems)
    return list(dict.fromkeys(name for each in listed for name in each))


def default(kind: Kind) -> str:
    """The built-in name of a kind that has one."""
    if not (known := names(kind)):
        raise InputError(f"No {kind} is registered. Install visdiar again.")
    return min(known, key=lambda name: not _entry(kind, name).module.startswith(_BUILT_IN))


def _entry(kind: Kind, name: str) -> EntryPoint:
    found = [e for e in _entries() if (e.group, e.name) == (f"visdiar.{kind}s", name)]
    if not found:
        raise unknown(kind, name, names(kind))
    # A plugin cannot take over a built-in name.
    return min(found, key=lambda each: not each.module.startswith(_BUILT_IN))


def load(kind: Kind, name: str) -> Any:
    """The object registered under a name."""
    entry = _entry(kind, name)
    try:
        return entry.load()
    except (Exception, SystemExit) as error:
        raise InputError(
            f"The {kind} {name!r} ({entry.value}) does not load: {error!r}. "
            "Mend or uninstall its package."
        ) from error


def name_of(kind: Kind, registered: type) -> str | None:
    """The name under which a class is registered, judged without importing any plugin."""
    for name in names(kind):
        entry = _entry(kind, name)
        if getattr(sys.modules.get(entry.module), entry.attr or "", None) is registered:
            return name
    return None


def summary(kind: Kind, name: str) -> str:
    """The first line of its docstring, read from the source so that nothing is imported."""
    entry = _entry(kind, name)
    if (origin := dict(origins(entry.module)).get(entry.module)) is None:
        return ""
    try:
        body = _parse(origin).body
    except (OSError, SyntaxError, ValueError):
        return "(its source cannot be read)"
    for node in body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and node.name == entry.attr:
            return (ast.get_docstring(node) or "").partition("\n")[0]
    return ""


def origins(name: str, search: list[str] | None = None) -> Iterator[tuple[str, Path]]:
    """The files that importing a dotted name runs, outermost first, without running them."""
    parts = name.split(".")
    for depth, part in enumerate(parts, 1):
        # setuptools installs an editable package through a finder of its own.
        finders: list[Any] = [PathFinder, *(() if search else sys.meta_path)]
        if (spec := next(filter(None, (f.find_spec(part, search) for f in finders)), None)) is None:
            return
        if spec.has_location and spec.origin:
            yield ".".join(parts[:depth]), Path(spec.origin)
        if not (search := list(spec.submodule_search_locations or ())):
            return


@cache
def _parse(path: Path) -> ast.Module:
    return ast.parse(path.read_bytes())


def load_system(name: str) -> "type[System]":
    """The class for a registered name, or for `file.py:Class`."""
    from .system import System

    file, _, attribute = name.rpartition(":")
    if name.endswith(".py"):
        raise InputError(f"Name the class too, as in {name}:MySystem.")
    if file.endswith(".py"):
        module = import_file(Path(file).resolve())
        if (found := getattr(module, attribute, None)) is None:
            own = [k for k, v in vars(module).items() if isinstance(v, type) and v is not System]
            raise unknown(f"class in {file} named", attribute, own)
        if not Path(file).is_absolute():
            TYPED[found] = f"{Path(file).as_posix()}:{attribute}"
    else:
        found = load("system", name)
    if not (isinstance(found, type) and issubclass(found, System)):
        raise InputError(f"{name} is not a subclass of visdiar.System.")
    if lacking := ", ".join(sorted(found.__abstractmethods__)):
        raise InputError(f"{name} does not define {lacking}.")
    return found


def stand_ins() -> Path:
    """A folder from which any process can import, by name, what `import_file` has run here."""
    from .locations import cache_folder, replacing

    folder = cache_folder() / "plugins"
    for name, module in list(sys.modules.items()):
        if name.startswith(FROM_FILE) and not (file := folder / f"{name}.py").exists():
            with replacing(file) as scratch:
                scratch.write_text(STAND_IN.format(module.__file__), encoding="utf-8")
    return folder


def import_file(path: Path) -> ModuleType:
    """A file as a module, whose name changes with its source."""
    import hashlib

    if not path.is_file():
        raise InputError(
            f"There is no file {path}. `bench new NAME` writes a system to start from."
        )
    source = path.read_bytes()
    name = FROM_FILE + hashlib.sha256(bytes(path) + source).hexdigest()[:16]
    if name not in sys.modules:
        # Bytecode is validated by whole seconds, so it can hide a quick edit to a sibling module.
        sys.dont_write_bytecode = True
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        try:
            exec(compile(source, path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise InputError(f"{path} does not load: {error!r}.") from error
    return sys.modules[name]


def load_protocol(dataset: "str | Path | Protocol", data: Iterable[Path | str] = ()) -> "Protocol":
    """The protocol for a registered name, or for a folder with `dataset.toml`."""
    from dataclasses import replace

    from . import formats
    from .locations import data_roots

    if not isinstance(dataset, str | Path):
        return dataset
    if folder := dataset_folder(dataset):
        return replace(formats.read_manifest(folder), manifest=folder)
    protocol: Protocol = load("dataset", str(dataset))(data_roots(data))
    return protocol


def dataset_folder(dataset: str | Path) -> Path | None:
    """The folder or manifest that a dataset's name stands for; None for a registered protocol."""
    if str(dataset) in names("dataset") or not (path := Path(dataset).expanduser()).exists():
        return None
    return (path.parent if path.name == "dataset.toml" else path).resolve()
