import asyncio
import re
import time

from tests.support import records
from tests.support.classroom import classroom
from tests.support.rosters import confirm, imported, preview
from wordracer.scoring.verdict import Leniency
from wordracer.students.evidence import Evidence
from wordracer_services.gateway import game_socket
from wordracer_services.store import (
    children,
    classes,
    evidence,
    games,
    reach,
    staff,
    tablets,
    turns,
)

SCHOOL = b"Student ID,Name,Class\n101,Ada Lee,Owls\n102,Ben Roy,Owls\n103,Cy Orr,Larks\n"


def names(site, class_id):
    return [child.name for child in site.query(children.of_class, class_id)]


async def start_game(site, room):
    tablet = site.visitor(room.tablet_cookies)
    reply = await tablet.post("/api/v1/games", json={"child_id": room.children[0]})
    return site.query(games.load, (await reply.json())["id"])


async def test_a_pasted_list_is_saved_only_when_confirmed_and_only_once(site):
    room = classroom(site)
    teacher, path = site.visitor(room.teacher_cookies), f"/classes/{room.id}/roster"
    previewed = await preview(teacher, path, "Ada\nAda\n<b>Ben</b>")
    assert names(site, room.id) == []
    pages = await asyncio.gather(
        confirm(teacher, path, previewed), confirm(teacher, path, previewed)
    )
    assert names(site, room.id) == ["<b>Ben</b>", "Ada", "Ada"]
    assert "&lt;b&gt;Ben" in pages[0] and "<b>Ben" not in pages[0] + previewed
    assert len(site.query(children.pictures_in, room.id)) == 3


async def test_a_schools_list_makes_its_classes_and_later_moves_a_child(site):
    room = classroom(site)
    teacher = site.visitor(room.teacher_cookies)
    assert "3 new" in await imported(teacher, "/roster", school=SCHOOL)
    moved = SCHOOL.replace(b"Roy,Owls", b"Roy,Larks")
    assert "2 already here, 1 updated" in await imported(teacher, "/roster", school=moved)
    larks, owls, _ = site.query(reach.classes_of, site.query(staff.get, room.teacher_id))
    assert (names(site, larks.id), names(site, owls.id)) == (["Ben Roy", "Cy Orr"], ["Ada Lee"])
    assert len(site.query(children.pictures_in, larks.id)) == 2


async def test_a_list_of_several_classes_asks_which_and_takes_no_other_teachers_child(site):
    first, second = classroom(site), classroom(site)
    for room in (first, second):
        teacher, path = site.visitor(room.teacher_cookies), f"/classes/{room.id}/roster"
        previewed = await preview(teacher, path, school=SCHOOL)
        assert "Choose the one to add" in previewed
        saved = await confirm(teacher, path, previewed, only_class="Owls")
    assert "2 left out" in saved
    assert (names(site, first.id), names(site, second.id)) == (["Ada Lee", "Ben Roy"], [])


async def test_a_game_has_the_childs_own_settings_or_else_the_classs(site):
    room = classroom(site, "Ada")
    teacher = site.visitor(room.teacher_cookies)
    chosen = {"dialect": "non-rhotic", "allowed_errors": "gliding", "turn_minutes": 3}
    assert (await start_game(site, room)).game.rules.max_seconds == 300
    await teacher.submit(f"/classes/{room.id}/settings", name="Owls", **chosen)
    await teacher.submit(f"/children/{room.children[0]}/settings", dialect="class", own_errors="no")
    rules = (await start_game(site, room)).game.rules
    assert (rules.dialect, rules.max_seconds) == ("non-rhotic", 180)
    assert rules.leniency == Leniency(allowed=frozenset({"gliding"}))
    own = {"dialect": "", "own_errors": "yes", "turn_minutes": 8}
    await teacher.submit(f"/children/{room.children[0]}/settings", **own)
    rules = (await start_game(site, room)).game.rules
    assert (rules.dialect, rules.max_seconds, rules.leniency) == ("", 480, Leniency())


async def test_a_new_birth_month_has_the_childs_model_rebuilt(site):
    room = classroom(site, "Ada", "Ben")
    teacher = site.visitor(room.teacher_cookies)
    ada, ben = site.query(children.of_class, room.id)
    path, month = f"/children/{ada.id}/details", f"{time.gmtime().tm_year - 5}-03"
    assert (await teacher.post(path, {"name": "Ada", "picture": ben.picture})).status == 400
    await teacher.submit(path, name="Ada L", birth_month=month, picture="owl")
    ada = site.query(children.get, ada.id)
    assert (ada.name, ada.birth_month, ada.picture, ada.revision) == ("Ada L", month, "owl", 1)


async def test_a_therapist_sees_the_one_child_until_taken_off(site):
    room, therapist_id = classroom(site, "Ada", "Ben"), site.query(records.add_staff)
    teacher = site.visitor(room.teacher_cookies)
    therapist = site.visitor(site.query(records.session_cookies, therapist_id))
    ada, ben = (f"/children/{child_id}" for child_id in room.children)
    await teacher.submit(f"{ada}/therapists", staff_id=therapist_id)
    assert ada in await therapist.read("/") and "Ada" in await therapist.read(f"{ada}/settings")
    assert (await therapist.get(f"{ben}/settings")).status == 404
    await teacher.submit(f"{ada}/therapists", staff_id=therapist_id, remove="yes")
    assert (await therapist.get(f"{ada}/settings")).status == 404


async def test_a_child_moves_only_into_the_teachers_own_class_and_an_emptied_one_can_go(site):
    room, other = classroom(site, "Ada"), classroom(site)
    teacher, move = site.visitor(room.teacher_cookies), f"/children/{room.children[0]}/move"
    assert (await teacher.post(move, {"class_id": other.id})).status == 404
    assert (await teacher.post(f"/classes/{room.id}/remove")).status == 400
    sharing = f"/classes/{other.id}/teachers"
    await site.visitor(other.teacher_cookies).submit(sharing, staff_id=room.teacher_id)
    await teacher.submit(move, class_id=other.id)
    await teacher.submit(f"/classes/{room.id}/remove")
    assert names(site, other.id) == ["Ada"] and site.query(classes.get, room.id) is None


async def test_a_tablet_lists_and_starts_only_its_own_class(site):
    room, other = classroom(site, "Ada"), classroom(site, "Ben")
    tablet = site.visitor(room.tablet_cookies)
    listed = (await (await tablet.get("/api/v1/tablet/children")).json())["children"]
    assert [(child["name"], child["played_this_week"]) for child in listed] == [("Ada", False)]
    assert (await tablet.get(listed[0]["picture"])).status == 200
    assert (await tablet.post("/api/v1/games", json={"child_id": other.children[0]})).status == 404


async def test_a_child_has_played_this_week_once_they_answer(site):
    room = classroom(site, "Ada", "Ben")
    saved = await start_game(site, room)
    assert site.query(turns.played_this_week, room.id, time.time()) == set()
    row = evidence.as_row(Evidence("cat", "said", 1.0), "race", game_id=saved.id, outcome="correct")
    site.query(evidence.append, saved.child_id, [row])
    assert site.query(turns.played_this_week, room.id, time.time()) == {saved.child_id}
    assert site.query(turns.played_this_week, room.id, time.time() + 7 * 86_400) == set()


async def test_no_adult_stays_signed_in_on_a_device_that_children_play_on(site):
    room = classroom(site, "Ada")
    await site.visitor(room.teacher_cookies).submit(f"/classes/{room.id}/tablets/this-device")
    await site.visitor(room.administrator_cookies | room.tablet_cookies).read("/play")
    for cookies in (room.teacher_cookies, room.administrator_cookies):
        reply = await site.visitor(cookies).get(f"/classes/{room.id}", allow_redirects=False)
        assert reply.status == 303


async def test_revoking_a_tablet_ends_its_game_and_the_code_that_it_joined_by(site, monkeypatch):
    monkeypatch.setattr(game_socket, "RECHECK_S", 0.05)
    room, tablet = classroom(site, "Ada"), site.visitor()
    teacher = site.visitor(room.teacher_cookies)
    join = re.search(r"/join/[\w-]+", await teacher.submit(f"/classes/{room.id}/tablets/code"))[0]
    await tablet.submit(join)
    await tablet.submit(join)
    _, joined = site.query(tablets.of_class, room.id)
    saved = await start_game(site, room)
    async with tablet.client.ws_connect(f"/ws/games/{saved.id}") as socket:
        closing = asyncio.create_task(socket.receive())
        assert not (await asyncio.wait([closing], timeout=0.3))[0]
        await teacher.submit(f"/classes/{room.id}/tablets/{joined.id}/revoke")
        await closing
        assert socket.close_code == game_socket.GAME_OVER
    assert (await tablet.get("/api/v1/tablet/children")).status == 401
    assert (await tablet.post(join)).status == 410


async def test_a_bad_form_is_told_its_cause(site):
    room = classroom(site)
    teacher = site.visitor(room.teacher_cookies)
    for path, form, status, cause in (
        ("/classes", {"name": " "}, 400, "Name: Fill this in"),
        ("/classes", {"name": "a\0b"}, 400, "hidden characters"),
        ("/classes", {"name": "sunflowers"}, 400, "already have a class"),
        ("/classes", {"name": "a" * (1 << 20)}, 413, "limit of 1 MB"),
        (f"/classes/{room.id}/children", {"name": "A", "birth_month": "x"}, 400, "Birth month: "),
        ("/roster", {"listing": "e30=", "fields": "name"}, 400, "damaged"),
    ):
        reply = await teacher.post(path, form)
        assert reply.status == status and cause in await reply.text()
    for kind in ("multipart/form-data", "application/x-www-form-urlencoded"):
        reply = await teacher.post("/classes", b"name=\xff", headers={"Content-Type": kind})
        assert reply.status == 400


async def test_a_date_that_could_be_read_either_way_is_asked_about(site):
    room, year = classroom(site), time.gmtime().tm_year - 5
    teacher, path = site.visitor(room.teacher_cookies), f"/classes/{room.id}/roster"
    previewed = await preview(teacher, path, f"Ada\t03/04/{year}")
    assert 'name="date_order"' in previewed and "Save the list" not in previewed
    await confirm(teacher, path, previewed, date_order="day")
    assert site.query(children.of_class, room.id)[0].birth_month == f"{year}-04"


async def test_an_invitation_says_when_its_link_opens_only_on_this_computer(site):
    administrator = site.visitor(classroom(site).administrator_cookies)
    told = await administrator.submit("/staff", name="Sam", username="sam", role="teacher")
    assert "It opens only on this computer" in told


async def test_someone_given_nothing_yet_is_told_to_ask_before_adding_children(site):
    therapist_id, room = site.query(records.add_staff), classroom(site, "Ada")
    therapist = site.visitor(site.query(records.session_cookies, therapist_id))
    assert "do not add them again" in await therapist.read("/")
    sharing = f"/children/{room.children[0]}/therapists"
    for _ in range(2):
        await site.visitor(room.teacher_cookies).submit(sharing, staff_id=therapist_id)
    assert "do not add them again" not in await therapist.read("/")
