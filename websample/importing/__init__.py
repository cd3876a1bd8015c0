"""Making a run from files, without a crawl."""
