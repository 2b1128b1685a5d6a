"""Whatever a system reads counts in its cache key, declared or not."""

from pathlib import Path

import pytest

from toy_plugins import ends, plugin
from visdiar.running import Runner

READERS = {
    "a parameter's file, read by another program": """
        import subprocess
        class Mine(Until):
            weights: str = "model/best.pt"
            def end(self, recording):
                code = f"print(open({self.weights!r}).read())"
                return int(subprocess.check_output([sys.executable, "-c", code]))
    """,
    "a parameter's folder, read by another program": """
        import subprocess
        class Mine(Until):
            folder: Path = Path("model")
            def end(self, recording):
                code = "print(open('model/best.pt').read())"
                return int(subprocess.check_output([sys.executable, "-c", code]))
    """,
    "read once, on import": """
        END = int(np.loadtxt("model/best.pt"))
        class Mine(Until):
            def end(self, recording):
                return END
    """,
    "read once, in training": """
        class Mine(Until):
            def fit(self, examples):
                self.last = int(Path("model/best.pt").read_text())
            def end(self, recording):
                return self.last
    """,
    "read by a feature": """
        class Learnt(visdiar.Feature):
            def extractor(self):
                value = int(Path("model/best.pt").read_text())
                return lambda frame: value
        class Mine(Until):
            def features(self, recording):
                return [(recording.people[0].video, Learnt())]
            def end(self, recording):
                return visdiar.extract(recording, *self.features(recording)[0]).values[0, 0]
    """,
    "read by a cached step": """
        @visdiar.cached
        def network(recording):
            return int(Path("model/best.pt").read_text())
        class Mine(Until):
            def end(self, recording):
                return network(recording)
    """,
}


@pytest.mark.parametrize("source", READERS.values(), ids=READERS)
def test_a_retrained_checkpoint_is_noticed_and_an_unchanged_one_is_cached(source):
    Path("model").mkdir()
    Path("model/best.pt").write_text("3")
    system = plugin(source)
    with Runner(jobs=1) as runner:
        assert ends(runner, system) == {3}
        made = {file: file.stat().st_mtime_ns for file in Path("cache/outputs").iterdir()}
        assert ends(runner, system) == {3}
        assert made == {file: file.stat().st_mtime_ns for file in Path("cache/outputs").iterdir()}
        Path("model/best.pt").write_text("7")
        assert ends(runner, system) == {7}


def test_a_new_file_in_a_listed_folder_is_noticed():
    system = plugin("""
        class Mine(Until):
            def end(self, recording):
                return int(max(Path("epochs").glob("*.pt")).stem)
    """)
    Path("epochs").mkdir()
    with Runner(jobs=1) as runner:
        for epoch in (3, 7):
            Path(f"epochs/{epoch}.pt").touch()
            assert ends(runner, system) == {epoch}


def test_a_cached_step_runs_once_for_all_thresholds_and_keeps_its_cost(events):
    system = plugin("""
        import time
        from systems import log
        @visdiar.cached
        def network(recording):
            log("network")
            began = time.process_time()
            while time.process_time() < began + 0.1:
                pass
            return 9
        class Mine(Until):
            threshold: int = 1
            def end(self, recording):
                return network(recording) - self.threshold
    """)
    with Runner(jobs=1) as runner:
        costs = [runner.run(system, "toy", parameters={"threshold": t}).cost for t in (1, 2)]
    assert events()["network"] == 3
    assert [cost.cpu_seconds for cost in costs] == pytest.approx([0.35, 0.35], abs=0.05)
