"""The weights that a learned crawl starts from: `python -m benchmarks.navigation.priors`."""

import numpy as np

from websample.strategies.focus.evidence import FEATURES
from websample.strategies.focus.learner import Floats

# The log odds that a page: is on a topic; is relevant to a query or an example; links to relevant
# pages not yet known; links to the one page that a query or an example describes.
COLUMNS = ("topic", "words", "leads", "target")
_WEIGHTS = {
    "anchor topic": (2.8, -0.3, 1.4, 0.5),
    "anchor kin": (-0.8, 0.4, 0.1, 0.5),
    "anchor words": (-0.6, 0.6, -0.9, 1.8),
    "anchor share": (-0.3, 0.0, 0.6, 1.7),
    "anchor rarity": (0.9, -0.3, -0.5, 0.4),
    "url topic": (2.0, -0.5, 0.5, 0.2),
    "url kin": (-0.5, -0.4, -0.3, 0.2),
    "url words": (0.1, 0.9, 0.3, 0.8),
    "url share": (0.1, 0.9, 0.4, -0.4),
    "url rarity": (1.5, 0.7, 0.9, 0.3),
    "beside topic": (0.4, 0.3, 0.4, 0.1),
    "beside kin": (0.1, 0.4, -0.1, 0.1),
    "beside words": (-0.1, -2.4, 0.1, 0.1),
    "beside share": (-0.4, 1.2, 0.0, 0.4),
    "beside rarity": (0.0, 0.3, -0.2, -0.2),
    "around topic": (0.1, -1.0, -0.4, -0.1),
    "around kin": (0.8, 0.0, 0.7, -0.1),
    "around words": (0.6, 2.1, 0.2, 0.5),
    "around share": (-1.2, 1.9, 0.0, 0.5),
    "around rarity": (0.7, 0.6, 0.1, 0.1),
    "parents": (0.6, -1.9, -0.3, -0.3),
    "parents' merit": (0.1, 2.6, 0.3, 0.0),
    "parents' mean merit": (0.2, 2.4, 0.6, 0.1),
    "scent": (0.8, 1.7, -0.3, 0.3),
    "name lift": (0.6, -0.7, 0.4, 0.1),
    "context lift": (0.1, -1.4, 0.4, 0.4),
    "host unseen": (-0.2, 1.8, 0.9, 0.2),
    "host news": (-0.2, 0.8, 0.6, -0.2),
    "constant": (-4.4, -4.6, -3.3, -5.5),
}


def prior(column: str) -> Floats:
    return np.array([_WEIGHTS[name][COLUMNS.index(column)] for name in FEATURES], np.float32)
