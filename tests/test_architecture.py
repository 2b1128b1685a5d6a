"""Imports go one way: down the harness's layers, and from plugins to its public API only."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

from visdiar import registry

ROOT = Path(__file__).parents[1]
PACKAGES = {
    "benchmark": "visdiar",
    "datasets": "visdiar_datasets",
    "baselines": "visdiar_baselines",
}
LAYERS = [
    {"media", "transfer", "formats", "scoring", "registry"},
    {"results"},
    {"running", "display"},
    {"report", "publishing", "fetching", "labelling", "inspection", "robustness", "reproduction"},
    {"cli", "__init__", "__main__"},
]
"""Above the types, which are `inputs` and the other modules at the top of the package."""


def sources(folder):
    return [file for file in (ROOT / folder).rglob("*") if file.suffix in (".py", ".pyi")]


def executed(node):
    """Every node, those inside functions too, but for what only a type checker reads."""
    yield node
    if not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from executed(child)


def imports(folder, walk=ast.walk):
    """Each file with a module, in full, and the name that it takes from it."""
    for file in sources(folder):
        package = ".".join(file.relative_to(ROOT / folder).parts[:-1])
        for node in walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name, None) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((file, module, alias.name) for alias in node.names)


def parts_used(folder):
    """For each module or folder at the top of a package, the others that it imports."""
    top = ROOT / folder / PACKAGES[folder]
    parts = {each.stem for each in top.iterdir()}
    used = {}
    for file, module, name in imports(folder, executed):
        package, part, *_ = f"{module}.{name}".split(".")
        if package == top.name:
            own = Path(file.relative_to(top).parts[0]).stem
            if name not in ("_from_stub", "_BUILT_IN"):  # The top package itself defines these.
                used.setdefault(own, set()).update({part if part in parts else "__init__"} - {own})
    return used


def test_no_layer_imports_a_higher_one():
    def height(part):
        return next((i for i, layer in enumerate(LAYERS, 1) if part in layer), 0)

    used = parts_used("benchmark")
    assert {"formats", "results"} <= used["publishing"]
    assert [(a, b) for a in used for b in used[a] if height(b) > height(a)] == []
    folders = {file.parent.name for file in (ROOT / "benchmark/visdiar").glob("*/__init__.py")}
    assert [each for each in folders if not height(each)] == ["inputs"]


@pytest.mark.parametrize("folder", PACKAGES)
def test_imports_make_no_circle(folder):
    TopologicalSorter(parts_used(folder)).prepare()  # Raises CycleError, which names the circle.


@pytest.mark.parametrize("folder", PACKAGES)
def test_no_folder_has_more_than_20_source_files(folder):
    counts = Counter(file.parent for file in (ROOT / folder).rglob("*.py"))
    assert {each: count for each, count in counts.items() if count > 20} == {}


@pytest.mark.parametrize("folder", PACKAGES)
def test_no_package_imports_a_plugin(folder):
    others = set(PACKAGES.values()) - {"visdiar", PACKAGES[folder]}
    assert [each for each in imports(folder) if each[1].partition(".")[0] in others] == []
    assert not (ROOT / folder / "__init__.py").exists()


def test_the_harness_names_no_baseline():
    named = {
        (file.name, node.value)
        for file in sources("benchmark")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Constant) and node.value in registry.names("system")
    }
    assert named == set()


@pytest.mark.parametrize("folder", ["datasets", "baselines"])
def test_plugins_use_public_names_only(folder):
    used = [each for each in imports(folder) if each[1].partition(".")[0] == "visdiar"]
    assert used
    for file, module, name in used:
        public = getattr(import_module(module), "__all__", None)
        assert public and (name is None or name in public), f"{file} imports {module}.{name}"


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_help_and_list_load_no_library_that_a_bare_typer_app_does_not(argument):
    def libraries(code):
        code = f"import sys, atexit; atexit.register(lambda: print(*sys.modules)); {code}"
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        loaded = {name.partition(".")[0] for name in done.stdout.splitlines()[-1].split()}
        return {name for name in loaded - sys.stdlib_module_names if not name.startswith("_")}

    bare = libraries("import typer; sys.argv[1:] = ['--help']; typer.run(lambda: None)")
    ours = libraries(f"from visdiar.cli.app import main; main([{argument!r}])")
    assert ours - bare == {"visdiar"}
