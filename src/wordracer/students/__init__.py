"""From evidence to a belief about a child; one file for each model."""
