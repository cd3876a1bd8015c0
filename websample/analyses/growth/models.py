"""Random graphs with `links` distinct links a page. Each function returns sources and targets."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from websample.errors import UserError

Edges = tuple[NDArray[Any], NDArray[Any]]

# Table 1 of Menczer (2002).
CRITICAL_DISTANCE, SCALE, EXPONENT = 3.0, 0.01282, 1.68894
_MOST_ROUNDS = 40


def barabasi_albert(pages: int, links: int, seed: int) -> Edges:
    """Pages are chosen by their whole degree. Half of all degree is out-links, equal for all."""
    return mixture(pages, links, seed, psi=0.5)


def mixture(pages: int, links: int, seed: int, psi: float = 0.3) -> Edges:
    """A link follows in-degree with chance `psi`, or else is uniform (as in Menczer 2002)."""
    return _attach(pages, links, seed, lambda _: psi)


def content(
    pages: int, links: int, seed: int, distances: NDArray[Any], shares: NDArray[Any]
) -> Edges:
    """Menczer (2002): page i weighs k(i) / (m t) if its distance r is under ρ*, else c1 r^-α.

    r is drawn afresh for each pair, from `distances` by their `shares`. So in place of a draw for
    each of N²/2 pairs, each weight is averaged over r.
    """
    near = distances < CRITICAL_DISTANCE
    popular = float(shares[near].sum())  # the weight of all near pages together, as Σk = m t
    far = float(shares[~near] @ (SCALE * distances[~near] ** -EXPONENT))  # that of each far page
    return _attach(pages, links, seed, lambda page: popular and popular / (popular + far * page))


def exponential_distances(mean_similarity: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """Lexical distances and their shares, if similarity is exponential on the range 0 to 1."""
    similarity = (np.arange(10_000) + 0.5) / 10_000
    density = np.exp((similarity[0] - similarity) / mean_similarity)
    return 1 / similarity - 1, density / density.sum()


def copying(pages: int, links: int, seed: int, phi: float = 0.5) -> Edges:
    """Link j is uniform with chance `phi`, or else copies link j of a random earlier page."""
    random, targets = Random(seed).random, _first_links(links)
    for page in range(links + 1, pages):
        prototype = int(random() * page) * links
        chosen: dict[int, None] = {}
        for copied in targets[prototype : prototype + links]:
            target = int(random() * page) if random() < phi else copied
            while target in chosen:
                target = int(random() * page)
            chosen[target] = None
        targets += chosen
    return np.repeat(np.arange(pages), links), np.array(targets)


def eighty_twenty(pages: int, links: int, seed: int, quadrants: Sequence[float]) -> Edges:
    """Each link falls into a quadrant of the matrix, and so on down (Palmer and Steffan 2000).

    `quadrants` are p11, p12, p21 and p22. `links` is the mean: out-degrees vary.
    """
    random, wanted = np.random.default_rng(seed), pages * links
    edges = np.zeros(0, np.int64)
    for _ in range(_MOST_ROUNDS):
        count = max(wanted - len(edges), wanted // 8)
        sources, targets = np.zeros((2, count), np.int64)
        for _ in range((pages - 1).bit_length()):
            quadrant = random.choice(4, count, p=quadrants)
            sources, targets = 2 * sources + quadrant // 2, 2 * targets + quadrant % 2
        real = (sources < pages) & (targets < pages) & (sources != targets)
        edges = np.concatenate([edges, (sources * pages + targets)[real]])
        edges = edges[np.sort(np.unique(edges, return_index=True)[1])[:wanted]]
        if len(edges) == wanted:
            return np.divmod(np.sort(edges), pages)
    raise UserError("these quadrants keep repeating links: ask for fewer links, or more even ones")


def _attach(pages: int, links: int, seed: int, preference: Callable[[int], float]) -> Edges:
    """The target of a random earlier link is a page drawn in proportion to its in-degree."""
    random, targets = Random(seed).random, _first_links(links)
    for page in range(links + 1, pages):
        chance, earlier = preference(page), len(targets)
        chosen: dict[int, None] = {}
        while len(chosen) < links:
            popular = random() < chance
            chosen[targets[int(random() * earlier)] if popular else int(random() * page)] = None
        targets += chosen
    return np.repeat(np.arange(pages), links), np.array(targets)


def _first_links(links: int) -> list[int]:
    """Growth starts from `links + 1` pages that all link to each other."""
    return [other for page in range(links + 1) for other in range(links + 1) if other != page]
