"""Serve an offline web as an HTTP proxy on loopback. It forwards nothing.

With no file or folder it serves a synthetic web, whose true topics and links can be written out.
"""

import argparse
import asyncio
import json
import signal
import zlib
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from websample.errors import UserError

if TYPE_CHECKING:
    from websample.offline.server import Server
    from websample.offline.web import OfflineWeb

EXAMPLES = """\
examples:
  websample serve --pages 50000 --labels truth.tsv --links links.tsv
  websample serve --shape site --port 0
  websample serve --shape geo --signal 0.6 --places towns.tsv
  websample serve crawl.warc.gz --log requests.jsonl
  websample serve ./public --latency 0.2"""

_SLOWNESS = 10
_SHAPES = "web: many hosts (the default); site: one large host; geo: many hosts, with places"
_UNMADE = "--labels, --links and --places describe a synthetic web: leave them out, or the paths"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="WARC files, or one folder of a site")
    add("--port", type=int, default=8899, help="0 takes any free port (default: 8899)")
    add("--latency", type=float, default=0, metavar="SECONDS", help="a wait before each answer")
    add("--slow-hosts", type=float, default=0, metavar="SHARE", help="hosts 10 times as slow")
    add("--log", type=Path, metavar="FILE", help="append each request, as a line of JSON")
    add = parser.add_argument_group("the synthetic web").add_argument
    add("--pages", type=int, default=20_000, help="live pages (default: 20000)")
    add("--random-seed", type=int, default=0, metavar="N", help="the same seed, the same web")
    add("--shape", choices=["web", "site", "geo"], default="web", help=_SHAPES)
    add("--signal", type=float, metavar="CHANCE", help="geo: of each clue (default: 0.35)")
    add("--redirects", type=float, default=0.03, metavar="SHARE", help="of links (default: 0.03)")
    add("--labels", type=Path, metavar="FILE", help="write each page's true topic")
    add("--links", type=Path, metavar="FILE", help="write the edge list, for backlinks")
    add("--places", type=Path, metavar="FILE", help="geo: write each page's true town")


def run(arguments: argparse.Namespace) -> None:
    from websample.offline.server import Hit, Server

    def latency(host: str) -> float:
        slow = zlib.crc32(host.encode()) / 2**32 < arguments.slow_hosts
        return float(arguments.latency * (_SLOWNESS if slow else 1))

    if not 0 <= arguments.port < 2**16:
        raise UserError(f"--port must be from 0 to 65535, not {arguments.port}")
    if not (0 <= arguments.latency <= 3600 and 0 <= arguments.slow_hosts <= 1):
        raise UserError("--latency is 0 to 3600 seconds, and --slow-hosts a share from 0 to 1")
    if arguments.slow_hosts and not arguments.latency:
        raise UserError("--slow-hosts multiplies a wait: add --latency, such as --latency 0.1")
    if arguments.log and arguments.log.resolve() in map(Path.resolve, arguments.paths):
        raise UserError(f"--log would write into {arguments.log}, which is served. Name another")
    web = _web(arguments)
    with ExitStack() as files:
        log = arguments.log and files.enter_context(arguments.log.open("a", buffering=1))

        def on_hit(hit: Hit) -> None:
            if log:
                print(json.dumps(asdict(hit)), file=log)

        asyncio.run(_serve(Server(web, arguments.latency and latency, on_hit), arguments))


def _web(arguments: argparse.Namespace) -> "OfflineWeb":
    from websample.offline.folder import FolderWeb
    from websample.offline.geographic import SIGNALS, GeoWeb
    from websample.offline.replay import WarcWeb
    from websample.offline.synthetic import SyntheticWeb

    if arguments.paths and (arguments.labels or arguments.links or arguments.places):
        raise UserError(_UNMADE)
    if arguments.shape != "geo" and (arguments.places or arguments.signal is not None):
        raise UserError("--places and --signal are for a web with places: add --shape geo")
    if len(arguments.paths) == 1 and arguments.paths[0].is_dir():
        return FolderWeb(arguments.paths[0])
    if arguments.paths:
        return WarcWeb(arguments.paths)
    size = arguments.pages, arguments.random_seed
    strength = SIGNALS["middle"] if arguments.signal is None else arguments.signal
    web = (
        GeoWeb(*size, signal=strength, redirects=arguments.redirects)
        if arguments.shape == "geo"
        else SyntheticWeb(*size, shape=arguments.shape, redirects=arguments.redirects)
    )
    if arguments.labels:
        web.write_labels(arguments.labels)
    if arguments.links:
        web.complete_oracle().write(arguments.links)
    if isinstance(web, GeoWeb) and arguments.places:
        web.write_places(arguments.places)
    return web


async def _serve(server: "Server", arguments: argparse.Namespace) -> None:
    try:
        listener = await server.listen(arguments.port)
    except OSError:
        raise UserError(f"port {arguments.port} is not free: try --port 0") from None
    stop = asyncio.Event()
    with suppress(NotImplementedError):  # Windows
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    print(_invitation(server, arguments), flush=True)
    await stop.wait()
    listener.close()


def _invitation(server: "Server", arguments: argparse.Namespace) -> str:
    seeds = server.web.seeds[:4]
    if arguments.shape == "geo" and not arguments.paths:
        command = f"crawl geo_crawl -a seeds={','.join(seeds)} -s DOWNLOAD_DELAY=0"
    else:
        command = f"survey {' '.join(map(quote, seeds))} --scope web --delay 0"
    return (
        f"Serving on {server.proxy}\nCtrl-C stops it. In another terminal, try:\n\n"
        f"  http_proxy={server.proxy} https_proxy={server.proxy} no_proxy= \\\n"
        f"    websample {command}\n"
    )
