import pytest

from tests.support import servers
from wordracer_services.runtime import redis_cache
from wordracer_services.runtime.cache import MemoryCache


@pytest.fixture(params=["memory", "redis"])
async def cache(request, monkeypatch):
    monkeypatch.setattr(redis_cache, "TIMEOUT_S", 10)
    if request.param == "memory":
        yield MemoryCache()
    else:
        with servers.redis() as url:
            async with redis_cache.connect(url) as connected:
                yield connected


async def test_a_key_holds_its_latest_value_until_it_is_deleted(cache):
    assert await cache.get("key") is None
    await cache.set("key", b"old")
    await cache.set("key", b"\x00new")
    assert await cache.get("key") == b"\x00new"
    assert await cache.delete("key")
    assert await cache.get("key") is None


async def test_a_redis_that_has_stopped_holds_nothing_and_raises_nothing():
    with servers.redis() as url:
        pass
    async with redis_cache.connect(url) as cache:
        await cache.set("key", b"value")
        assert await cache.get("key") is None
        assert not await cache.delete("key")
