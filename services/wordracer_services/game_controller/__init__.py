"""Runs the rules and records what happened."""
