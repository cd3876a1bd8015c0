"""Graphs and degree laws that several analyses share."""
