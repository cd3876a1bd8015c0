import ipaddress
import sys
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from pymongo import MongoClient

from tests.store.runs import HOME, page, run_info, store_site
from tests.support.servers import free_port, mongod
from websample.errors import UserError
from websample.store import mongodb_parts
from websample.store.base import StoreUnavailable
from websample.store.open import open_store


@pytest.fixture
def db(mongodb_uri):
    with MongoClient(mongodb_uri) as client:
        yield client.get_default_database()


def write_certificate(path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=test")
    address = x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1)
        )
        .add_extension(x509.SubjectAlternativeName([address]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    path.write_bytes(private + certificate.public_bytes(pem))
    return path


def test_a_newer_format_is_refused(mongodb_uri, db):
    db.websample.insert_one({"_id": "format", "version": 2})
    with pytest.raises(UserError, match=r"format 2.*Upgrade websample"):
        open_store(mongodb_uri, create=True)
    assert db.list_collection_names() == ["websample"]


def test_another_programs_database_is_left_untouched(mongodb_uri, db):
    db.pages.insert_one({"theirs": True})
    with pytest.raises(UserError, match="'pages' is something else's"):
        open_store(mongodb_uri, create=True)
    assert db.list_collection_names() == ["pages"] and len(db.pages.index_information()) == 1


def test_an_interrupted_delete_is_finished_and_replaced_parts_are_freed(
    mongodb_uri, db, monkeypatch
):
    with open_store(mongodb_uri, create=True) as store:
        store_site(store)
        db.runs.update_one({"_id": "one"}, {"$set": {"deleting": True}})
        assert store.runs() == [] and store.create_run(run_info())
        assert db.pages.count_documents({}) == db.log.count_documents({}) == 0

        monkeypatch.setattr(mongodb_parts, "PART", 1000)
        for letter in (b"a", b"b"):
            store.put_blob("one", "snapshot", letter * 2500)
            assert db.parts.count_documents({}) == 3
        db.parts.delete_one({"part": 1})
        with pytest.raises(UserError, match="lacks parts"):
            store.blob("one", "snapshot")


def test_tls_passwords_and_a_server_that_is_killed_and_comes_back(tmp_path):
    pem = write_certificate(tmp_path / "server.pem")
    secured = ["--auth", "--tlsMode", "requireTLS", "--tlsCertificateKeyFile", pem]
    secured += ["--tlsCAFile", pem, "--tlsAllowConnectionsWithoutCertificates"]
    with mongod(tmp_path, *secured) as server:
        address = f"127.0.0.1:{server.port}/crawls?tls=true&tlsCAFile={pem}&authSource=admin"
        with MongoClient(f"mongodb://{address}") as client:
            client.admin.command("createUser", "first", pwd="x", roles=["userAdminAnyDatabase"])
        with MongoClient(f"mongodb://first:x@{address}") as client:
            roles = [{"role": "readWrite", "db": "crawls"}]
            client.admin.command("createUser", "me", pwd="hunter@2", roles=roles)
        for login in ("me:hunter3@", ""):
            with pytest.raises(UserError, match="Check the URI's user, password") as refusal:
                open_store(f"mongodb://{login}{address}", create=True)
            assert "hunter" not in str(refusal.value)

        uri = f"mongodb://me:hunter%402@{address}"
        with open_store(uri, create=True) as store:
            store_site(store)
            for first in range(5, 25):
                store.append_log("one", first, b"acknowledged")
            server.stop(kill=True)
            with pytest.raises(StoreUnavailable, match="cannot reach MongoDB") as loss:
                store.put_pages("one", [page(HOME)])
            assert "hunter" not in str(loss.value) + store.location
        server.start()
        with open_store(f"{uri}&serverSelectionTimeoutMS=60000") as store:
            assert len(list(store.pages("one"))) == 5 and len(list(store.log("one"))) == 22


@pytest.mark.parametrize("password", ["hunter@2", "12/hunter", "12?hunter", "hunter%2", "a:hunter"])
def test_a_badly_escaped_password_is_not_shown(password):
    with pytest.raises(UserError, match="as %XX") as refusal:
        open_store(f"mongodb://me:{password}@127.0.0.1:{free_port()}/db")
    assert "hunter" not in str(refusal.value)


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "websample.store.mongodb", raising=False)
    monkeypatch.setitem(sys.modules, "pymongo", None)
    with pytest.raises(UserError, match=r"websample\[mongodb\]"):
        open_store(f"mongodb://127.0.0.1:{free_port()}/db")
