"""Studies: their files, who plays what, raters, replay and results."""
