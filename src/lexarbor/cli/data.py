"""`lexarbor data`."""

from typing import Annotated

import typer

from lexarbor.cli.common import Data, print_table

app = typer.Typer(help="Public datasets for training and evaluation.")


@app.command("list")
def list_(data: Data = None) -> None:
    """List the datasets, their terms, and whether they are here."""
    from lexarbor import datasets

    rows = (
        (name, datasets.state(name, data), dataset.terms, dataset.content) for name, dataset in datasets.index().items()
    )
    print_table(("name", "state", "terms", "content"), rows)


@app.command()
def get(names: Annotated[list[str], typer.Argument(metavar="NAME...")], data: Data = None) -> None:
    """Download datasets, check their SHA-256, and print their folders."""
    from lexarbor import datasets

    for name in names:
        print(datasets.download(name, data))
