"""One module for each protocol. Each is imported only by a bridge that speaks it."""
