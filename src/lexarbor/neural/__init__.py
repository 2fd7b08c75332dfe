"""What all trained models share: encoder, training loop, export. Needs the `train` extra."""
