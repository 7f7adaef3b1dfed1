import pytest

from tests.support.records import add_child, add_evidence
from wordracer.students.evidence import Evidence, Sound
from wordracer_services.runtime.cache import MemoryCache
from wordracer_services.student_model.beliefs import Beliefs

WORDS = ("cat", "dog", "rabbit")


def missed(word, phoneme):
    return Evidence(word, score=0.1, sounds=(Sound(phoneme, 0.1, "W"),), at_s=4e9)


@pytest.mark.parametrize("model", ["adaptive", "word-gpr", "phoneme-gpr"])
async def test_a_cached_belief_follows_the_record_and_equals_one_rebuilt_from_it(database, model):
    cached = Beliefs(MemoryCache(), database)
    child = await database.write(add_child)
    prior, _ = await cached.of(child, model, WORDS)
    for observed in (missed("rabbit", "R"), missed("dog", "D")):
        await database.write(add_evidence, child, [observed])
        await cached.of(child, "frequency", WORDS)
        await cached.of(child, model, WORDS)
    await database.write(add_evidence, child, [missed("rabbit", "R")])

    belief, count = await cached.of(child, model, WORDS)
    rebuilt, _ = await Beliefs(MemoryCache(), database).of(child, model, WORDS)
    assert count == 3
    assert belief.mean[2] < prior.mean[2]
    assert belief.mean == pytest.approx(rebuilt.mean)
