"""Grow lexical knowledge bases: sememe trees, is-a hierarchies and word senses."""

__version__ = "0.1.0"
