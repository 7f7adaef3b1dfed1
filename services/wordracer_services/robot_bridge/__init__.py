"""Plays the game's cues on a robot."""
