"""`lexarbor hierarchy`."""

import typer

app = typer.Typer()
