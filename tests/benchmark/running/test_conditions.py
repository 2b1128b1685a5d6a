"""Thresholds, sweeps, training data and local paths."""

import shlex
from pathlib import Path

import pytest

import visdiar
from toy_corpus import write_corpus
from toy_plugins import plugin
from visdiar import Conditions
from visdiar.running import Runner, run_each


def test_a_stated_threshold_decides_without_training_data():
    write_corpus(Path("single"), recordings=1)
    with Runner(jobs=1) as runner:
        good, deaf = (
            runner.run("systems.py:Scorer", "single", conditions=Conditions(threshold=threshold))
            for threshold in (1010.0, 2000.0)
        )
        with pytest.raises(visdiar.InputError, match="only turns"):
            runner.run("systems.py:Mover", "single", conditions=Conditions(threshold=1.0))
    assert good.total["der"] < 12 and deaf.total["miss"] == pytest.approx(100)
    assert (good.name, good.method.training) == ("Scorer[score>1010.0]", ())
    assert good.command.endswith("--threshold 1010.0")


@pytest.mark.parametrize(("declared", "predictions"), [("predicts = 'scores'", 0), ("pass", 1)])
def test_a_threshold_that_cannot_be_fitted_is_refused_early_and_truly(
    toy, events, declared, predictions
):
    system = plugin(f"""
        from systems import Scorer
        class Mine(Scorer):
            inputs = ("video", "audio")
            {declared}
            def change(self, recording):
                __import__("systems").log("predict")
                return super().change(recording)
    """)
    write_corpus(Path("silent"), name="silent", seed=1)
    manifest = toy / "dataset.toml"
    manifest.write_text(
        manifest.read_text().replace("reference =", 'audio = "r0-A.avi"\nreference =')
    )
    with pytest.raises(visdiar.Unsupported, match=r"silent has no room microphone.*--threshold"):
        visdiar.run(system, "toy", train="silent", jobs=1)
    assert events()["predict"] == predictions


def test_a_broken_training_recording_does_not_fail_its_namesake():
    write_corpus(Path("other"), name="other", seed=1)
    Path("other/r1-A.avi").write_bytes(b"not a video")
    result = visdiar.run("systems.py:Learner", "toy", train="other", jobs=1)
    assert list(result.failures) == ["r1 (training)"]
    assert result.recordings["r1"].tally.miss < 2


def test_a_sweep_gives_each_value_a_result_on_one_decode(events):
    with Runner(jobs=1) as runner:
        systems, sweep = ["systems.py:Mover", "everyone"], {"threshold": ["5", "20"]}
        names = {each.name for each in run_each(runner, systems, "toy", sweep=sweep)}
    assert names == {"Mover[threshold=5.0]", "Mover[threshold=20.0]", "everyone"}
    assert events()["extractor"] == 6


def test_no_local_folder_reaches_a_result(tmp_path):
    folder = tmp_path / "OneDrive - Univ. of X" / "Surname, First" / "secret project"
    folder.mkdir(parents=True)
    (folder / "best.pt").touch()
    source = f"""
        class Mine(Until):
            checkpoint: str = ""
            more: tuple[Path, ...] = ()
            def end(self, recording):
                if recording.id == "r0":
                    raise ValueError(f"cannot use {{self.checkpoint}} or {{self.more[0]}}")
                if recording.id == "r1":
                    open({str(folder / "absent.txt")!r})
                return 3
    """
    parameters = {"checkpoint": str(folder / "best.pt"), "more": [folder / "typo" / "x.pt"]}
    system = plugin(source, folder / "mine.py")
    result = visdiar.run(system, "toy", parameters=parameters, results="out", jobs=1)
    text = next(Path("out").rglob("result.json")).read_text(encoding="utf-8")
    for word in ("OneDrive", "Univ", "Surname", "First", "secret", "typo", tmp_path.name):
        assert word not in text
    assert "best.pt" in result.failures["r0"] and "absent.txt" in result.failures["r1"]


def test_the_command_of_a_result_runs_when_pasted(bench):
    source = """
        class Mine(Until):
            checkpoint: Path = Path("none")
            def end(self, recording):
                return int(self.checkpoint.read_text())
    """
    system = plugin(source, "ideas/second.py")
    Path("ideas/best.pt").write_text("7")
    parameters = {"checkpoint": "ideas/best.pt"}
    first = visdiar.run(system, "toy", parameters=parameters, results="out", jobs=1)
    bench(*shlex.split(first.command.replace("path/to/", ""))[1:], "--results", "out", "-j", 1)
    (again,) = visdiar.Store("out").entries()
    assert again.result.created > first.created and again.result.total == first.total
