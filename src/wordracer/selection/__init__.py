"""From a belief to the next word and the robot's move."""
