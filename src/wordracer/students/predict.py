"""Each child's chance of each word, from a table of their answers."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordracer.errors import WordRacerError
from wordracer.lexicon.pronunciations import pronunciations
from wordracer.lexicon.words import unit_vectors
from wordracer.students.answer_tables import Tables, read_answers
from wordracer.students.evidence import Evidence
from wordracer.students.model import Belief, Floats, StudentModel
from wordracer.students.registry import DEFAULT_MODEL, load_model
from wordracer.students.word_lists import Words, read_spellings

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LABELS = 60

log = logging.getLogger(__name__)


class Prediction(NamedTuple):
    child: str
    word: str
    probability: float
    variance: float
    connected: bool  # False: a graph model found no path to any evidence, and gave its prior.


@dataclass(frozen=True, eq=False)
class Predictions:
    """Arrays of children by words. Iterating gives rows, which `pandas.DataFrame` takes."""

    children: tuple[str, ...]
    words: tuple[str, ...]
    probability: Floats
    variance: Floats
    connected: Floats

    def __iter__(self) -> Iterator[Prediction]:
        for child, *figures in zip(
            self.children, self.probability, self.variance, self.connected, strict=True
        ):
            yield from rows_of(child, self.words, *figures)

    def figure(self) -> "Figure":
        """A heat map."""
        from matplotlib.figure import Figure

        figure = Figure(figsize=(11, 6), layout="constrained")
        axes = figure.subplots()
        image = axes.imshow(self.probability, vmin=0, vmax=1, aspect="auto")
        axes.set(xlabel="Word", ylabel="Child")
        for axis, labels, turn in (axes.xaxis, self.words, 90), (axes.yaxis, self.children, 0):
            if len(labels) <= _MOST_LABELS:
                axis.set_ticks(range(len(labels)), labels, rotation=turn, parse_math=False)
        figure.colorbar(image, label="Probability")
        return figure


def predict(
    tables: Tables, words: Words, model: str | StudentModel[Any] = DEFAULT_MODEL, **options: Any
) -> Predictions:
    """Each child's chance of each word, as of their last answer.

    `words` is a list or a file. `options`, such as `population`, go to a model given by name.
    """
    children, beliefs = [], []
    for child, belief in each_belief(tables, words, model, **options):
        children.append(child)
        beliefs.append(figures_of(belief))
    return Predictions(tuple(children), belief.words, *np.array(beliefs).swapaxes(0, 1))


def each_belief(
    tables: Tables, words: Words, model: str | StudentModel[Any], **options: Any
) -> Iterator[tuple[str, Belief]]:
    """One child at a time, as of their last answer. Bad input raises before the first."""
    if isinstance(model, str):
        model = load_model(model, **options)
    elif options:
        raise WordRacerError("Options are for a model given by name. Give them to your object.")
    answers, spellings = read_answers(tables), read_spellings(words)
    listed, as_written = tuple(spellings), tuple(spellings.values())
    name_unknown_words([*answers.words, *listed])

    def beliefs() -> Iterator[tuple[str, Belief]]:
        unconnected = 0
        for child in answers:
            state = model.update(model.start(child.age_months), child.evidence)
            belief = checked(model.believe(state, listed), listed)
            belief = _in_the_childs_task(belief, child.evidence)
            unconnected += int(np.sum(belief.extras.get("connected", 1) == 0))
            yield child.name, replace(belief, words=as_written)
        if unconnected:
            log.warning(
                "%d of %d predictions stay at the prior: the word has no path to any evidence. "
                "--details marks them as not connected.",
                unconnected,
                len(answers) * len(listed),
            )

    return beliefs()


def _in_the_childs_task(belief: Belief, evidence: Sequence[Evidence]) -> Belief:
    """For a child who only ever chose pictures, the chance of choosing rightly, not of saying."""
    if "understand" in belief.extras and {each.kind for each in evidence} == {"chose"}:
        chance = choosing(belief.extras["understand"], np.array(evidence[-1].choices))
        return replace(belief, mean=chance)
    return belief


def choosing(understand: Floats, choices: NDArray[Any]) -> Floats:
    """The chance of the right picture among so many, with a guess's share."""
    guess: Floats = np.where(choices > 1, 1 / choices.clip(1), 0)
    return guess + (1 - guess) * understand


def checked(belief: Belief, words: Sequence[str]) -> Belief:
    """A researcher's model may be wrong in ways that a metric would hide."""
    mean = np.asarray(belief.mean)
    if mean.shape != (len(words),) or not (np.abs(mean - 0.5) <= 0.5 + 1e-9).all():
        raise WordRacerError(
            f"The model must give each of the {len(words)} words a probability from 0 to 1. "
            "Correct the model."
        )
    return belief


def figures_of(belief: Belief) -> tuple[Floats, Floats, Floats]:
    return belief.mean, belief.variance, belief.extras.get("connected", np.ones(len(belief.words)))


def rows_of(child: str, words: Sequence[str], *figures: Floats) -> Iterator[Prediction]:
    for word, probability, variance, connected in zip(
        words, *(each.tolist() for each in figures), strict=True
    ):
        yield Prediction(child, word, probability, variance, bool(connected))


def name_unknown_words(words: Iterable[str]) -> None:
    distinct = list(dict.fromkeys(words))
    lengths = np.linalg.norm(unit_vectors(distinct), axis=1)
    if unknown := [
        word
        for word, meaning in zip(distinct, lengths, strict=True)
        if not (meaning and pronunciations(word))
    ]:
        log.warning("The lexicon lacks the sounds or the meaning of: %s", ", ".join(unknown))
