"""The strategies of `sampling_walk`. docs/sampling.md explains the design."""
