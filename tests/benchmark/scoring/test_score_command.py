"""`bench score`. The real cases call the command in this process, for speed."""

import csv
import json

import pytest

from visdiar import Turns
from visdiar.cli.app import main
from visdiar.formats import write_turns

REFERENCE = (
    "SPEAKER a 1 0 10 <NA> <NA> A\nSPEAKER a 1 10 10 <NA> <NA> B\nSPEAKER b 1 0 20 <NA> <NA> A\n"
)


@pytest.fixture
def score(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(["score", *map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return printed.err if stopped.value.code else json.loads(printed.out)

    return run


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ref.rttm").write_text(REFERENCE)
    (tmp_path / "hyp.csv").write_text("recording,start,end,person\na,0,10,B\na,10,25,=A\nc,0,1,A\n")
    return tmp_path


def test_written_cases(real_data, score):
    cases = json.loads((real_data / "score-cases/expected.json").read_text())
    for name, case in cases.items():
        folder = real_data / "score-cases" / name
        options = ["--collar", case["collar"], *["--skip-overlap"] * case["skip_overlap"]]
        options += [word for uem in folder.glob("*.uem") for word in ("--uem", uem)]
        found = score(folder / "ref.rttm", folder / "hyp.rttm", *options)
        if "refused" in case:
            assert f"{case['refused']}, line " in found, name
        else:
            total = {key: found["total"][key] for key in case["total"]}
            assert total == pytest.approx(case["total"], abs=1e-4), name


def test_published_outputs(real_data, score):
    setup = real_data / "ami/diarization-setup"
    for name, runs in json.loads((real_data / "outputs/expected.json").read_text()).items():
        for collar, expected in runs.items():
            options = "--uem", setup / "uems/test/*.uem", "--collar", collar.split()[1]
            found = score(setup / "only_words/rttms/test", real_data / "outputs" / name, *options)
            total = {key: found["total"][key] for key in expected}
            assert total == pytest.approx(expected, abs=1e-4), name


def test_files_that_people_bring(real_data, score, monkeypatch):
    for name, case in json.loads((real_data / "file-cases/expected.json").read_text()).items():
        monkeypatch.chdir(real_data / "file-cases" / name)
        found = score(*case["args"])
        if "refused" in case:
            assert case["refused"] in found, name
        else:
            assert found["total"]["der"] == pytest.approx(case["der"], abs=1e-4), name


def test_dscore_is_chosen_and_a_jer_with_a_collar_says_whose_it_is(files, score, capsys):
    (files / "hyp.rttm").write_text("SPEAKER a 1 0 11 <NA> <NA> x\nSPEAKER a 1 11 9 <NA> <NA> y\n")
    ours, theirs = (
        score("ref.rttm", "hyp.rttm", "--collar", 1, *more) for more in ([], ["--scorer", "dscore"])
    )
    # dscore's JER takes no collar.
    assert ours["recordings"]["a"]["jer"] == 0 and "|scorer:dscore" in theirs["signature"]
    assert theirs["recordings"]["a"]["jer"] == pytest.approx(50 * (1 / 11 + 1 / 10), abs=0.01)
    with pytest.raises(SystemExit):
        main(["score", "ref.rttm", "hyp.rttm", "--collar", "1"])
    assert "(pyannote)" in capsys.readouterr().out


TALK = [(1, 4, "Ana"), (5, 7.52, "Ben"), (8, 10, "Ana"), (11, 13, "Ben"), (14, 20, "Ana")]


def moved(scale=1, shift=0):
    return [(round(scale * s + shift, 3), round(scale * e + shift, 3), n) for s, e, n in TALK]


@pytest.mark.parametrize(
    ("reference", "output", "cause"),
    [
        (TALK, moved(1000), "output seems to be in milliseconds or frames"),
        (TALK, moved(25), "output seems to be in milliseconds or frames"),
        (TALK, moved(29.97), "output seems to be in milliseconds or frames"),
        (moved(25), TALK, "reference seems to be in milliseconds or frames"),
        (moved(shift=20), TALK, "another clock"),
        (TALK, moved(shift=36000)[:2], "another clock"),
    ],
)
def test_other_units_and_clocks_are_refused(files, score, reference, output, cause):
    write_turns("a.rttm", {"a": Turns(reference)}), write_turns("b.rttm", {"a": Turns(output)})
    assert cause in score("a.rttm", "b.rttm")


@pytest.mark.parametrize(
    "output",
    [
        [(0, 9999, "x"), (0, 9999, "y")],
        [(0, 0.2, "x"), (0.3, 0.5, "y"), (0.6, 0.9, "x")],
        [(21, 30, "x"), (30, 40, "y")],
        [(500, 510, "x")],
        [(n, n + 2, "x") for n in range(0, 3000, 3)],
        moved(shift=5),
    ],
)
def test_a_bad_output_is_still_scored(files, score, output):
    write_turns("a.rttm", {"a": Turns(TALK)}), write_turns("b.rttm", {"a": Turns(output)})
    assert score("a.rttm", "b.rttm")["total"]["der"] > 50


def test_an_output_that_gives_up_at_once_does_not_put_the_reference_in_doubt(files, score):
    write_turns("a.rttm", {"a": Turns([(0, 30, "A"), (30, 60, "B"), (60, 90, "A")])})
    write_turns("b.rttm", {"a": Turns([(0, 1, "x"), (1, 2, "y"), (2, 3, "x")])})
    assert score("a.rttm", "b.rttm")["total"]["miss"] == pytest.approx(100 * 87 / 90)


def test_a_partly_annotated_file_is_scored_only_where_a_uem_says(files, score):
    write_turns("a.eaf", {"a": Turns(TALK)})
    write_turns("b.rttm", {"a": Turns(TALK + moved(shift=60))})
    assert "partly annotated" in score("a.eaf", "b.rttm")
    (files / "a.uem").write_text("a 1 0 20")
    assert score("a.eaf", "b.rttm", "--uem", "a.uem")["total"]["der"] == 0


def test_ids_and_names_match_in_any_spelling(files, score):
    write_turns("a.rttm", {"Café": Turns([(0, 1, "José")]), "b": Turns([(0, 1, "Ben")])})
    write_turns(
        "b.rttm", {"cafe\u0301": Turns([(0, 1, "Jose\u0301")]), "b": Turns([(0, 1, "ben")])}
    )
    assert score("a.rttm", "b.rttm", "--named")["total"]["ier"] == 0


def test_tiers_are_chosen_in_whichever_file_has_them(files, score):
    write_turns("a.eaf", {"a": Turns([(0, 6, "A1"), (4, 10, "A2"), (10, 20, "B"), (0, 30, "C")])})
    write_turns("b.eaf", {"a": Turns([(0, 10, "x"), (10, 20, "y"), (0, 5, "z")])})
    write_turns("a.rttm", {"a": Turns([(0, 10, "A"), (10, 20, "B")])})
    for pair in ("a.eaf", "a.rttm"), ("a.rttm", "a.eaf"), ("a.eaf", "a.eaf"):
        assert score(*pair, "--tiers", "A=A1+A2, B", "--named")["total"]["ier"] == 0
    assert score("a.eaf", "b.eaf", "--tiers", "A1+A2,B")["total"]["der"] == 25
    assert (
        score("a.eaf", "b.eaf", "--tiers", "A1+A2,B", "--output-tiers", "x,y")["total"]["der"] == 0
    )
    assert "no tiers to choose" in score("a.rttm", "a.rttm", "--tiers", "A")
    assert "Known: A1, A2, B, C" in score("a.rttm", "a.eaf", "--tiers", "D")


def test_ava_labels_as_a_folder_a_film_or_one_merged_file(real_data, score, files):
    folder = real_data / "ava-scoring"
    expected = pytest.approx(json.loads((folder / "expected.json").read_text()), abs=1e-4)
    assert score(folder / "labels", folder / "predictions.csv") == expected

    header, *predicted = (folder / "predictions.csv").read_text().splitlines()
    films = sorted((folder / "labels").iterdir())
    rows = [f"{row},0" for film in films for row in film.read_text().splitlines()]
    (files / "val.csv").write_text("\n".join([header.replace("score", "label_id"), *rows]))
    (files / "bare.csv").write_text("\n".join(reversed(predicted)))
    assert score("val.csv", "bare.csv") == expected

    (files / "one.csv").write_text("\n".join(row for row in predicted if row[0] == "-"))
    assert score(films[0], "one.csv")["rows"] == 5382
    assert "10,447 rows are extra" in score(films[0], "bare.csv")
    (files / "off.csv").write_text("\n".join(predicted[3:] + predicted[-2:]))
    refusal = " ".join(score("val.csv", "off.csv").split())
    assert "3 rows are missing" in refusal and "2 rows are repeated" in refusal
    assert "no column score" in score("val.csv", "val.csv")


def test_a_missing_recording_is_missed_and_an_extra_one_left_out(files, bench):
    done = bench("score", "ref.rttm", "hyp.csv")
    assert "counted as all missed: 1 recording (b)" in done.stderr
    assert "left out: 1 recording (c)" in done.stderr
    [total] = [line.split() for line in done.stdout.splitlines() if line.startswith("TOTAL")]
    assert total[1:5] == ["62.50", "50.00", "12.50", "0.00"]


def test_naming_adds_ier_and_changes_f(files, score):
    mapped, named = (
        score("ref.rttm", "hyp.csv", *flag)["recordings"]["a"] for flag in ([], ["--named"])
    )
    assert (mapped["der"], mapped["ier"], mapped["recall"]) == (25, None, 100)
    assert (named["der"], named["ier"], named["recall"]) == (25, 125, 0)
    assert score("ref.rttm", "hyp.csv", "--speech-only")["recordings"]["a"]["der"] == 0


def test_csv_per_person_is_inert(files, bench):
    rows = list(
        csv.DictReader(
            bench("score", "ref.rttm", "hyp.csv", "--csv", "--people").stdout.splitlines()
        )
    )
    assert [(r["person"], r["label"], r["recall"]) for r in rows] == [
        ("A", "B", "100.0"),
        ("B", "'=A", "100.0"),
        ("A", "", "0.0"),
    ]


def test_an_output_cannot_exempt_itself_from_scoring(files, score):
    (files / "hyp.rttm").write_text("SPEAKER a 1 0 10 <NA> <NA> x\nNOSCORE a 1 10 10\n")
    assert score("ref.rttm", "hyp.rttm")["recordings"]["a"]["der"] == 50


def test_an_output_that_matches_nothing_is_refused(files, score):
    (files / "hyp.rttm").write_text("SPEAKER a.wav 1 0 10 <NA> <NA> x\n")
    assert "matches no recording. It has a.wav; expected are a, b" in score("ref.rttm", "hyp.rttm")


def test_lone_tables_need_no_ids(files, score):
    for name, end in ("mine", 10), ("theirs", 8):
        (files / f"{name}.csv").write_text(f"start,end,person\n0,{end},A\n")
    assert score("mine.csv", "theirs.csv")["total"]["der"] == 20


def test_the_signature_follows_the_reference_and_not_its_file(files, score):
    (files / "again.rttm").write_text("\n".join(reversed(REFERENCE.splitlines())))
    (files / "other.rttm").write_text(REFERENCE.replace("20", "21"))
    first, again, other = (
        score(f"{n}.rttm", "hyp.csv")["signature"] for n in ("ref", "again", "other")
    )
    assert first == again != other


def test_the_name_of_an_output_file_changes_no_signature(files, score):
    for name in "talk", "mine", "theirs":
        (files / f"{name}.csv").write_text("start,end,person\n0,5,A\n")
    found = score("talk.csv", "mine.csv")
    assert found == score("talk.csv", "theirs.csv") and list(found["recordings"]) == ["talk"]
