"""Whatever names and descriptions hold, it stays text; and no local path is published."""

import csv
import shutil
import subprocess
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
    text = TABLE.export("latex")
    assert r"\input" not in text and r"\textbackslash{}input\{x\} 5\% \$a\_b\$ \& \#" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles(tmp_path):
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(start + TABLE.export("latex") + r"\end{document}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-draftmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, stdin=subprocess.DEVNULL)
    assert done.returncode == 0, done.stdout


def cell(text):
    return list(csv.reader(Table("", [Column("x")], {"": [[text]]}).export("csv").splitlines()))[1]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("cannot read /home/jo/clips/a.avi at 3 s", "cannot read …/a.avi at 3 s"),
        ("'/Users/Jo Ann/My Study v1.2/a.avi' is cut", "'…/a.avi' is cut"),
        (r"C:\Users\Jo Ann\a.avi, and D:/x/b.avi", "…/a.avi, and …/b.avi"),
        (r"OSError('C:\\Users\\jo\\a.avi')", "OSError('…/a.avi')"),
        (r"\\server\jo\a.avi", "…/a.avi"),
        ("run --data /home/jo --dataset ami/gaze", "run --data … --dataset ami/gaze"),
        ("s[weights=~/secret/w.pt,n=2]", "s[weights=…/w.pt,n=2]"),
        ("see file:///srv/jo/p.pdf", "see …/p.pdf"),
        ("from ../secret/corpus", "from …/corpus"),
        ("/a/b.py on ami/gaze", "…/b.py on ami/gaze"),
        ("https://example.org/a/b and/or 3/4/5 path/to/x", None),
        ("red\x1b[31m\nline\u202e", "red [31m line "),
    ],
)
def test_local_paths_are_cut_to_their_last_part(text, shown):
    assert cell(text) == [shown or text]


def test_no_local_path_reaches_a_site(tmp_path):
    path = str(tmp_path / "secret study" / "w.pt")
    method = {
        "system": f"{path}:S",
        "description": path,
        "parameters": {"weights": path, "more": [{"deep": path}]},
        "training": [path],
        "code": path,
    }
    protocol = write_corpus(tmp_path / "corpus", description=path)
    told = {"failures": {"m0": f"no {path!r}"}, "leaks": [path], "notes": [path], "command": path}
    enter(tmp_path / "results", protocol, f"s[w={path}]", method=method, **told)
    (enter(tmp_path / "results", protocol, "b").folder / "result.json").write_text("")
    write_site(Store(tmp_path / "results"), tmp_path / "site", warn=print)
    files = site_text(tmp_path / "site")
    everything = "".join([*files, *files.values()])
    assert "w.pt" in everything
    assert "secret" not in everything and tmp_path.name not in everything
