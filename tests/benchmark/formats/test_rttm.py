"""RTTM and UEM."""

import numpy as np
import pytest
from pyannote.database.util import load_rttm

from random_turns import random_turns
from visdiar import InputError, Turns
from visdiar.formats import read_rttm, read_turns, read_uem, write_turns

CLEAN = "SPEAKER 007 1 0.1 0.2 <NA> <NA> NA <NA> <NA>\nSPEAKER 007 1 5 1 <NA> <NA> é%20 <NA> <NA>\n"
TURNS = {"007": Turns([(0.1, 0.3, "NA"), (5, 6, "é%20")])}


def saved(folder, text, name="a.rttm"):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.strip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n\ufeff"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace("SPEAKER", "  speaker"),
        CLEAN.replace("<NA> <NA>\n", "0.9 <NA>\n\n"),
        CLEAN.replace("<NA> <NA>\n", "1 <NA>\n"),
        CLEAN.replace("0.2", "2e-1"),
        ";; a comment\n" + CLEAN + "NON-SPEECH 007 1 1 1 <NA> noise <NA> <NA> <NA>\n",
    ],
)
def test_spellings_agree(tmp_path, text):
    assert read_turns(saved(tmp_path, text)) == TURNS


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("SPEAKER a 1 0 -1e-12 <NA> <NA> A <NA> <NA>", "negative"),
        ("SPEAKER a 1 0 nan <NA> <NA> A <NA> <NA>", "duration 'nan'"),
        ("SPEAKER a 1 -inf inf <NA> <NA> A <NA> <NA>", "start '-inf'"),
        ("SPEAKER a 1 0,5 1 <NA> <NA> A <NA> <NA>", "start '0,5'"),
        ("SPEAKER a 1 1e300 1 <NA> <NA> A <NA> <NA>", "up to 10,000,000"),
        ("SPEAKER a 1 0 1 <NA> <NA>", "eight fields"),
        ("SPEAKER my id 1 0 1 <NA> <NA> A <NA> <NA>", "space in the id"),
        ("SPEAKER a 1 0 1 <NA> <NA> Mary Ann", "space in the name"),
        ("SPEAKER a 1 0 1 <NA> <NA> Signer 1 <NA> <NA>", "space in the name"),
        ("SPEAKER a 1 0 1 <NA> <NA> A <NA> <NA>SPEAKER a 1 2 1 <NA> <NA> A", "share one line"),
        ("SPEAKR a 1 0 1 <NA> <NA> A <NA> <NA>", "no RTTM line"),
    ],
)
def test_bad_lines_are_refused_with_place_cause_and_text(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"a\.rttm, line 3: .*{cause}") as refused:
        read_turns(saved(tmp_path, f"{CLEAN}{line}\n{CLEAN}"))
    assert line in str(refused.value)


def test_numbered_names_do_not_pass_for_confidences(tmp_path):
    text = "".join(f"SPEAKER a 1 {n} 1 <NA> <NA> Speaker {n}\n" for n in (0, 1))
    with pytest.raises(InputError, match="line 2: a space in the name"):
        read_turns(saved(tmp_path, text))


@pytest.mark.parametrize("suffix", [".rttm", ".csv", ".tsv"])
@pytest.mark.parametrize("grid", [None, 0.04])
@pytest.mark.parametrize("names", ["AB", ["Signer 1", "100%", "a%20b", "=1+1", "'-x", '名,"']])
def test_written_files_read_back_exactly(tmp_path, suffix, grid, names):
    rng = np.random.default_rng(0)
    outputs = {name: random_turns(rng, names, 600, 9000.0, grid) for name in names}
    write_turns(tmp_path / f"a{suffix}", outputs)
    assert read_turns(tmp_path / f"a{suffix}") == outputs


def test_rttm_keeps_empty_recordings_and_any_name_and_pyannote_reads_it(tmp_path):
    outputs = {"silent one": Turns(), "a": Turns([(1e-5, 1 / 3, ""), (1, 2, "x\ny")])}
    write_turns(tmp_path / "a.rttm", outputs)
    assert read_turns(tmp_path / "a.rttm") == outputs
    assert load_rttm(tmp_path / "a.rttm")["a"].label_duration("x%0Ay") == 1


def test_every_written_line_is_one_that_dscore_takes(tmp_path):
    write_turns(tmp_path / "a.rttm", {"my talk": Turns([(0, 1, "Signer 1")]), "none": Turns()})
    lines = (tmp_path / "a.rttm").read_text().splitlines()
    # dscore skips SPKR-INFO, and reads every other line as a turn.
    turns = [line for line in lines if not line.startswith("SPKR-INFO")]
    assert turns == ["SPEAKER my%20talk 1 0.0 1.0 <NA> <NA> Signer%201 <NA> <NA>"]


def test_encoded_files_of_the_first_release_and_joined_files_read_back(tmp_path):
    old = ";;percent-encoded\nSPEAKER my%20talk 1 0.0 1.0 <NA> <NA> 5%25%20B <NA> <NA>\n"
    turns = {"my talk": Turns([(0, 1, "5% B")])}
    assert read_turns(saved(tmp_path, old)) == turns
    write_turns(tmp_path / "b.rttm", turns)
    assert read_turns(saved(tmp_path, (tmp_path / "b.rttm").read_text() + CLEAN)) == turns | TURNS


def test_spellings_of_one_name_are_one_person_except_in_an_exact_reading(tmp_path):
    names = ["José", "Jose\u0301", "JOSÉ", "a", "A"]
    turns = Turns((n, n + 0.5, name) for n, name in enumerate(names))
    write_turns(path := tmp_path / "a.rttm", {"a": turns})
    assert read_turns(path)["a"].people == ("A", "JOSÉ", "a")
    assert read_rttm(path).turns == {"a": turns}


def test_folders_and_globs(tmp_path):
    (tmp_path / "deep").mkdir()
    saved(tmp_path, CLEAN, "deep/a.RTTM"), saved(tmp_path, CLEAN, "copy.rttm")
    saved(tmp_path, "junk", "._a.rttm"), saved(tmp_path, "junk", "notes.txt")
    assert read_turns(tmp_path) == read_turns(tmp_path / "c*.rttm") == TURNS
    saved(tmp_path, CLEAN.replace("0.2", "0.3"), "rival.rttm")
    with pytest.raises(InputError, match="differ on recording '007'"):
        read_turns(tmp_path)
    with pytest.raises(InputError, match="no file or folder"):
        read_turns([tmp_path / "copy.rttm", tmp_path / "*.csv"])


def test_other_encodings_and_huge_files_are_refused(tmp_path):
    (path := tmp_path / "a.rttm").write_bytes(CLEAN.encode("latin-1"))
    with pytest.raises(InputError, match="line 2: this is not UTF-8"):
        read_turns(path)
    with path.open("wb") as file:
        file.truncate(257 * 2**20)
    with pytest.raises(InputError, match="limit is 256 MB"):
        read_turns(path)


def test_uem_regions_merge(tmp_path):
    found = read_uem(saved(tmp_path, ";; x\nNA 1 8 20\r\nNA A 0 10\nNA 1 30 40\n", "a.uem"))
    assert found["NA"].tolist() == [[0, 20], [30, 40]]


@pytest.mark.parametrize("text", ["a 1 5 4", "a 0 5", "my id 1 0 5", "a 1 0 nan", ""])
def test_bad_uems_are_refused(tmp_path, text):
    with pytest.raises(InputError, match=r"a\.uem"):
        read_uem(saved(tmp_path, text, "a.uem"))
