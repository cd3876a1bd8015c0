"""The parts of the analysis of geographic crawls."""
