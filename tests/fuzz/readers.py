"""Each reads an input as its command or page does, and gives what a user would be shown."""

import json
import re
import time

from tests.support.commands import wordracer
from wordracer.audio.decode import decode
from wordracer.audio.wav import as_wav
from wordracer.errors import WordRacerError
from wordracer.evaluation import fit_check
from wordracer.evaluation.studies import crowd, reading
from wordracer.lexicon import assets, word_list
from wordracer.lexicon.similarity import phoneme_similarity
from wordracer.scoring.api import as_json, score
from wordracer.students.predict import predict
from wordracer.students.word_lists import read_words
from wordracer.tables import roster_columns, roster_files, roster_matching
from wordracer.tables.roster import read_roster
from wordracer_services.gateway.curriculum import media
from wordracer_services.runtime.scorers import SCORERS

_ANSWERS = b"child,word,correct,age_months\nAda,cat,1,40\nAda,dog,0,70\nBen,cat,0,\n"


def audio(data, _):
    result = score("cat", data)
    if result.reason in ("unreadable", "too_long"):
        raise WordRacerError(result.reason)
    return as_json(result, "cat", None), len(media.voice(data, "cat.wav"))


def text(data, _):
    words, _, phones = data.decode(errors="surrogateescape").partition("\n")
    return as_json(score(words, assets.voice("cat"), phones=phones), words, None)


def picture(data, _):
    return len(media.picture(data, "cat.png"))


def answers(data, _):
    return predict(data, ["cat", "spoon"]).probability.tolist()


def fit(data, _):
    """The table may be refused, but never the prior that is fitted to it."""
    fitted = fit_check.fit(data).population.to_bytes()
    try:
        return prior(fitted, None)
    except WordRacerError as error:
        raise AssertionError(error) from None


def words(data, _):
    return read_words(data)


def own_words(data, _):
    return [listed.word for listed in word_list.read_list(data, "words.csv")]


def roster(data, _):
    listing = roster_files.read_files({"roster.csv": data})
    pupils = read_roster(listing, roster_columns.guess_fields(listing), time.time())
    return [step.kind for step in roster_matching.match(pupils, [])]


def similarity(data, _):
    return phoneme_similarity(data).tolist()


def crowd_ratings(data, _):
    return [each.rating for each in crowd.read_ratings(data, "ratings.csv")]


def manifest(data, folder):
    lines = wordracer("score", "--manifest", _beside_a_clip(data, folder), "--json", "--jobs", 1)
    return list(map(json.loads, lines.splitlines()))


def rated_clips(data, folder):
    return json.loads(wordracer("evaluate", "scoring", _beside_a_clip(data, folder), "--json"))


def study(data, _):
    reading.rehearse(reading.read_study(data), SCORERS)


def export(data, folder):
    return json.loads(wordracer("evaluate", "study", _written(data, folder), "--json"))


def prior(data, _):
    return predict(_ANSWERS, ["cat", "spoon"], population=data).probability.tolist()


def backup(data, folder):
    """What was restored must then be readable, and a refusal must blame the file."""
    file = _written(data, folder)
    try:
        wordracer("restore", file, "--data-dir", folder / "data")
    except WordRacerError as error:
        assert str(file) in str(error), error
        raise
    exported = wordracer("export", "--data-dir", folder / "data")
    assert not re.search(",(nan|inf),", exported)


def _written(data, folder):
    (folder / "input").write_bytes(data)
    return folder / "input"


def _beside_a_clip(data, folder):
    (folder / "cat.wav").write_bytes(as_wav(decode(assets.voice("cat"))))
    return _written(data, folder)
