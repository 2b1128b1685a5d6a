"""What a site holds, what it keeps back, and how it treats its folder."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from stored_results import cost, enter, site_text, write_corpus
from visdiar import InputError, Store, Turns, load_protocol
from visdiar.display.charts import line_chart
from visdiar.display.rendering import write_page
from visdiar.report import board_page, refresh_site, results_table, write_site


@pytest.fixture
def protocol(tmp_path):
    return write_corpus(tmp_path / "corpus", meetings=5)


@pytest.fixture
def results(tmp_path):
    return tmp_path / "results"


@pytest.fixture
def build(tmp_path, results):
    def build(**options):
        build.warnings = []
        write_site(Store(results), tmp_path / "site", warn=build.warnings.append, **options)
        return site_text(tmp_path / "site")

    return build


def one(files, pattern):
    [text] = (text for name, text in files.items() if re.search(pattern, name))
    return text


def test_the_command_writes_a_site_whose_links_all_lead_somewhere(bench, protocol, tmp_path):
    enter(tmp_path / "reports/runs", protocol, "ours", origin="run", cost=cost(12))
    enter(tmp_path / "reports/results", protocol, "theirs", 0.2, kept=False)
    assert bench("report", "-o", "out").stdout.strip() == str(tmp_path.resolve() / "out/index.html")
    files = site_text(tmp_path / "out")
    links = [
        (tmp_path / "out" / name).parent / link
        for name, text in files.items()
        for link in re.findall(r'href="(?!data:)([^"#]+)', text)
    ]
    assert len(links) > 20 and all(link.is_file() for link in links)
    board = one(files, "/index.html")
    assert re.search(r">ours</a>\s*<small>run by a maintainer · told the people<", board)
    assert re.search(r">theirs</a>\s*<small>submitted, inputs as declared · scores alone", board)
    assert ">100×<" in board and "Abacus" in board and "DER by group of people" in board


def test_without_results_the_command_says_so(bench):
    assert "no results" in bench("report", code=1).stderr


def test_each_signature_has_its_own_leaderboard(protocol, results, build, tmp_path):
    collared = write_corpus(tmp_path / "collared", meetings=5, collar=0.25)
    entries = enter(results, protocol, "plain"), enter(results, collared, "collared")
    build()
    for entry, other in entries, entries[::-1]:
        page = board_page(tmp_path / "site", entry.result.task.signature).read_text("utf-8")
        assert f">{entry.result.name}<" in page and f">{other.result.name}<" not in page


def test_the_caveat_is_in_every_page_export_and_chart(protocol, results, build):
    enter(results, replace(protocol, caveat="Made up."), "a", cost=cost(1))
    shown = {name: text for name, text in build().items() if not re.search(r"^\.|\.js$", name)}
    assert {name.rpartition(".")[2] for name in shown} == {"html", "md", "csv", "tex", "svg"}
    assert [name for name, text in shown.items() if "Made up." not in text] == []


def test_a_restricted_reference_is_drawn_only_on_request(results, build, tmp_path):
    enter(results, write_corpus(tmp_path / "closed", publish_reference=False), "a")

    def drawn(files):
        return any('"times"' in text for text in files.values())

    assert not drawn(build()) and "--show-restricted" in build.warnings[0]
    assert drawn(build(show_restricted=True))
    assert not drawn(build(quick=True))


@pytest.mark.parametrize("cache", ["kept", "cleared"])
def test_a_withdrawn_reference_leaves_at_the_next_refresh(
    protocol, results, build, tmp_path, monkeypatch, cache
):
    enter(results, protocol, "a")
    assert any("turns/" in name for name in build(quick=True))
    manifest = tmp_path / "corpus/dataset.toml"
    manifest.write_text(manifest.read_text().replace("reference = true", "reference = false"))
    if cache == "cleared":
        monkeypatch.setenv("VISDIAR_CACHE", str(tmp_path / "cache"))
    enter(results, write_corpus(tmp_path / "other", name="other"), "b")
    drawn = [name for name, text in build(quick=True).items() if '"times"' in text]
    assert drawn and all(name.startswith("other-") for name in drawn)


def test_timelines_outlast_a_refresh_without_their_corpus(real_data, protocol, results, build):
    ami = replace(load_protocol("ami/gebre2014", [real_data]), manifest=None)
    enter(results, ami, "kept")
    enter(results, ami, "replaced")
    before = {name for name in build(data=[real_data]) if "turns/" in name}
    enter(results, protocol, "elsewhere")
    assert len(before) == 3 and before < build(quick=True).keys()
    enter(results, ami, "replaced", 0.5)
    files = build(quick=True)
    assert [name.split("/")[-1][:8] for name in before - files.keys()] == ["replaced"]
    page = one(files, "^ami.*timeline")
    assert ">kept<" in page and ">replaced<" not in page


def test_a_local_run_and_its_published_namesake_both_show(protocol, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    enter(
        "reports/results", protocol, "a", 0.1, method={"authors": "Them", "disclosure": "Saw it."}
    )
    enter("reports/runs", protocol, "a", 0.3)
    files = site_text(refresh_site().parent)
    assert re.findall(r'data-name="(a .*?)"', one(files, "/index")) == [
        "a (published)",
        "a (local)",
    ]
    assert "Them" in one(files, "a-published.*html") and "Saw it." in files["index.html"]


def test_the_front_page_leads_with_real_video_and_is_frank(protocol, results, build, tmp_path):
    def corpus(name, **changes):
        return replace(write_corpus(tmp_path / name, meetings=2, name=name), **changes)

    enter(results, corpus("a-empty"), "dice", 0.9, method={"chance": True})
    enter(results, corpus("b-drawn", synthetic=True), "s")
    enter(results, corpus("c-heard"), "s", method={"inputs": ["audio"]})
    enter(results, protocol, "s", 0.9)
    front = build()["index.html"]
    cards = re.findall(r"<section>\s*<h2><a [^>]*>(.*?)<(.*?)</section>", front, re.DOTALL)
    assert [name for name, _ in cards] == ["talks", "c-heard", "b-drawn", "a-empty"]
    assert ["No better than chance" in card for _, card in cards] == [True, False, False, False]
    assert "Best system" not in cards[-1][1] and "<b>F</b> is the harmonic mean" in front


def test_wrong_seating_is_said_on_the_board(protocol, results, build):
    swap = {"Ana": "Ben", "Ben": "Ana"}
    outputs = {
        e.id: Turns([(a, b, swap[who]) for a, b, who in e.reference]) for e in protocol.tests
    }
    enter(results, protocol, "swapped", outputs=outputs)
    files = build()
    for pattern in "/index.html", "/swapped.*html", "leaderboard.csv", "leaderboard.tex":
        assert "Ben is where Ana is listed" in one(files, pattern)


def test_a_group_is_not_taken_for_the_recording_that_it_is_named_after(results, build, tmp_path):
    manifest = write_corpus(tmp_path / "corpus", meetings=4).manifest / "dataset.toml"
    manifest.write_text(manifest.read_text().replace('"g0"', '"m0"'))
    enter(results, load_protocol(manifest), "a")
    page = one(build(), "/a-.*html")
    assert page.count(">m0</a>") == page.count(">m0’s group<") == 1 and ">m0</th>" not in page


def test_without_the_dataset_only_the_timelines_are_missing(protocol, results, build):
    enter(results, protocol, "a")
    protocol.manifest.rename(protocol.manifest.with_name("moved"))
    files = build()
    assert "timeline.html" not in "".join([*files, *files.values()])
    assert "<code>--data</code>" in one(files, "/index.html")
    assert "By recording" in one(files, "/a-.*html") and "--data" in build.warnings[0]


def test_an_unreadable_result_or_output_is_reported_and_harms_no_other(protocol, results, build):
    (enter(results, protocol, "lost").folder / "result.json").write_text("{")
    (enter(results, protocol, "torn").folder / "output.rttm").write_text("SPEAKER m0 1 x")
    enter(results, protocol, "whole")
    files = build()
    assert ["torn" in build.warnings[0], "lost" in build.warnings[1]] == [True, True]
    assert "1 stored result" in files["index.html"]
    assert ">torn<" in one(files, "/index.html") and ">torn<" not in one(files, "timeline")
    assert ">whole<" in one(files, "timeline")


def test_only_its_own_files_are_ever_deleted(protocol, results, build, tmp_path):
    gone = enter(results, write_corpus(tmp_path / "other", name="other"), "gone")
    enter(results, protocol, "a")
    build()
    board = board_page(tmp_path / "site", gone.result.task.signature).parent
    for file in tmp_path / "site/CNAME", board / "notes.html":
        file.write_text("mine")
    (gone.folder / "result.json").unlink()
    files = build()
    assert [name for name in files if "other" in name] == [f"{board.name}/notes.html"]
    assert files["CNAME"] == "mine"


def test_someone_elses_front_page_is_not_replaced(protocol, results, build, tmp_path):
    enter(results, protocol, "a")
    (tmp_path / "site").mkdir()
    (tmp_path / "site/index.html").write_text("mine")
    with pytest.raises(InputError, match="did not write"):
        build()
    assert (tmp_path / "site/index.html").read_text() == "mine"


def test_a_quick_refresh_renews_just_what_changed(protocol, results, build, tmp_path):
    still = enter(results, write_corpus(tmp_path / "other", name="other"), "still")
    enter(results, protocol, "a", 0.1)
    build()
    page = board_page(tmp_path / "site", still.result.task.signature)
    written = page.stat().st_mtime_ns
    enter(results, protocol, "a", 0.777)
    (still.folder / "local.json").unlink()  # Read again, it would lose its timelines.
    refreshed = build(quick=True)
    assert page.stat().st_mtime_ns == written and ">77.7<" in refreshed["index.html"]
    assert {k: v for k, v in refreshed.items() if k[0] in "it"}.items() <= build().items()


def test_runs_that_finish_together_all_show(protocol, results, tmp_path):
    def finish(name):
        enter(results, protocol, name)
        write_site(Store(results), tmp_path / "site", quick=True)

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(finish, "abcd"))
    board = one(site_text(tmp_path / "site"), "/index.html")
    assert all(f">{name}</a>" in board for name in "abcd")


@pytest.mark.parametrize("points", [[], [(0, 0)], [(20, 51.5), (40, None), (80, float("nan"))]])
def test_a_line_chart_takes_sparse_figures(points, tmp_path):
    chart = line_chart("Falls", {"a & b": points}, x_label="px", y_label="DER", caveat="Made up.")
    drawing = ElementTree.fromstring(chart.svg)
    assert len(drawing.findall(".//{*}path/{*}title")) == len(points[:1])
    page = write_page(tmp_path / "page.html", "Report", ["Words.", chart]).read_text("utf-8")
    assert "a &amp; b" in page and "Made up." in page and "nan" not in chart.svg


def test_scores_alone_are_marked_in_every_table(protocol, results, build):
    enter(results, protocol, "ours")
    enter(results, protocol, "theirs", 0.2, kept=False)
    files = build()
    texts = [one(files, rf"leaderboard\.{suffix}") for suffix in ("md", "csv", "tex")]
    texts += [
        results_table(Store(results), names).export("csv") for names in ((), ("ours", "theirs"))
    ]
    for text in texts:
        [marked] = (line for line in text.splitlines() if ", scores alone" in line)
        assert "theirs" in marked
