"""PageRank (Page and others, 1998) and HITS (Kleinberg, 1999) on a sparse matrix."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Scores = NDArray[np.float64]

TOLERANCE = 1e-9  # in L1, over scores that sum to 1


def pagerank(
    links: csr_array, jump: float, *, start: Scores | None = None, tolerance: float = TOLERANCE
) -> Scores:
    """A page without links jumps, and jumps land uniformly.

    The scores solve x = 1 + (1 - jump) P'x up to scale. A Krylov method needs far fewer products
    than power iteration when jumps are rare and the graph has closed groups, as sites do.
    """
    from scipy.sparse.linalg import LinearOperator, gmres

    nodes = links.shape[0]
    passed_on, inward = (1 - jump) / np.maximum(np.diff(links.indptr), 1), links.T
    system = LinearOperator(links.shape, lambda x: x - inward @ (passed_on * x), dtype=float)
    guess = None if start is None else start * nodes / system.matvec(start).sum()
    scores, _ = gmres(system, np.ones(nodes), guess, rtol=tolerance, restart=15)
    return np.asarray(scores / scores.sum())


def hits(links: csr_array) -> tuple[Scores, Scores]:
    """Hubs and authorities, each summing to 1; zeros if there are no links."""
    from scipy.sparse.linalg import LinearOperator, eigsh

    if not links.nnz:
        return np.zeros(links.shape[0]), np.zeros(links.shape[0])
    inward = links.T
    cocitation = LinearOperator(links.shape, lambda x: inward @ (links @ x), dtype=float)
    in_degrees = inward @ np.ones(links.shape[0])
    _, vectors = eigsh(cocitation, 1, v0=in_degrees, ncv=min(10, len(in_degrees)), tol=TOLERANCE)
    authorities = abs(vectors[:, 0])
    hubs = links @ authorities
    return hubs / hubs.sum(), authorities / authorities.sum()
