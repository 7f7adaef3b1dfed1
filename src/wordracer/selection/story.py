"""After a child's story: known words to ask about, and related new ones to teach."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wordracer.lexicon.curriculum import curriculum
from wordracer.lexicon.words import lemma, zipf
from wordracer.selection.meaning import closest
from wordracer.selection.ranking import best, teaching_worth
from wordracer.students.model import Belief, Floats

KNOWN = 0.75
_FUNCTION_WORD_ZIPF = 5.7  # "The", "go" and "very" are related to everything.


@dataclass(frozen=True)
class Suggestion:
    word: str
    chance: float  # That the child can say it.
    story_word: str  # The word of the story that it is, or is related to.
    reason: str


@dataclass(frozen=True)
class Suggestions:
    ask: tuple[Suggestion, ...]
    teach: tuple[Suggestion, ...]


def suggest(belief: Belief, used: Iterable[str], count: int = 8) -> Suggestions:
    """Up to `count` of each, best first, from the belief's words and the story's own lemmas."""
    told, pictured = dict.fromkeys(map(lemma, used)), curriculum()
    topics = [word for word in told if word in pictured or zipf(word) < _FUNCTION_WORD_ZIPF]
    links = closest(belief.words, topics)
    chance = np.clip(belief.mean, 0, 1)
    in_story = np.array([lemma(word) in told for word in belief.words], bool)
    relatedness = np.array([cosine if topic else 0 for topic, cosine in links]) * ~in_story

    def related(worth: Floats, limit: int, reason: str) -> list[Suggestion]:
        chosen = [(at, links[at][0] or "") for at in best(worth, limit) if worth[at] > 0]
        return [
            Suggestion(belief.words[at], float(chance[at]), topic, reason.format(topic))
            for at, topic in chosen
        ]

    likely = relatedness * chance * (chance >= KNOWN)
    ask = related(likely, count, "Probably known, and related to “{}” in the story.")
    # The story's own words come first, the rarest as the most telling, and fill at least half.
    own = sorted(topics, key=lambda word: (word not in pictured, zipf(word)))
    own = own[: max(count - len(ask), (count + 1) // 2)]
    asked = [Suggestion(word, 1.0, word, "The child used it in the story.") for word in own]
    new = relatedness**2 * teaching_worth(chance) * (chance < KNOWN)
    teach = related(new, count, "Perhaps new, and related to “{}” in the story.")
    return Suggestions(tuple(asked + ask)[:count], tuple(teach))
