"""Record each prompt that is missing, or that the scorer does not accept.

python -m training.assets.voices
"""

from collections.abc import Iterator
from itertools import cycle, islice, product

from training.assets.listening import Clarity, clarity, is_accepted, prompts
from training.assets.speaker import Speaker, mp3
from wordracer.lexicon.curriculum import curriculum

GOOD = Clarity(accepted=True, recognized=True, score=0.9)
MOST_TAKES = 24
CARRIERS = ("The word is,", "Look,", "Listen,", "")
WORD_SLOWNESS = (1.15, 1.3, 1.0)
PHRASE_SLOWNESS = (1.0, 1.1)
# The voice is American but reads British phonemes, which mislead it on these words.
PHONEMES = {
    "airplane": "ˈeəɹpleɪn", "avocado": "ˌavəkˈɒdəʊ", "banana": "bɐnˈanɐ", "camera": "kˈamɹɐ",
    "dinosaur": "dˈaɪnɐsˌɔːɹ", "garage": "ɡəɹˈɒʒː", "gorilla": "ɡəɹˈɪlɐ", "grandma": "ɡɹˈandmɒ",
    "hedgehog": "hˈɛdʒ hˈɒɡ", "jellyfish": "dʒˈɛliːfˌɪʃ", "koala": "kəʊˈɒlɐ",
    "ladybug": "lˈeɪdibˌʌɡ", "llama": "lˈɒmɐ", "lollipop": "lˈɒliːpˌɒp", "octopus": "ˈɒktəpʊs",
    "one": "wˈʌn", "panda": "pˈandɐ", "pig": "pˌɪɡ", "pizza": "pˈiːtsɐ", "robot": "ɹˈəʊbˌɒt",
    "scarf": "skˈɑːɹf", "scissors": "sˈɪzəz", "snowman": "snˈəʊmˌan", "squirrel": "skwˈɜːɹəl",
    "starfish": "stˈɑːɹfɪʃ", "strawberry": "stɹˈɔːbˌɛɹi", "taco": "tˈɒkəʊ", "tomato": "təmˈeɪtəʊ",
    "umbrella": "ʌmbɹˈɛlɐ", "vase": "vˈeɪs", "wolf": "wˈuːlf", "yawn": "jˈɒn", "zebra": "zˈiːbɹɐ",
}  # fmt: skip


def takes(speaker: Speaker, text: str) -> Iterator[bytes]:
    spoken, paces = text, PHRASE_SLOWNESS
    if text in curriculum():
        spoken, paces = f"[[{PHONEMES[text]}.]]" if text in PHONEMES else f"{text}.", WORD_SLOWNESS
    for slowness, carrier in islice(cycle(product(paces, CARRIERS)), MOST_TAKES):
        yield mp3(speaker.say(spoken, slowness, carrier))


def clearest(text: str, recordings: Iterator[bytes]) -> tuple[Clarity, bytes]:
    """The first good recording, or else the best of them all."""
    tried = []
    for recording in recordings:
        tried.append((clarity(text, recording), recording))
        if tried[-1][0] >= GOOD:
            break
    return max(tried)


def main() -> None:
    speaker = Speaker()
    for text, path in prompts():
        if path.exists() and is_accepted(text, path.read_bytes()):
            continue
        heard, recording = clearest(text, takes(speaker, text))
        path.write_bytes(recording)
        if heard < GOOD:
            print(f"{text}: {heard}", flush=True)


if __name__ == "__main__":
    main()
