"""Made-up labelled texts, some of them misleading, so that no model can be perfect."""

from io import BytesIO
from random import Random

from warcio import StatusAndHeaders, WARCWriter

WORDS = {
    "Food/Baking": "flour oven dough yeast baking cakes sugar kitchen recipe",
    "Food/Soup": "broth onions simmer ladle noodles carrots pepper kitchen recipe",
    "Space": "planets orbit telescope comet galaxy rocket moon stars eclipse",
    "Sport": "goals match referee league striker coach stadium tackle season",
}
FILLER = "this is what the people have been saying about it during the last week"


def examples(count, seed=0, noise=0.6, length=8):
    random, everything = Random(seed), " ".join(WORDS.values()).split()
    for number in range(count):
        topic = list(WORDS)[number % len(WORDS)]
        sources = (
            everything if random.random() < noise else WORDS[topic].split() for _ in range(length)
        )
        yield topic, f"{FILLER} {' '.join(map(random.choice, sources))}"


def write_warc(path, pages, redirects=()):
    responses = [(url, "301 Moved", [("Location", to)], "") for url, to in dict(redirects).items()]
    responses += [
        (url, "200 OK", [("Content-Type", "text/html")], html) for url, html in pages.items()
    ]
    with path.open("wb") as file:
        writer = WARCWriter(file)
        for url, status, headers, html in reversed(responses):
            head, body = StatusAndHeaders(status, headers, "HTTP/1.1"), html.encode()
            writer.write_record(
                writer.create_warc_record(
                    url, "response", BytesIO(body), len(body), http_headers=head
                )
            )
    return path
