"""Decode and resample sound, and find the end of speech."""
