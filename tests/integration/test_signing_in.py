import asyncio
import re
import time

import aiohttp
import pytest
from typer.testing import CliRunner

from tests.support.classroom import classroom
from tests.support.site import hosted
from wordracer_services.cli.main import app as cli
from wordracer_services.runtime.settings import Settings
from wordracer_services.store import accounts, passes, staff

PASSWORD = "purple tractor sings"


async def first_administrator(site):
    secret = site.query(accounts.invite_first_administrator, time.time())
    head = site.visitor()
    await head.submit(f"/welcome/{secret}", name="Head", username="Head", password=PASSWORD)
    return head


async def sign_in(site, username="head", password=PASSWORD, path="/sign-in"):
    form = {"username": username, "password": password}
    return await site.visitor().post(path, form, allow_redirects=False)


async def is_signed_in(visitor):
    return (await visitor.get("/account", allow_redirects=False)).status == 200


def shown_once(page):
    return re.search(r'<input readonly value="([^"]+)"', page)[1]


async def test_the_first_link_to_be_used_voids_those_of_other_replicas(site):
    other = site.query(accounts.invite_first_administrator, time.time())
    assert await is_signed_in(await first_administrator(site))
    form = {"name": "Late", "username": "late", "password": PASSWORD}
    assert (await site.visitor().post(f"/welcome/{other}", form)).status == 410
    assert site.query(accounts.invite_first_administrator, time.time()) is None
    assert site.query(accounts.password_of, "head")[1].startswith("$argon2id$")


async def test_a_short_password_is_refused_and_the_link_still_works(site):
    path = f"/welcome/{site.query(accounts.invite_first_administrator, time.time())}"
    reply = await site.visitor().post(path, {"name": "H", "username": "h", "password": "short"})
    assert reply.status == 400 and "needs 10" in await reply.text()
    await site.visitor().read(path)


async def test_signing_in_leads_only_to_this_site_and_sets_a_guarded_cookie(site):
    await first_administrator(site)
    reply = await sign_in(site, "HEAD", path="/sign-in?next=/staff")
    cookie = reply.cookies["wordracer_session"]
    assert (reply.headers["Location"], cookie["httponly"], cookie["samesite"]) == (
        "/staff",
        True,
        "Lax",
    )
    reply = await sign_in(site, path="/sign-in?next=//elsewhere.example")
    assert reply.headers["Location"] == "/"


async def test_ten_wrong_passwords_stop_even_the_right_one_until_the_cli_resets_it(site):
    head = await first_administrator(site)
    assert (await sign_in(site, password="wrong")).status == 401
    for _ in range(9):
        site.query(accounts.take_try, "head", "another replica", time.time())
    assert (await sign_in(site)).status == 429
    url = site.database.engine.url.render_as_string(hide_password=False)
    arguments = ["staff", "reset-password", "head", "--database", url]
    typed = "green spoon dances\n" * 2
    done = await asyncio.to_thread(CliRunner().invoke, cli, arguments, typed)
    assert done.exit_code == 0, done.output
    assert (await sign_in(site, password="green spoon dances")).status == 303
    assert not await is_signed_in(head)


async def test_the_cli_adds_an_administrator(site):
    url = site.database.engine.url.render_as_string(hide_password=False)
    arguments = ["staff", "add", "it", "--database", url, "--password", PASSWORD]
    assert (await asyncio.to_thread(CliRunner().invoke, cli, arguments)).exit_code == 0
    assert site.query(staff.named, "it").role == "administrator"
    assert (await sign_in(site, "it")).status == 303


async def test_a_session_ends_on_signing_out_or_after_twelve_hours(site):
    room = classroom(site)
    await site.visitor(room.teacher_cookies).submit("/sign-out")
    assert not await is_signed_in(site.visitor(room.teacher_cookies))
    stale = site.query(passes.issue, "session", time.time() - 12.1 * 3600, room.teacher_id)
    assert not await is_signed_in(site.visitor({"wordracer_session": stale}))


async def test_a_new_teacher_chooses_a_password_once_and_loses_it_on_removal(site):
    head, teacher = site.visitor(classroom(site).administrator_cookies), site.visitor()
    link = shown_once(await head.submit("/staff", name="Pat", username="pat", role="teacher"))
    path = link.removeprefix(site.url)
    await teacher.submit(path, password=PASSWORD)
    assert await is_signed_in(teacher)
    assert (await site.visitor().get(path)).status == 410
    await head.submit(f"/staff/{site.query(staff.named, 'pat').id}/remove")
    assert not await is_signed_in(teacher)


async def test_the_only_administrator_cannot_step_down(site):
    head = await first_administrator(site)
    own = f"/staff/{site.query(staff.named, 'head').id}"
    for reply in (
        await head.post(f"{own}/role", {"role": "rater"}),
        await head.post(f"{own}/remove"),
    ):
        assert reply.status == 400 and "only administrator" in await reply.text()


async def test_changing_a_password_needs_the_old_one(site):
    head, new = await first_administrator(site), {"password": "green spoon dances"}
    assert (await head.post("/account/password", {"current_password": "no", **new})).status == 400
    await head.submit("/account/password", current_password=PASSWORD, **new)
    assert (await sign_in(site, **new)).status == 303


async def test_a_token_works_from_afar_until_its_owner_revokes_it(site):
    room = classroom(site)
    teacher = site.visitor(room.teacher_cookies)
    token = shown_once(await teacher.submit("/account/tokens", label="R script"))
    (held,) = site.query(passes.held_by, "token", room.teacher_id)
    headers = {"Authorization": f"Bearer {token}", "Host": "laptop.local"}
    async with aiohttp.ClientSession(site.url, headers=headers) as program:
        assert (await program.post("/account/tokens", data={"label": "spare"})).status == 403
        for revoker, status in ((room.rater_cookies, 201), (room.teacher_cookies, 401)):
            await site.visitor(revoker).submit(f"/account/tokens/{held.id}/revoke")
            reply = await program.post("/api/v1/guest-games", json={"words": ["cat"]})
            assert reply.status == status


async def test_a_program_on_this_computer_needs_no_origin_unless_it_sends_a_cookie(site):
    for cookies, status in (({}, 201), (classroom(site).teacher_cookies, 403)):
        async with aiohttp.ClientSession(site.url, cookies=cookies) as program:
            reply = await program.post("/api/v1/guest-games", json={"words": ["cat"]})
            assert reply.status == status


@pytest.mark.parametrize(
    "options",
    [
        {"headers": {"Host": "rebound.example"}},
        {"headers": {"X-Forwarded-For": "192.0.2.7"}},
        {"version": aiohttp.HttpVersion10},
    ],
)
async def test_neither_a_proxy_nor_a_rebound_name_passes_for_this_computer(site, options):
    async with aiohttp.ClientSession(site.url, **options) as client:
        reply = await client.get("/try", allow_redirects=False)
        assert (reply.status, reply.headers["Location"]) == (303, "/sign-in?next=%2Ftry")


async def test_behind_a_declared_proxy_nobody_is_local_and_cookies_are_secure(database, tmp_path):
    async with hosted(database, Settings(tmp_path, public_url="https://words.example")) as site:
        visitor = site.visitor(headers={"Origin": "https://words.example"})
        assert (await visitor.get("/try", allow_redirects=False)).status == 303
        assert (await visitor.get("/metrics")).status == 200
        assert (
            await visitor.get("/metrics", headers={"X-Forwarded-For": "192.0.2.7"})
        ).status == 404
        reply = await visitor.post("/sign-out", allow_redirects=False)
        assert reply.cookies["wordracer_notice"]["secure"]


async def test_pages_are_never_stored_and_code_is_never_stale(site):
    home, script = await site.visitor().get("/"), await site.visitor().get("/static/staff/forms.js")
    assert (home.headers["Cache-Control"], script.headers["Cache-Control"]) == (
        "no-store",
        "no-cache",
    )
    policy = home.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy
