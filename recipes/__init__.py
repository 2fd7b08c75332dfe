"""How the bundled weights are made: `python -m recipes`."""
