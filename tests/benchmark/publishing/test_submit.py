import json
import shlex
from dataclasses import replace

import numpy as np
import pytest

import stored_results
from random_turns import example
from visdiar import Fold, InputError, Protocol, Scores, Store, Turns, load_protocol
from visdiar.formats import write_turns
from visdiar.publishing import Declaration, submit

TIMES = np.arange(300) / 10


@pytest.fixture
def enter(tmp_path, corpus):
    def enter(output, declared=(), **options):
        options = {"name": "mine", "dataset": corpus, "results": tmp_path / "results"} | options
        return submit(output, Declaration(**{"inputs": ["video"], **dict(declared)}), **options)

    return enter


def scores_for(examples, seed=0):
    rng, names = np.random.default_rng(seed), ["Signer 1", "B"]
    return {
        each.id: Scores(
            TIMES, each.reference.mask(TIMES, names) + rng.normal(0, 0.6, (300, 2)), names
        )
        for each in examples
    }


def test_an_entry_keeps_its_outputs_and_is_never_replaced_unasked(tmp_path, corpus, outputs, bench):
    write_turns(tmp_path / "out.rttm", outputs)
    command = ["submit", "out.rttm", "--name", "../<b>", "-d", corpus, "--inputs", "video,audio"]
    said = "--authors", "Ann", "--pretrained", "LRS3", "--disclosure", "Tuned on talk one."
    printed = json.loads(bench(*command, "--named", *said, "--json").stdout)
    [board] = (tmp_path / "reports/site").glob("talks-*/index.html")
    assert "Tuned on talk one." in board.read_text("utf-8")
    [entry] = Store(tmp_path / "reports/results").entries()
    assert entry.outputs() == outputs
    assert entry.result.total == printed["total"]
    assert (entry.result.origin, entry.result.method.authors) == ("submitted", "Ann")
    assert entry.result.method.pretrained == ("LRS3",)
    assert entry.result.notes[0] == "It reads audio, which talks does not offer."
    assert "--replace" in bench(*command, code=1).stderr
    assert "../<b>" in bench(*command, "--replace", "--no-outputs").stdout
    assert not entry.rescorable


def test_vbx_on_ami(real_data, bench):
    options = "--name", "vbx", "--dataset", "ami/standard", "--inputs", "audio", "--data", real_data
    done = bench("submit", real_data / "outputs/vbx.rttm", *options, "--json")
    assert round(json.loads(done.stdout)["total"]["der"], 2) == 24.14
    assert "left out: 18 recordings" in done.stderr


@pytest.mark.parametrize(
    ("output", "declared", "message"),
    [
        ({"other": Turns([(0, 1, "B")])}, {}, "matches no recording"),
        ({"talk0": Turns()}, {}, "is empty"),
        ({"talk0": Turns([(1000, 9000, "B")])}, {}, "outside its recordings"),
        ({"talk0": Turns([(0, 1, "x")])}, {"named": True}, "names x, and its people are"),
        ({"talk0": Turns([(0, 1, "B")])}, {"inputs": ["vidoe"]}, "Did you mean 'video'"),
        ({"talk0": Turns([(0, 1, "B")])}, {"inputs": []}, "with --inputs"),
        ({"talk0": Turns([(0, 1, "B")])}, {"code": "javascript:alert(1)"}, "takes a link"),
        ("no-such-file.rttm", {}, "no file, folder or run"),
    ],
)
def test_what_does_not_fit_is_refused_and_leaves_nothing(
    tmp_path, enter, output, declared, message
):
    with pytest.raises(InputError, match=message):
        enter(output, declared)
    assert not (tmp_path / "results").exists()


def test_a_missing_recording_counts_as_missed(enter, outputs):
    del outputs["talk2"]
    result = enter(outputs).result
    assert result.summary()["recordings"]["talk2"]["miss"] == 100
    assert "1 recording (talk2)" in result.notes[0]


def test_a_whole_meeting_serves_its_windows(enter):
    reference = Turns([(0, 50, "A"), (50, 500, "B")])
    windows = tuple(example(f"m-{t}", reference, t, t + 30, meeting="m") for t in (0, 40))
    entry = enter({"m": reference}, dataset=Protocol("windows", (Fold("f", (), windows),)))
    assert entry.result.total["der"] == 0
    assert entry.outputs()["m-40"] == Turns([(40, 50, "A"), (50, 70, "B")])
    assert not any("left out" in note for note in entry.result.notes)


def test_training_on_the_test_fold_is_labelled_and_unranked(enter, corpus, outputs):
    def unranked(*training):
        return enter(outputs, {"training": training}, replace=True).result.unranked

    assert unranked("folds", "100 hours of talk shows") == ""
    assert "trained on test data: recordings talk0" in unranked(str(corpus))
    assert "recordings talk3" in unranked("VoxCeleb and talk3")


def test_a_folds_threshold_owes_nothing_to_its_test_recordings(enter, corpus):
    tests = load_protocol(corpus).tests
    scores = scores_for(tests)
    first = enter(scores, {"named": True}).result
    scores["talk0"] = Scores(TIMES, scores["talk0"].values + 0.7, scores["talk0"].people)
    second = enter(scores, {"named": True}, replace=True).result
    assert first.method.decisions["talk0"] == second.method.decisions["talk0"]
    assert first.method.decisions["talk1"] != second.method.decisions["talk1"]
    assert first.total["der"] < 25
    assert 60 < first.average_precision < 100


def test_scores_need_dev_scores_or_a_declared_threshold(tmp_path, enter, corpus):
    whole = load_protocol(corpus)
    split = replace(whole, folds=(Fold("f", (), whole.tests[:4], whole.tests[4:]),))
    for id, scores in scores_for(split.tests).items():
        np.savez(tmp_path / id, times=scores.times, values=scores.values, people=scores.people)
    with pytest.raises(InputError, match="--threshold, or add scores for talk4, talk5"):
        enter(tmp_path / "*.npz", dataset=split)
    result = enter(tmp_path / "*.npz", dataset=split, threshold=0.5).result
    assert result.method.decisions == {"f": {"threshold": 0.5, "behind": 0, "ahead": 0}}
    online = enter(scores_for(whole.tests), {"latency": 0.0}, dataset=split, replace=True).result
    assert online.method.decisions["f"]["ahead"] == 0 < online.method.decisions["f"]["behind"]


def test_scores_that_stop_early_do_not_hold_on(enter):
    entry = enter({"talk0": Scores([0, 1, 2], [[1], [1], [1]], "B")}, threshold=0.5)
    assert entry.outputs()["talk0"] == Turns([(0, 3, "B")])


def test_a_finished_run_is_rescored_and_marked(tmp_path, bench, corpus):
    run = json.loads(bench("run", "-s", "everyone", "-d", corpus, "-j", 1, "--json").stdout)
    [file] = (tmp_path / "reports/runs").rglob("result.json")
    stored = json.loads(file.read_text())
    stored["recordings"]["talk0"]["tally"]["false_alarm"] = 0.0
    file.write_text(json.dumps(stored))
    assert json.loads(bench("submit", "everyone", "--json").stdout)["total"] == run["total"]
    [entry] = Store(tmp_path / "reports/results").entries()
    assert entry.result.origin == "submitted"
    assert entry.result.cost.model_dump() == stored["cost"]
    own = submit(file.parent, maintainer=True, results=tmp_path / "own")
    assert own.result.origin == "run"


@pytest.mark.parametrize(
    ("training", "recorded"),
    [
        ("/home/me/OneDrive - Univ. of X/Surname, First/vox", "vox"),
        (r"C:\Users\me\Surname, First\vox", "vox"),
        ("VoxCeleb, as in ~/Surname, First/vox 2", "VoxCeleb, as in vox 2"),
        ("news and/or talk shows, 10 h / week", "news and/or talk shows, 10 h / week"),
    ],
)
def test_an_entry_holds_no_local_path_of_its_training_data(enter, outputs, training, recorded):
    entry = enter(outputs, {"training": [training]})
    assert entry.result.method.training == (recorded,)
    assert b"Surname" not in (entry.folder / "result.json").read_bytes()


def test_a_path_among_a_run_s_parameters_is_cut_wherever_it_stands(tmp_path, corpus):
    path = "/data/O'Surname, First/best.pt"
    method = {"parameters": {"checkpoint": path, "more": [{"a": path}]}}
    command = shlex.join(["bench", "run", "--set", f"checkpoint={path}"])
    name, protocol = f"Net[checkpoint={path}]", load_protocol(corpus)
    run = stored_results.enter(tmp_path / "runs", protocol, name, method=method, command=command)
    entry = submit(run.folder, results=tmp_path / "results")
    assert entry.result.name == "Net[checkpoint=best.pt]"
    assert entry.result.command == "bench run --set checkpoint=best.pt"
    assert b"Surname" not in (entry.folder / "result.json").read_bytes()


def test_what_a_system_was_told_is_the_protocol_s_unless_it_is_declared(enter, outputs):
    def told(**declared):
        return enter(outputs, declared, replace=True).result.method.told

    assert (told(), told(told="nothing"), told(inputs=["tracks"])) == (
        "people",
        "nothing",
        "tracks",
    )
    with pytest.raises(InputError, match="Give --told people"):
        told(told="nothing", named=True)
    with pytest.raises(InputError, match="Did you mean 'nothing'"):
        told(told="noting")


@pytest.mark.parametrize("unit", [25, 1000])
def test_frames_and_milliseconds_are_refused(enter, corpus, outputs, unit):
    turns = Turns((round(unit * a), round(unit * b), who) for a, b, who in outputs["talk0"])
    scores = scores_for(load_protocol(corpus).tests)["talk0"]
    for output in turns, Scores(unit * scores.times, scores.values, scores.people):
        with pytest.raises(InputError, match="milliseconds or frames"):
            enter({"talk0": output})


def test_a_merely_bad_output_is_scored(enter):
    assert enter({"talk0": Turns([(0, 9999, "B")])}).result.total["der"] > 80


def test_other_spellings_and_chosen_tiers_give_the_same_score(tmp_path, enter, outputs):
    clean = enter(outputs, {"named": True}).result.total
    shouted = {id.upper(): t.renamed({"Signer 1": "SIGNER 1"}) for id, t in outputs.items()}
    write_turns(tmp_path / "out.csv", shouted)
    assert enter(tmp_path / "out.csv", {"named": True}, replace=True).result.total == clean
    for id, turns in outputs.items():
        tiered = Turns([*turns.renamed({"B": "x"}), (0, 9, "y")])
        write_turns(tmp_path / "tiers" / f"{id}.TextGrid", {id: tiered})
    tiers = {"Signer 1": ["Signer 1"], "B": ["x"]}
    chosen = enter(tmp_path / "tiers", {"named": True}, tiers=tiers, replace=True).result.total
    assert chosen == pytest.approx(clean, abs=0.02)
