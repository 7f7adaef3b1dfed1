"""Metrics and simulated children."""
