"""Children who share a need, and words worth teaching to them all."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordracer.lexicon.curriculum import curriculum
from wordracer.reports.practice import EASIEST_FIRST, SoundNeed, practice_words
from wordracer.reports.sounds import CONSONANTS, Consonant
from wordracer.reports.words import KNOWN, NEARLY
from wordracer.selection.ranking import best, teaching_worth
from wordracer.students.model import Floats

GROUP_SIZE = 6
GROUP_WORDS = 5
_SHARED_WORDS = 3  # Of a group's words, each of its children nearly knows this many.


class SoundGroup(NamedTuple):
    consonant: Consonant
    needs: dict[str, SoundNeed]  # By child.

    @property
    def due(self) -> bool:
        """Whether it is worth a lesson: someone is old enough, or of unknown age."""
        return any(need.due is not False for need in self.needs.values())

    @property
    def words(self) -> tuple[str, ...]:
        positions = [need.position for need in self.needs.values()]
        return practice_words(self.consonant.phoneme, max(EASIEST_FIRST, key=positions.count))


class WordGroup(NamedTuple):
    theme: str
    words: list[str]
    children: list[str]


class ClassWord(NamedTuple):
    word: str
    children: int  # How many are expected not to name it.


def sound_groups(needs: Mapping[str, Sequence[SoundNeed]]) -> list[SoundGroup]:
    """Those with the most children who are old enough for the sound come first."""
    sharing: defaultdict[str, dict[str, SoundNeed]] = defaultdict(dict)
    for child, own in needs.items():
        for need in own:
            sharing[need.consonant.phoneme][child] = need
    groups = [SoundGroup(CONSONANTS[each], sharing[each]) for each in CONSONANTS if each in sharing]
    return sorted(groups, key=lambda group: -sum(n.due is not False for n in group.needs.values()))


def class_words(naming: Mapping[str, Floats], count: int) -> list[ClassWord]:
    """The words that the most children are ready to learn.

    `naming` holds each child's chances of naming the curriculum's words.
    """
    if not naming:
        return []
    words, chances = list(curriculum()), np.array(list(naming.values()))
    worth = (teaching_worth(chances) * (chances < KNOWN)).sum(axis=0)
    new_to = (1 - chances).sum(axis=0)
    chosen = (index for index in best(worth, count) if worth[index])
    return [ClassWord(words[index], max(round(new_to[index]), 1)) for index in chosen]


def word_groups(naming: Mapping[str, Floats]) -> list[WordGroup]:
    """Small groups, each nearly knowing the same words of a theme. No child is in two."""
    if not naming:
        return []
    children, words, chances = list(naming), list(curriculum()), np.array(list(naming.values()))
    ready = (chances >= NEARLY) & (chances < KNOWN)
    themes: defaultdict[str, list[int]] = defaultdict(list)
    for index, entry in enumerate(curriculum().values()):
        themes[entry.theme].append(index)

    groups: list[WordGroup] = []
    while themes:
        options = {theme: _gather(ready, np.array(columns)) for theme, columns in themes.items()}
        theme = max(options, key=lambda each: ready[np.ix_(*options[each])].sum())
        rows, columns = options[theme]
        if len(rows) < 2:
            break
        listed = [words[column] for column in columns if ready[rows, column].any()]
        groups.append(WordGroup(theme, listed, [children[row] for row in sorted(rows)]))
        ready[rows] = False
        del themes[theme]
    return groups


def _gather(
    ready: NDArray[np.bool_], theme: NDArray[np.intp]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The theme's words that most children are ready for, and the children readiest for them."""
    columns = theme[np.argsort(-ready[:, theme].sum(axis=0), kind="stable")[:GROUP_WORDS]]
    shared = ready[:, columns].sum(axis=1)
    rows = np.argsort(-shared, kind="stable")[:GROUP_SIZE]
    return rows[shared[rows] >= _SHARED_WORDS], columns
