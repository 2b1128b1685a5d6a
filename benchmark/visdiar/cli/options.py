"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

DEFAULT_DATASET = "demo/meeting"

Systems = Annotated[
    list[str], typer.Option("--system", "-s", help="A name, `all`, or file.py:Class; repeatable.")
]
Dataset = Annotated[
    str, typer.Option("--dataset", "-d", help="A protocol, or a folder with dataset.toml.")
]
Data = Annotated[
    list[Path] | None,
    typer.Option("--data", help="A folder to seek corpora in; repeatable. Default: VISDIAR_DATA."),
]
Results = Annotated[
    Path | None, typer.Option("--results", help="The results folder. Default: under reports/.")
]
Train = Annotated[
    str | None, typer.Option("--train", help="Train on this dataset, not on the protocol's folds.")
]
Parameters = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter of the system; repeatable."),
]
Threshold = Annotated[
    float | None, typer.Option("--threshold", help="Active where the system's score exceeds this.")
]
Told = Annotated[
    Literal["nothing", "people", "tracks"] | None,
    typer.Option("--told", help="What a system is told of the people. Default: the protocol's."),
]
Finder = Annotated[str | None, typer.Option("--finder", help="Find people with this plugin.")]
Jobs = Annotated[
    int | None, typer.Option("--jobs", "-j", min=1, help="Worker processes. Default: one per core.")
]
Timeout = Annotated[
    float | None,
    typer.Option("--timeout", min=0, help="Seconds after which a step on one recording has hung."),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, one object per line.")]
