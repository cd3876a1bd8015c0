"""Benchmarks of the analyses of link structure."""
