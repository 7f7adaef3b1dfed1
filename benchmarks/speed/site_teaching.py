"""The tour's chapters on teaching: reports, corrections, words, activities, stories and privacy."""

import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.speed.inputs import as_csv, as_xlsx
from benchmarks.speed.school import CLASS
from benchmarks.speed.tour import Tour, last_part
from tests.support.curriculum import image
from tests.support.studies import form
from wordracer.lexicon.pronunciations import pronunciations
from wordracer_services.store import assignments, children, classes, history
from wordracer_services.store.tables import curriculum, play, privacy


@asynccontextmanager
async def corrections(tour: Tour) -> AsyncIterator[None]:
    await tour.send("GET /classes/{class_id}/next", note="with an empty cache", below="?wait=1")
    await tour.read("/classes/{class_id}/next", below="?wait=1")
    child, other = tour.school.playing[:2]
    game = "/children/{child_id}/games/{game_id}"
    tour.ids["game_id"] = game_id = tour.find(play.evidence.c.game_id, child_id=child.id)
    rounds = tour.query(history.rounds_of, game_id)
    tour.ids["round"] = str(next(each.number for each in rounds if each.turn != "shown"))
    await tour.post("/children/{child_id}/marking", word="cat", verdict="missed")
    yield
    marked = tour.find(play.evidence.c.position, child_id=child.id, by_adult=True)
    await tour.post("/children/{child_id}/marking/undo", position=marked)
    await tour.post(game + "/rounds/{round}", verdict="missed")
    await tour.send(f"POST {game}/command", data={"command": "stop"})
    await tour.post(game + "/move", child=other.id)
    await tour.send(f"POST {game}/discard", {"child_id": other.id})


@asynccontextmanager
async def own_words(tour: Tour) -> AsyncIterator[None]:
    home, count = "/classes/{class_id}/own-words", tour.inputs.count(500)
    words, size = tour.inputs.words(count), f"{count} words"
    spoken = tour.inputs.speech(1)[1].read_bytes()
    table = as_xlsx([["word", "phones"], *([w, " ".join(pronunciations(w)[0])] for w in words)])
    uploads = {
        "CSV": (size, form(name="Bare", files=("words.csv", as_csv([word] for word in words)))),
        "xlsx, with phones": (size, form(name="Whole", files=("words.xlsx", table))),
        "pictures": (f"{(few := tour.inputs.count(10))} pictures", form(name="Pictured")),
    }
    for word in words[:few]:
        uploads["pictures"][1].add_field("files", image(), filename=f"{word}.png")
    made = [
        last_part(await tour.send(f"POST {home}", note=note, size=amount, data=upload))
        for note, (amount, upload) in uploads.items()
    ]
    tour.ids["list_id"] = made[0]
    changed = form(word=words[0], picture=("a.png", image()), voice=("a.wav", spoken))
    await tour.send(f"POST {home}/edit", data=changed)
    tour.ids["word_id"] = tour.find(curriculum.own_words.c.id, word=words[0])
    await tour.read(f"{home}/edit", below=f"?word={words[0]}")
    yield
    await tour.post(home + "/lists/{list_id}/remove")


@asynccontextmanager
async def activities(tour: Tour) -> AsyncIterator[None]:
    owners = {
        "/classes/{class_id}": tour.query(classes.get, CLASS),
        "/children/{child_id}": tour.query(children.get, tour.ids["child_id"]),
    }
    for home in owners:
        await tour.post(f"{home}/targets", sounds="K", probes="cat")
        await tour.post(f"{home}/activities", source="lists", lists=tour.ids["list_id"], as_text=1)
    yield
    for home, owner in owners.items():
        ids = {"assignment_id": tour.query(assignments.of_owner, owner)[0].id}
        await tour.send(f"POST {home}/activities/{{assignment_id}}/remove", ids)


@asynccontextmanager
async def stories(tour: Tour) -> AsyncIterator[None]:
    route, count = "POST /children/{child_id}/stories", tour.inputs.count(100)
    await tour.send(route, note="the first, which loads spaCy", data={"story": "A crab ran."})
    words = random.Random(tour.inputs.seed).choices(tour.inputs.words(count), k=count // 2)
    story = " ".join(f"the {word}" + "." * (n % 4 == 3) for n, word in enumerate(words))
    told = await tour.send(route, size=f"{count} words", data={"story": story})
    tour.ids["story_id"] = last_part(told)
    yield
    await tour.post("/children/{child_id}/stories/{story_id}/remove")


@asynccontextmanager
async def consent(tour: Tour) -> AsyncIterator[None]:
    await tour.post("/children/{child_id}/consent", purposes="audio")
    await tour.send("PUT /api/v1/children/{child_id}/consent", json={"purposes": ["audio"]})
    heard = {"child_id": tour.school.participants[0]}
    heard["recording_id"] = tour.find(privacy.recordings.c.id, **heard)
    await tour.read("/children/{child_id}/recordings/{recording_id}", heard)
    await tour.post("/school/retention", days=60)
    yield
    first, second, _ = tour.school.idle
    confirmed = {"name": first.name}
    await tour.send("POST /children/{child_id}/erase", {"child_id": first.id}, data=confirmed)
    await tour.send("DELETE /api/v1/children/{child_id}", {"child_id": second.id})


CHAPTERS = (consent, corrections, own_words, activities, stories)
