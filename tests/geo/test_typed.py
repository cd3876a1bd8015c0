import pytest

from websample.errors import UserError
from websample.places.territory import ELSEWHERE, Territory
from websample.places.typed import find_place, read_places


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("Boston, MA", "Boston, MA, US"),
        ("boston massachusetts", "Boston, MA, US"),
        ("Boston, Mass. 02108, USA", "Boston, MA, US"),
        ("geonames:4930956", "Boston, MA, US"),
        ("St. Louis", "St. Louis, MO, US"),
        ("saint louis mo", "St. Louis, MO, US"),
        ("NYC", "New York City, NY, US"),
        ("new york", "New York City, NY, US"),
        ("Washington, D.C.", "Washington, DC, US"),
        ("Winston Salem NC", "Winston-Salem, NC, US"),
        ("portland me", "Portland, ME, US"),
        ("München, DE", "Munich, Bavaria, DE"),
        ("Mu\u0308nchen", "Munich, Bavaria, DE"),
        ("Muenchen, Deutschland", "Munich, Bavaria, DE"),
        ("Wilmington, DE", "Wilmington, DE, US"),
        ("Richmond, CA", "Richmond, CA, US"),
        ("London, Ontario, Canada", "London, Ontario, CA"),
        ("London, UK", "London, England, GB"),
        ("Москва", "Moscow, Moscow, RU"),
    ],
)
def test_names_as_people_type_them(typed, place):
    assert str(find_place(typed).place) == place


def test_an_ambiguous_name_says_which_place_was_taken():
    assert "taken as Portland, OR, US, rather than Portland, ME" in find_place("Portland").note
    assert find_place("Portland, OR").note == ""


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("Bostn, MA", "Did you mean 'Boston, MA, US'"),
        ("houstn texas", "Did you mean 'Houston, TX, US'"),
        ("Boston, TX", "'Boston, MA, US'"),
        ("Boston, MA, Houston, TX", "semicolons"),
        ("Boston, Houston", "semicolons"),
        ("Texas", "a state or a country"),
        ("02108", "Check its spelling"),
        (", MA", "Check its spelling"),
        ("x" * 10_000, "Check its spelling"),
        (" ; ", "0 names"),
        ("missing.txt", "Check the path"),
    ],
)
def test_an_unknown_name_gets_advice(typed, advice):
    with pytest.raises(UserError, match=advice):
        read_places(typed)


@pytest.mark.parametrize(
    "content",
    [
        "Portland, ME\nHouston, TX\n",
        '\ufeff# mine\r\n"Portland, ME"\r\n\r\nHouston\tTX  # new\r\nportland maine\r\n',
        "Portland, ME; Houston, TX\n",
        "Portland;ME\nHouston;TX\n",
        "Places\nPortland, ME\nHouston, TX\n",
        "State;City;Population\nMaine;Portland;68000\nTexas;Houston;2300000\n",
        'place\n"Portland, ME"\n"Houston, TX"\n',
    ],
)
def test_a_file_of_places(content, tmp_path):
    (tmp_path / "places.csv").write_bytes(content.encode())
    places = [str(choice.place) for choice in read_places(str(tmp_path / "places.csv"))]
    assert places == ["Portland, ME, US", "Houston, TX, US"]


def test_the_default_is_a_hundred_cities_without_their_boroughs():
    cities = [choice.place for choice in read_places(None)]
    names = [city.name for city in cities]
    assert len(set(names)) == 100 and "Brooklyn" not in names
    assert names[:3] == ["New York City", "Los Angeles", "Chicago"]
    territory = Territory(cities, nodes=5)
    people = [0] * 5
    for city, node in zip(cities, territory.node_of, strict=True):
        people[node] += city.population
    assert max(people) < 1.05 * min(people)
    assert territory.target(find_place("Brooklyn, NY").place.id) == 0


def test_a_radius_takes_in_the_suburbs():
    boston, cambridge, worcester = (
        find_place(f"{n}, MA").place for n in ("Boston", "Cambridge", "Worcester")
    )
    assert Territory([boston], 1).target(cambridge.id) == ELSEWHERE
    assert [Territory([boston], 1, 20).target(town.id) for town in (cambridge, worcester)] == [
        0,
        ELSEWHERE,
    ]
