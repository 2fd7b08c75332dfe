"""Training of sememe models. Needs the `train` extra."""
