"""Real servers for tests and benchmarks, on loopback."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]


def find_program(name):
    """A program's path. Its absence skips the test, but fails it in CI."""
    path = shutil.which(name) or shutil.which(name, path=PROJECT / ".servers/bin")
    if not path:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"{name} is not on PATH, and `make test` could not install it")
    return path


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


class Server:
    """A process that listens on a port, and that a test can stop and start again."""

    def __init__(self, command, port, **popen):
        self.command, self.port, self._popen = list(map(str, command)), port, popen

    def start(self):
        self.process = subprocess.Popen(self.command, stdout=subprocess.DEVNULL, **self._popen)
        wait_until(self._listening, self.command[0])
        return self

    def stop(self, *, kill=False):
        self.process.kill() if kill else self.process.terminate()
        self.process.wait()

    def _listening(self):
        assert self.process.poll() is None, f"{self.command} exited"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    __enter__ = start

    def __exit__(self, *_):
        self.stop(kill=True)


def mongod(folder, *options):
    port = free_port()
    command = [find_program("mongod"), "--dbpath", folder, "--port", port, "--nounixsocket"]
    command += ["--bind_ip", "127.0.0.1", "--wiredTigerCacheSizeGB", "0.25", *options]
    return Server(command, port)


def redis_server(folder, *options):
    port = free_port()
    command = [find_program("redis-server"), "--dir", folder, "--port", port, "--save", ""]
    return Server([*command, "--bind", "127.0.0.1", *options], port)
