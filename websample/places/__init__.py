"""Text to places and addresses."""
