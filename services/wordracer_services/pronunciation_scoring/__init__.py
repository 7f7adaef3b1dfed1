"""Scores captured utterances."""
