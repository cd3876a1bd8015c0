import pytest

from tests.store.runs import Commands, store_site
from websample.store.open import open_store


@pytest.fixture
def store(store_location):
    with open_store(store_location, create=True) as opened:
        yield opened


@pytest.fixture
def cli(tmp_path, capsys):
    return Commands(str(tmp_path / "store.db"), capsys)


@pytest.fixture
def site(cli):
    with open_store(cli.store, create=True) as opened:
        store_site(opened)
        yield opened
