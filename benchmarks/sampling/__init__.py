"""How accurate sampling is. docs/sampling.md has the results."""
