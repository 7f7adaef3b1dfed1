"""From a text and a recording to a score for each phoneme."""
