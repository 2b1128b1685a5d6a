"""`bench fetch`"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from ..options import Data, Finder, Parameters, Threshold, Told, Train

if TYPE_CHECKING:
    from ...fetching import Offer


def command(
    protocol: Annotated[str | None, typer.Argument(help="Such as ami/gebre2014.")] = None,
    dataset: Annotated[str | None, typer.Option("--dataset", "-d", hidden=True)] = None,
    system: Annotated[
        list[str] | None,
        typer.Option("--system", "-s", help="Only what this system reads, and its models."),
    ] = None,
    train: Train = None,
    parameters: Parameters = None,
    told: Told = None,
    finder: Finder = None,
    threshold: Threshold = None,
    data: Data = None,
    annotations_only: Annotated[
        bool, typer.Option("--annotations-only", help="No media: enough to score saved outputs.")
    ] = False,
    mirror: Annotated[
        str | None, typer.Option(help="Download from this address. Default: VISDIAR_MIRROR.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what is lacking.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """Download what a protocol or a system needs, after stating its size and licence."""
    from ...fetching import fetch
    from ...running import Conditions, parse_assignments

    offers = []

    def approve(offer: "Offer") -> bool:
        offers.append(offer)
        print(offer, flush=True)
        if dry_run:
            print(*(f"  {each.url} -> {each.path}" for each in offer.downloads), sep="\n")
            return False
        print(f"The first goes to {offer.downloads[0].path}", flush=True)
        return yes or not sys.stdin.isatty() or typer.confirm("Download?", abort=True, err=True)

    fetched = fetch(
        protocol or dataset,
        system or (),
        train=train,
        parameters=parse_assignments(parameters or ()),
        conditions=Conditions(told, finder, threshold),
        data=data or (),
        annotations_only=annotations_only,
        mirror=mirror,
        approve=approve,
        progress=True,
    )
    if fetched:
        print(f"Downloaded {len(fetched)} file{'s' * (len(fetched) > 1)}.")
    elif not offers:
        print("Nothing to download.")
