"""`lexarbor sememes`."""

import typer

app = typer.Typer()
