"""Plays many games at once through the tablets' own protocol, and measures the server."""
