"""Whatever names and descriptions hold, it stays text; and no local path is published."""

import csv
import json
import re
import shlex
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from stored_results import HOSTILE, enter, hostile_site, site_text, write_corpus
from visdiar import Store
from visdiar.display.table import Column, Table
from visdiar.report import write_site

TABLE = Table(
    HOSTILE[0],
    [Column(HOSTILE[2]), Column("DER", 1)],
    {HOSTILE[1]: [[name, -1.0] for name in HOSTILE]},
    HOSTILE,
    HOSTILE[3],
)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.texts.append(text)


def test_pages_show_hostile_text_as_it_is_and_write_nothing_outside(tmp_path):
    site = hostile_site(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"corpus", "results", "site"}
    for name, text in site_text(site).items():
        if name.endswith(".svg"):
            assert not ElementTree.fromstring(text).findall(".//{*}img")
        elif name.endswith(".html"):
            page = Parsed(text)
            assert "img" not in page.tags and page.tags.count("script") <= 2, name
            assert not [key for key, _ in page.attributes if key.startswith("on")], name
            assert not [v for k, v in page.attributes if k == "href" and "javascript:" in v], name
            assert not name.endswith("/index.html") or set(HOSTILE) <= set(page.texts)


def test_markdown_renders_every_name_as_it_is():
    page = Parsed(MarkdownIt("commonmark").enable("table").render(TABLE.export("markdown")))
    assert set(page.tags) == {"p", "strong", "em", "table", "thead", "tbody", "tr", "th", "td"}
    assert all(page.texts.count(name) >= 2 for name in HOSTILE)


def test_no_csv_cell_is_a_formula_and_numbers_stay_numbers():
    header, *rows = csv.reader(TABLE.export("csv").splitlines())
    texts = [cell for row in (header, *rows) for cell in row if cell != "-1.0"]
    assert not [cell for cell in texts if cell.startswith(tuple("=+-@"))]
    assert [(row[1].removeprefix("'"), row[2]) for row in rows] == [(n, "-1.0") for n in HOSTILE]


def test_latex_has_no_live_command():
    text = TABLE.export("latex").replace(r"\allowbreak{}", "")
    assert r"\input" not in text and r"\textbackslash{}input\{x\} 5\% \$a\_b\$ \& \#" in text


def test_control_codes_do_not_act():
    table = Table("", [Column("x")], {"": [["red\x1b[31m\nline\u202e"]]})
    assert table.export("csv").splitlines()[1] == "red [31m line "


@pytest.mark.parametrize(
    "path",
    [
        "/home/jo/OneDrive - Univ. of X/secret/w.pt",
        "/Users/Surname, First/jo's secret/w.pt",
        r"C:\Users\Surname, First\secret\w.pt",
        "~/secret/w.pt",
    ],
)
def test_no_local_path_of_a_first_format_result_reaches_a_site(tmp_path, path):
    protocol = write_corpus(tmp_path / "corpus", meetings=2)
    for each in path, path.replace("secret", "secret2"):
        parameters = {"weights": each, "more": [{"deep": each}], "ratio": "3/4"}
        told = {
            "failures": {"m0": "no '/elsewhere/secret/a.avi'"},
            "command": shlex.join(["bench", "--set", f"weights={each}", json.dumps([each])]),
            "method": {"system": "s", "parameters": parameters},
        }
        enter(tmp_path / "results", protocol, f"s[weights={each}]", format=1, **told)
    (enter(tmp_path / "results", protocol, "b").folder / "result.json").write_text("")
    write_site(Store(tmp_path / "results"), tmp_path / "site", warn=print)
    files = site_text(tmp_path / "site")
    everything = "".join([*files, *files.values()])
    assert "weights=…/w.pt" in everything and ">3/4<" in everything
    assert len([name for name in files if re.search(r"/s-weights.*html", name)]) == 2
    assert not re.search(f"secret|Surname|Univ|{tmp_path.name}", everything)
