"""Collect the pages and addresses of named places."""

from dataclasses import dataclass
from typing import Any

from websample.errors import UserError
from websample.items import PageItem
from websample.pages.urls import hostname_of
from websample.places.classifier import TownClassifier
from websample.places.clues import ClueFinder, Routing
from websample.places.reading import read_page
from websample.places.servers import ServerLocator
from websample.places.territory import Territory
from websample.places.typed import read_places
from websample.spiders.base import Arguments, StrategySpider
from websample.strategies.geo.crawl import GeoCrawl

MAX_NODES, MAX_RADIUS = 256, 500
_NOTES_SHOWN = 10


@dataclass(frozen=True, kw_only=True)
class GeoArguments(Arguments):
    places: str | None = None
    strategy: Routing = "combined"
    nodes: int = 5
    general_nodes: int = 1
    radius: float = 0
    labels: str | None = None
    geoip: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (1 <= self.nodes <= MAX_NODES and 1 <= self.general_nodes <= MAX_NODES):
            raise UserError(f"nodes and general_nodes must each be from 1 to {MAX_NODES}")
        if not 0 <= self.radius <= MAX_RADIUS:
            raise UserError(f"radius must be from 0 to {MAX_RADIUS} kilometres")
        if self.strategy == "ip" and not self.geoip:
            raise UserError("strategy=ip needs a city database. Add -a geoip=FILE.mmdb")
        for given, user in ("geoip", "ip"), ("labels", "classifier"):
            if getattr(self, given) and self.strategy not in (user, "combined"):
                raise UserError(f"{given} is for strategy={user} or combined. Leave it out")


class GeoCrawlSpider(StrategySpider[GeoArguments]):
    name = "geo_crawl"
    arguments_type = GeoArguments
    keep_markup = True

    def __init__(self, **given: Any) -> None:
        super().__init__(**given)
        arguments = self.arguments
        choices = read_places(arguments.places)
        self._tell([choice.note for choice in choices if choice.note])
        self.territory = Territory([c.place for c in choices], arguments.nodes, arguments.radius)
        labelled = TownClassifier.from_labels(arguments.labels) if arguments.labels else None
        self._finder = ClueFinder(arguments.strategy, self.territory, labelled)
        self._locator = ServerLocator(arguments.geoip) if arguments.geoip else None

    def _tell(self, notes: list[str]) -> None:
        for note in notes[:_NOTES_SHOWN]:
            self.logger.warning("%s. Add a state or a country to choose.", note)
        if len(notes) > _NOTES_SHOWN:
            self.logger.warning("%d more names were ambiguous.", len(notes) - _NOTES_SHOWN)

    def build_strategy(self) -> GeoCrawl:
        return GeoCrawl(self.territory, self.arguments.strategy, self.arguments.general_nodes)

    def observe(self, page: PageItem) -> dict[str, Any]:
        assert page.document
        reading = read_page(page.document, page.get("language"))
        page.update(reading.fields())
        address = page.ip_address or hostname_of(page["url"])
        server = self._locator.town_id(address) if self._locator else None
        return self._finder.clues(page.document, reading, server)
