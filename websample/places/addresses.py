"""Postal addresses, and finding those of the United States in running text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from websample.places.gazetteer import Area, Place, gazetteer
from websample.places.mentions import CAPITAL, Mention
from websample.places.names import name_key, name_words


@dataclass(frozen=True, slots=True)
class Address:
    """Parts that a page leaves out are empty."""

    street: str
    city: str
    region: str
    postcode: str
    country: str
    source: str  # "text" or "markup"
    town: Place | None = None
    point: tuple[float, float] | None = None  # latitude and longitude, if the markup gives them

    @property
    def key(self) -> str:
        """Equal for `41 Union St.` and `41 UNION STREET` in one town."""
        street = "".join(_SHORT_FORMS.get(word, word) for word in name_words(self.street))
        return f"{street or self.postcode}@{self.town.id if self.town else name_key(self.city)}"

    def __str__(self) -> str:
        area = f"{self.region} {self.postcode}".strip()
        return ", ".join(filter(None, (self.street, self.city, area)))


# The first digit of a ZIP code, and the states that have it.
ZIP_ZONES = [
    "CT MA ME NH NJ RI VT NY", "DE NY PA", "DC MD NC SC VA WV", "AL FL GA MS TN", "IN KY MI OH",
    "IA MN MT ND SD WI", "IL KS MO NE", "AR LA OK TX", "AZ CO ID NM NV UT WY TX", "AK CA HI OR WA",
]  # fmt: skip
_STREET_TYPES = (
    "Street|St|Avenue|Ave|Av|Road|Rd|Boulevard|Blvd|Drive|Dr|Lane|Ln|Way|Court|Ct|Place|Pl|Plaza"
    "|Square|Sq|Parkway|Pkwy|Highway|Hwy|Route|Rte|Terrace|Ter|Circle|Cir|Trail|Trl|Pike|Turnpike"
    "|Freeway|Expressway|Loop|Alley|Broadway|Wharf|Mall|Station|Center|Airport|Interstate"
)
_SHORT_FORMS = {
    "street": "st", "avenue": "ave", "av": "ave", "road": "rd", "boulevard": "blvd", "drive": "dr",
    "lane": "ln", "court": "ct", "place": "pl", "square": "sq", "parkway": "pkwy", "highway": "hwy",
    "suite": "", "ste": "", "north": "n", "south": "s", "east": "e", "west": "w",
    "northeast": "ne", "northwest": "nw", "southeast": "se", "southwest": "sw",
}  # fmt: skip
_ZIP = re.compile(r"[0-9](?<![\w$#./].)[0-9]{4}(?:-[0-9]{4})?(?!\w|[.,]\d)")
_ZIP_FOLLOWS = re.compile(r"[\s,.|•·–-]*[0-9]{5}\b")
_STATE_ENDS = re.compile(r"[A-Z][A-Za-z]*\Z")
_GAP = " \n,.|•·–-"
_STREET_WORD = rf"(?:{CAPITAL}[\w'’./-]*|\d[\w/-]*\.?|#\d*\w?|&|of|and|at|the|de|la|del|on)"
_UNIT = (
    r"(?:(?i:Suite|Ste|Unit|Apt|Apartment|Floor|Fl|Room|Rm|Bldg|Building|Space|Lot|PMB"
    r"|(?:P\.? ?O\.? )?Box)\b\.? ?#? ?[\w-]+|# ?[\w-]+|\d+(?:st|nd|rd|th) (?i:Floor|Fl)\b\.?"
    r"|[NS]\.?[EW]\b\.?)"
)
_HOUSE = r"(?:[NSEW]?\d{1,6}(?:-\d{1,5}|-?[A-Z]| 1/2)?|One|Two)"
_BOX = r"(?i:(?:P\.? ?O\.? ?|Post Office )?Box) #? ?\d+"
_UNITS = rf"(?:[\s,]+{_UNIT}){{0,2}}(?: \([^()]{{1,40}}\))?"
_NUMBERED = re.compile(
    rf"(?<![\w$/:.#-])(?={_HOUSE}\s|(?i:P\.? ?O|Post Office |Box ))"
    rf"(?=((?:{_BOX}|{_HOUSE}\s{_STREET_WORD}(?: {_STREET_WORD}){{0,7}}){_UNITS})\Z)"
)
_UNNUMBERED = re.compile(rf"(?<![\w'’])((?:{CAPITAL}[\w'’]*)(?: {_STREET_WORD}){{1,7}}{_UNITS})\Z")
_STREET_TYPE = re.compile(rf"\b(?:{_STREET_TYPES}|Box)\b", re.IGNORECASE)
_NUMBER_OF = re.compile(
    rf"(?:\b(?:{_STREET_TYPES}|Box|Suite|Ste|Unit|US|Mile)\.?|[#&]|\b[aA]nd) \Z"
)
_NUMBERED_ROAD = re.compile(  # what follows a house number in `3765 West 5400 South`
    rf"{_BOX}|\d+ (?:{_STREET_TYPES}|Mile|North|South|East|West|[NSEW])\b\.?(?:\Z|,| (?:Road|Rd))"
)
_YEAR = re.compile(r"(?:19|20)\d\d\b")
_SENTENCE_END = re.compile(r"[a-z]{5}\. [A-Z][a-z]{3}")
_CITY = re.compile(rf"(?<![\w'’]){CAPITAL}[^\W\d_]*(?:(?:\. |[ '’-]){CAPITAL}[^\W\d_]*){{0,3}}\Z")
_LAST_WORDS = re.compile(r"(?<![\w.])(?=([A-Z][\w.]*(?: [\w.]+){0,2})\Z)")
_REACH = 140  # characters


def text_addresses(text: str, mentions: list[Mention]) -> list[Address]:
    """Those that end with a state and a ZIP code, or have a numbered street and a known town."""
    found = {}  # by where they end
    for code in _ZIP.finditer(text):
        if _STATE_ENDS.search(text[max(0, code.start() - 60) : code.start()].rstrip(_GAP)[-15:]):
            found[code.end()] = _ending_in_zip(_before(text, code.start()), code[0])
    for mention in mentions:
        if mention.qualified_to and not _ZIP_FOLLOWS.match(text, mention.qualified_to):
            town = gazetteer().place(int(mention.name.rows[0]))
            street = _numbered_street(_before(text, mention.start))
            if town.country == "US" and _STREET_TYPE.search(street):
                found[mention.end] = Address(street, town.name, town.region, "", "US", "text", town)
    return [address for _, address in sorted(found.items()) if address]


def _before(text: str, position: int) -> str:
    """The text leading up to a position, with single spaces and line breaks."""
    lines = text[max(0, position - 4 * _REACH) : position].split("\n")
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))[-_REACH:].rstrip(
        _GAP
    )


def _ending_in_zip(before: str, postcode: str) -> Address | None:
    for words in _LAST_WORDS.finditer(before, max(0, len(before) - 24)):
        state = _states().get(name_key(words[1]))
        if state and state[0] in ZIP_ZONES[int(postcode[0])]:
            break
    else:
        return None
    punctuated = words[1].isupper() and before[: words.start()].endswith(", ")
    before = before[: words.start()].rstrip(_GAP)
    written = _CITY.search(before, max(0, len(before) - 50))
    if not written:
        return None
    city, town = next(_towns_ending(written[0], state[1]), (written[0], None))
    if not town:
        city = _STREET_TYPE.split(city)[-1].strip(_GAP) or city
    elif before[: written.start()].rstrip(" ").endswith((",", "\n")):  # set apart, so all one name
        city = city if _STREET_TYPE.search(written[0]) else written[0]
    rest = before[: -len(city)]
    street = _numbered_street(rest) or _unnumbered_street(rest)
    if not (street or town or (city.istitle() and punctuated and _set_apart(rest))):
        return None
    return Address(street, city, state[0], postcode, "US", "text", town)


def _set_apart(before: str) -> bool:
    return re.search(r"(?:\A|[\n,:|]|\b(?:at|in)) *\Z", before) is not None


def _towns_ending(words: str, state: Area) -> Iterator[tuple[str, Place]]:
    """The state's towns that `words` end with, longest first."""
    known, parts = gazetteer(), words.split(" ")
    for first in range(len(parts)):
        city = " ".join(parts[first:])
        name = known.name(name_key(city))
        if name and (local := known.within(name, state)):
            yield city, known.place(int(local.rows[0]))


def _numbered_street(before: str) -> str:
    """From the last number that is not a road's or a unit's, as in `12 Route 9 North`."""
    before, street = before.rstrip(_GAP), ""
    for match in _NUMBERED.finditer(before):
        previous = before[: match.start()]
        if not (_NUMBER_OF.search(previous) or (street and _NUMBERED_ROAD.match(match[1]))):
            street = match[1]
    dated = _YEAR.match(street) and re.search(
        r"(?i)(?:©|copyright|since)[\s\d–-]*\Z", before[: -len(street)]
    )
    return "" if dated or _SENTENCE_END.search(street) else _one_line(street)


def _one_line(street: str) -> str:
    return re.sub(r"[ ,]*\n[\s,]*", ", ", re.sub(r"^(\d+)\n", r"\1 ", street))


def _unnumbered_street(before: str) -> str:
    match = _UNNUMBERED.search(before.rstrip(_GAP))
    return _one_line(match[1]) if match and _STREET_TYPE.search(match[1]) else ""


@cache
def _states() -> dict[str, tuple[str, Area]]:
    """By each way of writing a state, its postal code and its area."""
    known = gazetteer()
    return {
        key: (known.region_labels[region], Area(frozenset([region]), frozenset(), True))
        for key, area in known.areas.items()
        for region in area.regions
        if known.region_countries[region] == "US"
    }
