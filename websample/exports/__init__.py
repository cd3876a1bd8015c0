"""What `websample export` writes, and in which formats."""
