"""Runs the real commands, as a user would."""

import os
import re
import subprocess
import sys

PROGRAM = [sys.executable, "-m", "websample"]
_USERS_OWN = re.compile(r"_proxy$|^scrapy_|^websample_(?!cache)", re.I)


def environment(proxy=None):
    """Without `proxy`, only loopback can be reached: all else goes to a closed port."""
    own = {name: value for name, value in os.environ.items() if not _USERS_OWN.search(name)}
    direct = {} if proxy else {"no_proxy": "localhost,127.0.0.1,127.0.0.2,127.0.0.3"}
    proxy = proxy or "http://127.0.0.1:9"
    return own | direct | {"http_proxy": proxy, "https_proxy": proxy, "OPENBLAS_NUM_THREADS": "1"}


def websample(*words, proxy=None, **options):
    options = {"capture_output": True, "text": True, "timeout": 600} | options
    return subprocess.run([*PROGRAM, *map(str, words)], env=environment(proxy), **options)


def crawl_words(spider, store, settings=None, **arguments):
    words = ["crawl", spider, "--store", str(store)]
    for name, value in arguments.items():
        text = ",".join(value) if isinstance(value, list | tuple) else value
        words += ["-a", f"{name}={text}"]
    for name, value in ({"DOWNLOAD_DELAY": 0} | (settings or {})).items():
        words += [] if value is None else ["-s", f"{name}={value}"]
    return words


def crawl(spider, store, proxy=None, settings=None, **arguments):
    """Run a spider to its end, with no delay unless `settings` gives one or None."""
    return websample(*crawl_words(spider, store, settings, **arguments), proxy=proxy)


def start_crawl(spider, store, proxy=None, settings=None, **arguments):
    command = [*PROGRAM, *crawl_words(spider, store, settings, **arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=environment(proxy), **pipes)
