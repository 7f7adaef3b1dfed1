"""The tour's chapters on setting up a school: staff, classes, tablets and robots."""

import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import aiohttp

from benchmarks.speed.inputs import as_csv, as_xlsx
from benchmarks.speed.school import CLASS
from benchmarks.speed.tour import Tour, last_part, secret_in
from tests.support import records
from tests.support.rosters import confirmation
from tests.support.studies import form
from wordracer_services.contracts import relay
from wordracer_services.store import accounts, children, passes, robots, staff, tablets

PASSWORD = "three plain words"
ROSTER = ["Student_id", "Last_name", "First_name", "Homeroom", "DOB", "Grade", "Gender", "Street"]


@asynccontextmanager
async def signing_in(tour: Tour) -> AsyncIterator[None]:
    link = {"secret": tour.query(accounts.invite_first_administrator, time.time())}
    head = {"username": "head", "password": PASSWORD}
    await tour.read("/welcome/{secret}", link)
    await tour.send("POST /welcome/{secret}", link, data=head | {"name": "Head"})
    await tour.post("/sign-out")
    await tour.post("/sign-in", **head)
    await tour.post("/account/password", current_password=PASSWORD, password=PASSWORD * 2)
    await tour.post("/account/tokens", label="Reports")
    head_id = tour.query(staff.named, "head").id
    tour.ids["token_id"] = tour.query(passes.held_by, "token", head_id)[0].id
    yield
    await tour.post("/account/tokens/{token_id}/revoke")


@asynccontextmanager
async def colleague(tour: Tour) -> AsyncIterator[None]:
    await tour.post("/staff", name="Colleague", username="colleague", role="rater")
    tour.ids["staff_id"] = staff_id = tour.query(staff.named, "colleague").id
    await tour.post("/staff/{staff_id}/role", role="teacher")
    link = await secret_in(await tour.post("/staff/{staff_id}/reset"), "/password")
    invited = tour.visitor()
    await tour.read("/password/{secret}", link, by=invited)
    await tour.send("POST /password/{secret}", link, by=invited, data={"password": PASSWORD})
    await tour.post("/classes/{class_id}/teachers", staff_id=staff_id)
    await tour.post("/children/{child_id}/therapists", staff_id=staff_id)
    yield
    await tour.post("/staff/{staff_id}/remove")


@asynccontextmanager
async def new_class(tour: Tour) -> AsyncIterator[None]:
    """The rosters come last, since they would make the school larger than the table says."""
    ids = {"class_id": last_part(await tour.post("/classes", name="Owls"))}
    settings = {"name": "Larks", "turn_minutes": 3}
    await tour.send("POST /classes/{class_id}/settings", ids, data=settings)
    await tour.send("POST /classes/{class_id}/children", ids, data={"name": "Ada"})
    child = tour.query(children.of_class, ids["class_id"])[0]
    ids["child_id"], details = child.id, {"name": "Ada", "picture": child.picture}
    await tour.send("POST /children/{child_id}/details", ids, data=details)
    await tour.send("POST /children/{child_id}/settings", ids, data={"turn_minutes": 2})
    yield
    await tour.send("POST /children/{child_id}/move", ids, data={"class_id": CLASS})
    await tour.send("POST /classes/{class_id}/remove", ids)
    await _import_rosters(tour)


async def _import_rosters(tour: Tour) -> None:
    count = tour.inputs.count(30)
    names = "\n".join(tour.inputs.words(count)).title()
    ids = {"class_id": tour.query(records.add_class, "Wrens")}
    await _import(tour, "POST /classes/{class_id}/roster", ids, "pasted", count, names=names)
    count = tour.inputs.count(1000)
    rows = _roster(count, random.Random(tour.inputs.seed))
    await _import(tour, "POST /roster", {}, "CSV", count, files=("school.csv", as_csv(rows)))
    again = ("school.xlsx", as_xlsx(rows))
    await _import(tour, "POST /roster", {}, "the same as xlsx", count, files=again)


async def _import(
    tour: Tour, route: str, ids: dict[str, str], note: str, count: int, **fields: object
) -> None:
    size = f"{count:,} children"
    shown = await tour.send(route, ids, note=f"{note}, preview", size=size, data=form(**fields))
    confirmed: aiohttp.FormData = confirmation(await shown.text())
    await tour.send(route, ids, note=f"{note}, save", size=size, data=confirmed)


def _roster(count: int, chance: random.Random) -> list[list[str]]:
    def name() -> str:
        return "".join(chance.choices(["ma", "lé", "ri", "son", "ka", "den"], k=3)).title()

    def born() -> str:
        return f"{chance.randint(1, 12)}/{chance.randint(13, 28)}/{time.gmtime().tm_year - 5}"

    return [ROSTER] + [
        [str(100_000 + n), name(), name(), f"K{n // 25}", born(), "KG", "X", name()]
        for n in range(count)
    ]


@asynccontextmanager
async def tablet(tour: Tour) -> AsyncIterator[None]:
    link = await secret_in(await tour.post("/classes/{class_id}/tablets/code"), "/join")
    device = tour.visitor()
    await tour.read("/join/{secret}", link, by=device)
    await tour.connect("GET /ws/check", device)
    await tour.send("POST /join/{secret}", link, by=device)
    await tour.read("/play", by=device)
    await tour.read("/api/v1/tablet/children", by=device)
    player = {"child_id": tour.query(records.add_child, "Ben", CLASS)}
    started = await tour.send("POST /api/v1/games", by=device, json=player)
    tour.ids["game"] = (await started.json())["id"]
    await tour.connect("GET /ws/games/{game}", device)
    count = tour.inputs.count(10)
    words = {"words": tour.inputs.words(count)}
    await tour.send("POST /api/v1/guest-games", size=f"{count} words", json=words)

    teachers = tour.visitor(tour.query(records.session_cookies, tour.ids["staff_id"]))
    await tour.send("POST /classes/{class_id}/tablets/this-device", by=teachers)
    tour.ids["tablet_id"] = tour.query(tablets.of_class, CLASS)[-1].id
    await tour.post("/classes/{class_id}/tablets/{tablet_id}/rename", name="Blue")
    yield
    await tour.post("/classes/{class_id}/tablets/{tablet_id}/revoke")


@asynccontextmanager
async def robot(tour: Tour) -> AsyncIterator[None]:
    await tour.post("/classes/{class_id}/robots", name="Jibo")
    tour.ids["robot_id"] = robot_id = tour.query(robots.of_class, CLASS)[0].id
    await tour.post("/classes/{class_id}/robots/{robot_id}/code")
    await tour.post("/classes/{class_id}/robots/{robot_id}/tablet", tablet_id=tour.ids["tablet_id"])
    tour.query(robots.offer_code, robot_id, code := relay.new_code(""), time.time())
    bridge = tour.visitor()
    paired = await tour.send("POST /api/v1/robots/pairings", by=bridge, json={"code": code})
    headers = {"Authorization": f"{relay.SCHEME} {(await paired.json())['token']}"}
    await tour.connect("GET /ws/robot", bridge, greets=False, headers=headers)
    yield
    await tour.post("/classes/{class_id}/robots/{robot_id}/remove")


CHAPTERS = (signing_in, new_class, colleague, tablet, robot)
