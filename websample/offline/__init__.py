"""A synthetic web and WARC replay, served on loopback."""
