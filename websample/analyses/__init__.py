"""Arrays in, typed results out: one file for each `analyze NAME`."""
