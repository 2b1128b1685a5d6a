import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from pyannote.database.util import load_rttm
from pyannote.metrics.diarization import DiarizationErrorRate

import visdiar
from toy_corpus import FPS, write_camera, write_corpus
from visdiar.running import Runner


@pytest.mark.filterwarnings("ignore:.*uem.*")
def test_a_run_saves_outputs_that_stock_pyannote_scores_alike(bench, toy):
    windows_pipe = {"PYTHONIOENCODING": "cp1252"}
    done = bench("run", "--system", "systems.py:Mover", "--dataset", "toy", env=windows_pipe)
    page = Path(done.stdout.rpartition("Leaderboard: ")[2].strip())
    assert "Mover" in page.read_text(encoding="utf-8")
    (entry,) = visdiar.Store().entries()
    stock = DiarizationErrorRate()
    for id, output in load_rttm(entry.folder / "output.rttm").items():
        stock(load_rttm(toy / f"{id}.rttm")[id], output)
    assert 0 < entry.result.total["der"] == pytest.approx(100 * abs(stock))
    assert f"{100 * abs(stock):.1f}" in done.stdout
    assert entry.result.cost.cpu_seconds > 0 and entry.result.cost.media_seconds == pytest.approx(
        36
    )
    assert str(toy.parent) not in (entry.folder / "result.json").read_text(encoding="utf-8")


def test_no_fold_trains_on_its_test_recording(events):
    result = visdiar.run("systems.py:Learner", "toy", jobs=1)
    assert events()["fit"] == 3
    assert (result.method.evidence, result.unranked) == ("", "")


def test_training_on_test_data_is_unranked_even_under_other_names(toy):
    copy = shutil.copytree(toy, "copy")
    for file in Path(copy).glob("*.rttm"):
        file.write_text(file.read_text().replace(" r", " other-r"))
    manifest = Path(copy, "dataset.toml")
    manifest.write_text(manifest.read_text().replace('id = "r', 'id = "other-r'))
    write_corpus(Path("unrelated"), name="unrelated", seed=1)
    with Runner(jobs=1) as runner:
        assert "recordings r0" in runner.run("systems.py:Learner", "toy", train="copy").unranked
        # The same ids and names, but other sessions.
        fair = runner.run("systems.py:Learner", "toy", train="unrelated")
    assert (fair.name, fair.unranked) == ("Learner[train=unrelated]", "")


def test_a_lacking_input_is_not_a_failure(run_toy, bench):
    _, stderr = run_toy("Listener", code=3)
    assert "Skipped" in stderr and "no room microphone" in stderr
    done = bench("run", "-s", "systems.py:Listener", "-s", "everyone", "-d", "toy", "--json")
    assert json.loads(done.stdout)["name"] == "everyone"


def test_nothing_to_train_on_names_the_option():
    write_corpus(Path("single"), recordings=1)
    for system in ("Learner", "Scorer"):
        with pytest.raises(visdiar.Unsupported, match="--train"):
            visdiar.run(f"systems.py:{system}", "single", jobs=1)


def test_missing_media_stops_a_run_before_it_starts(toy, events):
    (toy / "r2-B.avi").unlink()
    with pytest.raises(visdiar.MissingData, match=r"r2-B\.avi"):
        visdiar.run("systems.py:Mover", "toy")
    assert not events()
    assert visdiar.run("everyone", "toy", jobs=1).total["miss"] == pytest.approx(0)


def test_media_that_stops_before_the_reference_is_never_silence(toy):
    good = visdiar.run("systems.py:Mover", "toy", jobs=1, results="out")
    write_camera(toy / "r1-A.avi", [True] * 4 * FPS)
    with Runner(jobs=1) as runner:
        short = runner.run("systems.py:Mover", "toy", results="out")
        known = runner.run("systems.py:Mover", replace(runner.protocol("toy"), short_media=True))
    assert "r1-A.avi ends at 4.0 s" in short.failures["r1"] and "incomplete" in short.unranked
    assert good in [entry.result for entry in visdiar.Store("out").entries()]
    assert not known.failures and "r1-A.avi ends at 4.0 s" in known.notes[0]


def test_scores_get_a_threshold_from_the_training_recordings():
    result = visdiar.run("systems.py:Scorer", "toy", jobs=1)
    assert result.total["der"] < 12 and result.average_precision > 90
    assert all(1000 < fold["threshold"] < 1100 for fold in result.method.decisions.values())
    assert len(result.method.decisions) == 3 and not result.unranked


def test_a_pyannote_annotation_is_accepted():
    with Runner(jobs=1) as runner:
        named, unnamed = (runner.run(f"systems.py:{each}", "toy") for each in ("Mover", "Pyannote"))
    assert unnamed.total["der"] == pytest.approx(named.total["der"])
    assert unnamed.total["ier"] is None


def test_each_parameter_set_is_its_own_result_and_no_name_is_taken_over():
    with Runner(jobs=1) as runner:
        for parameters in ({}, {"threshold": "20"}, {"threshold": 10}):
            runner.run("systems.py:Mover", "toy", parameters=parameters, results="out")
        with pytest.raises(visdiar.InputError, match="--replace"):
            runner.run("everyone", "toy", name="Mover", results="out")
    names = {entry.result.name for entry in visdiar.Store("out").entries()}
    assert names == {"Mover", "Mover[threshold=20.0]"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-s", "ful"], "Did you mean 'full'"),
        (["-s", "systems.py"], "Name the class"),
        (["-s", "systems.py:Mover", "--set", "treshold=1"], "Did you mean 'threshold'"),
        (["-s", "systems.py:Mover", "--set", "threshold=-1"], "greater than 0"),
        (["-s", "ful", "-s", "everyone", "--set", "feature=head"], "Did you mean 'full'"),
        (["-s", "random", "--set", "seed=1", "--set", "seed=2"], "--sweep seed=1,2"),
        (["-s", "everyone", "-d", "ami/gase"], "Did you mean 'ami/gaze'"),
    ],
)
def test_a_mistake_gets_its_remedy(bench, arguments, message):
    assert message in bench("run", *arguments, code=1).stderr


def test_an_installed_plugin_registers_and_a_broken_one_harms_no_other(bench, tmp_path):
    info = tmp_path / "site" / "plug-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: plug\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[visdiar.systems]\nmover = plug:Mover\nbroken = broken:Broken\neveryone = broken:Broken\n"
    )
    shutil.copy("systems.py", info.parent / "plug.py")
    (info.parent / "broken.py").write_text("import sys\nsys.exit('no GPU')\n")
    env = {"PYTHONPATH": str(info.parent)}
    assert "Whoever's picture changes." in bench("list", env=env).stdout
    systems = ("-s", "broken", "-s", "mover", "-s", "everyone")
    done = bench("run", *systems, "-d", "toy", "--json", env=env, code=1)
    assert [json.loads(line)["name"] for line in done.stdout.splitlines()] == ["mover", "everyone"]
    assert "no GPU" in done.stderr


def test_a_result_of_a_later_release_is_not_replaced_unasked():
    visdiar.run("everyone", "toy", jobs=1, results="out")
    (file,) = Path("out").rglob("result.json")
    later = json.dumps({**json.loads(file.read_bytes()), "format": 1000})
    file.write_text(later)
    with pytest.raises(visdiar.InputError, match="--replace"):
        visdiar.run("everyone", "toy", jobs=1, results="out")
    assert file.read_text() == later
