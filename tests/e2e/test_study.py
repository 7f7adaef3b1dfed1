"""Whole studies on every service, and the raters' page in a browser."""

import csv
import io
import json
import re
import zipfile
from contextlib import AsyncExitStack

import pytest
from playwright.async_api import expect

from tests.support import study_plugins
from tests.support.accessibility import assert_accessible
from tests.support.browser import PHONE, visiting
from tests.support.classroom import classroom
from tests.support.commands import wordracer
from tests.support.studies import SMALL, WAV, clips_of, form, play, start_study
from tests.support.tablet import playing
from wordracer.evaluation.speechocean import cut_words, read_sentences, set_aside_speakers
from wordracer.evaluation.studies.record import read_export
from wordracer.evaluation.studies.replay import replay
from wordracer_services.audio_capture import service as audio_capture
from wordracer_services.curriculum_selector import service as curriculum_selector
from wordracer_services.game_controller import service as game_controller
from wordracer_services.pronunciation_scoring import service as pronunciation_scoring
from wordracer_services.store import clips, consents
from wordracer_services.student_model import service as student_model

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)

PLUGGED_IN = """
name = "Plugged in"
seed = 1
[lists]
test = ["cat", "umbrella", "sheep"]
[[phases]]
name = "race"
activity = "race"
words = "test"
attempts = 2
model = "by-length"
policy = "hardest"
scorer = "constant"
pass_rule = 0.95
"""


@pytest.fixture
async def school(site):
    async with AsyncExitStack() as stack:
        for running in (
            game_controller.run(site.bus, site.database),
            student_model.run(site.bus, site.cache, site.database),
            curriculum_selector.run(site.bus),
            pronunciation_scoring.run(site.bus, site.settings),
            audio_capture.run(site.bus),
        ):
            await stack.enter_async_context(running)
        yield site


async def begin(site, room, text):
    researcher = site.visitor(room.administrator_cookies)
    reply = await researcher.post("/studies", form(study=("study.toml", text)))
    assert reply.status == 200, await reply.text()
    for child_id in room.children:
        site.query(consents.record, None, child_id, consents.PURPOSES, 0)
        await researcher.submit(reply.url.path + "/enrol", children=child_id)
    return researcher, reply.url.path


async def take_turn(site, room, child_id, sound_of):
    results = []
    async with playing(site, room.tablet_cookies, child_id) as tablet:
        while (view := await tablet.until("asking", "finished"))["phase"] == "asking":
            await tablet.ring()
            results.append(await tablet.say(sound_of(view["card"]["word"])))
    return results


async def exported(researcher, home, path):
    path.write_bytes(await (await researcher.get(home + "/export.zip")).read())
    return path


async def test_a_model_a_policy_and_a_scorer_plug_into_a_study(school, tmp_path, monkeypatch):
    package = tmp_path / "mine-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (package / "entry_points.txt").write_text(study_plugins.ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)
    room = classroom(school, "Ada")
    researcher, home = await begin(school, room, PLUGGED_IN)

    results = await take_turn(school, room, room.children[0], lambda word: word)
    assert [(each["outcome"], each["point"]) for each in results] == [("correct", False)] * 2
    record = read_export(await exported(researcher, home, tmp_path / "study.zip"))
    said = [row for row in record.children[0].evidence if row.kind == "said"]
    assert [(row.word, row.scorer_version) for row in said] == [
        ("umbrella", "constant 1"),
        ("sheep", "constant 1"),
    ]
    assert [each.same for each in replay(record)] == [True, True]


def corpus_children(corpora, count):
    """Words for each child, half of them badly said, with the five experts' scores from 0 to 10.

    No speaker says them all, so a child's voice is pieced together from the set-aside speakers.
    """
    sentences = read_sentences(corpora)
    lines = (corpora / "speech/speechocean762/labels.jsonl").read_text("utf-8").splitlines()
    experts = {
        id(word): labelled["rater_accuracy"]
        for sentence, line in zip(sentences, lines, strict=True)
        for word, labelled in zip(sentence.words, json.loads(line)["words"], strict=True)
    }
    cuts = {}
    for cut in cut_words(sentences, set_aside_speakers(sentences)):
        if cut.end_s - cut.start_s > 0.3 and (cut.word.good or cut.word.accuracy <= 0.3):
            cuts.setdefault(cut.word.word, {})[cut.word.good] = cut
    words = sorted(word for word in cuts if len(cuts[word]) == 2 and word.isalpha())[:8]
    return [
        {
            word: ((cut := cuts[word][(place + child) % 8 < 4]).samples, experts[id(cut.word)])
            for place, word in enumerate(words)
        }
        for child in range(count)
    ]


async def test_a_study_runs_from_enrolment_to_the_figure(corpora, school, tmp_path):
    room = classroom(school, "Ada", "Ben", "Cy", "Di")
    voices = dict(zip(room.children, corpus_children(corpora, 4), strict=True))
    listed = f"test = {json.dumps(list(voices[room.children[0]]))}"
    text = "written_words = true" + re.sub(r"test = \[.*", listed, SMALL)
    researcher, home = await begin(school, room, text.replace("[play]", "[play]\nretries = 0"))
    for child_id in room.children * 2:
        await take_turn(school, room, child_id, lambda word, by=child_id: voices[by][word][0])

    for rating in range(5):
        fields = form(sound=("a.wav", WAV), word="fish", rating=rating)
        await researcher.post(home + "/references/upload", fields)
    study_id = home.rpartition("/")[2]
    whose = {c.id + ".wav": c.child_id for c in school.query(clips_of, study_id)}
    asked = dict.fromkeys(whose, 0)
    while (reply := await researcher.get(home + "/batches.zip")).status == 200:
        batches = zipfile.ZipFile(io.BytesIO(await reply.read())).read("batches.csv").decode()
        lines = ["clip,rater,rating"]
        for row in csv.DictReader(io.StringIO(batches)):
            for clip, word in ((row[f"clip_{n}"], row[f"word_{n}"]) for n in range(1, 6)):
                if clip and (expert := asked[clip]) < 5:
                    lines.append(f"{clip},{expert},{voices[whose[clip]][word][1][expert] // 2}")
                    asked[clip] += 1
        if not lines[1:]:
            break  # The five experts cannot settle what is left.
        back = form(ratings=("back.csv", "\n".join(lines)))
        assert "Ratings added" in await (await researcher.post(home + "/ratings", back)).text()

    path = await exported(researcher, home, tmp_path / "study.zip")
    told = json.loads(wordracer("evaluate", "study", path, "--json", "--out", tmp_path / "out"))
    bars = {(bar["condition"], bar["predictor"]): bar for bar in told["areas"]}
    conditions = ("words", "sounds")
    assert sum(bars[c, "scorer"]["area"] - bars[c, "chance"]["area"] for c in conditions) / 2 > 0.1
    for condition in conditions:
        assert bars[condition, "word-gpr"]["children"] == 2
        assert bars[condition, "phoneme-gpr"]["standard_error"] >= 0
    assert told["agreement"]["settled"] >= 20 and told["agreement"]["alpha"] > 0.3
    assert told["replay"]["same"] == told["replay"]["rounds"] >= 4 * (3 + 8)
    assert (tmp_path / "out" / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert "Krippendorff's alpha is 0." in wordracer("evaluate", "study", path)


async def test_a_rater_must_listen_before_rating(site, browser):
    room = classroom(site, "Ada")
    study_id = site.query(start_study, room.children)
    for _ in range(2):
        site.query(play, room.children[0])
    for rating in range(5):
        site.query(clips.upload_reference, study_id, "fish", rating, WAV, 0)

    async with visiting(browser, site.url, room.rater_cookies, viewport=PHONE) as page:
        await page.goto("/rate")
        await page.get_by_role("link", name="Small").click()
        await page.get_by_role("heading", name="First hear").click()
        *references, last = await page.locator("#references audio").all()
        for audio in (*references, *await page.locator("form audio").all()):
            await audio.evaluate("audio => audio.play()")
        await expect(page.locator("#references .badge:visible")).to_have_count(4)
        await expect(page.locator(".scale:enabled")).to_have_count(0)
        await last.evaluate("audio => audio.play()")
        for four in await page.get_by_role("radio", name="4").all():
            await four.check()
        await assert_accessible(page)
        await page.get_by_role("button", name="Save and go on").click()
        await expect(page.get_by_role("status")).to_contain_text("Ratings saved: 5")
        await expect(page.locator(".scale")).to_have_count(1)

    async with visiting(browser, site.url, room.administrator_cookies, viewport=PHONE) as page:
        for path in ("", "/ratings"):
            await page.goto(f"/studies/{study_id}{path}")
            await assert_accessible(page)
