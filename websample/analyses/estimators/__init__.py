"""From a sampling run's record to weights, estimates and intervals."""
