"""Words for a therapist's drill: those that hold a sound, and minimal pairs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wordracer.errors import WordRacerError
from wordracer.lexicon.curriculum import Entry
from wordracer.lexicon.phonemes import Pronunciation, parse_phones
from wordracer.lexicon.positions import POSITIONS, Position, cluster, position


def words_with_sound(entries: Iterable[Entry], sound: str, at: Position | None = None) -> list[str]:
    """The words that hold the sound at that position, or anywhere, however they are said.

    They keep their order, except that a sound on its own comes before one in a cluster.
    """
    phoneme = _checked(sound, at)
    alone, clustered = [], []
    for entry in entries:
        places = [list(_places(phones, phoneme, at)) for phones in entry.pronunciations]
        if not (places and all(places)):
            continue
        if any(len(cluster(entry.pronunciations[0], index)) == 1 for index in places[0]):
            alone.append(entry.word)
        else:
            clustered.append(entry.word)
    return alone + clustered


def minimal_pairs(
    entries: Iterable[Entry], sound: str, contrast: str, at: Position | None = None
) -> list[tuple[str, str]]:
    """Words that differ only in these two sounds: ("key", "tea") for K and T."""
    phoneme, other = _checked(sound, at), _checked(contrast, at)
    if phoneme == other:
        raise WordRacerError(f"Both sounds are {phoneme}. A minimal pair needs two different ones.")
    words: dict[Pronunciation, list[str]] = defaultdict(list)
    for entry in entries:
        for phones in entry.pronunciations:
            words[phones].append(entry.word)
    pairs = (
        (word, partner)
        for phones, homophones in words.items()
        for index in _places(phones, phoneme, at)
        for partner in words.get((*phones[:index], other, *phones[index + 1 :]), ())
        for word in homophones
        if word != partner
    )
    return list(dict.fromkeys(pairs))


def _places(phones: Pronunciation, phoneme: str, at: Position | None) -> Iterator[int]:
    for index, phone in enumerate(phones):
        if phone == phoneme and at in (None, position(phones, index)):
            yield index


def _checked(sound: str, at: Position | None) -> str:
    if at not in (None, *POSITIONS):
        raise WordRacerError(f"{at!r} is not a position. Choose from {', '.join(POSITIONS)}.")
    phones = parse_phones(sound)
    if len(phones) != 1:
        raise WordRacerError(f"{sound!r} is not one sound. Give one ARPAbet phoneme, such as 'K'.")
    return phones[0]
