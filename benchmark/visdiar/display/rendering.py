"""The Jinja2 templates. Every value is escaped on its way in."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

from ..locations import cache_folder
from ..scoring import METRICS
from . import labels
from .escape import counted, is_link, one_line, require_suffix, write_text
from .table import Column, Table

if TYPE_CHECKING:
    from .charts import Chart


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiling the templates would take most of the time of a refresh."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # Pages need no cache.
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        bytecode_cache=_Compiled(str(cache_folder() / "templates")),
    )
    environment.filters |= {
        "rate": Column("", 1).show,
        "signed": Column("", 2, signed=True).show,
        "counted": counted,
        "data_url": _data_url,
        "prose": _prose,
    }
    environment.globals |= {"labels": labels, "METRICS": METRICS}
    environment.tests |= {"link": is_link, "table": lambda value: isinstance(value, Table)}
    return environment


def _data_url(text: str) -> str:
    return "data:application/octet-stream," + quote(text, safe="")


def _prose(text: str) -> Markup:
    """One of our own messages, with its `commands` set as code."""
    return Markup(re.sub("`(.+?)`", r"<code>\1</code>", str(escape(text))))


def render(template: str, **values: Any) -> str:
    """The text of one template."""
    return _environment().get_template(template).render(values)


def write_page(
    path: Path | str, title: str, blocks: Sequence["Table | Chart | str"], caveat: str = ""
) -> Path:
    """Write tables, charts and paragraphs as one self-contained HTML file."""
    return write_html(path, render("page.html", title=title, blocks=blocks, caveat=caveat))


def require_html(path: Path | str) -> None:
    require_suffix(path, "a web page", ".html", ".htm")


def write_html(path: Path | str, page: str) -> Path:
    require_html(path)
    return write_text(path, page)
