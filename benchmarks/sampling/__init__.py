"""How accurate sampling is. docs/sampling-accuracy.md has the results."""
