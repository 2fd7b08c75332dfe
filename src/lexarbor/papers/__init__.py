"""The published methods, their baselines and their tables. Nothing in the three parts imports these."""
