"""From an entry as it was printed to what a network reads: its senses, their language, their text."""
