"""What a request's handler can reach."""

from aiohttp import web

from wordracer_services.runtime.bus import Bus
from wordracer_services.runtime.cache import Cache
from wordracer_services.runtime.settings import Settings
from wordracer_services.store.database import Database

BUS = web.AppKey("bus", Bus)
CACHE = web.AppKey("cache", Cache)
DATABASE = web.AppKey("database", Database)
SETTINGS = web.AppKey("settings", Settings)
SOCKETS = web.AppKey("sockets", set[web.WebSocketResponse])
