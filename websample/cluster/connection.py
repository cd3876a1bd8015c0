"""A run's corner of Redis."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any
from urllib.parse import quote

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from scrapy.settings import BaseSettings, Settings
from scrapy_redis.connection import get_redis_from_settings

from websample.errors import UserError
from websample.store.open import redacted

_RETRY_SECONDS = 0.5
_DEFAULTS = {"socket_timeout": 5, "socket_connect_timeout": 2, "retry_on_timeout": False}


def connect(settings: BaseSettings) -> redis.Redis:
    """By scrapy-redis's settings. Calls fail at once, since each caller knows how to recover."""
    own = Settings({name: settings[name] for name in settings if str(name).startswith("REDIS_")})
    parameters = _DEFAULTS | {"retry": Retry(NoBackoff(), 0)} | settings.getdict("REDIS_PARAMS")
    own.set("REDIS_PARAMS", parameters)
    try:
        server: redis.Redis = get_redis_from_settings(own)
        server.ping()
    except (redis.RedisError, ValueError) as error:
        cause = (
            "the password is wrong" if isinstance(error, redis.AuthenticationError) else "no answer"
        )
        cause = "it is not a redis:// or rediss:// URL" if isinstance(error, ValueError) else cause
        raise UserError(
            f"cannot use Redis at {redacted(settings['REDIS_URL'])}: {cause}. Check REDIS_URL"
        ) from None
    return server


class Link:
    """Keys under one prefix, and a note of when the server was last lost."""

    def __init__(self, server: redis.Redis, run: str, started: str) -> None:
        self.server = server
        self.prefix = f"websample:{{{quote(run)}:{started}}}:"
        self.lost_since: float | None = None
        self.losses = 0
        self._retry_at = 0.0
        self._script: Callable[[str], Any] = cache(server.register_script)

    def key(self, name: str) -> str:
        return self.prefix + name

    def run(self, script: str, *arguments: Any) -> Any:
        # While Redis is away, calls that each wait for a timeout would stall the event loop.
        if time.monotonic() < self._retry_at:
            raise _StillLost
        result = self._script(script)(keys=[self.prefix], args=arguments)
        self.lost_since = None
        return result

    @contextmanager
    def if_reachable(self) -> Iterator[None]:
        """Skip the rest of the block if Redis is away. The planner makes good what that loses."""
        try:
            yield
        except _StillLost:
            pass
        except (redis.ConnectionError, redis.TimeoutError, redis.ReadOnlyError):
            self.losses += 1
            self.lost_since = self.lost_since or time.monotonic()
            self._retry_at = time.monotonic() + _RETRY_SECONDS

    def wipe(self) -> None:
        keys = list(self.server.scan_iter(f"{self.prefix}*", count=10_000))
        for start in range(0, len(keys), 1000):
            self.server.unlink(*keys[start : start + 1000])


class _StillLost(redis.ConnectionError):
    pass
