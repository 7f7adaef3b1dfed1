"""The events of `proto/`, their subjects, and their conversion to library values."""
