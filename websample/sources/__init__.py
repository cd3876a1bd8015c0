"""Where backlinks and URL lists come from."""
