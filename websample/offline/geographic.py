"""A synthetic web with places: local sites, directories, addresses and misleading names."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import orjson

from websample.errors import UserError
from websample.offline.graph import write_pairs
from websample.offline.layout import Layout, Role
from websample.offline.synthetic import SyntheticWeb
from websample.offline.towns import CITIES, NOWHERE, TownLayout, choose_towns
from websample.pages.urls import host_of
from websample.places.addresses import ZIP_ZONES
from websample.places.gazetteer import Place
from websample.places.names import name_words

SIGNALS = {"weak": 0.15, "middle": 0.35, "strong": 0.6}
_ADDRESS_SHARE, _STATE_SHARE = 0.3, 0.4
_STREETS = [
    "Main",
    "Oak",
    "Maple",
    "Park",
    "Washington",
    "Lincoln",
    "Jackson",
    "Houston",
    "North 5th",
]
_STREET_TYPES = ["Street", "St.", "Avenue", "Ave", "Road", "Blvd"]
_PEOPLE = ["Austin", "Charlotte", "Madison", "Aurora", "Chandler", "Gilbert", "Irving", "Lincoln"]
_FAMILIES = ["Miller", "Davis", "Garcia", "Nguyen", "Henderson", "Jackson", "Garland"]
_LOCAL = ["We have been part of {} for years.", "It is well known in {}.", "{} is our home."]
_PASSING = ["One reader wrote from {}.", "The last meeting was held in {}.", "{} comes next."]
_ORDINARY = [
    "Mobile users see a shorter page.",
    "Reading it takes a minute.",
    "Buffalo wings were served.",
    "Phoenix is the name of the new version.",
    "Riverside walks are lovely in spring.",
]
_SYLLABLES = ["bar", "den", "fal", "gor", "hil", "kem", "lor", "mar", "nol", "pex", "ruv", "tam"]
_DATA_CENTRES = 12  # most hosts are served from one of this many of the largest cities


class GeoWeb(SyntheticWeb):
    """Three in ten pages are about a US town, and a third of those about the 100 largest.

    `signal` is the chance of each separate clue: that a local host's URLs name its town, that a
    link's words do, that a page's title does, and that a link to another host stays in town. The
    text names it, and uses its districts' names, at `signal` + 0.3; its server is there at half of
    `signal`. Three in ten local pages have an address, whatever the signal.
    """

    layout: TownLayout

    def __init__(
        self, pages: int = 20_000, seed: int = 0, *, signal: float = 0.35, redirects: float = 0.03
    ) -> None:
        if not 0 <= signal <= 1:
            raise UserError(f"signal is a chance: give 0 to 1, not {signal}")
        self.signal, self.towns = signal, choose_towns()
        super().__init__(pages, seed, redirects=redirects)
        homes = self.layout.homes[self.layout.homes < self.layout.honest]
        chosen = np.random.default_rng(seed).permutation(homes)[:20]
        self.seeds += [self.urls[home] for home in chosen if self.urls[home] not in self.seeds]

    def _layout_type(self) -> Callable[..., Layout]:
        return partial(TownLayout, towns=self.towns, signal=self.signal)

    def place(self, url: str) -> Place | None:
        """The town that a live page is truly about."""
        page = self.ids[url]
        return self._town(page) if self.live[page] else None

    def write_places(self, path: Path) -> None:
        """Each live page's town, which is blank if it has none."""
        rows = ((url, self.place(url)) for url in self.pages_about())
        write_pairs(path, ("url", "place"), rows)

    def server_place(self, url: str) -> Place:
        """Where an IP database would put a URL's host."""
        host = self._host_ids[host_of(url)]
        drawn, town = self._chance(host, "server"), self.layout.host_town[host]
        at_home = town != NOWHERE and drawn < self.signal / 2
        return self.towns[town if at_home else int(drawn * 1e6) % _DATA_CENTRES]

    def fields(self, url: str) -> dict[str, Any]:
        return {**super().fields(url), "place": self.place(url)}

    def _town(self, page: int) -> Place | None:
        town = self.layout.town[self.layout.owner[page]]
        return None if town == NOWHERE else self.towns[town]

    def _any_town(self, random: Random) -> Place:
        return random.choice(self.towns[: CITIES if random.random() < 0.5 else None])

    def _name_hosts(self) -> list[str]:
        names = super()._name_hosts()
        for host, town in enumerate(self.layout.host_town.tolist()):
            random = Random(f"{self.seed} name {host}")
            if town != NOWHERE and random.random() < self.signal:
                joint = random.choice(["", "-"])
                names[host] = f"{joint.join(_slug(random, self.towns[town]))}{joint}{names[host]}"
            elif random.random() < 0.03:
                names[host] = (
                    f"{random.choice(_PEOPLE)}{random.choice(_FAMILIES)}{host}.test".lower()
                )
        return names

    def _name_urls(self) -> list[str]:
        urls, layout = super()._name_urls(), self.layout
        hosts = layout.host[layout.owner]
        listed = (layout.town[layout.owner] != NOWHERE) & (layout.host_town[hosts] == NOWHERE)
        for page in np.flatnonzero(listed).tolist():
            random, town = Random(f"{self.seed} paths {hosts[page]}"), self._town(page)
            if town and random.random() < self.signal and urls[page].endswith(".html"):
                urls[page] = urls[page].replace(".test/", f".test/{'-'.join(_slug(random, town))}/")
        return urls

    def title(self, page: int) -> str:
        return super().title(page) + self._in_town(Random(f"{self.seed} title {page}"), page)

    def _in_town(self, random: Random, page: int) -> str:
        town = self._town(page)
        return f" in {_written(random, town)}" if town and random.random() < self.signal else ""

    def _link(self, random: Random, page: int, target: int, href: str, role: int) -> str:
        """Links inside a local site seldom name its town, since the reader knows it."""
        named = int(self.layout.owner[target])
        anchor = super().title(named) if random.random() < self.clues else "read more"
        host = self.layout.host[page]
        at_home = self.layout.host_town[host] != NOWHERE and self.layout.host[named] == host
        town = "" if at_home and random.random() < 0.75 else self._in_town(random, named)
        inside, outside = (town, "") if role < Role.CHILD or random.random() < 0.5 else ("", town)
        link = f'<a href="{href}">{anchor}{inside}</a>{outside}'
        if role < Role.CHILD:
            return link
        return f"<li>{link}</li>" if role == Role.CHILD else f"<p>On that subject, see {link}.</p>"

    def _remarks(self, page: int) -> str:
        random, town, remarks = Random(f"{self.seed} remarks {page}"), self._town(page), []
        if town and random.random() < self.signal + 0.3:
            sentences = random.sample(_LOCAL, random.randint(1, 2))
            remarks += [sentence.format(_written(random, town)) for sentence in sentences]
        if town and random.random() < self.signal + 0.3:
            remarks.append(
                f"Find us between {_district(random, town)} and {_district(random, town)}."
            )
        if random.random() < 0.15:
            remarks.append(random.choice(_PASSING).format(_written(random, self._any_town(random))))
        if random.random() < 0.1:
            person = random.choice(_PEOPLE)
            remarks.append(
                f"Thanks to {person} {random.choice(_FAMILIES)}. {person} took the photos."
            )
        if random.random() < 0.1:
            remarks.append(random.choice(_ORDINARY))
        address = ""
        if random.random() < (_ADDRESS_SHARE if town else 0.01):  # or a publisher's head office
            address = _address(random, town or self._any_town(random))
        return f"<p>{' '.join(remarks)}</p>{address}"


def _slug(random: Random, town: Place) -> list[str]:
    return name_words(town.name) + [town.region.lower()] * (random.random() < _STATE_SHARE)


def _written(random: Random, town: Place) -> str:
    name = random.choice(["New York", "NYC"]) if town.name == "New York City" else escape(town.name)
    return f"{name}, {town.region}" if random.random() < _STATE_SHARE else name


def _district(random: Random, town: Place) -> str:
    """One of a town's six made-up districts, which only a classifier can learn."""
    return "".join(Random(town.id * 6 + random.randrange(6)).choices(_SYLLABLES, k=4)).capitalize()


def _address(random: Random, town: Place) -> str:
    street = f"{random.randint(1, 9999)} {random.choice(_STREETS)} {random.choice(_STREET_TYPES)}"
    zone = max(zone for zone, states in enumerate(ZIP_ZONES) if town.region in states)
    postcode = f"{zone}{town.id % 10_000:04}"
    if random.random() < 0.75:
        return f"<address>{street}<br>{escape(town.name)}, {town.region} {postcode}</address>"
    address = {
        "@type": "PostalAddress",
        "streetAddress": street,
        "addressLocality": town.name,
        "addressRegion": town.region,
        "postalCode": postcode,
    }
    business = {"@context": "https://schema.org", "@type": "LocalBusiness", "address": address}
    return f'<script type="application/ld+json">{orjson.dumps(business).decode()}</script>'
