"""Distances along links, and how links follow content."""
