import asyncio

import pytest

from websample.fetching.failures import FetchFailed
from websample.fetching.guard import AddressGuard, GuardedResolver
from websample.pages.urls import canonical, hostname_of

# Only judged, never contacted.
PRIVATE = [
    *("127.0.0.1", "127.1", "2130706433", "0x7f.0.0.1", "0177.0.0.1", "0.0.0.0", "localhost"),
    *("LOCALHOST.", "app.localhost", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
    *("100.64.0.1", "224.0.0.1", "[::1]", "[::]", "[fe80::1]", "[fd00::1]", "[::ffff:10.0.0.1]"),
    *("[64:ff9b::a00:1]", "[2002:a00:1::]", "[fec0::1]", "example.org@127.0.0.1"),
]


def permits(host, allowed=()):
    return AddressGuard(allowed).permits(hostname_of(canonical(f"http://{host}/")))


@pytest.mark.parametrize("host", PRIVATE)
def test_private_addresses_are_refused_however_they_are_written(host):
    assert not permits(host)


@pytest.mark.parametrize("host", ["example.org", "93.184.216.34", "[2606:2800:220:1::1]"])
def test_public_ones_pass(host):
    assert permits(host)


def test_a_user_can_allow_a_host_or_a_network():
    assert permits("10.1.2.3", ["10.0.0.0/8"])
    assert permits("localhost", ["localhost"])
    assert not permits("192.168.1.1", ["10.0.0.0/8", "localhost"])


class FixedAnswers:
    def __init__(self, *addresses):
        self.addresses = addresses

    async def resolve(self, *_):
        return [{"host": address} for address in self.addresses]


def resolve(host, allowed, *addresses):
    resolver = GuardedResolver(AddressGuard(allowed), FixedAnswers(*addresses))
    return [answer["host"] for answer in asyncio.run(resolver.resolve(host))]


def test_dns_answers_are_filtered():
    assert resolve("a.test", [], "10.0.0.1", "93.184.216.34") == ["93.184.216.34"]
    assert resolve("intranet.test", ["intranet.test"], "10.0.0.1") == ["10.0.0.1"]
    with pytest.raises(FetchFailed, match="private address"):
        resolve("a.test", ["intranet.test"], "10.0.0.1", "::1")
