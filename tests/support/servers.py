"""Real servers for tests and benchmarks, on loopback."""

import os
import shutil
import socket
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import pytest

PROJECT = Path(__file__).parents[2]


def find_program(name: str) -> str:
    """A program's path. Its absence skips the test, but fails it in CI."""
    path = shutil.which(name) or shutil.which(name, path=PROJECT / ".servers/bin")
    if path:
        return path
    reason = f"{name} is not on PATH, and `make test` could not install it"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return int(listener.getsockname()[1])


def wait_until(condition: Callable[[], Any], what: str, seconds: float = 90) -> Any:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


class Server:
    """A process that listens on a port, and that a test can stop and start again."""

    def __init__(self, command: Sequence[object], port: int, **popen: Any) -> None:
        self.command, self.port, self._popen = list(map(str, command)), port, popen

    def start(self) -> Self:
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, **self._popen)
        wait_until(self._listening, self.command[0])
        return self

    def stop(self, *, kill: bool = False) -> None:
        self.process.kill() if kill else self.process.terminate()
        self.process.wait()

    def _listening(self) -> bool:
        assert self.process.poll() is None, f"{self.command} exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    __enter__ = start

    def __exit__(self, *_: object) -> None:
        self.stop(kill=True)


def mongod(folder: Path, *options: object) -> Server:
    port = free_port()
    command = [find_program("mongod"), "--dbpath", folder, "--port", port, "--nounixsocket"]
    command += ["--bind_ip", "127.0.0.1", "--wiredTigerCacheSizeGB", "0.25", *options]
    return Server(command, port)


def redis_server(folder: Path, *options: object) -> Server:
    port = free_port()
    command = [find_program("redis-server"), "--dir", folder, "--port", port, "--save", ""]
    return Server([*command, "--bind", "127.0.0.1", *options], port)
