"""Plugins as people write them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import visdiar
from toy_plugins import HEAD, ends, plugin
from visdiar.running import Runner, configure


def test_a_feature_with_its_own_init_is_cached_by_its_attributes():
    system = plugin("""
        class Constant(visdiar.Feature):
            def __init__(self, value):
                self.value = value
            def extractor(self):
                self.started = True
                return lambda frame: self.value

        class Mine(Until):
            value: int = 3
            def end(self, recording):
                view = recording.people[0].video
                return visdiar.extract(recording, view, Constant(self.value)).values[0, 0]
    """)
    with Runner(jobs=1) as runner:
        assert [ends(runner, configure(system, {"value": v})) for v in (3, 7)] == [{3}, {7}]


def test_changed_weights_reach_a_feature_that_reads_them():
    system = plugin("""
        class Learnt(visdiar.Feature):
            def extractor(self):
                value = int(Path("weights.txt").read_text())
                return lambda frame: value

        class Mine(Until):
            def weights(self):
                return "weights.txt"
            def features(self, recording):
                return [(recording.people[0].video, Learnt())]
            def end(self, recording):
                return visdiar.extract(recording, *self.features(recording)[0]).values[0, 0]
    """)
    with Runner(jobs=1) as runner:
        for value in (3, 7):
            Path("weights.txt").write_text(str(value))
            assert ends(runner, system) == {value}
    assert visdiar.running.cache_sizes()["features"][0] == 6


def test_predict_can_spawn_processes():
    system = plugin("""
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        def square(x):
            return x * x

        class Mine(Until):
            def end(self, recording):
                with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                    return pool.submit(square, 2).result()
    """)
    with Runner(jobs=1) as runner:
        assert ends(runner, system) == {4}


def test_an_edit_between_two_runs_of_one_process_is_noticed():
    system = plugin("""
        class Mine(Until):
            def end(self, recording):
                from edited import END
                return END
    """)
    with Runner(jobs=1) as runner:
        for value in (3, 7):
            Path("edited.py").write_text(f"END = {value}")
            assert ends(runner, system) == {value}


@pytest.mark.parametrize("file", ["number.py", "weights.txt"])
def test_an_edit_during_a_run_is_never_cached_as_the_old_version(monkeypatch, file):
    system = plugin("""
        class Mine(Until):
            def weights(self):
                return ["weights.txt"]
            def load(self):
                if file := os.environ.get("EDIT"):
                    Path(file).write_text("END = 7")
            def end(self, recording):
                from number import END
                return END + int(Path("weights.txt").read_text()[-1])
    """)
    Path("number.py").write_text("END = 1")
    Path("weights.txt").write_text("END = 1")
    monkeypatch.setenv("EDIT", file)
    assert f"{file} changed during the run" in visdiar.run(system, "toy", jobs=1).failures["r0"]
    monkeypatch.delenv("EDIT")
    Path(file).write_text("END = 1")
    with Runner(jobs=1) as runner:
        assert ends(runner, system) == {2}


def test_a_plugin_never_gets_the_neighbour_of_another():
    source = """
        import neighbour
        class Mine(Until):
            def end(self, recording):
                return neighbour.END
    """
    first, second = plugin(source, "a/mine.py"), plugin(source, "b/mine.py")
    Path("a/neighbour.py").write_text("END = 3")
    Path("b/neighbour.py").write_text("END = 7")
    with Runner(jobs=1) as runner:
        assert ends(runner, first) == {3}
        with pytest.raises(visdiar.InputError, match=r"Rename .*b.neighbour\.py"):
            runner.run(second, "toy")


def test_a_namesake_in_another_folder_does_not_replace_a_result():
    first, second = (plugin("class Mine(Until): pass", f"{each}/mine.py") for each in "ab")
    with Runner(jobs=1) as runner:
        for _ in range(2):
            runner.run(first, "toy", results="out")
        with pytest.raises(visdiar.InputError, match="--replace"):
            runner.run(second, "toy", results="out")


@pytest.mark.parametrize(
    "method",
    [
        "def __post_init__(self): raise KeyError('oops')",
        "def uses(self, offered): raise KeyError('oops')",
        "def features(self, recording): sys.exit('oops')",
    ],
)
def test_a_fault_outside_predict_is_named_and_harms_no_other_system(method):
    system = plugin(f"class Mine(Until):\n    {method}")
    with Runner(jobs=1) as runner:
        broken, result = visdiar.running.run_each(runner, [system, "everyone"], "toy")
    assert "oops" in broken.reason and "mine.py, line" in broken.reason and not result.unranked
    with pytest.raises(visdiar.InputError, match="oops"):
        visdiar.running.check(system, "toy", jobs=1)


def test_classes_as_people_write_them():
    system = plugin("""
        @dataclass
        class Mine(Until):
            rate: float = 1
            sizes: list[int] = field(default_factory=list)
            prior: np.ndarray = field(default_factory=lambda: np.ones(3))
            network: torch.nn.Module | None = None
            def evidence(self, recording):
                pass

        class Own(Until):
            def __init__(self):
                self.last = 3
            def end(self, recording):
                return self.last

        class Heir(Own):
            pass
    """)
    with Runner(jobs=1) as runner:
        result = runner.run(system, "toy", parameters={"rate": "2", "sizes": "[1]"})
        assert result.name == "Mine[rate=2.0,sizes=[1]]"
        assert ends(runner, "mine.py:Heir") == {3}
    for name in ("prior", "network"):
        with pytest.raises(visdiar.InputError, match="from Python"):
            configure(system, {name: "1"})


def test_what_a_plugin_prints_stays_out_of_the_json(bench):
    system = plugin("print('loading')\nclass Child(Until): pass").replace("Mine", "Child")
    for command in ("run", "check"):
        done = bench(command, "-s", system, "-d", "toy", "-j", 1, "--json")
        assert json.loads(done.stdout) and "loading" in done.stderr
        assert "\N{CHILD}" not in done.stderr  # To Rich, ":Child:" is an emoji.


def test_media_replaced_during_predict_does_not_inherit_the_output():
    system = plugin("""
        class Mine(Until):
            def end(self, recording):
                file, other = recording.people[0].video.path, recording.people[1].video.path
                same = file.read_bytes() == other.read_bytes()
                file.write_bytes(other.read_bytes())
                return 7 if same else 3
    """)
    with Runner(jobs=1) as runner:
        assert [ends(runner, system), ends(runner, system)] == [{3}, {7}]


def test_a_kernel_runs_where_numba_has_nowhere_to_cache_it():
    assert visdiar.kernel()(eval("lambda x: x + 1"))(1) == 2


def test_an_argument_that_no_result_records_cannot_replace_one():
    system = plugin("""
        class Mine(Until):
            def __init__(self, last=3):
                self.last = last
    """)
    other = type(configure(system))(last=7)
    with Runner(jobs=1) as runner:
        runner.run(system, "toy", results="out")
        with pytest.raises(visdiar.InputError, match="last: int = 3"):
            runner.run(other, "toy", results="out")
        runner.run(other, "toy", results="out", name="longer")


def test_a_script_on_standard_input_can_define_a_system():
    script = HEAD + "print(visdiar.run(Until(), 'toy', jobs=1).failures)"
    done = subprocess.run([sys.executable, "-"], input=script, capture_output=True, text=True)
    assert done.stdout.strip() == "{}", done.stderr


def test_an_edit_to_a_package_behind_an_import_hook_is_noticed(bench):
    """setuptools installs an editable package through such a hook."""
    plugin(
        """
        from . import number
        class Mine(Until):
            "Ends when told."
            def end(self, recording):
                return number.END
    """,
        "hooked/mine.py",
    )
    Path("hooked/__init__.py").touch()
    (info := Path("site/hooked-1.0.dist-info")).mkdir(parents=True)
    (info / "METADATA").write_text("Name: hooked\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[visdiar.systems]\nmine = hooked.mine:Mine\n")
    Path("site/sitecustomize.py").write_text(
        "import importlib.util, os, sys\n"
        "class Finder:\n"
        "    def find_spec(name, path=None, target=None):\n"
        "        if name == 'hooked':\n"
        "            file = os.path.abspath('hooked/__init__.py')\n"
        "            return importlib.util.spec_from_file_location(name, file)\n"
        "sys.meta_path.append(Finder)\n"
    )
    env = {"PYTHONPATH": str(Path("site").resolve()), "PYTHONSAFEPATH": "1"}
    misses = []
    for end in (3, 10):
        Path("hooked/number.py").write_text(f"END = {end}")
        done = bench("run", "-s", "mine", "-d", "toy", "--json", "-j", 1, env=env)
        misses.append(json.loads(done.stdout)["total"]["miss"])
    assert misses[0] > misses[1] + 40
    assert "Ends when told." in bench("list", env=env).stdout
