"""Takes an attempt's frames until the child has finished speaking."""
