"""From a word to its pronunciations, vector and frequency; curricula."""
