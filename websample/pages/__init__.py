"""HTML to text and links; URL identity; domains."""
