"""Place names and addresses on real text.

python -m benchmarks.geography.real_text --data FOLDER [--part tuning] [--misses]

Each data set is split in two. Rules and constants were fitted to the `tuning` part alone.
"""

import argparse
import gzip
import math
import zlib
from collections import Counter
from collections.abc import Iterator
from html import escape, unescape
from itertools import islice
from pathlib import Path
from random import Random
from xml.etree import ElementTree

from websample.files.tables import read_table
from websample.files.warc import read_warc
from websample.pages.document import Document
from websample.pages.urls import canonical
from websample.places.gazetteer import gazetteer
from websample.places.mentions import Mention, mention_at, scan
from websample.places.names import name_key
from websample.places.reading import read_page
from websample.places.resolve import Setting, resolve
from websample.places.typed import find_place

NEAR_KM = 16
SETTINGS = [
    "<p>Visit us at {street}{city}, {state} {postcode} or call (555) 010-2345.</p>",
    "<address>Acme Supply Co.<br>{street_line}{city}, {state} {postcode}</address>",
    "<footer>© 2019 Acme Supply | {street}{city} {state} {postcode} | Privacy</footer>",
    "<p>Since 1987 we have sold 25000 of them from {street}{city}, {state} {postcode}.</p>",
    "<table><tr><td>4.5 stars<td>{street}{city}<td>{state}<td>{postcode}</table>",
]


def in_part(key: str, part: str) -> bool:
    return (zlib.crc32(key.encode()) % 2 == 0) == (part == "tuning")


def news_towns(data: Path, part: str) -> None:
    """LGL's US towns, split by newspaper. A name that the gazetteer lacks counts as wrong."""
    known, counts = gazetteer(), Counter[str]()
    corpus = ElementTree.fromstring(gzip.decompress((data / "geo/lgl.xml.gz").read_bytes()))
    for article in corpus.iter("article"):
        if not in_part(article.findtext("domain", ""), part):
            continue
        text = article.findtext("text", "")
        found = scan(text)
        spotted = {mention.start for mention in found.mentions if mention.chance >= 0.5}
        labelled = {int(toponym.findtext("start", "")) for toponym in article.iter("toponym")}
        counts.update(spotted=len(spotted), spotted_right=len(spotted & labelled))
        spans = {(mention.start, mention.end): mention for mention in found.mentions}
        given: list[tuple[Mention, float, float]] = []
        for toponym in article.iter("toponym"):
            kind = toponym.findtext("gaztag/fclass"), toponym.findtext("gaztag/country")
            if kind != ("P", "United States"):
                continue
            start, end = int(toponym.findtext("start", "")), int(toponym.findtext("end", ""))
            counts.update(names=1, found=start in spotted)
            point = [float(toponym.findtext(f"gaztag/{axis}", "")) for axis in ("lat", "lon")]
            if not (name := known.name(name_key(toponym.findtext("phrase", "")))):
                continue
            near = known.kilometres_from(name.rows, *point) <= NEAR_KM
            counts.update(largest=int(near[0]), possible=int(near.any()))
            mention = spans.get((start, end))
            if not mention and (
                mention := mention_at(text, start, end, name, name.log_odds, found)
            ):
                found.mentions.append(mention)
            if mention:
                given.append((mention, point[0], point[1]))
        for label, setting in ("english", Setting("en")), ("blind", Setting()):
            towns = resolve(found, setting)
            for mention, latitude, longitude in given:
                row = towns[mention.name][0][0]
                counts[label] += int(known.kilometres_from(row, latitude, longitude) <= NEAR_KM)
    share = {key: f"{count / counts['names']:.1%}" for key, count in counts.items()}
    print(f"LGL, {counts['names']} mentions of US towns, resolved to within {NEAR_KM} km:")
    print(f"  {share['english']} as in a crawl, {share['blind']} without the page's language")
    print(f"  {share['largest']} by largest population; at best {share['possible']}")
    precision = counts["spotted_right"] / counts["spotted"]
    print(
        f"  not given the names: {share['found']} found; {precision:.1%} of finds are place names"
    )


def tagged_addresses(data: Path, part: str) -> Iterator[dict[str, str]]:
    """The file is in order of state. Its first half is for tuning."""
    blocks = (data / "geo/us50.test.tagged").read_text().strip().split("\n\n")
    half = len(blocks) // 2
    for block in blocks[:half] if part == "tuning" else blocks[half:]:
        parts = dict.fromkeys(["street", "city", "state", "postcode"], "")
        for line in block.splitlines():
            words, _, tag = line.rpartition("|")
            parts[{"5": "city", "6": "state", "7": "postcode"}.get(tag, "street")] += words
        yield {name: unescape(words).strip(", ") for name, words in parts.items()}


def addresses(data: Path, part: str, misses: bool) -> None:
    """Each address is set, in one of five ways, among the paragraphs of a different article."""
    counts, random = Counter[str](), Random(0)
    articles = islice(read_warc(data / "wikispeedia/pages.warc.gz"), part == "tuning", None, 4)
    for truth, article in zip(tagged_addresses(data, part), articles, strict=False):
        street = escape(truth["street"])
        parts = truth | {
            "street": street and f"{street}, ",
            "street_line": street and f"{street}<br>",
        }
        paragraphs = article.body.decode().split("</p>")
        paragraphs[random.randrange(len(paragraphs))] += random.choice(SETTINGS).format(**parts)
        found = read_page(Document(article.url, "</p>".join(paragraphs)), "en").addresses
        here = [a for a in found if (a.region, a.postcode) == (truth["state"], truth["postcode"])]
        exact = any(
            (name_key(a.street), name_key(a.city))
            == (name_key(truth["street"]), name_key(truth["city"]))
            for a in here
        )
        counts.update(set=1, found=len(found), located=bool(here), exact=exact)
        if misses and (not exact or len(found) > 1):
            print(
                "   ", " / ".join(truth.values()), "->", [f"{a.street} / {a.city}" for a in found]
            )
    print(f"{counts['set']} addresses set in articles, {counts['found']} reported:")
    for key, label in ("exact", "every part right"), ("located", "state and ZIP code right"):
        precision, recall = counts[key] / counts["found"], counts[key] / counts["set"]
        print(f"  {label}: precision {precision:.3f}, recall {recall:.3f}")


def business_pages(data: Path, part: str, misses: bool) -> None:
    """The city is the one that was searched for, which need not be the page's."""
    known, counts = gazetteer(), Counter[str]()
    rows = read_table(data / "geo/business-pages.tsv", "url", "queried_city")
    cities = {canonical(row["url"]): find_place(row["queried_city"]).place for row in rows}
    for index, page in enumerate(read_warc(data / "geo/business-pages.warc.gz")):
        if (index % 2 == 0) != (part == "tuning"):
            continue
        reading = read_page(Document.from_bytes(page.url, page.body, page.content_type), "en")
        city, best = cities[page.url], reading.places[0][0] if reading.places else None
        distance = math.inf
        if best:
            distance = known.kilometres_from(best.row, city.latitude, city.longitude)
        verdict = "it" if best == city else "near" if distance <= 40 else "far" if best else "none"
        counts.update([verdict, "pages"], addressed=bool(reading.addresses))
        if misses and verdict in ("far", "none"):
            print(
                f"    {city.name}: {[(str(p), s) for p, s in reading.places[:2]]} {page.url[:90]}"
            )
    print(f"{counts['pages']} business pages, {counts['addressed']} with an address. Best place:")
    print(
        f"  the queried city {counts['it']}, a town within 40 km of it {counts['near']}, ", end=""
    )
    print(f"another {counts['far']}, none {counts['none']}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--part", choices=["tuning", "held-out"], default="held-out")
    parser.add_argument("--misses", action="store_true", help="list what was got wrong")
    arguments = parser.parse_args()
    news_towns(arguments.data, arguments.part)
    addresses(arguments.data, arguments.part, arguments.misses)
    business_pages(arguments.data, arguments.part, arguments.misses)


if __name__ == "__main__":
    main()
