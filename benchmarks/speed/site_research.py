"""The tour's chapters for researchers and IT: scoring, studies, ratings, priors and load tests."""

import random
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from benchmarks.speed.inputs import as_csv
from benchmarks.speed.tour import Tour, last_part
from tests.support import studies as small_study
from tests.support.studies import WAV, form
from wordracer.evaluation.studies.ratings import REFERENCES, TOP
from wordracer.evaluation.studies.reading import examples
from wordracer.fitted import fitted_file
from wordracer_services.store import clips


@asynccontextmanager
async def scoring(tour: Tour) -> AsyncIterator[None]:
    for note, count in ("a word", 1), ("a sentence", tour.inputs.count(3)):
        text, file = tour.inputs.speech(count)
        given = {"params": {"text": text}, "data": file.read_bytes()}
        size = f"{count} words" if count > 1 else ""
        await tour.send("POST /api/v1/score", note=note, size=size, times=21, **given)
    yield


@asynccontextmanager
async def new_study(tour: Tour) -> AsyncIterator[None]:
    tour.ids["example"] = "pronunciation"
    upload = form(study=("study.toml", examples()["pronunciation"].read_bytes()))
    ids = {"study_id": last_part(await tour.send("POST /studies", data=upload))}
    yield
    await tour.send("POST /studies/{study_id}/end", {"study_id": tour.school.study_id})
    chosen = [("children", child_id) for child_id in tour.school.participants]
    size = f"{len(chosen)} children"
    await tour.send("POST /studies/{study_id}/enrol", ids, size=size, data=chosen)
    ids["child_id"], child = tour.school.participants[0], "/studies/{study_id}/children/{child_id}"
    await tour.send(f"POST {child}/phase", ids, data={"move": "skip", "phase": 0})
    await tour.send(f"POST {child}/remove", ids)
    await tour.send("POST /studies/{study_id}/remove", {"study_id": tour.school.study_id})


@asynccontextmanager
async def rating(tour: Tour) -> AsyncIterator[None]:
    tour.ids["study_id"] = study_id = tour.school.study_id
    batch = await tour.send("GET /rate/{study_id}", times=21)
    held = sorted(set(re.findall(r"/clips/(\w+)", await batch.text())))
    tour.ids["clip_id"] = held[0]
    await tour.post("/rate/{study_id}", **dict.fromkeys(held, TOP))
    await tour.post("/studies/{study_id}/references", clip=held[0], rating=TOP)
    upload = form(word="cat", rating=0, sound=("cat.wav", WAV))
    await tour.send("POST /studies/{study_id}/references/upload", data=upload)
    for mark in range(2, REFERENCES):
        tour.query(clips.upload_reference, study_id, "cat", mark, WAV, time.time())
    await tour.read("/studies/{study_id}/batches.zip")

    chance, every = random.Random(tour.inputs.seed), tour.query(small_study.clips_of, study_id)
    rows = [(rater, clip.id, chance.randint(3, TOP)) for rater in "ABC" for clip in every]
    upload = form(ratings=("crowd.csv", as_csv([("rater", "clip", "rating"), *rows])))
    await tour.send("POST /studies/{study_id}/ratings", size=f"{len(rows)} ratings", data=upload)
    yield
    tour.ids["reference_id"] = tour.query(clips.references, study_id, time.time())[0].id
    await tour.post("/studies/{study_id}/references/{reference_id}/remove")


@asynccontextmanager
async def administering(tour: Tour) -> AsyncIterator[None]:
    count = tour.inputs.count(30)
    wanted, size = {"children": count, "words": ["cat", "dog"]}, f"{count} children"
    made = await tour.send("POST /api/v1/load-tests", size=size, json=wanted)
    ids = {"class_id": (await made.json())["id"]}
    await tour.send("DELETE /api/v1/load-tests/{class_id}", ids, size=size)
    yield
    prior = ("prior.json", fitted_file("population.json").read_bytes())
    await tour.send("POST /school/prior", data=form(prior=prior))


CHAPTERS = (scoring, new_study, rating, administering)
