"""Readers for the files that users bring: tables, lists and WARCs."""
