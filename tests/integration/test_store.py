import asyncio

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tests.support.records import add_child, add_evidence, evidence_of
from wordracer.errors import WordRacerError
from wordracer.game.deck import deck_of
from wordracer.game.events import Commanded, CuePlayed, Joined, Rang, Scored
from wordracer.game.rules import GUEST_RACE, Rules
from wordracer.scoring.result import PhonemeScore, Score, WordScore
from wordracer.students.evidence import Evidence, Sound
from wordracer_services.store import children, games, schema
from wordracer_services.store.database import create_engine
from wordracer_services.store.tables import metadata

DECK = deck_of(["cat", "dog"])
SCRIPTED = Rules(scripted=True)
CAT = Score(0.9, True, (WordScore("cat", 0.9, False, (PhonemeScore("K", 0.9, "K", 0, 1),)),))


async def test_the_migrations_make_exactly_the_tables_that_the_queries_use(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), metadata)

    assert await database.read(differences) == []


async def test_evidence_comes_back_as_it_was_given(database):
    sounds = (Sound("K", 0.25, "T"), Sound("T", 0.0, None))
    given = [
        Evidence("cat", "said", 0.5, sounds, just_heard=True, by_adult=True, at_s=1.5e9 + 0.25),
        Evidence("dog", "chose", 0.0, choices=4, other_word=True),
    ]
    child = await database.write(add_child)
    await database.write(add_evidence, child, given)
    assert await database.read(evidence_of, child) == given


async def test_a_failing_write_leaves_nothing_and_spares_the_writes_beside_it(database):
    child = await database.write(add_child)

    def write(connection, number):
        add_evidence(connection, child, [Evidence(str(number))])
        assert number % 5

    await asyncio.gather(*(database.write(write, n) for n in range(20)), return_exceptions=True)
    kept = sorted(int(each.word) for each in await database.read(evidence_of, child))
    assert kept == [number for number in range(20) if number % 5]
    assert (await database.read(children.get, child)).evidence_count == 16


async def test_a_score_delivered_many_times_at_once_is_recorded_once(database):
    child = await database.write(add_child)
    game = await database.write(games.open_game, child, SCRIPTED, DECK, 0.0)
    for event in (Joined(1), Rang(1)):
        await database.write(games.apply, game, event, 1.0)
    await asyncio.gather(*(database.write(games.apply, game, Scored(1, CAT), 2.0) for _ in "12345"))
    assert [each.word for each in await database.read(evidence_of, child)] == ["cat"]
    assert (await database.read(games.load, game)).game.child_points == 1


async def test_a_child_has_one_open_game(database):
    child = await database.write(add_child)
    first = await database.write(games.open_game, child, SCRIPTED, DECK, 0.0)
    assert await database.write(games.open_game, child, SCRIPTED, DECK, 1.0) == first
    second = await database.write(games.open_game, child, Rules(), DECK, 2.0)
    assert (await database.read(games.load, first)).game.is_over
    assert await database.read(games.overdue, 1e9) == [second]


async def test_a_guests_game_leaves_no_row(database):
    game = await database.write(games.open_game, None, GUEST_RACE, DECK, 0.0)
    for event in (Joined(1), Rang(1), Scored(1, CAT), Commanded("stop", 1), CuePlayed(3, "screen")):
        await database.write(games.apply, game, event, 1.0)

    def rows(connection):
        return [
            row for table in metadata.sorted_tables for row in connection.execute(sa.select(table))
        ]

    assert await database.read(rows) == []


def test_a_file_that_is_no_database_is_named_as_the_cause_and_left_alone(tmp_path):
    file = tmp_path / "notes.db"
    file.write_text("shopping list " * 100)
    with pytest.raises(WordRacerError, match="not a database"):
        schema.migrate(create_engine(f"sqlite:///{file}"))
    assert file.read_text() == "shopping list " * 100
