import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from websample.pages.document import Document
from websample.places.gazetteer import gazetteer
from websample.places.in_urls import url_towns
from websample.places.reading import read_page


def read(html, url="http://example.com/", language="en"):
    return read_page(Document(url, html), language)


def places(html, **options):
    return [f"{place.name}, {place.region}" for place, _ in read(html, **options).places]


@pytest.mark.parametrize(
    ("html", "best"),
    [
        ("Lobster in Portland, ME", "Portland, ME"),
        ("<b>Portland</b>, <b>Maine</b>", "Portland, ME"),
        ("Portland, Ore. has bridges", "Portland, OR"),
        ("Coffee in Portland", "Portland, OR"),
        ("Portland is the largest city in Maine.", "Portland, ME"),
        ("Lobster in Portland, a drive from Kennebunkport.", "Portland, ME"),
        ("Police in Portland and across Cumberland County", "Portland, ME"),
        ("Plumbers in Mobile, AL", "Mobile, AL"),
        ("Shops of Reading, Pennsylvania", "Reading, PA"),
        ("A week in Nice, France", "Nice, Provence-Alpes-Côte d'Azur"),
        ("We moved to Austin last year.", "Austin, TX"),
        ("Saint Louis ribs", "St. Louis, MO"),
        ("The best of San\n   Francisco", "San Francisco, CA"),
        ("Boston's best bars", "Boston, MA"),
        ("Pizza in NYC", "New York City, NY"),
        ("best plumbers in boston, ma", "Boston, MA"),
        ("BOSTON, MA", "Boston, MA"),
        ("Hotels in München", "Munich, Bavaria"),
        ("<title>Houston dentists</title>Also in Dallas and in Dallas, TX", "Houston, TX"),
    ],
)
def test_the_best_place(html, best):
    assert places(html)[0] == best


@pytest.mark.parametrize(
    "html",
    [
        "Mobile users love it. Reading is fun. Nice work! Our mobile app is nice for reading.",
        "<ul><li>Mobile<li>Reading<li>Nice<li>Home<li>About</ul>",
        "Austin Miller wrote this. Later, Austin went home.",
        "Thanks to Jane Austin and Dr. Houston.",
        '"It works," Austin said.',
        "Michael Jackson never met George Washington.",
        "Turn left on Houston Street.",
        "Made in Texas, sold in Georgia.",
        "Greetings from Boston, TX",
        "<script>var city = 'Boston, MA'</script>",
    ],
)
def test_other_meanings_are_not_places(html):
    assert places(html) == []


def test_namesakes_and_lists_are_kept_apart():
    assert set(places("Portland, ME is not Portland, OR.")) == {"Portland, ME", "Portland, OR"}
    assert set(places("Boston, New York and Chicago")) == {
        "Boston, MA",
        "New York City, NY",
        "Chicago, IL",
    }


def test_a_former_name_does_not_take_a_capital_away():
    reading = read("In Washington, people from Dayton and Springfield, Ohio met")
    row, _ = reading.towns[reading.mentions[0].name][0]
    assert str(gazetteer().place(row)) == "Washington, DC, US"  # not Piqua, OH


def test_a_national_suffix_settles_a_name():
    assert places("Flats in Cambridge", url="http://example.co.uk/") == ["Cambridge, England"]
    assert places("Flats in Cambridge", url="http://example.ca/") == ["Cambridge, Ontario"]


@pytest.mark.parametrize(
    ("url", "towns"),
    [
        ("http://www.jacksonville.test/", ["Jacksonville, FL"]),
        ("http://jacksonvilleplumbers.test/", ["Jacksonville, FL"]),
        ("http://a.test/jackson-ms/", ["Jackson, MS"]),
        ("http://visitportlandme.test/", ["Portland, ME"]),
        ("http://a.test/me/portland/", ["Portland, ME"]),
        ("http://a.test/portland/", ["Portland, OR"]),
        ("http://stlouisdental.test/", ["St. Louis, MO"]),
        ("http://a.test/find?city=San+Antonio%2C+TX", ["San Antonio, TX"]),
        ("http://a.test/north-las-vegas", ["North Las Vegas, NV"]),
        ("http://a.test/mobile-al/", ["Mobile, AL"]),
        ("http://a.test/al/mobile/", ["Mobile, AL"]),
        ("http://mobile.a.test/reading/nice", []),
        ("http://a.test/authors/austin-miller", []),
        ("http://renovation.test/exhausting/la/maison", []),
    ],
)
def test_towns_in_urls(url, towns):
    found = [gazetteer().place(row) for row, chance in url_towns(url) if chance >= 0.5]
    assert [f"{town.name}, {town.region}" for town in found] == towns


@pytest.mark.parametrize(
    ("html", "address"),
    [
        ("Since 1826 at 41 Elm Street, Boston, MA 02108.", "41 Elm Street, Boston, MA 02108"),
        (
            "<footer>Acme<br>9 Oak Ave.<br>Miami Beach, Florida 33140",
            "9 Oak Ave, Miami Beach, FL 33140",
        ),
        (
            "<table><td>4<td>9 Oak Ave<td>Chicago<td>IL<td>60657-1234",
            "9 Oak Ave, Chicago, IL 60657-1234",
        ),
        ("<b>9</b> Oak Ave Chicago IL 60657", "9 Oak Ave, Chicago, IL 60657"),
        ("1 Main St<br>Suite 200<br>Austin, TX 78701", "1 Main St, Suite 200, Austin, TX 78701"),
        ("Write to P.O. Box 12, Bethel, AK 99559", "P.O. Box 12, Bethel, AK 99559"),
        ("12 Route 9 North, Howell, NJ 07731", "12 Route 9 North, Howell, NJ 07731"),
        ("300 West 4500 South, Murray, UT 84107", "300 West 4500 South, Murray, UT 84107"),
        ("5 Mill Road, Nosuchville, VT 05001", "5 Mill Road, Nosuchville, VT 05001"),
        ("Find us at 123 Main St, Springfield, IL.", "123 Main St, Springfield, IL"),
        ("© 2019 Acme Supply | Bethel, AK 99559", "Bethel, AK 99559"),
        (
            "9 Oak Avenue, Chicago, IL 60657<p>9 OAK AVE, CHICAGO, IL",
            "9 Oak Avenue, Chicago, IL 60657",
        ),
    ],
)
def test_addresses_in_text(html, address):
    assert [str(found) for found in read(html).addresses] == [address]


@pytest.mark.parametrize(
    "html",
    [
        "Your Order ID 83311 has shipped",
        "Call 555-0100 OR 97201",
        "Boston, MA 94103",
        "It cost $33140 in Miami, FL",
        "Top 10 Hotels, Boston, MA",
    ],
)
def test_other_numbers_are_not_addresses(html):
    assert read(html).addresses == []


POSTAL = {"streetAddress": "Marienplatz 8", "addressLocality": "München", "postalCode": "80331"}
GEO = {"latitude": "48.1374", "longitude": 11.5755}


def json_ld(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def attributes(name, scope):
    spans = "".join(f'<span {name}="{part}">{text}</span> ' for part, text in POSTAL.items())
    return f"<div {scope}>{spans}</div>"


@pytest.mark.parametrize(
    ("html", "latitude"),
    [
        (json_ld({"@graph": [{"address": POSTAL, "geo": GEO}]}), 48.1374),
        (json_ld({"address": [POSTAL | {"addressCountry": {"name": "Germany"}}]}), 48.137),
        (json_ld({"address": POSTAL, "geo": {"latitude": "NaN", "longitude": 0}}), 48.137),
        (json_ld({"address": "Marienplatz 8, 80331 München, Germany"}), 48.137),
        ('<script type="application/ld+json">{broken</script>' + json_ld(POSTAL), 48.137),
        (attributes("itemprop", "itemscope"), 48.137),
        (attributes("property", 'typeof="PostalAddress"'), 48.137),
    ],
)
def test_addresses_in_markup(html, latitude):
    fields = read(html).fields()
    [address] = fields["addresses"]
    assert (address["street"], address["postcode"], address["country"]) == (
        "Marienplatz 8",
        "80331",
        "DE",
    )
    assert address["latitude"] == latitude
    assert fields["places"][0]["name"] == "Munich"


def test_markup_and_text_of_one_address_count_once():
    postal = {
        "streetAddress": "9 Oak Avenue",
        "addressLocality": "Portland",
        "addressRegion": "Maine",
    }
    html = json_ld(postal | {"postalCode": "04101"}) + "<p>9 Oak Ave, Portland, ME 04101"
    [address] = read(html).addresses
    assert (address.source, address.region) == ("markup", "ME")


PIECES = [
    "Portland",
    "St. ",
    "ME",
    ", ",
    "04101",
    "9 ",
    " ",
    "<br>",
    "'s",
    "İ",
    "L.A.",
    "-",
    "Box ",
    "in ",
]
VALUES = st.recursive(
    st.none() | st.integers(-99, 99) | st.sampled_from(["", ",", "Boston", "1 A St, Boston, MA"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["address", "geo", "name", *POSTAL, *GEO]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=20), VALUES)
def test_any_page_gives_plain_fields_in_order(pieces, value):
    fields = read(json_ld({"address": value}) + "".join(pieces)).fields()
    scores = [place["score"] for place in json.loads(json.dumps(fields, allow_nan=False))["places"]]
    assert scores == sorted(scores, reverse=True) and all(0 < score <= 1 for score in scores)
