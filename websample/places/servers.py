"""Where a server stands, by a user's IP database."""

from pathlib import Path
from typing import Any

from websample.errors import UserError
from websample.places.gazetteer import gazetteer
from websample.places.markup import town_named
from websample.places.resolve import Setting


class ServerLocator:
    """Reads MaxMind's nested city records and the flat ones of other `.mmdb` files."""

    def __init__(self, path: str) -> None:
        try:
            import maxminddb
        except ModuleNotFoundError:
            raise UserError("geoip needs maxminddb: pip install 'websample[geoip]'") from None
        try:
            self._reader = maxminddb.open_database(Path(path).expanduser())
        except (OSError, ValueError, maxminddb.InvalidDatabaseError):
            raise UserError(f"cannot read {path} as an .mmdb file. Name a city database") from None
        kind = self._reader.metadata().database_type
        if "city" not in kind.lower() and any(word in kind.lower() for word in ("country", "asn")):
            raise UserError(f"{path} is a {kind} database, without towns. Name a city database")

    def town_id(self, address: str) -> int | None:
        """The GeoNames id of an IP address's town."""
        try:
            record: Any = self._reader.get(address)
        except ValueError:  # not an address, or IPv6 in a database of IPv4
            return None
        if not isinstance(record, dict) or not (city := record.get("city")):
            return None
        if isinstance(city, dict):
            if gazetteer().holds(city.get("geoname_id", 0)):
                return int(city["geoname_id"])
            region = (record.get("subdivisions") or [{}])[0].get("names", {}).get("en", "")
            country = record.get("country", {}).get("iso_code", "")
            city, record = city.get("names", {}).get("en", ""), record.get("location", {})
        else:
            region, country = record.get("state1", ""), record.get("country_code", "")
        located = record.get("latitude") is not None and record.get("longitude") is not None
        point = (record["latitude"], record["longitude"]) if located else None
        town = town_named(city.partition(" (")[0], region, country, point, Setting())
        return town.id if town else None
