"""The rules of play, as pure steps."""
