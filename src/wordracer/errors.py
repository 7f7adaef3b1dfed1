"""The error that a user can put right."""


class WordRacerError(ValueError):
    """Its message is one line that names the cause and the remedy, and is shown as it is."""
