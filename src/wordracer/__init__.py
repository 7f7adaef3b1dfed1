"""WordRacer's library. Names load on first use, so that importing the package is instant."""

import os
from importlib import import_module

# Or onnxruntime, once imported, keeps an id for this computer and reports its use to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {
    "Belief": "wordracer.students.model",
    "Evidence": "wordracer.students.evidence",
    "SimpleModel": "wordracer.students.tally",
    "evaluate_students": "wordracer.evaluation.students",
    "evaluate_study": "wordracer.evaluation.studies.results",
    "fit": "wordracer.evaluation.fit_check",
    "load_model": "wordracer.students.registry",
    "predict": "wordracer.students.predict",
    "read_answers": "wordracer.students.answer_tables",
    "read_export": "wordracer.evaluation.studies.record",
    "replay": "wordracer.evaluation.studies.replay",
    "simulate": "wordracer.evaluation.simulate",
    "WordRacerError": "wordracer.errors",
    "score": "wordracer.scoring.api",
}

__all__ = sorted(_HOMES)


def __dir__() -> list[str]:
    return __all__


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'wordracer' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
