"""How the bundled scorer is trained. Needs the `train` extra."""
