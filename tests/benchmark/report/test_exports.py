"""Every export and chart says what its page says, and the LaTeX fits the paper."""

import csv
import html
import math
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from stored_results import HOSTILE, cost, enter, site_text, write_corpus
from visdiar import Paper, PublishedRow, Scores, Store
from visdiar.display.charts import scatter_chart
from visdiar.report import (
    Column,
    Table,
    compare,
    comparison_tables,
    results_table,
    write_comparison,
    write_site,
)
from visdiar.robustness.curves import Curves, Point

PUBLISHED = Path(__file__).parents[3] / "reports/results"
NUMBER = r"\d+(?:\.\d+)?"
SAW = "Its window was chosen on these meetings."


def noisy_scores(protocol, noise):
    times, rng = np.arange(0, 120, 0.5), np.random.default_rng(0)
    return {
        each.id: Scores(
            times,
            each.reference.mask(times + 0.25, ("Ana", "Ben")) + rng.normal(0, noise, (240, 2)),
            ("Ana", "Ben"),
        )
        for each in protocol.tests
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The published results, and made-up boards that have every kind of row."""
    folder = tmp_path_factory.mktemp("exports")
    results = shutil.copytree(PUBLISHED, folder / "results")
    quoted = PublishedRow("Theirs", {"der": 196.75, "f": 55.92}, "")
    for name, metric, collar in ("talks", "der", 0.25), ("ranked", "ap", 0):
        protocol = write_corpus(folder / name, meetings=6, name=name, collar=collar)
        paper = Paper("Them 1999", "Table 9", name, (quoted,))
        protocol = replace(protocol, metric=metric, paper=paper)
        for system, missed, method in (
            ("plain", [0.1, 0.2] * 3, {}),
            ("tuned", 0.05, {"disclosure": SAW, "finder": "hawk", "pretrained": ["AVA"]}),
            ("long[checkpoint=a_very_long_name_of_a_file.pt,learning_rate=0.0001]", 0.31, {}),
        ):
            more = {
                "scores": noisy_scores(protocol, 4 * np.mean(missed)),
                "cost": cost(len(system)),
            }
            enter(results, protocol, system, missed, method=method, **more)
        enter(results, protocol, "leaky", 0.01, leaks=["recordings m0"])
    tall = write_corpus(folder / "tall", meetings=1, name="tall", publish_reference=False)
    for i in range(24):
        enter(results, tall, f"a system whose name needs three lines, {i}", i / 30)
    write_site(Store(results), folder / "site", warn=print)
    return folder


def boards(folder):
    return sorted(each.parent for each in folder.glob("site/*/leaderboard.csv"))


def page_rows(board):
    """By name, each row's figures as the page shows them, from the rank to the last rate."""
    page, rows = (board / "index.html").read_text("utf-8"), {}
    for name, row in re.findall(r'<tr data-name="(.*?)"(.*?)</tr>', page, re.DOTALL):
        cells = re.findall(r"<td[^>]*>([^<]*)</td>", row)
        figures = " ".join(each for each in cells if not re.search("×|MB", each))
        rows[html.unescape(name)] = re.findall(NUMBER, figures)
    return rows


def test_every_number_in_a_table_is_the_pages(folder):
    assert len(boards(folder)) >= 6
    for board in boards(folder):
        rows = page_rows(board)
        table = list(csv.DictReader((board / "leaderboard.csv").read_text("utf-8").splitlines()))
        assert [row["System"] for row in table] == list(rows)
        for row in table:
            row["Range high"] = row.get("Range high") != row.get("Range low") and row["Range high"]
            values = [each for each in row.values() if re.fullmatch(r"[\d.e-]+", each or "")]
            for value, shown in zip(values, rows[row["System"]], strict=True):
                assert f"{float(value):.{len(shown.partition('.')[2])}f}" == shown
            assert "Quoted" in row["Section"] or row["Signature"].startswith(board.name[:3])

        text = (board / "leaderboard.md").read_text("utf-8")
        header, _, *lines = (line.split(" | ") for line in re.findall(r"^\| (.*)", text, re.M))
        name = header.index("System")
        found = [
            re.findall(NUMBER, " ".join(c[:name] + c[name + 1 :])) for c in lines if c[name + 1]
        ]
        assert found == list(rows.values())

        found = [[] for _ in rows]
        text = (board / "leaderboard.tex").read_text("utf-8")
        blocks = {}  # A table may continue on another page, and in further columns.
        for top, body in re.findall(r"\\toprule(.*?)\\midrule(.*?)\\bottomrule", text, re.DOTALL):
            blocks.setdefault(top, []).extend(
                x.split(" & ") for x in body.split("\n") if " & " in x
            )
        for i, lines in enumerate(blocks.values()):
            for own, cells in zip(found, lines, strict=True):
                del cells[0 if i else name]
                own += re.findall(NUMBER, " ".join(cells))
        assert found == list(rows.values())


def texts(path):
    return [each.text for each in ElementTree.parse(path).findall(".//{*}text")]


def test_every_number_in_a_chart_is_the_pages(folder):
    for board in boards(folder):
        rows = page_rows(board)
        table = list(csv.DictReader((board / "leaderboard.csv").read_text("utf-8").splitlines()))
        totals = [each for each in texts(board / "errors.svg") if re.fullmatch(r"\d+\.\d+", each)]
        for row, total in zip([each for each in table if each["DER"]], totals, strict=True):
            assert total in rows[row["System"]]
            assert float(total) == pytest.approx(float(row["DER"]), abs=0.0501)
        for chart in board.glob("[tmp]*.svg"):
            tips = re.findall(rf">([^<>]*?)†?: (?:AP )?({NUMBER})[ <]", chart.read_text("utf-8"))
            assert tips
            for name, figure in tips:
                start, _, end = html.unescape(name).partition("…")
                own = [v for k, v in rows.items() if k.startswith(start) and k.endswith(end)]
                assert any(figure in each for each in own)
    [board] = folder.glob("site/talks-*")
    assert "196.75" in texts(board / "errors.svg")


def test_a_disclosure_stands_wherever_the_figure_does(folder):
    store = Store(folder / "results")
    pair = compare(store, "tuned", "plain", dataset="talks")
    files = {k: v for k, v in site_text(folder / "site").items() if re.match("talks|index", k)}
    files = {k: v for k, v in files.items() if re.search(r"[>, ]tuned\b", v) or "/tuned" in k}
    files = {name: text for name, text in files.items() if not name.endswith(".js")}
    assert len(files) >= 11
    files["pair"] = write_comparison(pair, folder / "pair.html").read_text("utf-8")
    point = Point.of(pair.a, 40)
    tables = [
        next(comparison_tables(pair)),
        results_table(store, ["plain", "tuned"], dataset="talks"),
        results_table(store, ["plain", "tuned"], dataset=["talks", "ranked"]),
        *Curves("talks", "", 0, [point]).tables(),
    ]
    for (i, table), format in product(enumerate(tables), ["markdown", "csv", "latex"]):
        files[f"{i} {format}"] = table.export(format)
    for name, text in files.items():
        assert SAW in re.sub(r"</text>\s*<text[^>]*>", " ", text), name
        assert name.endswith("csv") or re.search("†|dagger", text), name


def test_a_first_format_disclosure_is_found_in_the_description(tmp_path):
    said = "Its design was chosen while seeing scores on three of the seven test groups."
    method = {"description": f"A learnt combination. {said}"}
    enter(tmp_path, write_corpus(tmp_path, meetings=2), "old", method=method, format=1)
    assert f"† Development figure of old: {said}" in results_table(Store(tmp_path)).notes


def test_average_precision_ranks_with_a_test_and_a_curve(folder):
    [board] = folder.glob("site/ranked-*")
    rows = list(csv.DictReader((board / "leaderboard.csv").read_text("utf-8").splitlines()))
    assert [(row["Rank"], row["System"][:4]) for row in rows[:3]] == [
        ("1", "tune"),
        ("2", "plai"),
        ("3", "long"),
    ]
    low, ap, high = (float(rows[1][k]) for k in ("95% interval low", "AP", "95% interval high"))
    assert low < ap < high
    pair = compare(Store(folder / "results"), "plain", "tuned", dataset="ranked")
    assert pair.test.difference == pytest.approx(ap - float(rows[0]["AP"]))
    assert pair.verdict.startswith("tuned† is better") and "of AP" in pair.verdict
    curves = ElementTree.parse(board / "precision.svg").findall(".//{*}polyline")
    assert sum(len(each.get("points").split()) > 20 for each in curves) == 3


def test_exports_say_why_a_row_is_unranked_whose_jer_it_is_and_what_failed(folder):
    [board] = folder.glob("site/talks-*")
    rows = csv.DictReader((board / "leaderboard.csv").read_text("utf-8").splitlines())
    assert [row["Unranked"] for row in rows if row["Unranked"]] == [
        "trained on test data: recordings m0"
    ]
    for name, text in site_text(board).items():
        assert not re.search(r"\bJER(?! \(pyannote\)|}|\\)", text), name
    result = Store(folder / "results").find("plain", "talks").result
    point = Point.of(result.model_copy(update={"failures": {"m3": "cut"}}), 40)
    [table] = Curves("talks", "", 0, [point]).tables()
    assert all("failed on m3" in table.export(each) for each in ("markdown", "csv", "latex"))


def test_a_name_in_a_cost_chart_is_nearest_its_own_point_or_tied_to_it():
    rng = np.random.default_rng(0)
    points = [(f"system-{i}", 10 ** rng.uniform(0, 2), rng.uniform(45, 60)) for i in range(14)]
    svg = ElementTree.fromstring(scatter_chart("", {"": points}, x_label="", y_label="").svg)
    places = {
        mark[0].text.partition(":")[0]: tuple(map(float, re.findall(NUMBER, mark.get("d"))[:2]))
        for mark in svg.findall(".//{*}path[{*}title]")
    }
    leaders = {
        (float(each.get("x1")), float(each.get("y1"))): each.get("x2")
        for each in svg.findall(".//{*}line")
    }
    names = svg.findall(".//{*}text[@class='label']")
    assert len(names) == 14 and leaders
    for name in names:
        x, y, width = float(name.get("x")), float(name.get("y")) - 4, 6 * len(name.text)
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[name.get("text-anchor")]
        letters = [(left + step, y) for step in range(width + 1)]
        nearest = min(places, key=lambda k: min(math.dist(places[k], at) for at in letters))
        assert nearest == name.text or leaders[places[name.text]] == name.get("x")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
def test_latex_compiles_and_nothing_overruns(folder, tmp_path):
    store = Store(folder / "results")
    tables = [
        results_table(store, ["plain"], baseline="leaky", dataset="talks"),
        results_table(store, dataset=["talks", "ranked"], columns=["der", "f", "jer", "ap", "ier"]),
        Table("W" * 90, [Column("W" * 40), Column("DER", 1)], {"M" * 99: [["W" * 99, 1]]}),
        Table(HOSTILE[0], [Column(HOSTILE[2])] * 6, {HOSTILE[1]: [HOSTILE[:6]]}, HOSTILE),
        Table("Long", [Column("Row"), Column("x", 1)], {"": [["r", i] for i in range(150)]}),
    ]
    parts = [(each / "leaderboard.tex").read_text("utf-8") for each in boards(folder)]
    assert any(r"\textbf{" in each for each in parts)
    body = "\\clearpage\n".join(parts + [each.export("latex") for each in tables])
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(start + body + r"\end{document}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.findall(r"(?:Overfull|.*Float too large).*", done.stdout)
