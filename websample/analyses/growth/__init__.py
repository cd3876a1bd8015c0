"""Models of how a web grows, and their degrees beside a real run's."""
