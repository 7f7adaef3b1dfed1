"""The student models, by name. A package adds its own in the entry points `wordracer.models`."""

import inspect
import logging
from typing import TYPE_CHECKING, Any

from wordracer.plugins import load_plugin

if TYPE_CHECKING:
    from wordracer.students.model import StudentModel

DEFAULT_MODEL = "adaptive"
MODELS = {
    "adaptive": "wordracer.students.adaptive.model:Adaptive",
    "word-gpr": "wordracer.students.word_gpr:WordGpr",
    "phoneme-gpr": "wordracer.students.phoneme_gpr:PhonemeGpr",
    "mrf": "wordracer.students.mrf:Mrf",
    "glove-neighbour": "wordracer.students.neighbours:GloveNeighbour",
    "graph-neighbour": "wordracer.students.neighbours:GraphNeighbour",
    "frequency": "wordracer.students.frequency:Frequency",
    "phonetic": "wordracer.students.neighbours:Phonetic",
    "product": "wordracer.students.ensembles:Product",
    "mixture": "wordracer.students.ensembles:Mixture",
    "weighted": "wordracer.students.ensembles:Weighted",
    "gpr-bkt": "wordracer.students.gpr_bkt:GprBkt",
}

log = logging.getLogger(__name__)


def options_of(name: str) -> set[str]:
    """The options that this model takes."""
    return set(inspect.signature(load_plugin("wordracer.models", name, MODELS)).parameters)


def load_model(name: str = DEFAULT_MODEL, **options: Any) -> "StudentModel[Any]":
    """A built-in or installed student model.

    Options are `population`, `similarity` and `graph_words`; one that is None is left out.
    """
    given = {option: value for option, value in options.items() if value is not None}
    for option in sorted(given.keys() - options_of(name)):
        log.warning("The model %s takes no %s, so it is not used.", name, option.replace("_", "-"))
        del given[option]
    model: StudentModel[Any] = load_plugin("wordracer.models", name, MODELS)(**given)
    return model
