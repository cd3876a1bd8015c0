"""Text to topic probabilities; training; the built-in model."""
