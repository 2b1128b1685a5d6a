"""A system with its parameters set, and what a result says of it."""

import dataclasses
import inspect
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any, get_type_hints

import numpy as np
from pydantic import PydanticUserError, TypeAdapter, ValidationError
from pydantic_core import to_json

from .. import registry
from ..errors import InputError, unknown
from ..inputs.kinds import INPUTS
from ..results.result import Method
from ..system import System
from .local_paths import parameter_path
from .workers.process import blamed


def parse_assignments(assignments: Iterable[str], option: str = "--set") -> dict[str, str]:
    """`["a=1"]` as `{"a": "1"}`."""
    parsed: dict[str, str] = {}
    for text in assignments:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{option} takes NAME=VALUE, not {text!r}.")
        name, value = name.strip().replace("-", "_"), value.strip()
        if parsed.setdefault(name, value) != value:
            raise InputError(
                f"{option} gives {name} twice. Keep one, or run both with "
                f"`bench run --sweep {name}={parsed[name]},{value}`."
            )
    return parsed


def parse_sweeps(sweeps: Iterable[str]) -> dict[str, list[str]]:
    """`["a=1,2"]` as `{"a": ["1", "2"]}`. A comma inside square brackets belongs to its value."""
    parsed = parse_assignments(sweeps, "--sweep")
    return {k: [v.strip() for v in re.split(r",(?![^\[]*\])", text)] for k, text in parsed.items()}


def parameter_fields(kind: type[System]) -> dict[str, dataclasses.Field[Any]]:
    """A system's parameters, by name."""
    return {each.name: each for each in dataclasses.fields(kind) if each.init}  # type: ignore[arg-type]


def configure(
    system: str | type[System] | System, parameters: Mapping[str, object] | None = None
) -> System:
    """An instance of a system, with parameters converted to their declared types and checked."""
    with blamed():
        return _configured(system, parameters)


def _configured(
    system: str | type[System] | System, parameters: Mapping[str, object] | None
) -> System:
    if isinstance(system, str):
        kind = registry.load_system(system)
    elif isinstance(system, type):
        kind = system
    elif parameters:
        kind, parameters = type(system), {**system.parameters, **parameters}
    else:
        for name, field in parameter_fields(type(system)).items():
            if re.match(r"(typing\.)?(Annotated|Literal)\[", str(field.type)):
                _typed(type(system), name, getattr(system, name))
        return system
    if isinstance(kind.inputs, str):
        raise InputError(f'The inputs of {kind.__name__} must be a tuple: ("{kind.inputs}",).')
    for each in (*kind.inputs, *kind.optional_inputs):
        if each not in INPUTS:
            raise unknown(f"input (declared by {kind.__name__})", each, INPUTS)
    values = {name: _typed(kind, name, value) for name, value in (parameters or {}).items()}
    try:
        return kind(**values)
    except (TypeError, ValueError) as error:
        raise InputError(f"{system_name(kind)} cannot be set up: {error}") from error


def _typed(kind: type[System], name: str, value: object) -> object:
    if name not in (fields := parameter_fields(kind)):
        raise unknown(f"parameter of {system_name(kind)} named", name, fields)
    owner = next(base for base in kind.__mro__ if name in inspect.get_annotations(base))
    alone = SimpleNamespace(__annotations__={name: fields[name].type})
    try:  # Other annotations may name what only a type checker imports.
        scope = vars(sys.modules[owner.__module__])
        hint = get_type_hints(alone, scope, vars(owner), include_extras=True)[name]
        adapter: TypeAdapter[object] = TypeAdapter(hint)
    except (NameError, PydanticUserError):
        if isinstance(value, str):
            raise InputError(
                f"{name} of {system_name(kind)} cannot be given as text. Set it from Python."
            ) from None
        return value
    try:
        return adapter.validate_python(value)
    except ValidationError as error:
        fault = error.errors()[0]["msg"]
    try:  # Lists and "nothing" have no spelling on a command line but JSON's.
        return adapter.validate_json("null" if str(value).lower() == "none" else str(value))
    except ValidationError:
        raise InputError(f"{name}={value} does not suit {system_name(kind)}: {fault}.") from None


def system_name(kind: type[System]) -> str:
    """Its registered name, else `file.py:Class`, else the name of its class."""
    if name := registry.name_of("system", kind):
        return name
    if kind.__module__.startswith(registry.FROM_FILE):
        return f"{Path(inspect.getfile(kind)).name}:{kind.__name__}"
    return kind.__name__


def declared(system: System) -> Method:
    """What a system says of itself before it runs."""
    kind = type(system)
    fields = parameter_fields(kind)
    own = inspect.cleandoc(kind.__doc__ or "").partition("\n")[0]
    return Method(
        system=system_name(kind),
        class_name=kind.__name__,
        # A dataclass without a docstring is given its signature as one.
        description="" if own.startswith(f"{kind.__name__}(") else own,
        parameters={name: _plain(value) for name, value in system.parameters.items()},
        changed=tuple(k for k, v in system.parameters.items() if _differs(v, _default(fields[k]))),
        inputs=kind.inputs,
        named=kind.named,
        chance=kind.chance,
        latency=system.latency,
        pretrained=(known,) if isinstance(known := system.pretrained_on, str) else tuple(known),
    )


def require_recorded(system: System) -> None:
    """Refuse a changed argument of a hand-written `__init__`, since no result would show it."""
    for name, argument in inspect.signature(type(system)).parameters.items():
        default, value = argument.default, vars(system).get(name)
        hidden = name not in system.parameters and type(value) is type(default)
        if hidden and _differs(value, default):
            raise InputError(
                f"A result cannot record {name}, an argument of __init__. Name the result, or "
                f"make it an annotated attribute: `{name}: {type(value).__name__} = {default!r}`."
            )


def describe_system(name: str) -> dict[str, Any]:
    """What `bench list NAME` shows."""
    system = configure(name)
    method = declared(system)
    return {
        "description": method.description,
        "inputs": system.inputs,
        "optional_inputs": system.optional_inputs,
        "named": system.named,
        "training": system.training if system.trains else "none",
        "latency": system.latency,
        "pretrained_on": method.pretrained,
        "parameters": method.parameters,
    }


def assignments(method: Method, names: Iterable[str] | None = None) -> list[str]:
    """The changed parameters, or those named, as `--set` takes them."""
    values = (
        (name, method.parameters[name]) for name in (method.changed if names is None else names)
    )
    return [f"{name}={v if isinstance(v, str) else json.dumps(v)}" for name, v in values]


def _differs(a: Any, b: Any) -> bool:
    return not np.array_equal(a, b) if np.ndarray in (type(a), type(b)) else bool(a != b)


def _default(field: dataclasses.Field[Any]) -> object:
    factory = field.default_factory
    return field.default if factory is dataclasses.MISSING else factory()


def absolute_paths(system: System) -> list[Path]:
    """The paths among its parameters, whether or not they exist."""

    def within(value: Any) -> Iterator[Path]:
        if isinstance(value, dict | list):
            for each in value.values() if isinstance(value, dict) else value:
                yield from within(each)
        elif path := _absolute(value):
            yield path

    return list(within(_json(system.parameters)))


def _plain(value: object) -> Any:
    """As a result records it. Results are published, so they name a file without its folder."""

    def cut(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: cut(each) for key, each in part.items()}
        if isinstance(part, list):
            return list(map(cut, part))
        return parameter_path(path) if (path := _absolute(part)) else part

    return cut(_json(value))


def _json(value: object) -> Any:
    return json.loads(to_json(value, inf_nan_mode="strings", fallback=repr))


def _absolute(value: object) -> Path | None:
    path = Path(os.path.expanduser(value) if isinstance(value, str) else "")  # noqa: PTH111
    return path if path.is_absolute() and path.name else None
