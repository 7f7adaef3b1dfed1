"""The gateway alone, in the test's own process: enough for pages and most of the API.

    async def test_a_teacher_sees_their_class(site):
        room = classroom(site, "Ada")
        teacher = site.visitor(room.teacher_cookies)
        assert "Ada" in await teacher.read(f"/classes/{room.id}")
        await teacher.submit(f"/classes/{room.id}/settings", name="Owls", turn_minutes=3)

Another service joins it with `async with service.run(site.bus, ...)`.
"""

from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

from wordracer_services.gateway import forgery
from wordracer_services.gateway.callers import SESSION_COOKIE
from wordracer_services.runtime.cache import MemoryCache
from wordracer_services.runtime.health import Health
from wordracer_services.runtime.local_bus import LocalBus
from wordracer_services.runtime.settings import Settings


class Visitor:
    """A browser without the browser. It keeps cookies, and `client` is its aiohttp session."""

    def __init__(self, url, cookies=None, headers=None):
        jar = aiohttp.CookieJar(unsafe=True)
        headers = {"Origin": url, **(headers or {})}
        self.client = aiohttp.ClientSession(url, cookie_jar=jar, headers=headers)
        cookies = {forgery.VISITOR_COOKIE: "visitor", **(cookies or {})}
        jar.update_cookies(cookies, URL(url))

    @property
    def cookies(self):
        return {cookie.key: cookie.value for cookie in self.client.cookie_jar}

    async def request(self, method, path, **options):
        """The reply, already read."""
        secret = self.cookies.get(SESSION_COOKIE) or self.cookies[forgery.VISITOR_COOKIE]
        options.setdefault("headers", {"X-CSRF-Token": forgery.token_for(secret)})
        reply = await self.client.request(method, path, **options)
        await reply.read()
        return reply

    async def get(self, path, **options):
        return await self.request("GET", path, **options)

    async def post(self, path, data=None, **options):
        return await self.request("POST", path, data=data, **options)

    async def read(self, path):
        """The text of a page that must load."""
        reply = await self.get(path, allow_redirects=False)
        assert reply.status == 200, await reply.text()
        return await reply.text()

    async def submit(self, path, /, **fields):
        """The text of the page that a form, which must succeed, leads to."""
        reply = await self.post(path, fields)
        assert reply.status == 200, await reply.text()
        return await reply.text()


class Site:
    def __init__(self, database, settings, stack):
        self.database, self.settings, self._stack = database, settings, stack
        self.bus, self.cache, self.app = LocalBus(), MemoryCache(), web.Application()
        self.url = None

    def query(self, query, *arguments, **keywords):
        with self.database.engine.begin() as connection:
            return query(connection, *arguments, **keywords)

    def visitor(self, cookies=None, headers=None):
        visitor = Visitor(self.url, cookies, headers)
        self._stack.push_async_callback(visitor.client.close)
        return visitor


@asynccontextmanager
async def hosted(database, settings, *middlewares):
    from wordracer_services.gateway import service

    async with AsyncExitStack() as stack:
        site = Site(database, settings, stack)
        site.app.add_routes(Health().routes())
        await stack.enter_async_context(
            service.run(site.app, settings, site.bus, site.cache, database)
        )
        site.app.middlewares.extend(middlewares)
        server = await stack.enter_async_context(TestServer(site.app))
        site.url = f"http://127.0.0.1:{server.port}"
        yield site


@pytest.fixture
async def site(database, tmp_path):
    """On SQLite and on PostgreSQL."""
    async with hosted(database, Settings(tmp_path / "data")) as running:
        yield running
