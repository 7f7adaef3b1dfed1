"""The error that a user can put right."""

import re


class WordRacerError(ValueError):
    """Its message is one line that names the cause and the remedy, and is shown as it is."""

    def __str__(self) -> str:
        # A heading, key or file name in it may hold line breaks, or bytes that are no text.
        return re.sub("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+", " ", super().__str__())
