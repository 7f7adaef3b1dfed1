"""Keeps each child's belief up to date with their evidence."""
