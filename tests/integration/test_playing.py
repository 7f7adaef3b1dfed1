"""Whole games through the tablet's protocol, embedded and as seven processes."""

import json

import aiohttp
import pytest
import sqlalchemy as sa

from tests.support.classroom import classroom
from tests.support.deployment import deployed
from tests.support.records import assign_clear_words, evidence_of
from tests.support.tablet import playing
from wordracer.selection.plan import PlayedRound, Situation
from wordracer.selection.registry import load_policy
from wordracer.students.registry import load_model
from wordracer_services.store import games
from wordracer_services.store.tables import play


def answers(deployment, child):
    return [each for each in deployment.query(evidence_of, child) if each.kind == "said"]


async def answer(tablet, word=None):
    """Say the word, or else the one in the picture."""
    asked = (await tablet.until("asking"))["card"]["word"]
    await tablet.ring()
    return asked, await tablet.say(word or asked)


async def test_a_right_word_scores_a_wrong_one_does_not_and_silence_is_unscored(deployment):
    async with playing(deployment, {}, words=["monkey", "fish", "dog"]) as tablet:
        _, right = await answer(tablet)
        _, wrong = await answer(tablet, "umbrella")
        await tablet.until("asking")
        await tablet.ring()
        silent = [await tablet.say(None), await tablet.say(None)]
        view = await tablet.until("asking")
    assert (right["outcome"], right["point"]) == ("correct", True)
    assert (wrong["outcome"], wrong["point"]) == ("other_word", False)
    assert [each["outcome"] for each in silent] == ["unscored"] * 2
    assert (view["round"], view["points"]["child"]) == (4, 1)


async def test_the_next_word_is_the_policys_choice_from_the_childs_evidence(deployment):
    room = classroom(deployment, "Ada")
    async with playing(deployment, room.tablet_cookies, room.children[0]) as tablet:
        for _ in range(3):
            await answer(tablet)

    def history(connection):
        of_child = sa.select(play.games.c.id).filter_by(child_id=room.children[0])
        saved = games.load(connection, connection.scalar(of_child))
        rounds = sa.select(play.rounds).filter_by(game_id=saved.id).order_by("number")
        return saved.game, connection.execute(rounds).all()

    game, rounds = deployment.query(history)
    evidence = deployment.query(evidence_of, room.children[0])
    last = [each for each in rounds if each.evidence_count][-1]
    model, played = load_model(), rounds[: last.number - 1]
    state = model.update(model.start(), evidence[: last.evidence_count])
    belief = model.believe(state, tuple(game.deck), last.began_at_s)
    situation = Situation(game.seed, tuple(PlayedRound(each.word, each.turn) for each in played))
    assert load_policy().plan(belief, situation).word == last.word


async def test_a_second_tablet_takes_the_game_over_where_it_stood(deployment):
    room = classroom(deployment, "Ada")
    async with playing(deployment, room.tablet_cookies, room.children[0]) as first:
        asked = await first.until("asking")
        async with playing(deployment, room.tablet_cookies, room.children[0]) as second:
            assert (await second.until("asking"))["card"] == asked["card"]
            async for _ in first.socket:
                pass
    assert first.socket.close_code == 4001


@pytest.mark.parametrize("garbage", ["{", '{"type": "listen", "attempt": 1, "rate": 1}', "[]"])
async def test_a_tablet_that_sends_garbage_is_cut_off(deployment, garbage):
    async with playing(deployment, {}, words=["cat"]) as tablet:
        await tablet.socket.send_str(garbage)
        async for _ in tablet.socket:
            pass
    assert tablet.socket.close_code == aiohttp.WSCloseCode.POLICY_VIOLATION


def test_every_service_has_health_readiness_and_metrics(deployment):
    for service in deployment.ports:
        assert json.loads(deployment.get("/healthz", service)) == {"status": "alive"}
        assert json.loads(deployment.get("/readyz", service)) == {"status": "ready"}
        assert "wordracer_messages" in deployment.get("/metrics", service)


@pytest.mark.parametrize("separate", [False, True], ids=["embedded", "separate"])
async def test_after_kill_9_each_verdict_is_there_once_and_the_game_goes_on(
    separate, tmp_path, request
):
    postgres = request.getfixturevalue("postgres_url") if separate else None
    with deployed(tmp_path, postgres) as deployment:
        room = classroom(deployment, "Zebedee")
        child = room.children[0]
        deployment.query(assign_clear_words, room.id)
        async with playing(deployment, room.tablet_cookies, child) as tablet:
            before = [await answer(tablet) for _ in range(2)]
            points = tablet.view["points"]
            deployment.kill()
        deployment.start()
        assert [each.word for each in answers(deployment, child)] == [word for word, _ in before]

        async with playing(deployment, room.tablet_cookies, child) as tablet:
            view = await tablet.until("asking")
            assert (view["round"], view["points"]) == (3, points)
            await tablet.ring()
            await tablet.say(view["card"]["word"])
        assert len(answers(deployment, child)) == 3

        assert set(deployment.stop()) == {0}
        assert "Zebedee" not in deployment.logs
        logged = [json.loads(line) for line in deployment.logs.splitlines() if line[:1] == "{"]
        assert sum(entry["message"] == "stopped" for entry in logged) == len(deployment.ports)
