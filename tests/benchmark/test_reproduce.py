"""`bench reproduce`"""

import csv
import json
import re

import pytest

from toy_corpus import write_corpus
from visdiar import Store
from visdiar.report import write_site
from visdiar.reproduction import reproduce


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "toy", recordings=2)


def test_rows_that_can_run_are_saved_and_the_others_say_why(bench, corpus, tmp_path):
    done = bench("reproduce", "hung2009", "-d", corpus, "--json", "--results", "out", "-j", 1)
    rows = {each["row"]: each for each in map(json.loads, done.stdout.splitlines())}
    assert len(rows) == 13 and rows["Full (Head)"]["published"]["total"]["mean_f"] == 55.92
    close = rows.pop("HighSus CloseHead")
    assert close["ran"] and "not the paper's data" in close["caveat"]
    assert not any(each["ran"] for each in rows.values())
    assert "side views" in rows["HMM (MaxHH)"]["reason"] and "headset" in rows["Audio4"]["reason"]
    (entry,) = Store(tmp_path / "out").entries()
    assert entry.result.method.parameters["feature"] == "closehead"
    assert entry.result.total == close["total"]

    site = tmp_path / "out/site"
    [page] = site.glob("reproductions/*/index.html")
    assert str(page.resolve()) in done.stderr and len(list(site.glob("toy-*/index.html"))) == 1
    assert page.relative_to(site).as_posix() in write_site(
        Store(tmp_path / "out"), site, warn=print
    ).read_text("utf-8")
    for file in page, page.with_name("table.md"), page.with_name("table.tex"):
        text = file.read_text("utf-8")
        assert f"{close['total']['mean_f']:.2f}" in text and "49.02" in text
        assert str(tmp_path) not in text


def test_recordings_stand_beside_their_published_figures(corpus):
    manifest = corpus / "dataset.toml"
    manifest.write_text(manifest.read_text().replace('id = "r0"', 'id = "IN1005"'))
    (corpus / "r0.rttm").write_text((corpus / "r0.rttm").read_text().replace("r0", "IN1005"))
    done = reproduce("gebre2014-ami", corpus, jobs=1)
    measured = done.results[0].summary()
    whole, by_recording = done.tables()
    rows = csv.DictReader(by_recording.export("csv").splitlines())
    lines = {
        r["Recording"]: [(r[k] and float(r[k])) or None for k in ("DER", "Paper DER")] for r in rows
    }
    assert lines["IN1005"] == [measured["recordings"]["IN1005"]["der"], 41.24]
    assert lines["IN1009"] == [None, 59.90]
    assert lines["r1"] == [measured["recordings"]["r1"]["der"], None]
    assert lines["All"] == [measured["total"]["der"], 45.72]
    assert [line[0] for line in whole.sections[""]] == ["Online MHI", "Any motion"]


def test_without_media_it_shows_the_paper_and_the_remedy_once(bench, real_data):
    done = bench("reproduce", "hung2009", "--data", real_data, code=1)
    assert re.search(r"Full \(Head\) +not run .* 55\.92", done.stdout)
    assert done.stderr.count("bench fetch ami/hung2009") == 1


def test_a_wrong_name_lists_the_papers(bench):
    assert "gebre2014-ami" in bench("reproduce", "hung", code=1).stderr
