"""Measure a web by sampling it."""

__version__ = "0.1.0"
