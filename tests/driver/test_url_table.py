import pickle
import random

import numpy as np
import pytest

from websample.strategies import chains, url_table
from websample.strategies.url_table import UrlIds, UrlList


@pytest.mark.parametrize("hash_bits", [2**32 - 1, 255])
def test_the_table_answers_as_a_dictionary_does(monkeypatch, hash_bits):
    monkeypatch.setattr(url_table, "_RECENT", 50)
    monkeypatch.setattr(chains, "_HASH_BITS", hash_bits)
    chance, plain, urls = random.Random(0), {}, UrlList()
    ids = UrlIds(urls)
    for _ in range(10_000):
        url = f"http://a.test/{'é' * chance.randrange(3)}{chance.randrange(3000)}"
        assert ids.get(url) == plain.get(url)
        if url not in ids:
            assert ids.add(url) == plain.setdefault(url, len(plain))
    urls, ids = pickle.loads(pickle.dumps((urls, ids)))
    assert dict(ids) == plain
    assert ids.add("http://b.test/") == len(plain)
    assert list(urls) == [*plain, "http://b.test/"]


def test_urls_are_indexed_as_a_list_is():
    urls = UrlList(["a", "bc", "déf"])
    assert (urls[-1], urls[np.int32(1)], urls[1:], urls[5:]) == ("déf", "bc", ["bc", "déf"], [])
    for outside in 3, -4:
        with pytest.raises(IndexError):
            urls[outside]
