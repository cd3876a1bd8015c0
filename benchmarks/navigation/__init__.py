"""Focused crawls, searches, distances, locality and growth models."""
