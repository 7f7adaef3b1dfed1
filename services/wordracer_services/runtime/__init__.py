"""What every service stands on: bus, cache, settings, metrics, health and shutdown."""
