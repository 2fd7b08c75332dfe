"""`lexarbor serve`."""

from pathlib import Path
from typing import Annotated

import typer

from lexarbor.cli.common import Model, Threads
from lexarbor.cli.grow import HierarchyModel, Senses


def serve(
    lexicon: Annotated[
        Path, typer.Argument(help="Made when first needed; `bundled` is the bundled one, read-only.")
    ] = Path("lexicon.db"),
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="Any but loopback needs a token.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")] = 8000,
    token: Annotated[
        str | None, typer.Option(envvar="LEXARBOR_TOKEN", help="The API's secret (default: made when needed).")
    ] = None,
    browser: Annotated[bool, typer.Option("--open", help="Open the workbench in a browser.")] = False,
    senses: Senses = None,
    model: Model = None,
    hierarchy_model: HierarchyModel = None,
    threads: Threads = None,
) -> None:
    """Run the workbench and the REST API."""
    from lexarbor import web

    workspace = web.Workspace(lexicon, model=model, hierarchy_model=hierarchy_model, senses=senses, threads=threads)
    web.serve(workspace, host, port, token, browser)
