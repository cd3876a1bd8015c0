import os
import uuid
from pathlib import Path

import pytest
from hypothesis import settings

from tests.support.servers import mongod, redis_server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["WEBSAMPLE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def mongodb_port(tmp_path_factory):
    with mongod(tmp_path_factory.mktemp("mongodb")) as server:
        yield server.port


@pytest.fixture
def mongodb_uri(mongodb_port):
    return f"mongodb://127.0.0.1:{mongodb_port}/test_{uuid.uuid4().hex}"


@pytest.fixture
def redis_url(tmp_path):
    with redis_server(tmp_path) as server:
        yield f"redis://127.0.0.1:{server.port}/0"


@pytest.fixture(params=["sqlite", "mongodb"])
def store_location(request, tmp_path):
    if request.param == "mongodb":
        return request.getfixturevalue("mongodb_uri")
    return str(tmp_path / "store.db")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets that docs/performance.md lists, for the extra checks."""
    if not os.environ.get("WEBSAMPLE_DATA"):
        pytest.skip("WEBSAMPLE_DATA does not name a folder of public data")
    return Path(os.environ["WEBSAMPLE_DATA"])
