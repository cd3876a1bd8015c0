"""One interface, with SQLite and MongoDB behind it."""
