"""The taxonomy, and the scripts that build and evaluate the built-in model."""
