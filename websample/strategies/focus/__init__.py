"""Focused crawls: what is wanted, what a page says of its links, and which link to take."""
