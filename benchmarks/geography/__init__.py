"""Measurements of geographically focused crawling."""
