"""From evidence and belief to what a teacher reads."""
