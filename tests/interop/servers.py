"""Starts the servers under test on loopback, and ends them."""

import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def http(binary: Path, *flags: str, **environment: str) -> Iterator[tuple[str, "subprocess.Popen[str]"]]:
    """An application's `serve --http`: its URL and its process."""
    command = [str(binary), "serve", "--http", "0", *flags]
    with subprocess.Popen(command, env=os.environ | environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            line = process.stderr.readline()
            url = re.search(r"http://127\.0\.0\.1:\S+", line)
            assert url, line
            yield url.group(), process
        finally:
            process.kill()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def redis_command(port: int, *words: str) -> str:
    return subprocess.run(["redis-cli", "-p", str(port), *words], capture_output=True, text=True).stdout.strip()


@contextmanager
def redis(port: int, folder: str) -> Iterator[None]:
    """A Redis server that loads the folder's snapshot, and ends as in a crash."""
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--dir", folder, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            deadline = time.monotonic() + 20
            while redis_command(port, "PING") != "PONG":
                assert time.monotonic() < deadline, "Redis did not start"
                time.sleep(0.05)
            yield
        finally:
            process.kill()
