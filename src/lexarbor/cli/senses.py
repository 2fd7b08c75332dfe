"""`lexarbor senses`."""

import typer

app = typer.Typer()
